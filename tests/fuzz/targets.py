"""The project's decoders as fuzz targets. Each takes any bytes, and only a bug makes it raise.

Each also repairs what a fuzzer could never guess (a key, a checksum, compression), so that the
bytes reach the code behind those checks.
"""

import contextlib
import functools
import itertools
import zlib
from pathlib import Path
from unittest import mock

import msgspec

from game.errors import LanestepError
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.team_view import team_view
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.logic.setup import SeatSetup, create_world
from game.logic.state.snapshot import restore, take_snapshot
from game.logic.tick import step
from game.presentation.interpolation import interpolate
from game.presentation.prediction.dead_reckoning import RECKONED_TICKS
from game.presentation.prediction.extrapolation import Extrapolation, TimedCommand
from game.protocol import wire
from game.protocol.datagram import DatagramCodec, pack_plain
from game.protocol.key_exchange import KeyExchange
from game.protocol.log import LogReader
from game.protocol.messages import Pause, Say
from game.protocol.records import pack_record
from game.replay.format import REPLAY, parse_replay
from game.replay.old_rules import rules_to_show
from game.replay.track import OpenChunk
from game.view_codec.decoder import MalformedUpdate, ViewDecoder
from game.view_codec.encoder import ViewEncoder
from tests.fuzz import mods
from tests.network import enter, join, overhear, relay_match, send_sealed, start_match
from tests.records import read_records
from tests.view_codec.matches import stretch
from tools.simnet.network import VirtualNetwork
from tools.simulate import play_match

FIXTURE = Path(__file__).parents[1] / "replay" / "fixtures" / "format-1.replay"
SCHEMES = "optimistic", "strict", "committed", "pipelined", "state"
SEPARATOR = b"\xff\x00\xff"


def small_match(scheme):
    network = VirtualNetwork()
    return network, start_match(network, 2, autoplay=True, sync=scheme)


def datagrams(data):
    """A scheme, then datagrams: each a direction, a kind and a body, sealed with the true key."""
    network, (victim, _) = small_match(SCHEMES[data[0] % len(SCHEMES) if data else 0])
    for item in data[1:].split(SEPARATOR)[:8]:
        if len(item) >= 2 and victim.client.connection.codec.token in network.relay.sessions:
            send_sealed(network, victim, item[0] < 128, item[1], item[2:])
    network.run(0.2)


