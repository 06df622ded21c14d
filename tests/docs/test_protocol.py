"""The tables of docs/protocol.md say what the code does."""

import re
from pathlib import Path

import msgspec

from game.logic.model.commands import Command, CommandKind, encode
from game.protocol import codec, discovery, draft, handshake, log, messages, mods, wire
from game.protocol.match_options import MatchOptions
from game.protocol.turns.turn_messages import TurnMessageKind

PAGE = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text("utf-8")


def section(heading):
    return PAGE.split(f"# {heading}\n")[1].split("\n#")[0]


def kinds(heading):
    rows = re.findall(r"^\| (\d+) \| ([A-Z_]+) \|", section(heading), re.MULTILINE)
    return {name: int(number) for number, name in rows}


def as_listed(struct):
    fields = msgspec.structs.fields(struct)
    required = " ".join(field.name for field in fields if field.required)
    optional = " ".join(field.name for field in fields if not field.required)
    return f"{required} [{optional}]".strip() if optional else required


def test_every_kind_has_its_number():
    datagrams = kinds("Handshake") | kinds("An open connection")
    assert datagrams == {name: getattr(wire, name) for name in datagrams}
    assert max(datagrams.values()) == wire.UPDATES
    assert kinds("Commands") == CommandKind.__members__
    assert kinds("Turns") == TurnMessageKind.__members__


def test_every_message_has_its_fields_in_order():
    structs = {
        it
        for module in (discovery, draft, handshake, log, messages, mods)
        for it in vars(module).values()
        if isinstance(it, type) and issubclass(it, msgspec.Struct)
    } - {msgspec.Struct, messages.Message, MatchOptions}
    rows = re.findall(r"^\| `(\w+)` \|(?: `(.*?)`)? \|", section("Messages"), re.MULTILINE)
    assert dict(rows) == {struct.__name__: as_listed(struct) for struct in structs}
    keys = re.findall(r"^\| `(\w+)` \|", section("Match options"), re.MULTILINE)
    assert tuple(keys) == MatchOptions.__struct_fields__


def test_the_examples_are_what_is_sent():
    for sent in (
        encode(Command(CommandKind.MOVE, 12_000, 34_000), 300),
        log.pack_frame([(3, False), (9, b"abc")]),
        codec.encode(messages.Pause(True)),
    ):
        assert f"`{sent.hex(' ').upper()}`" in PAGE
