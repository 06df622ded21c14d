"""A match that starts in the middle of a replay: to the relay, one more match to resume."""

from pathlib import Path

from game.errors import LanestepError
from game.protocol.codec import Decoder
from game.protocol.handshake import secret_for
from game.protocol.replay_fork import ReplayFork
from server.log.journal import SavedMatch, SeatedPlayer, Seating
from server.session.roster import fingerprint

_decode_branch: Decoder[ReplayFork] = Decoder(ReplayFork)


def read_fork(path: Path, relay_id: bytes) -> SavedMatch:
    branch = _decode_branch(path.read_bytes())
    if branch is None:
        raise LanestepError(f"{path} is not the start of a match")
    hero = branch.header.seats[branch.seat].hero
    secret_print = fingerprint(secret_for(relay_id, branch.secret))
    player = SeatedPlayer(branch.name, secret_print, branch.seat, hero)
    seating = Seating(branch.room, b"", False, (player,), ())
    return SavedMatch(branch.header, branch.log, seating, None, 0.0)
