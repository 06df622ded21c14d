"""Reads a replay fork: a match that starts in the middle of a replay, and is resumed like any."""

from pathlib import Path

from game.errors import LanestepError
from game.protocol.codec import Decoder
from game.protocol.handshake import secret_for
from game.protocol.replay_fork import ReplayFork
from server.log.journal import SavedMatch, SavedPlayer, SavedSeating
from server.session.roster import fingerprint

_decode_fork: Decoder[ReplayFork] = Decoder(ReplayFork)


def read_fork(path: Path, relay_id: bytes) -> SavedMatch:
    fork = _decode_fork(path.read_bytes())
    if fork is None:
        raise LanestepError(f"{path} is not the start of a match")
    hero = fork.header.seats[fork.seat].hero
    secret_hash = fingerprint(secret_for(relay_id, fork.secret))
    player = SavedPlayer(fork.name, secret_hash, fork.seat, hero)
    seating = SavedSeating(fork.room, b"", False, (player,), ())
    return SavedMatch(fork.header, fork.log, seating, 0.0)
