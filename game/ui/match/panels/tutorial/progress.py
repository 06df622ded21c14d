"""What the player has done in the tutorial. It is counted from the start, so early deeds count."""

from dataclasses import dataclass, field

from game.logic.model.commands import Command, CommandKind
from game.logic.model.scene import DAMAGE_EVENTS, EventKind, HeroScene
from game.presentation.view import View
from game.version import TICK_RATE

_ORDER_TICKS = 4 * TICK_RATE  # a kill this soon after an order is due to it


@dataclass
class Progress:
    """An idle hero strikes by itself, so attacks and last hits count only after an order."""

    attacks: int = 0
    last_hits: int = 0
    cast: set[str] = field(default_factory=set)  # keys of abilities
    hit_with: set[str] = field(default_factory=set)
    purchases: int = 0
    opened_shop: bool = False
    recalled: bool = False
    _tick: float = 0
    _ordered_tick: float | None = None
    _ordered_target: int = 0
    _items: tuple[str, ...] = ()

    def on_command(self, command: Command) -> None:
        if command.kind in (CommandKind.ATTACK, CommandKind.ATTACK_MOVE, CommandKind.CAST):
            self._ordered_tick, self._ordered_target = self._tick, command.target

    def update(self, view: View, hero: HeroScene, shop_open: bool) -> None:
        self.opened_shop |= shop_open
        # Not by its event, which is played a little after the inventory has changed.
        self.purchases += any(
            hero.items.count(it) > self._items.count(it) for it in hero.items if it
        )
        self._items, self._tick = hero.items, view.tick
        for event in view.events:
            if event.source != hero.unit:
                continue
            if event.what == EventKind.ATTACK:
                self.attacks += self._ordered_tick is not None
            elif event.what == EventKind.DEATH and self._ordered_tick is not None:
                recent = view.tick - self._ordered_tick < _ORDER_TICKS
                self.last_hits += recent or event.target == self._ordered_target
            elif event.what == EventKind.CAST:
                self.cast.add(event.name)
            elif event.what in DAMAGE_EVENTS:
                self.hit_with.add(event.name)
            elif event.what == EventKind.TELEPORT:
                self.recalled |= event.name == "recall"
