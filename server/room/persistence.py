"""What is saved of a room beside its match's log, and how a restarted relay restores it."""

from server.log.journal import SavedMatch, SavedPlayer, SavedSeating
from server.match.match import Match

ABANDON_S = 600.0  # a match with everyone gone waits this long


def save(match: Match, key_hash: bytes, spectators: bool) -> None:
    seated = [(p.name, p.secret_hash, p.seat, p.hero) for p in match.roster if p.seat is not None]
    players = tuple(SavedPlayer(*fields) for fields in seated)
    history = match.resumed_sizes, match.forfeited
    match.journal.save_seating(SavedSeating(match.room, key_hash, spectators, players, *history))


def restore(match: Match, saved: SavedMatch) -> None:
    for player in saved.seating.players:
        member = match.roster.add(player.name, player.secret_hash, player.seat, player.hero)
        member.left_on_purpose = saved.idle_s > ABANDON_S  # so an old match makes way for a new
    match.frames.reload(saved.log)
    match.resumed_sizes = (*saved.seating.resumed_sizes, len(match.frames.data))
    match.forfeited = saved.seating.forfeited
