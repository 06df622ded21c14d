"""What Lanestep sends and stores is plain MessagePack, which an independent decoder can read.

Lanestep encodes with `msgspec`. Everything here is decoded with `msgpack`, as the docs specify it.
"""

import zlib
from itertools import accumulate
from pathlib import Path
from typing import get_args

import msgpack
import pytest

from game.logic.rules import load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.snapshot import take_snapshot
from game.logic.tick import step
from game.protocol import handshake
from game.protocol import messages as m
from game.protocol.codec import encode
from game.protocol.discovery import RelayListing, RoomListing
from game.protocol.log import Header, SeatHeader
from game.protocol.match_options import MatchOptions, team_seats
from game.protocol.mods import ModInfo
from game.protocol.records import Format
from game.protocol.snapshots import pack_history, pack_snapshot
from game.replay.format import StoredState, pack
from game.version import LOGIC_VERSION
from tests.network import start_match
from tests.records import read_records
from tools.simnet.network import VirtualNetwork

TESTS = Path(__file__).parents[1]
HASH, SEAT_ID, PROCESS = b"h" * 16, b"s" * 16, b"p" * 16


def header_map(match_id, rules_digest):
    """The header of both fixtures: seed 7, and players in seats 0 and 5."""
    names = ["p0", "", "", "", "", "p1", "", "", "", ""]
    return {
        "match_id": match_id,
        "seed": 7,
        "seats": [{"name": name, "hero": ""} for name in names],
        "bot_level": "normal",
        "logic_version": 1,
        "rules_digest": rules_digest,
    }


# Sent

SEATS = tuple(SeatHeader(seat["name"], "") for seat in header_map(b"", b"")["seats"])
OPTIONS = MatchOptions("brawl", seats=team_seats(4), handicap_percent=(0, 20))
OPTIONS_MAP = {
    "mode": "brawl",
    "seats": (["bot"] * 4 + ["closed"]) * 2,
    "handicap_percent": [0, 20],
}
HEADER = Header(b"match-id", 7, SEATS, "normal", 1, HASH, "strict", 0, OPTIONS)
HEADER_MAP = header_map(b"match-id", HASH) | {"sync": "strict", "lag_compensation_ms": 0}
HEADER_MAP["options"] = OPTIONS_MAP
MOD, MOD_ARRAY = ModInfo(HASH, "Winter", 16_000), [HASH, "Winter", 16_000]
MEMBER = m.MemberInfo(4, "小明", 5, "wren", True, False, 38, False)
MEMBER_ARRAY = [4, "小明", 5, "wren", True, False, 38, False, None, False, None, "", False]

