"""The aimer against the dodger, each on a link of its own, through the real relay and clients."""

import random
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from game.client.link_model import PROFILES
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.rules import Rules, load_rules
from game.presentation.prediction.modes import PredictMode
from game.protocol.limits import SyncScheme
from game.version import TEAM_SIZE, TICK_RATE
from tools.scenarios.aim import Aimer, Dodger, was_clear, was_hit
from tools.simnet.headless_viewer import FRAME_S, HeadlessViewer
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import seat_all

HERO = "wren"  # her arrow pierces, so the dodger sees its whole flight even when it hits
AIMER_AT = 61_300, 66_700  # on the middle lane, 7.6 m from the dodger's run along the river
DODGER_RUN = (63_900, 58_500), (69_500, 64_100)
_NEVER_MS = 3_600_000
_FLIGHT_TICKS = 15  # from the cast until its missile is gone


class Outcome(NamedTuple):
    """What became of one shot."""

    true: bool  # on the aimer's screen
    hit: bool
    clear: bool  # on the dodger's screen


@cache
def duel_rules() -> Rules:
    """The shot is free and harmless, and nothing else gets to the middle of the map."""
    files = load_rules().files
    hero, match = files.heroes[HERO], files.match
    steps = (replace(hero.q.steps[0], effects=()),)
    hero = replace(hero, q=replace(hero.q, cooldown_ms=0, mana=0, steps=steps))
    # The bots get these heroes, and no gold for boots.
    slow = {k: replace(it, stats=replace(it.stats, speed_mm_s=1)) for k, it in files.heroes.items()}
    economy = replace(match.economy, starting_gold=0, gold_per_second=0)
    waves = replace(match.waves, first_ms=_NEVER_MS)
    match = replace(match, economy=economy, waves=waves, idle_ms=0)
    monsters = {key: replace(it, first_ms=_NEVER_MS) for key, it in files.units.monsters.items()}
    units = replace(files.units, monsters=monsters)
    return Rules(replace(files, heroes=slow | {HERO: hero}, match=match, units=units))


class AimDuel:
    """Both players walk to the middle of the map, and then each `shoot` plays one shot."""

    def __init__(
        self,
        links: tuple[str, str],
        lag_compensation_ms: int,
        seed: int = 1,
        sync: SyncScheme = "optimistic",
        predict: PredictMode = PredictMode.PRESENTATION,
    ) -> None:
        """`links` are the aimer's profile and the dodger's."""
        rules, self._rng = duel_rules(), random.Random(seed)
        self.network = network = VirtualNetwork(seed, rules=rules)
        conditions = [PROFILES[link] for link in links]
        self.nodes = seat_all(network, conditions, HERO, rules, sync, lag_compensation_ms)
        aiming, dodging = (node.client for node in self.nodes)
        aiming.issue(Command(CommandKind.LEARN, slot=Slot.Q))
        aiming.issue(Command(CommandKind.MOVE, *AIMER_AT))
        dodging.issue(Command(CommandKind.MOVE, *DODGER_RUN[0]))
        assert aiming.match
        match = aiming.match
        network.run(600, until=lambda: match.tick > 23 * TICK_RATE)
        self.viewers = [HeadlessViewer(node, predict) for node in self.nodes]
        self.aimer = Aimer(rules.heroes[HERO].q, TEAM_SIZE, self._rng)
        self.dodger = Dodger(DODGER_RUN, False, self._rng)
        for _ in range(round(2 / FRAME_S)):
            self._frame()

    def shoot(self) -> Outcome:
        aiming, dodging = self.viewers
        for _ in range(self._rng.randrange(4)):  # so that shots fall anywhere within a tick
            self._frame()
        aimed = self.aimer.shoot(aiming.view)
        assert aimed
        command, shot = aimed
        for viewer in self.viewers:
            del viewer.views[:-1]
        self._frame(command)
        source = aiming.node.client.match
        assert source
        while source.unconfirmed():
            self._frame()
        flown_tick = source.ticks[-1] + _FLIGHT_TICKS
        while min(aiming.view.tick, dodging.view.tick) < flown_tick:
            self._frame()
        aimers, dodgers = ([view for _, view in viewer.views] for viewer in self.viewers)
        hit = was_hit(dodgers, self.aimer.ability)
        return Outcome(self.aimer.was_true(shot, aimers), hit, was_clear(dodgers))

    def _frame(self, command: Command | None = None) -> None:
        aiming, dodging = self.viewers
        self.network.run(FRAME_S)
        aiming.draw(command)
        dodging.draw(self.dodger.command(dodging.view) if dodging.views else None)
