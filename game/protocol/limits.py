"""The bounded types that messages are made of, and what counts as a name."""

import unicodedata
from typing import Annotated, Literal

from msgspec import Meta

from game.version import SEATS

MAX_NAME = 20  # characters in a player's or a room's name
MAX_CHAT = 200
MAX_PACKED_SNAPSHOT = 128 << 10  # compressed; a real one is a small fraction of this
MAX_HISTORY = 64 << 10  # compressed; a second of snapshots takes about a third of this

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Key = Annotated[str, Meta(max_length=32)]  # a hero's, opaque to the relay; "" leaves it to chance
Count = Annotated[int, Meta(ge=0, lt=2**32)]
Digest = Annotated[bytes, Meta(max_length=32)]
Team = Annotated[int, Meta(ge=0, le=1)]
Seat = Annotated[int, Meta(ge=0, lt=SEATS)]
BotLevel = Literal["easy", "normal", "hard"]
SyncScheme = Literal["optimistic", "strict", "committed", "pipelined"]  # see docs/sync-modes.md


def plain_text(text: str) -> str:
    """One line with single spaces, and no control character that a terminal would obey."""
    words = unicodedata.normalize("NFC", text).split()
    shown = "".join(c for c in " ".join(words) if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return " ".join(shown.split())


def name_key(name: str) -> str:
    """Names that differ only in letter case or spacing are one name."""
    return plain_text(name).casefold()
