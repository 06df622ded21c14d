"""When a match is over. The relay cannot see that, so it goes by what it is told."""

from game.protocol.messages import Finished
from server.desync.hash_votes import majority

STALEMATE_S = 4  # with everyone finished, no majority and no referee at work on it


class ResultVote:
    def __init__(self) -> None:
        self.claims: dict[int, Finished] = {}  # by seat
        self.ruled: Finished | None = None  # by the referee
        self._stalemate_s = 0

    def agreed(self, present: list[bool]) -> Finished | None:
        return majority(self.claims, len(self._voters(present))) if self.claims else None

    def stalemate(self, present: list[bool], under_review: bool) -> bool:
        """Asked once a second. True when nothing that could still come would decide."""
        stuck = self.claims and not under_review and self._voters(present) == set(self.claims)
        self._stalemate_s = self._stalemate_s + 1 if stuck else 0
        return self._stalemate_s >= STALEMATE_S

    def _voters(self, present: list[bool]) -> set[int]:
        return {seat for seat, here in enumerate(present) if here} | set(self.claims)