# Each message, and its array on the wire. The first element is the tag.
# fmt: off
MESSAGES = [
    (
        handshake.Join(1, HASH, "main", "Ann", SEAT_ID, PROCESS, "wren",
                       False, True, 2, 7, "hard", "strict", 0, OPTIONS, False,
                       MOD, "smite", True, HASH, b"token"),
        ["Join", 1, HASH, "main", "Ann", SEAT_ID, PROCESS, "wren",
         False, True, 2, 7, "hard", "strict", 0, OPTIONS_MAP, False, MOD_ARRAY, "smite", True,
         HASH, b"token"],
    ),
    (handshake.Welcome(3), ["Welcome", 3, b""]),
    (handshake.Refused(handshake.Refusal.NO_ROOM, "gone"), ["Refused", "no_room", "gone"]),
    (m.Pick(1, "wren", True), ["Pick", 1, "wren", True, 0, ""]),
    (m.Configure("easy", False), ["Configure", "easy", False, None, None, None, None, None]),
    (m.Shuffle(), ["Shuffle"]),
    (m.StartNow(), ["StartNow"]),
    (m.LockIn(2, "wren"), ["LockIn", 2, "wren"]),
    (m.TakeSeat(7), ["TakeSeat", 7]),
    (m.ChooseRules(HASH, MOD, 11), ["ChooseRules", HASH, MOD_ARRAY, 11]),
    (m.HasRules(HASH), ["HasRules", HASH]),
    (m.ModWanted(MOD, 2048), ["ModWanted", MOD_ARRAY, 2048]),
    (m.ModPiece(MOD, 2048, b"zlib"), ["ModPiece", MOD_ARRAY, 2048, b"zlib"]),
    (m.Remake(), ["Remake"]),
    (m.ShareView(4), ["ShareView", 4]),
    (m.Kick(4), ["Kick", 4]),
    (m.Say("中路 mid", True), ["Say", "中路 mid", True, 0]),
    (m.Pause(True), ["Pause", True]),
    (m.Rematch(), ["Rematch"]),
    (m.StateHash(15, HASH), ["StateHash", 15, HASH, False]),
    (m.HashComparison(15, (0, 5), (6,)), ["HashComparison", 15, [0, 5], [6]]),
    (m.Finished(9000, HASH, 1), ["Finished", 9000, HASH, 1]),
    (m.Keyframe(450, b"zlib"), ["Keyframe", 450, b"zlib"]),
    (m.Snapshot(45, b"zlib"), ["Snapshot", 45, b"zlib"]),
    (m.SnapshotHistory(45, b"zlib"), ["SnapshotHistory", 45, b"zlib"]),
    (m.ResyncDone(45), ["ResyncDone", 45]),
    (
        m.RoomState("main", m.RoomPhase.PLAYING, (MEMBER,), 4, "easy", True, False, "strict", 2,
                    m.PauseInfo("Ann", 110, 0, 3), ("Ann", "")),
        ["RoomState", "main", "playing", [MEMBER_ARRAY], 4, "easy", True, False, "strict", 2,
         ["Ann", 110, 0, 3], ["Ann", ""], False, 0, 60, {}, [0, 0, 0], None, [], [],
         b"", None, True],
    ),
    (m.Said("Ann", None, "gg", False), ["Said", "Ann", None, "gg", False]),
    (m.Notice(m.NoticeKind.RESYNCED, "Ann"), ["Notice", "resynced", "Ann"]),
    (
        m.MatchStart(HEADER, 2, 5, 500, 900, 12, (m.Restart(b"id", 300),),
                     m.KeyframeOffer(450, 800, 4000, HASH)),
        ["MatchStart", HEADER_MAP, 2, 5, 500, 900, 12, [[b"id", 300]],
         [450, 800, 4000, HASH], None],
    ),
    (
        m.MatchRecord(m.MatchStart(HEADER, 2, None, 500, 900, 0, (), None),
                      m.Finished(499, HASH, 1), b"zlib"),
        ["MatchRecord", ["MatchStart", HEADER_MAP, 2, None, 500, 900, 0, [], None, None],
         ["Finished", 499, HASH, 1], b"zlib"],
    ),
    (m.KeyframeWanted(450), ["KeyframeWanted", 450]),
    (m.SnapshotWanted(45), ["SnapshotWanted", 45]),
    (m.HistoryWanted(45, 30), ["HistoryWanted", 45, 30]),
    (m.Resync(45, 80, HASH, b"zlib"), ["Resync", 45, 80, HASH, b"zlib"]),
]
# fmt: on


def test_every_message_has_an_example():
    union = m.ToRelay | m.ToClient | handshake.Join | handshake.Answer
    assert {type(message) for message, _ in MESSAGES} == set(get_args(union))


@pytest.mark.parametrize(("message", "array"), MESSAGES, ids=[array[0] for _, array in MESSAGES])
def test_a_message_is_an_array_of_its_tag_and_fields(message, array):
    assert msgpack.unpackb(encode(message)) == array
    assert msgpack.packb(array) == encode(message)  # this also tells True from 1


def test_the_lan_listing():
    room = RoomListing("Friday", "Ann", 3, m.RoomPhase.LOBBY, True, False, "Winter")
    listing = msgpack.unpackb(encode(RelayListing(b"relay-id", 1, 2, (room,))))
    assert listing == [
        b"relay-id",
        1,
        2,
        [["Friday", "Ann", 3, "lobby", True, False, "Winter", 10]],
    ]


# Snapshots and rules


def unpack_snapshot(snapshot):
    """Two values in a row: the logic version, then the state."""
    unpacker = msgpack.Unpacker()
    unpacker.feed(snapshot)
    version, state = unpacker
    assert unpacker.tell() == len(snapshot)
    assert version == LOGIC_VERSION
    return state


@pytest.fixture(scope="module")
def played():
    """A world at tick 300, when minions are out, and its last three snapshots by tick."""
    world, snapshots = create_world(load_rules(), 7, [SeatSetup()] * 10), {}
    while world.tick < 300:
        step(world, ())
        if world.tick >= 298:
            snapshots[world.tick] = take_snapshot(world)
    return world, snapshots


