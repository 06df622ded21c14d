"""Under state sync, whose view each member is sent, so that a second window is no map hack."""

from msgspec import Struct, field

from server.session.roster import Member


class ViewAccess(Struct):
    """A spectator sees everything, but late, unless a player has shared their team's live view."""

    shared: dict[int, int] = field(default_factory=dict)  # a team, by a spectator's member id

    def team_of(self, member: Member) -> int | None:
        return self.shared.get(member.id) if member.team is None else member.team
