"""Under state sync, who may be sent a team's view, so that a second window is no map hack.

Anyone can make a new key, so a stranger proves nothing. A live view goes only to a team's players,
and to those whom one of them lets in. Everyone else sees the match after a delay.
"""

from game.version import SEATS, TEAM_SIZE
from server.session.roster import Member, Roster


def view_of(roster: Roster, member: Member) -> int | None:
    """The team whose live view the member is sent, or None for the delayed one."""
    if member.team is not None:
        return member.team
    team = next((player.team for player in roster.players if player.id == member.shared_by), None)
    own = {player.team for player in roster.players if player.player_key == member.player_key}
    return team if team in own or not own else None


def open_teams(roster: Roster, player_key: bytes) -> set[int]:
    """Where a latecomer may sit unasked: with their own other clients, or else among bots only."""
    own = {view_of(roster, member) for member in roster if member.player_key == player_key}
    everyone = {player.team for player in roster.players}
    teams = range(SEATS // TEAM_SIZE)
    return {team for team in teams if team in own} or set(teams) - everyone
