"""The vote on a match's result. The relay runs no logic, so it goes by what players report."""

from game.protocol.messages import Finished
from server.desync.hash_votes import majority, voters

DEADLOCK_S = 4  # with everyone finished, no majority and no referee at work on it


class ResultVote:
    """The results that the players have reported, and the referee's."""

    def __init__(self) -> None:
        self.votes: dict[int, Finished] = {}  # by seat
        self.ruled: Finished | None = None  # by the referee
        self._deadlocked_s = 0

    def agreed(self, present: list[bool]) -> Finished | None:
        return majority(self.votes, len(voters(self.votes, present))) if self.votes else None

    def deadlocked(self, present: list[bool], resyncing: bool) -> bool:
        """Called once a second. True when nothing that could still come would decide."""
        stuck = self.votes and not resyncing and voters(self.votes, present) == set(self.votes)
        self._deadlocked_s = self._deadlocked_s + 1 if stuck else 0
        return self._deadlocked_s >= DEADLOCK_S