def test_a_snapshot(played):
    world, snapshots = played
    state = unpack_snapshot(zlib.decompress(pack_snapshot(snapshots[300])))
    tick, rng, next_id, winner, teams, heroes, structures, monsters, minions, *_ = state
    assert (tick, rng, next_id, winner) == (300, world.rng, world.next_id, None)
    assert [team[2] for team in teams] == [team.vision for team in world.teams]
    assert minions
    for arrays, units in (
        (heroes, world.heroes),
        (structures, world.structures),
        (monsters, world.monsters),
        (minions, world.minions),
    ):
        expected = [[it.id, it.kind, it.key, it.team, it.x, it.y] for it in units]
        assert [array[:6] for array in arrays] == expected


def test_another_encoder_gives_a_snapshot_the_same_bytes_and_so_the_same_hash(played):
    snapshot = played[1][300]
    assert msgpack.packb(LOGIC_VERSION) + msgpack.packb(unpack_snapshot(snapshot)) == snapshot


def test_a_snapshot_history_is_a_map_by_tick(played):
    _, snapshots = played
    history = msgpack.unpackb(zlib.decompress(pack_history(snapshots)), strict_map_key=False)
    assert history == snapshots
    assert [unpack_snapshot(snapshot)[0] for snapshot in history.values()] == [298, 299, 300]


def test_a_replays_state_record(played):
    """The released replay is too short to hold one."""
    record = pack(StoredState(300, pack_snapshot(played[1][300])))
    tick, packed = msgpack.unpackb(record[11:])
    assert (record[0], tick, unpack_snapshot(zlib.decompress(packed))[0]) == (6, 300, 300)


def test_packed_rules():
    rules = load_rules()
    files = msgpack.unpackb(rules.packed)
    assert files["match"]["economy"]["starting_gold"] == rules.economy.starting_gold
    assert files["heroes"]["bolt"]["name"] == {"en": "Bolt", "zh": "博尔特"}
    assert list(files["heroes"]) == list(rules.heroes)
    prices = {key: item["price"] for key, item in files["items"].items()}
    assert prices == {key: item.price for key, item in rules.items.items()}


def test_a_journal(tmp_path, monkeypatch):
    monkeypatch.setattr("server.match.match.CHECKPOINT_TICKS", 15)
    network = VirtualNetwork(home=tmp_path)
    start_match(network, 1)
    network.run(1.5)
    network.kill_relay()
    data = next(tmp_path.rglob("*.journal")).read_bytes()
    found = read_records(data, Format("journal", b"Lanestep journal\n", 2)).records
    last = dict(found)
    opening, checkpoint = msgpack.unpackb(last[1]), msgpack.unpackb(last[4][8:])
    assert (opening["logic_version"], opening["journal_id"]) == (LOGIC_VERSION, last[4][:8])
    assert checkpoint["frames"] == b"".join([frame for kind, frame in found if kind == 2][:15])
    for room in (last[3], checkpoint["room"]):
        assert msgpack.unpackb(room)["match"]["names"][0] == "p0"


# The released fixtures


def records(folder, name, raw_kinds=()):
    """A file's decoded records, in a list for each kind."""
    data = (TESTS / folder / "fixtures" / f"format-1.{name}").read_bytes()
    contents = read_records(data, Format(name, f"Lanestep {name}\n".encode(), 1))
    assert contents.whole_size == len(data)
    by_kind = {}
    for kind, payload in contents.records:
        value = payload if kind in raw_kinds else msgpack.unpackb(payload)
        by_kind.setdefault(kind, []).append(value)
    return by_kind


def test_the_journals_header():
    journal = records("server", "journal", raw_kinds=[2])  # a frame is not MessagePack
    digest = bytes.fromhex("7e294b81c696989e10aef597851b1c13")
    assert journal.keys() == {1, 2}
    assert journal[1] == [
        header_map(bytes.fromhex("738626482f61c623"), digest) | {"sync": "optimistic"}
    ]


