"""The menu pauses a match that has only one player, for as long as it is open."""

from game.client.client import Client
from game.protocol.messages import Pause
from game.ui.widgets import Action


class SoloPause:
    """It resumes only a pause of its own, never one that the player asked for."""

    def __init__(self, client: Client) -> None:
        self.holding = False
        self.resuming = False  # the menu has closed, and the relay has yet to confirm
        self._client = client
        self._was_open = False
        self._waiting: list[Action] = []

    @property
    def solo(self) -> bool:
        room, me = self._client.room, self._client.me
        players = [it for it in room.members if it.seat is not None] if room else []
        return players == [me]

    def update(self, menu_open: bool, covered: bool) -> None:
        """`covered` is true while the settings, which the menu leads to, are above the match."""
        client = self._client
        if self.holding and not (menu_open or covered):
            self.holding, self.resuming = False, True
            client.send(Pause(False))
        elif (
            menu_open and not self._was_open and self.solo and (self.resuming or not client.paused)
        ):
            self.holding = True
            client.send(Pause(True))
        self.resuming &= client.paused and self.solo
        self._was_open = menu_open
        while self._waiting and not (self.holding or client.paused):
            self._waiting.pop(0)()

    def once_running(self, action: Action) -> None:
        """For a command from the menu, which would be discarded in the pause."""
        if self.holding:
            self._waiting.append(action)
        else:
            action()
