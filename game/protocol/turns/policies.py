"""The policy of each turn-based scheme. The optimistic scheme has no turns."""

from game.protocol.limits import SyncScheme
from game.protocol.turns.commit_reveal import CommitReveal
from game.protocol.turns.pipelined import Pipelined
from game.protocol.turns.strict import Strict
from game.protocol.turns.turn import TurnPolicy

TURN_POLICIES: dict[SyncScheme, TurnPolicy] = {
    "strict": Strict(),
    "committed": CommitReveal(),
    "pipelined": Pipelined(),
}
