import statistics

import pytest
from typer.testing import CliRunner

from game.client.link_model import PROFILES, Conditions, SimulatedLink
from tools.cli import app
from tools.netem import cli
from tools.netem.proxy import Proxy


def fates(conditions, count=20_000, size=100, gap_s=0.01, seed=1):
    """For each datagram, the delays in milliseconds after which it came out."""
    pipe = SimulatedLink(conditions, seed)
    return [
        [1000 * (at - n * gap_s) for at in pipe.arrivals(size, n * gap_s)] for n in range(count)
    ]


@pytest.mark.parametrize(
    ("profile", "least_ms", "most_ms", "loss"),
    [
        ("lan", 0.5, 0.5, 0),
        ("wifi", 2, 18, 0.02),
        ("mobile", 25, 75, 0.05),
        ("awful", 50, 150, 0.2),
    ],
)
def test_the_profiles(profile, least_ms, most_ms, loss):
    delays = [delay for fate in fates(PROFILES[profile]) for delay in fate]
    assert (min(delays), max(delays)) == pytest.approx((least_ms, most_ms), abs=0.1)
    assert statistics.mean(delays) == pytest.approx((least_ms + most_ms) / 2, rel=0.01)
    assert 1 - len(delays) / 20_000 == pytest.approx(loss, rel=0.15)


def test_a_seed_fixes_every_fate():
    awful = PROFILES["awful"]
    assert fates(awful, 200) == fates(awful, 200) != fates(awful, 200, seed=2)


def test_bursts_have_the_length_asked_for():
    pattern = "".join(" " if f else "x" for f in fates(Conditions(burst_percent=2, burst_length=8)))
    assert statistics.mean(map(len, pattern.split())) == pytest.approx(8, rel=0.15)


def test_duplication_and_reordering():
    doubled = fates(Conditions(duplicate_percent=10))
    assert sum(len(fate) == 2 for fate in doubled) == pytest.approx(2000, rel=0.1)
    held = [round(delay) for (delay,) in fates(Conditions(5, reorder_percent=10))]
    assert set(held) == {5, 45}
    assert held.count(45) == pytest.approx(2000, rel=0.1)


def test_a_rate_limit_queues_half_a_second_and_drops_the_rest():
    passed = [fate[0] for fate in fates(Conditions(rate_kbps=40), size=72) if fate]
    assert len(passed) == pytest.approx(10_000, rel=0.01)
    assert 500 <= max(passed) <= 521


def test_the_queue_is_as_long_as_asked_for():
    passed = [fate[0] for fate in fates(Conditions(rate_kbps=40, queue_ms=3000), 2000, 72) if fate]
    assert 3000 <= max(passed) <= 3021


def test_a_spike_holds_everything_and_then_delivers_it_in_order():
    delays = [delay for (delay,) in fates(Conditions(spike_ms=500, spike_every_s=2))]
    arrivals = [round(10 * n + delay, 3) for n, delay in enumerate(delays)]
    assert arrivals == sorted(arrivals)
    assert 490 < max(delays) <= 500
    assert sum(delay > 0 for delay in delays) == pytest.approx(20_000 * 0.5 / 2.5, rel=0.1)


def test_size_limit_and_outages():
    assert fates(Conditions(max_bytes=1200), 1, size=1200) == [[0]]
    assert fates(Conditions(max_bytes=1200), 1, size=1201) == [[]]
    lost = [
        n for n, fate in enumerate(fates(Conditions(outages=((2, 3),)), 9, gap_s=1)) if not fate
    ]
    assert lost == [2, 3, 4]


def test_each_client_and_direction_has_a_link_of_its_own():
    proxy = Proxy(Conditions(10, rate_kbps=8), Conditions(loss_percent=100), seed=0)
    for client in ("a", "b"):
        proxy.receive(client, True, bytes(72), 0)
        proxy.receive(client, False, b"lost", 0)
    assert list(proxy.deliveries(0.109)) == []
    assert [(d.client, d.up) for d in proxy.deliveries(0.111)] == [("a", True), ("b", True)]
    assert "2 clients | up 2 datagrams, 0 kB, 0.0% dropped" in str(proxy)
    assert str(proxy).endswith("100.0% dropped")
    assert proxy.forget_idle(500) == ["a", "b"]


def run_netem(monkeypatch, *options):
    proxies = []
    monkeypatch.setattr(cli, "serve", lambda proxy, *_: proxies.append(proxy))
    monkeypatch.setattr(cli.udp, "listen", lambda address: cli.udp.udp_socket(address))
    arguments = ["netem", "--listen", "127.0.0.1:2", "--to", "127.0.0.1:1", *options]
    return CliRunner().invoke(app, arguments), proxies


def test_options_refine_a_profile_for_each_direction(monkeypatch):
    _, (proxy,) = run_netem(
        monkeypatch, "--profile", "Mobile", "--loss", "0/10%", "--outage", "/5:2"
    )
    assert proxy._conditions == (Conditions(50, 25, 0), Conditions(50, 25, 10, outages=((5, 2),)))


def test_queue_and_spike_options(monkeypatch):
    _, (proxy,) = run_netem(monkeypatch, "--queue=80/900", "--spike=300", "--spike-every=4")
    spiky = {"spike_ms": 300, "spike_every_s": 4}
    assert proxy._conditions == tuple(Conditions(queue_ms=ms, **spiky) for ms in (80, 900))


@pytest.mark.parametrize(
    "option", ["--spike-every=0", "--loss=101", "--delay=nan", "--profile=moon", "--outage=5"]
)
def test_a_bad_value_is_a_usage_error_that_names_its_option(monkeypatch, option):
    result, _ = run_netem(monkeypatch, option)
    assert result.exit_code == 2
    assert option.partition("=")[0][2:] in result.output