def test_the_seating_file():
    prints = "424e85704d26163bea999bd8a61a7c81", "d5cd75acc9dff1e2a46d3cde2e5a6331"
    seating = {
        "room": "Friday",
        "key_print": b"",
        "spectators": True,
        "players": [
            {"name": "p0", "secret_print": bytes.fromhex(prints[0]), "seat": 0, "hero": ""},
            {"name": "p1", "secret_print": bytes.fromhex(prints[1]), "seat": 5, "hero": ""},
        ],
        "resumed_sizes": [],
        "forfeited": [],
    }
    assert records("server", "seating") == {3: [seating]}


ABOUT, SUMMARY, RULES, FRAMES, TICK_HASHES, CHUNK, END = 1, 2, 3, 4, 5, 7, 8
HEROES = ["thorn", "vesper", "ursk", "morrow", "wren", "ignis", "kaida", "bolt", "lumi", "brannoch"]


@pytest.fixture(scope="module")
def replay():
    by_kind = records("replay", "replay")
    assert by_kind.keys() == {ABOUT, SUMMARY, RULES, FRAMES, TICK_HASHES, CHUNK, END}
    return by_kind


def test_the_replays_header_summary_and_end(replay):
    digest = bytes.fromhex("7137166662af33c5f878d2c3ec4c72f6")
    assert replay[ABOUT] == [
        {
            "header": header_map(bytes.fromhex("79627cc124d44618"), digest),
            "heroes": HEROES,
            "room": "main",
            "seat": 0,
            "began_at": 1798752834,
            "restarts": 0,
        }
    ]
    assert replay[SUMMARY] == [
        {"last_tick": 749, "winner": None, "kills": [0, 0], "first_bad_tick": None}
    ]
    assert replay[END] == [[749, bytes.fromhex("970fffcb4803a94579bc82796a39ec3d"), None]]


def test_the_replays_rules(replay):
    [[packed]] = replay[RULES]
    files = msgpack.unpackb(zlib.decompress(packed))
    assert files["match"]["waves"]["period_ms"] == 30_000
    assert files["items"]["boots"]["name"] == {"en": "Boots", "zh": "布靴"}
    assert files["map"]["core"] == [20_000, 108_000]
    assert sorted(files["heroes"]) == sorted(HEROES)


def test_the_replays_log_and_tick_hashes(replay):
    runs = [(offset, len(zlib.decompress(packed))) for offset, packed in replay[FRAMES]]
    assert runs == [(0, 949), (949, 950), (1899, 950), (2849, 987), (3836, 1015)]
    assert [first_tick for first_tick, _ in replay[TICK_HASHES]] == [1, 150, 300, 450, 600]
    hashes = b"".join(run for _, run in replay[TICK_HASHES])
    [[last_tick, last_hash, _]] = replay[END]
    assert (len(hashes), hashes[-4:]) == (4 * last_tick, last_hash[:4])


def integers(column, count):
    """A column of the track, decoded as docs/replays.md says."""
    deltas, width, planar, packed = column
    data = zlib.decompress(packed) if width else b""
    assert len(data) == count * width
    cells = [data[i::count] if planar else data[i * width : (i + 1) * width] for i in range(count)]
    zigzag = [int.from_bytes(cell, "little") for cell in cells]
    values = [number >> 1 ^ -(number & 1) for number in zigzag]
    return list(accumulate(values)) if deltas else values


@pytest.mark.parametrize("index", range(5))
def test_a_chunk_of_the_replays_track(replay, index):
    first_tick, last_tick, moments, packed = replay[CHUNK][index]
    assert (first_tick, last_tick, moments) == (150 * index, 150 * index + 149, [])
    tables = msgpack.unpackb(zlib.decompress(packed))
    assert list(tables) == ["scene", "units", "effects", "heroes", "teams", "events"]

    coding, ticks = tables["scene"]["fields"]["tick"]
    assert (coding, integers(ticks, 150)) == ("numbers", list(range(first_tick, last_tick + 1)))

    assert integers(tables["heroes"]["counts"], 150) == [10] * 150
    coding, names, indices = tables["heroes"]["fields"]["hero"]
    assert coding == "choices"
    assert [names[at] for at in integers(indices, 1500)[::150]] == HEROES

    units = tables["units"]
    rows = sum(integers(units["counts"], 150))
    kinds, indices = units["fields"]["kind"][1:]
    x, y = (integers(units["fields"][axis][1], rows) for axis in "xy")
    core = integers(indices, rows).index(kinds.index("CORE"))
    assert (x[core], y[core]) == (20_000, 108_000)
