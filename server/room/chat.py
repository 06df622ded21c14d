"""Chat and map pings: who receives what. Neither enters the log."""

from game.protocol.limits import plain_text
from game.protocol.messages import MapPing, MapPinged, Said, Say
from server.session.roster import Member, Roster


def forward(roster: Roster, sender: Member, message: Say | MapPing, playing: bool) -> None:
    if isinstance(message, MapPing):
        if sender.seat is not None:
            roster.send_to_team(sender.team, MapPinged(sender.seat, message))
    elif (text := plain_text(message.text)) and not 0 < message.number <= sender.last_line:
        sender.last_line = message.number
        # A spectator sees through the fog, so players do not hear one during a match.
        if message.team_only or (sender.seat is None and playing):
            roster.send_to_team(sender.team, Said(sender.name, sender.seat, text, True))
        else:
            roster.broadcast(Said(sender.name, sender.seat, text, False))
