"""The vote on a match's result. The relay runs no logic, so it goes by what players report."""

from msgspec import Struct, field

from game.protocol.messages import Finished
from server.desync.hash_votes import majority, voters

DEADLOCK_S = 4  # with everyone finished, no majority and no referee at work on it


class ResultVote(Struct):
    """The results that the players have reported, and the referee's."""

    votes: dict[int, Finished] = field(default_factory=dict)  # by seat
    ruled: Finished | None = None  # by the referee
    deadlocked_s: int = 0

    def agreed(self, present: list[bool]) -> Finished | None:
        return majority(self.votes, len(voters(self.votes, present))) if self.votes else None

    def deadlocked(self, present: list[bool], resyncing: bool) -> bool:
        """Called once a second. True when nothing that could still come would decide."""
        stuck = self.votes and not resyncing and voters(self.votes, present) == set(self.votes)
        self.deadlocked_s = self.deadlocked_s + 1 if stuck else 0
        return self.deadlocked_s >= DEADLOCK_S
