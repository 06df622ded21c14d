"""A room's stored fields, and the two summaries of them: for its members, and for the LAN list."""

from msgspec import Struct, field

from game.protocol import messages as m
from game.protocol.discovery import RoomListing
from game.protocol.limits import Name
from game.protocol.messages import RoomPhase
from server.match.match import Match
from server.match.view_access import view_of
from server.room.lobby import Lobby
from server.room.room_mod import RoomMod
from server.room.seating import Seating, bot_seats
from server.room.tally import Tally
from server.session.roster import Roster


class _RoomSlots:
    __slots__ = ("_ticks", "closed", "host")  # what each of a `Room`'s ticks reads


class RoomData(_RoomSlots, Struct, eq=False):
    """All that a restarted relay has of a room: see `server.room.persistence`."""

    name: Name
    verifier: bytes  # of its password, or empty
    rules_digest: bytes
    lobby: Lobby
    opened_by: str = ""  # an IP address
    roster: Roster = field(default_factory=Roster)
    seating: Seating = field(default_factory=Seating)
    match: Match | None = None
    matches: int = 0  # that have begun
    rematch_ticks: int | None = None  # for which a rematch waits for those yet to see the end
    mod: RoomMod = field(default_factory=RoomMod)
    tally: Tally = field(default_factory=Tally)

    @property
    def phase(self) -> RoomPhase:
        if self.match is None:
            return RoomPhase.LOBBY
        return RoomPhase.ENDED if self.match.over else RoomPhase.PLAYING

    @property
    def abandoned(self) -> bool:
        """Every player has left the match on purpose."""
        return self.match is not None and all(p.left_on_purpose for p in self.roster.players)

    def state(self) -> m.RoomState:
        match, owner, lobby = self.match, self.roster.owner, self.lobby
        latecomers = any(member.wants_seat for member in self.roster)
        members = tuple(
            p.info(
                not match or p.seat is None or match.frames.present[p.seat],
                view_of(self.roster, p),
                self.rules_digest,
            )
            for p in self.roster
        )
        return m.RoomState(
            name=self.name,
            phase=self.phase,
            members=members,
            owner=owner.id if owner else 0,
            bot_level=lobby.bot_level,
            spectators=self.seating.spectators,
            locked=bool(self.verifier),
            sync=lobby.sync,
            revision=lobby.revision,
            pause=match.pauses.info(self.roster) if match else None,
            names=tuple(match.names) if match else (),
            log_full=match is not None and match.log_full,
            lag_compensation_ms=lobby.lag_compensation_ms,
            spectator_delay_s=lobby.spectator_delay_s,
            options=lobby.options,
            draft_options=lobby.draft_options,
            draft=lobby.draft.state() if lobby.draft else None,
            tally=() if self.phase is RoomPhase.PLAYING else tuple(self.tally.rows),
            rules_digest=self.rules_digest,
            mod=self.mod.info,
            mod_complete=self.mod.complete,
            bot_seats=bot_seats(self.roster, match) if match and latecomers else (),
        )

    def listing(self) -> RoomListing:
        owner = self.roster.owner
        players, locked = len(self.roster.players), bool(self.verifier)
        name = owner.name if owner else ""
        rest = locked, self.seating.spectators, self.mod.info.name if self.mod.info else ""
        return RoomListing(self.name, name, players, self.phase, *rest, len(self.roster.open_seats))
