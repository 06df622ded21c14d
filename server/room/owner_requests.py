"""What only a room's owner may ask for: options, rules, kicks, shuffling, starting and remaking."""

import logging

from game.protocol import messages as m
from game.protocol.messages import Notice, NoticeKind, RoomPhase
from server.room.room import Room
from server.room.room_mod import RoomMod
from server.session.roster import Member

log = logging.getLogger(__name__)


def on_request(room: Room, owner: Member, message: m.OwnerRequest, now: float) -> None:
    match message:
        case m.Configure():
            _configure(room, message, now)
        case m.ChooseRules() if not room.match:
            if (message.rules_digest, message.mod) != (room.rules_digest, room.mod.info):
                _choose_rules(room, message)
        case m.Kick() if message.member != owner.id:
            _kick(room, message.member, now)
        case m.Shuffle() if not room.match and owner.chat_budget.take(now):
            room.lobby.shuffle(room.roster, room.deps.random_bytes)
        case m.StartNow() if not room.match:
            room.lobby.start_now(room.roster, owner)
            room.start_if_ready(now)
        case m.Remake() if room.lobby.draft or room.phase is RoomPhase.PLAYING:
            log.info("room %r: %r remakes", room.name, owner.name)
            room.lobby.call_off(room.roster)
            if room.match:
                room.back_to_lobby(now)
            room.broadcast_state(now)
            room.roster.broadcast(Notice(NoticeKind.REMADE, owner.name))


def _choose_rules(room: Room, wanted: m.ChooseRules) -> None:
    needs_workers_rules = room.lobby.sync == "state" and not wanted.mod
    if needs_workers_rules and room.deps.workers.reserve(room, wanted.rules_digest):
        room.roster.broadcast(Notice(NoticeKind.WORKER_RULES))
        return
    room.rules_digest, room.mod = wanted.rules_digest, RoomMod(wanted.mod)
    room.lobby.on_new_rules(room.roster, wanted.heroes)
    room.roster.changed = True


def _configure(room: Room, wanted: m.Configure, now: float) -> None:
    if not room.match:
        if refused := room.reserve_worker(wanted.sync or room.lobby.sync):
            room.roster.broadcast(Notice(NoticeKind(refused.why)))
        else:
            room.lobby.configure(room.roster, wanted)
    room.seating.spectators, room.roster.changed = wanted.spectators, True
    if not wanted.spectators:
        for spectator in [member for member in room.roster if member.seat is None]:
            room.remove(spectator, now, on_purpose=True)


def _kick(room: Room, member_id: int, now: float) -> None:
    """Nobody loses a seat in the middle of a match."""
    for member in list(room.roster):
        if member.id == member_id and (not room.match or member.seat is None):
            room.seating.kick(member)
            room.remove(member, now, on_purpose=True)