def datagram_seeds():
    seeds = {}
    for index, scheme in enumerate(SCHEMES):
        network, (ann, _) = small_match(scheme)
        heard = overhear(network)
        for message in (Say("hi", True), Pause(False)):
            ann.client.send(message)
            network.run(0.5)
        enter(network, "Eye", spectate=True)
        network.run(1)
        for kind, body, up in heard:
            seed = bytes([index, 0 if up else 255, kind]) + body
            seeds.setdefault((index, up, kind, len(body) // 16), seed)
    return list(seeds.values())


@contextlib.contextmanager
def handshake_steps(change):
    """Passes each thing that a handshake packs through `change`, before it is encrypted."""
    write, seal = KeyExchange.write, DatagramCodec.seal

    def plain(kind, token, body=b""):
        return pack_plain(kind, token, change(body))

    def sealed(codec, kind, body):
        return seal(codec, kind, change(body) if kind < wire.FIRST_IN_CONNECTION else body)

    with (
        mock.patch("game.client.handshake.pack_plain", plain),
        mock.patch("server.session.handshakes.pack_plain", plain),
        mock.patch.object(KeyExchange, "write", lambda self, body: write(self, change(body))),
        mock.patch.object(DatagramCodec, "seal", sealed),
    ):
        yield


def join_locked_room(change):
    network = VirtualNetwork()
    with mock.patch("game.protocol.password.HASH_ROUNDS", 1):
        enter(network, "Ann", password="sesame", create=True)
        with handshake_steps(change):
            join(network, "Bob", password="sesame")
            network.run(0.3)


def handshake(data):
    """Which step of a join to a locked room to replace, at either end, and its new bytes."""
    steps = itertools.count()
    join_locked_room(lambda body: data[1:] if data and next(steps) == data[0] % 12 else body)


def handshake_seeds():
    bodies = []
    join_locked_room(lambda body: bodies.append(body) or body)
    return [bytes([step]) + body for step, body in enumerate(bodies)]


def log(data):
    world, reader = create_world(load_rules(), 1, [SeatSetup(human=True)] * 10), LogReader()
    with contextlib.suppress(LanestepError):
        while reader.tick < 30 and (frame := reader.read(data, len(data))) is not None:
            build_scene(world, step(world, frame))


def log_seeds():
    network, _ = small_match("optimistic")
    network.run(2)
    return [bytes(relay_match(network).frames.data), b"\x02\xb3\x92abc"]


def snapshot(data):
    try:
        world = restore(load_rules(), data)
    except LanestepError:
        return
    for _ in range(3):
        build_scene(world, step(world, ()))
    take_snapshot(world)


def snapshot_seeds():
    return [take_snapshot(play_match(load_rules(), 1, ticks)) for ticks in (0, 1000)]


@functools.cache
def fight_updates():
    """For each of team 0's ticks in a fight, its full view and its delta."""
    encoder = ViewEncoder(load_rules(), 0)
    deltas = (encoder.encode(team_view(scene, 0)) for _, scene in stretch("brawl", 1))
    return [(delta, encoder.full_view()) for delta in deltas]


def updates(data):
    """Which tick's full view to start from, then updates. An accepted view is also used."""
    decoder, fight = ViewDecoder(load_rules(), 0), fight_updates()
    before = decoder.decode(fight[data[0] % len(fight) if data else 0][1])
    for update in data[1:].split(SEPARATOR)[:4]:
        with contextlib.suppress(MalformedUpdate):
            view = decoder.decode(update)
            present(before, view)
            before = view


def present(before, view):
    """What a client works out from a view before it draws."""
    interpolate(before, team_view(view, 0), view.tick + RECKONED_TICKS)
    casts = [Command(CommandKind.CAST, 60_000, 60_000, 6, slot) for slot in Slot]
    for seat, cast in zip(itertools.cycle(range(5)), casts):
        commands = [TimedCommand(it, view.tick + 1) for it in (cast, Command(CommandKind.MOVE))]
        Extrapolation(load_rules(), view, seat, commands, jumps=True).at(view.tick + 9)


def update_seeds():
    fight = fight_updates()
    deltas = [bytes([at]) + delta for at, (delta, _) in enumerate(fight[1:])]
    return [*deltas, *[b"\0" + full for _, full in fight[::20]]]


@functools.cache
def fixture_records():
    return read_records(FIXTURE.read_bytes(), REPLAY).records


def replay(data):
    """Which record of a real replay to replace, and its new payload."""
    records = list(fixture_records())
    at = data[0] % len(records) if data else 0
    records[at] = records[at][0], data[1:]
    with contextlib.suppress(LanestepError):
        parsed = parse_replay(REPLAY.file_header() + b"".join(pack_record(*r) for r in records))
        list(parsed.frames())
    with contextlib.suppress(LanestepError):
        parse_replay(REPLAY.file_header() + data)


def replay_seeds():
    return [bytes([at]) + payload[:2000] for at, (_, payload) in enumerate(fixture_records())]


@functools.cache
def fixture():
    return parse_replay(FIXTURE.read_bytes())


def track(data):
    chunk = msgspec.structs.replace(fixture().track[-1], packed=zlib.compress(data, 0))
    try:
        opened = OpenChunk(chunk)
    except LanestepError:
        return
    for tick in (chunk.first_tick, chunk.last_tick):
        opened.scene(tick)


def stored_rules(data):
    with contextlib.suppress(LanestepError):
        rules_to_show(data)


TARGETS = {
    "datagrams": (datagrams, datagram_seeds),
    "handshake": (handshake, handshake_seeds),
    "log": (log, log_seeds),
    "snapshot": (snapshot, snapshot_seeds),
    "updates": (updates, update_seeds),
    "replay": (replay, replay_seeds),
    "track": (track, lambda: [zlib.decompress(fixture().track[-1].packed)]),
    "mod": (mods.mod, mods.mod_seeds),
    "svg": (mods.svg, mods.svg_seeds),
    "rules": (stored_rules, lambda: [fixture().rules]),
}
