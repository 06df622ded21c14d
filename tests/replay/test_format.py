import dataclasses
import json
import random
import tracemalloc
import zlib

import msgspec
import pytest
from msgspec.structs import replace

from game.errors import LanestepError
from game.logic.rules import load_rules
from game.protocol.records import pack_record
from game.replay import format as stored
from game.replay.format import REPLAY, Frames, load_replay, pack, pack_replay, parse_replay
from game.replay.resimulate import verify
from game.replay.track import OpenChunk
from tests.replay.recording import TICKS, command, finished_bytes, unfinished_bytes
from tools.simulate import play_match, simulate

BOMB = zlib.compress(bytes(48 << 20))


def test_verify_gives_what_simulate_printed(home, capsys):
    simulate(seed=2, ticks=60, as_json=True)
    simulate(seed=2, ticks=60, record=home / "a b.replay", as_json=True)
    plain, recorded = map(json.loads, capsys.readouterr().out.splitlines())
    assert plain == recorded
    for word in ("verify", "info"):
        done = command(word, home / "a b.replay", "--json")
        said = json.loads(done.stdout)
        assert (done.exit_code, said["cut"]) == (0, False)
        assert [said[key] for key in ("tick", "hash", "winner")] == [60, plain["hash"], None]


def test_a_changed_frame_is_named_by_its_tick(home):
    replay = parse_replay(unfinished_bytes())
    replay.log = replay.log[:99] + bytes([1, 0xA3]) + replay.log[100:]  # seat 3 returns
    (home / "changed.replay").write_bytes(pack_replay(replay))
    done = command("verify", home / "changed.replay", "--json")
    assert (done.exit_code, json.loads(done.stdout)["first_bad_tick"]) == (1, 100)
    assert str(done.exception).endswith("the first bad tick is 100")


def test_matches_with_different_seeds_differ_from_tick_0(home, finished):
    simulate(seed=6, ticks=5, record=home / "other.replay")
    report = json.loads(command("diff", finished, home / "other.replay", "--json").stdout)
    assert (report["first_bad_tick"], report["differences"][0]["field"]) == (0, "rng")


def test_a_replay_cut_anywhere_plays_its_whole_records_and_says_so():
    data, whole = finished_bytes(), parse_replay(finished_bytes())
    reached = []
    for size in [*range(0, len(data), 97), *range(len(data) - 40, len(data))]:
        try:
            replay = parse_replay(data[:size])
        except LanestepError as error:
            assert not reached and str(error).startswith(("it is not a", "it is cut before"))
            continue
        assert replay.cut
        assert (whole.log.startswith(replay.log), replay.track) == (
            True,
            whole.track[: len(replay.track)],
        )
        reached.append(replay.last_tick)
    assert set(reached) - {0} == {149, 299, TICKS}


