"""The bounded types that messages are made of, and what counts as a name."""

import re
import unicodedata
from typing import Annotated, Literal, get_args

from msgspec import Meta

from game.version import MAX_LAG_COMPENSATION_MS, SEATS

MAX_NAME = 20  # characters in a player's or a room's name
DEFAULT_ROOM = "main"
MAX_CHAT = 200
MAX_BANS_EACH = 2  # for each team in a draft
MAX_PACKED_SNAPSHOT = 128 << 10  # compressed; a real one is a small fraction of this
MAX_HISTORY = 64 << 10  # compressed; a second of snapshots takes about a third of this

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Key = Annotated[str, Meta(max_length=32)]  # a hero's, opaque to the relay; "" leaves it to chance
Count = Annotated[int, Meta(ge=0, lt=2**32)]
Digest = Annotated[bytes, Meta(max_length=32)]
Team = Annotated[int, Meta(ge=0, le=1)]
Seat = Annotated[int, Meta(ge=0, lt=SEATS)]
LagCompensationMs = Annotated[int, Meta(ge=0, le=MAX_LAG_COMPENSATION_MS)]  # 0 is off
BotLevel = Literal["easy", "normal", "hard"]
# See docs/sync-modes.md.
LockstepScheme = Literal["optimistic", "strict", "committed", "pipelined"]
SyncScheme = Literal[LockstepScheme, "state"]
SYNC_SCHEMES: tuple[SyncScheme, ...] = get_args(SyncScheme)
SpectatorDelayS = Annotated[int, Meta(ge=10, le=300)]  # under state sync
DEFAULT_SPECTATOR_DELAY_S = 60

# Unicode's default ignorable code points, less the format characters, and then three blank symbols.
_INVISIBLE = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    r"\U000e0000-\U000e0fff\u2800\ufffc\U0001d159]"
)


def plain_text(text: str) -> str:
    """One line with single spaces, no invisible character, and no control character that a
    terminal would obey. It is empty if nothing would show: a combining mark needs a letter."""
    line = _INVISIBLE.sub("", " ".join(text.split()))
    shown = "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    if all(unicodedata.category(c)[0] in "MZ" for c in shown):
        return ""
    return unicodedata.normalize("NFC", " ".join(shown.split()))


def name_key(name: str) -> str:
    """Names that differ only in letter case or spacing are one name."""
    return plain_text(name).casefold()
