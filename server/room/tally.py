"""The evening's tally: each person's wins and losses in this room."""

from msgspec import Struct, field

from game.protocol.limits import name_key
from game.protocol.messages import TallyRow
from game.version import TEAM_SIZE

MAX_ROWS = 32  # those who played longest ago make room


class Tally(Struct):
    """It goes by name, which a person keeps when teams change, and when they leave and return."""

    rows: list[TallyRow] = field(default_factory=list)
    last_match: int = 0  # the number of the latest that was counted

    def count(self, match: int, names: list[str], winner: int) -> None:
        """`names` is by seat. Counting a match again changes nothing."""
        if match == self.last_match:
            return
        self.last_match, rows = match, {name_key(row.name): row for row in self.rows}
        for seat, name in enumerate(names):
            if name:
                row, won = rows.pop(name_key(name), TallyRow(name)), seat // TEAM_SIZE == winner
                rows[name_key(name)] = TallyRow(name, row.wins + won, row.losses + (not won))
        self.rows = list(rows.values())[-MAX_ROWS:]