def test_verify_runs_a_cut_replay_up_to_the_cut(finished):
    finished.write_bytes(finished_bytes()[: len(finished_bytes()) * 2 // 3])
    done = command("verify", finished, "--json")
    said = json.loads(done.stdout)
    assert (done.exit_code, said["cut"]) == (0, True)
    assert 0 < said["tick"] < TICKS
    assert f"cut short: it plays up to 0:{said['tick'] // 15:02}" in done.stderr
    assert verify(load_replay(finished)).tick == play_match(load_rules(), 5, said["tick"]).tick


def test_any_flipped_byte_is_an_error():
    data, rng = finished_bytes(), random.Random(1)
    for at in [
        *range(60),
        *range(len(data) - 40, len(data)),
        *rng.sample(range(len(data)), 200),
    ]:
        flipped = bytearray(data)
        flipped[at] ^= 1 << rng.randrange(8)
        with pytest.raises(LanestepError, match=r"damaged|not a Lanestep replay|format \d+"):
            parse_replay(bytes(flipped))


def changed(**fields):
    return pack_replay(dataclasses.replace(parse_replay(finished_bytes()), **fields))


def with_chunk(change):
    first = parse_replay(finished_bytes()).track[0]
    tables = msgspec.msgpack.decode(zlib.decompress(first.packed))
    change(tables)
    return changed(track=[replace(first, packed=zlib.compress(msgspec.msgpack.encode(tables)))])


def explode_a_column(tables):
    tables["units"]["fields"]["x"][1][3] = BOMB


def claim_many_rows(tables):
    tables["units"]["counts"] = [False, 4, False, zlib.compress(b"\xfe\xff\xff\x7f" * 150)]


def claim_wide_bitmaps(tables):
    tables["teams"]["fields"]["vision"][1] = 1 << 40


def opening_with(record):
    return REPLAY.file_header() + pack(parse_replay(finished_bytes()).about) + pack(record)


def followed_by(records):
    return unfinished_bytes() + b"".join(map(pack, records))


def states(count, size):
    packed = zlib.compress(bytes(size))
    return followed_by(stored.StoredState(tick, packed) for tick in range(count))


def chunks(count, highlights):
    moments = (stored.Highlight(0, "kill", 0),) * highlights
    return followed_by(stored.Chunk(tick, tick, moments, b"") for tick in range(count))


BAD_FILES = {
    "empty": (lambda: b"", "not a Lanestep replay"),
    "foreign": (lambda: b"\x89PNG\r\n" + bytes(500), "not a Lanestep replay"),
    "newer": (
        lambda: REPLAY._replace(version=2).file_header() + finished_bytes()[18:],
        "replay format 2, and this Lanestep reads up to format 1",
    ),
    "flipped": (lambda: finished_bytes()[:9000] + b"?" + finished_bytes()[9001:], "damaged"),
    "unknown record": (lambda: finished_bytes() + pack_record(99, b""), "of kind 99"),
    "rules bomb": (lambda: opening_with(stored.PackedRules(BOMB)), "limit of 4,194,304 bytes"),
    "log bomb": (lambda: finished_bytes() + pack(Frames(0, BOMB)), "limit of 33,554,432 bytes"),
    "state bomb": (lambda: changed(states={3: BOMB}), "limit of 1,048,576 bytes"),
    "chunk bomb": (lambda: changed(track=[stored.Chunk(0, 9, (), BOMB)]), "limit of 2,097,152"),
    "column bomb": (lambda: with_chunk(explode_a_column), "a column expands past its limit"),
    "row bomb": (lambda: with_chunk(claim_many_rows), "limit of 300,000 rows"),
    "bitmap bomb": (lambda: with_chunk(claim_wide_bitmaps), "limit of 8,388,608 bytes"),
    "many states": (lambda: states(5000, 1), "limit of 4,000 states"),
    "many chunks": (lambda: chunks(5001, 0), "limit of 5,000 chunks"),
    "many marks": (lambda: chunks(3, 9000), "limit of 20,000 highlights"),
    "many hashes": (
        lambda: followed_by([stored.TickHashes(0, bytes(600_000))] * 3),
        "limit of 1,296,000 bytes of hashes",
    ),
    "no heroes": (lambda: with_chunk(lambda tables: tables.pop("heroes")), "track is malformed"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_gets_one_clear_line_and_stays_untouched(home, kind):
    make, cause = BAD_FILES[kind]
    path, content = home / "bad.replay", make()
    path.write_bytes(content)
    for word in ("info", "verify", "watch"):
        error = command(word, path).exception
        assert isinstance(error, LanestepError)
        assert (str(error).startswith(f"{path}: "), cause in str(error)) == (True, True), error
    assert (list(home.iterdir()), path.read_bytes()) == ([path], content)


@pytest.mark.parametrize(
    ("limit", "make", "what"),
    [
        ("MAX_RECORDS", lambda: followed_by([stored.TickHashes(0, b"")] * 1001), "records"),
        ("MAX_ALL_STATES_BYTES", lambda: states(3, 400), "bytes of states"),
        ("MAX_LOG_ENTRIES", lambda: changed(log=(b"\xff" + b"\xa0" * 255) * TICKS), "commands"),
    ],
)
def test_the_limits_that_take_long_to_reach_are_named_too(monkeypatch, limit, make, what):
    content = make()
    monkeypatch.setattr(stored, limit, 1000)
    with pytest.raises(LanestepError, match=f"limit of 1,000 {what}"):
        parse_replay(content).check_states()


def test_a_bomb_is_refused_before_it_expands():
    tracemalloc.start()
    with pytest.raises(LanestepError):
        OpenChunk(stored.Chunk(0, 9, (), BOMB))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 << 20


def test_a_missing_file_and_a_folder_are_named(home):
    for path in (home / "absent.replay", home):
        assert str(command("info", path).exception).startswith(f"{path}: ")
    with pytest.raises(LanestepError, match="name a file in a folder"):
        simulate(record=home)
