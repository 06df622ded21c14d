"""Chat: who receives what. It does not enter the log."""

from game.protocol.limits import plain_text
from game.protocol.messages import Said, Say
from server.session.roster import Member, Roster


def forward(roster: Roster, sender: Member, message: Say, playing: bool) -> None:
    if (text := plain_text(message.text)) and not 0 < message.number <= sender.last_line:
        sender.last_line = message.number
        # A spectator sees through the fog, so players do not hear one during a match.
        if message.team_only or (sender.seat is None and playing):
            roster.send_to_team(sender.team, Said(sender.name, sender.seat, text, True))
        else:
            roster.broadcast(Said(sender.name, sender.seat, text, False))
