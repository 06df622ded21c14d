"""Routes each reliable message from a room's member to the part of the room that it is for."""

from game.protocol import messages as m
from game.protocol.messages import RoomPhase
from server.room import chat, owner_requests
from server.room.room import Room
from server.room.seating import share_view, take_seat
from server.session.peer import NO_MATCH
from server.session.roster import Member

_FOR_THE_MATCH = m.StateReport | m.Pause


def on_message(room: Room, member: Member, message: m.ToRelay, now: float) -> None:
    match message:
        case m.StateHash():
            if room.match and room.match.lockstep and member.seat is not None:
                room.match.desyncs.on_hash(member.seat, message)
            return  # nearly every message is one, and what it changes is saved each second
        case _ if isinstance(message, _FOR_THE_MATCH):
            if room.match and member.seat is not None:
                room.match.on_message(member, message, now)
        case m.Pick() if not room.match and member.seat is not None:
            room.lobby.pick(room.roster, member, message)
            room.start_if_ready(now)
        case m.Say() if member.chat_budget.take(now):
            chat.forward(room.roster, member, message, room.phase is RoomPhase.PLAYING)
        case m.HasRules() if message.rules_digest != member.rules_digest:
            _on_has_rules(room, member, message.rules_digest, now)
        case m.ModWanted() | m.ModPiece():
            if room.mod.on_message(member, message):
                room.roster.changed = True
                room.start_if_ready(now)
        case m.LockIn() if room.lobby.draft:
            room.lobby.draft.lock_in(room.roster, member, message)
            room.start_if_ready(now)
        case _ if isinstance(message, m.OwnerRequest):
            if member is room.roster.owner:
                owner_requests.on_request(room, member, message, now)
        case m.TakeSeat() if member.wants_seat and member.chat_budget.take(now):
            _take_seat(room, member, message.seat, now)
        case m.ShareView() if member.seat is not None and room.lobby.sync == "state":
            _share_view(room, member, message.member, now)
        case m.Rematch() if member.seat is not None:
            room.want_rematch()
    _save(room, member, now)


def _save(room: Room, member: Member, now: float) -> None:
    """Each change journals the whole room. Past a member's budget, the room's timers do that."""
    if member.journal_budget.available(now):
        records = room.journal.room_records
        room.save()
        member.journal_budget.take(now, room.journal.room_records - records)


def _on_has_rules(room: Room, member: Member, rules_digest: bytes, now: float) -> None:
    member.rules_digest, peer, room.roster.changed = rules_digest, member.peer, True
    if room.match and peer and peer.match_number == NO_MATCH and room.rematch_ticks is None:
        room.subscribe(member, peer, now)
    room.start_if_ready(now)


def _take_seat(room: Room, latecomer: Member, seat: int, now: float) -> None:
    match, peer = room.match, latecomer.peer
    if match and peer and not match.over and take_seat(room.roster, latecomer, seat, match):
        if match.lockstep:  # one connection has one place in the log, so it connects again
            room.disconnect(latecomer)
        else:
            room.subscribe(latecomer, peer, now)


def _share_view(room: Room, player: Member, member_id: int, now: float) -> None:
    if room.phase is not RoomPhase.ENDED:
        guest = share_view(room.roster, player, member_id, room.match)
        if guest and guest.peer and room.match:
            room.subscribe(guest, guest.peer, now)
