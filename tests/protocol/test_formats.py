import typing

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.errors import LanestepError
from game.protocol import discovery, handshake, messages, wire
from game.protocol.codec import Decoder, encode
from game.protocol.limits import name_key, plain_text
from game.protocol.log import CorruptLog, Header, LogReader, SeatHeader, pack_frame
from game.protocol.mods import ModInfo
from game.protocol.records import Format, pack_record
from tests.network import frames_of
from tests.records import read_records

quick = settings(derandomize=True, deadline=None, max_examples=150)
entries = st.tuples(st.integers(0, 9), st.binary(min_size=1, max_size=16) | st.booleans())
frames = st.lists(st.lists(entries, max_size=6).map(tuple), max_size=8)
FORMAT = Format("journal", b"sign", 2)

HEADER = Header(b"id", 3, (SeatHeader("名", "wren"),) * 10, "hard", 1, b"rules")
MEMBER = messages.MemberInfo(1, "<b>", None, "", False, True, 20, False)
MOD = ModInfo(bytes(16), "Winter", 20_000)
EXAMPLES = [
    messages.ChooseRules(b"digest", MOD),
    messages.HasRules(b"digest"),
    messages.ModWanted(MOD, 2048),
    messages.ModPiece(MOD, 2048, b"piece"),
    messages.Pick(1, "wren", True),
    messages.Configure("easy", False),
    messages.Kick(3),
    messages.Shuffle(),
    messages.StartNow(),
    messages.LockIn(2, "wren"),
    messages.TakeSeat(7),
    messages.Remake(),
    messages.ShareView(3),
    messages.MatchRecord(
        messages.MatchStart(HEADER, 1, None, 9, 20, 0, (), None),
        messages.Finished(9, b"h", 1),
        b"s",
    ),
    messages.Say("你好", True),
    messages.Pause(True),
    messages.Rematch(),
    messages.StateHash(15, b"h"),
    messages.Finished(9, b"h", 1),
    messages.Keyframe(450, b"k"),
    messages.RoomState(
        "r", messages.RoomPhase.LOBBY, (MEMBER,), 1, "normal", True, False, "strict", 0
    ),
    messages.Said("a", 4, "hi", False),
    messages.Notice(messages.NoticeKind.DESYNC, "a"),
    messages.MatchStart(
        HEADER, 1, 0, 9, 20, 2, (messages.Restart(b"id", 4),), messages.KeyframeOffer(3, 5, 7, b"h")
    ),
    messages.KeyframeWanted(450),
    messages.SnapshotWanted(30),
    messages.Snapshot(30, b"s"),
    messages.HistoryWanted(30, 15),
    messages.HashComparison(30, (1,), (5, 6)),
    messages.SnapshotHistory(30, b"t"),
    messages.Resync(30, 99, b"h", b"s"),
    messages.ResyncDone(30),
]
ANY_MESSAGE = messages.ToRelay | messages.ToClient


def test_every_message_round_trips():
    assert {type(message) for message in EXAMPLES} == set(typing.get_args(ANY_MESSAGE))
    assert [Decoder(ANY_MESSAGE)(encode(message)) for message in EXAMPLES] == EXAMPLES


@quick
@given(st.sampled_from(EXAMPLES), st.integers(0, 400), st.binary(max_size=12))
def test_damaged_messages_decode_to_a_message_or_to_nothing(message, at, noise):
    data = encode(message)
    at %= len(data)
    for expected in (ANY_MESSAGE, handshake.Join, handshake.Answer, discovery.RelayListing):
        decoded = Decoder(expected)(data[:at] + noise + data[at + 1 :])
        assert decoded is None or isinstance(decoded, msgspec.Struct)


def test_deep_nesting_and_values_out_of_bounds_are_not_messages():
    decode = Decoder(ANY_MESSAGE)
    assert decode(b"\x92\xa7Rematch" + b"\x91" * 100_000) is None
    assert decode(encode(messages.Pick(2, "wren", True))) is None
    assert decode(encode(messages.Say("x" * 201, True))) is None


def test_a_frame_has_the_documented_bytes():
    assert pack_frame([]) == b"\x00"
    assert pack_frame([(3, False), (9, b"abc"), (0, True)]) == b"\x03\xb3\x92abc\xa0"


@quick
@given(frames)
def test_a_log_cut_anywhere_gives_all_its_whole_frames(written):
    packed = [pack_frame(frame) for frame in written]
    log = b"".join(packed)
    for cut in range(len(log) + 1):
        whole = sum(len(b"".join(packed[: n + 1])) <= cut for n in range(len(packed)))
        assert frames_of(log[:cut]) == written[:whole]


def test_a_damaged_frame_names_its_tick():
    with pytest.raises(CorruptLog, match="tick 8"):
        LogReader(0, 7).read(b"\x01\xff", 2)


@quick
@given(st.lists(st.binary(min_size=1, max_size=16), max_size=16), st.binary(max_size=40))
def test_commands_round_trip_and_garbage_yields_only_legal_sizes(commands, garbage):
    assert wire.unpack_commands(wire.pack_commands(commands), 0) == commands
    assert all(1 <= len(command) <= 16 for command in wire.unpack_commands(garbage, 0))


RECORDS = [(1, b"first"), (2, b""), (2, b"third")]
FILE = FORMAT.file_header() + b"".join(pack_record(*record) for record in RECORDS)


def test_a_file_cut_anywhere_gives_its_whole_records_and_shows_the_cut():
    ends = [6, 22, 33, 49]
    for cut in range(6, len(FILE) + 1):
        whole = sum(end <= cut for end in ends) - 1
        assert read_records(FILE[:cut], FORMAT) == (2, RECORDS[:whole], ends[whole])


@pytest.mark.parametrize("at", range(len(FILE)))
def test_any_flipped_byte_in_a_file_is_an_error(at):
    with pytest.raises(LanestepError, match=r"damaged|not a Lanestep journal|reads up to format 2"):
        read_records(FILE[:at] + bytes([FILE[at] ^ 0x10]) + FILE[at + 1 :], FORMAT)


def test_a_listing_never_outweighs_its_query():
    room = discovery.RoomListing("房" * 20, "名" * 20, 3, messages.RoomPhase.LOBBY, True, True)
    reply = discovery.pack_reply(b"12345678", b"relay", [room] * 500)
    assert len(reply) <= len(discovery.pack_query(b"12345678"))
    assert discovery.unpack_reply(reply)[1].rooms[0] == room


def test_text_loses_what_a_terminal_would_obey():
    assert plain_text(" a\r\nb \x1b[31m\u202e<b>中文 ") == "a b [31m<b>中文"
    assert name_key("  Friday  Night") == name_key("friday night")


def test_zeros_over_or_after_the_end_of_a_file_are_a_cut():
    for kept in range(6, len(FILE) + 1):
        for extra in (0, 1, 64):
            zeroed = FILE[:kept].ljust(len(FILE) + extra, b"\0")
            assert read_records(zeroed, FORMAT) == read_records(FILE[:kept], FORMAT)


def test_a_sector_that_never_reached_the_disk_is_a_cut():
    data = bytearray(FORMAT.file_header() + pack_record(1, b"record") * 200)
    data[512:1024] = bytes(512)
    assert read_records(bytes(data), FORMAT).records == [(1, b"record")] * ((512 - 6) // 17)
