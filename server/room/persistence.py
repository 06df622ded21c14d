"""How a room outlives its relay.

A `Room` is one typed value, with its roster, lobby, seating and match as fields, and the journal
stores that value whole. So a field that any of them declares survives a restart without more code.
What does not, such as connections and measurements, is set in `attach` or `__post_init__`.
A `Struct` can declare no slots for those, and its `__dict__` is slow, so a base class has them.
"""

from game.errors import LanestepError
from game.protocol.codec import Decoder
from game.protocol.messages import Restart
from game.protocol.replay_fork import ReplayFork
from server.log.journal import Journal, JournalQueue, SavedRoom
from server.match.match import Match
from server.room.lobby import Lobby
from server.room.room import ABANDON_S, RelayDeps, Room

LOBBY_KEPT_S = 60.0  # while the relay is down; by then its clients have given up

_decode_room: Decoder[Room] = Decoder(Room)


def read_room(saved: SavedRoom, idle_s: float) -> Room:
    """`idle_s` is how long the relay was down. After too long, nobody is expected back."""
    if (room := _decode_room(saved.room)) is None:
        raise LanestepError("its room is malformed")
    if idle_s > (ABANDON_S if room.match else LOBBY_KEPT_S):
        for member in room.roster:
            member.connected, member.left_on_purpose = False, True
    return room


def resume(
    room: Room, saved: SavedRoom, deps: RelayDeps, journals: JournalQueue, relay_id: bytes
) -> None:
    checkpoint, opening = saved.checkpoint, saved.opening
    size = checkpoint.counts.size if checkpoint else 0
    journal = Journal(opening.journal_id, journals, size, opening.mod)
    if opening.mod and opening.mod.info == room.mod.info:
        room.mod.packed = opening.mod
    room.attach(deps, journals, journal)
    if match := room.match:
        match.frames.reload(saved.log, checkpoint.counts if checkpoint else None)
        match.restarts += (Restart(relay_id, len(match.frames.data)),)
        if checkpoint and checkpoint.keyframe:
            match.keyframes.restore(*checkpoint.keyframe)
        room.save()
    elif not room.roster.owner:
        room.close()


def fork_room(fork: ReplayFork, deps: RelayDeps, journals: JournalQueue) -> Room:
    """A room whose match starts in the middle of a replay, with one seat set aside."""
    header = fork.header
    lobby = Lobby(header.sync, header.bot_level, header.lag_compensation_ms)
    room = Room(fork.room, b"", header.rules_digest, lobby)
    lobby.set_options(room.roster, header.options)
    room.seating.spectators = False
    room.roster.add(
        fork.name, fork.player_key, fork.seat_id, fork.seat, header.seats[fork.seat].hero
    )
    names = [fork.name if seat == fork.seat else "" for seat in range(len(header.seats))]
    room.match = Match(header, 0, names)
    room.attach(deps, journals, journals.new_journal())
    room.match.frames.reload(bytearray(fork.log))
    if fork.keyframe:
        room.match.keyframes.restore(*fork.keyframe)
    room.save()
    room.match.checkpoint()
    return room
