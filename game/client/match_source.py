"""Where the presentation layer gets a match from: a live simulation, or a replay."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from game.client.heard_commands import HeardCommands
from game.logic.model.commands import Command
from game.logic.model.scene import Event, Scene
from game.logic.rules import Rules
from game.logic.state.world import World


class UnconfirmedCommand(NamedTuple):
    """A command of the local player's that no scene shows yet."""

    data: bytes
    tick: int | None  # that it will run on, if that is known
    issued_at: float = 0.0  # on the connection's clock; it matters only while the tick is unknown


class MatchSource(Protocol):
    """Takes commands, and gives confirmed scenes and the commands that are still unconfirmed."""

    seat: int | None  # the local player's; None for a spectator and in a replay

    @property
    def ticks(self) -> range:
        """The ticks whose scenes can be asked for now."""

    def scene(self, tick: int) -> Scene: ...

    def events(self, tick: int) -> Sequence[Event]:
        """The same as the scene's, but in a replay far cheaper to get."""

    def issue(self, command: Command) -> bool:
        """False if the command is discarded."""

    def unconfirmed(self) -> Sequence[UnconfirmedCommand]:
        """Oldest first."""


class LiveSource(MatchSource, Protocol):
    """A source whose scenes arrive over the network, and so need a jitter buffer."""

    rules: Rules

    @property
    def team(self) -> int | None:
        """The team whose view is all that the scenes hold. None if they hold everything."""

    @property
    def world(self) -> World | None:
        """The confirmed state, which rollback copies. State sync has none."""

    @property
    def heard(self) -> HeardCommands | None:
        """The other players' commands. State sync has none."""

    def command_tick(self, now_s: float) -> float | None:
        """Under state sync, a command given now is stamped to run on this, rounded up."""

    @property
    def next_command_tick(self) -> int | None:
        """The tick that a command given now will run on. None if frames close at a fixed rate."""

    def take_arrivals(self, drawn_tick: float | None) -> list[tuple[int, float]]:
        """Each new scene's tick and time of arrival. Those before `drawn_tick` may be dropped.

        If nothing has been drawn yet, there is always at least one.
        """
