"""A team fight of ten heroes, for benchmarks and tests.

Nothing is recorded, so it survives changes to the rules: the heroes of a seeded match are given
levels and gold, and from then on only ordinary commands march them to the middle and set them on
each other.
"""

import random
from collections.abc import Callable, Iterator

from game.logic.combat.casting import can_cast
from game.logic.combat.targeting import can_target, nearest
from game.logic.model.commands import Command, CommandKind, Slot, encode
from game.logic.model.geometry import Point, distance, mirror
from game.logic.model.scene import Action, Event, Scene
from game.logic.model.team_view import team_view
from game.logic.rules import Rules
from game.logic.scene_builder import SceneBuilder
from game.logic.setup import SeatSetup, create_world
from game.logic.state.slots import ability_of
from game.logic.state.snapshot import world_hash
from game.logic.state.units import Hero
from game.logic.systems.progression import can_learn, gain_experience
from game.logic.systems.recommendations import next_purchase, recommended_build
from game.logic.tick import step
from game.presentation.interpolation import interpolate
from game.presentation.view import View
from game.version import TEAM_SIZE, TICK_RATE

# Odd and even seeds take turns, so two fights have every hero and every mechanic once.
_LINE_UPS = (
    ("morrow", "jory", "ignis", "bolt", "lumi", "kaida", "nettle", "quill", "zuri", "cirrus"),
    ("brannoch", "orla", "melis", "wren", "tambor", "haywick", "ursk", "vesper", "tansy", "thorn"),
)
OWN_SEAT = 0  # a tank: in the thick of it, and alive for longest
_LEVEL = 9
_GOLD = 3_500
_START_GAP_MM = 6_000  # how far short of the middle the teams line up
_ABREAST_MM = (0, -2_400, 2_400, -2_000, 600)  # by place in the team
_MINIONS_NEAR_MM = 4_000  # the fight starts as the first waves meet
_LATEST_START_TICK = 90 * TICK_RATE
_THINK_TICKS = 3
_CAST_EVERY_TICKS = 15
_SIDESTEP_EVERY_TICKS = 30
_SIDESTEP_TICKS = 6


def views_of(
    first: Scene, next_scene: Callable[[], Scene], seat: int, seconds: float, frames_per_s: int
) -> Iterator[View]:
    """The frames that a seat sees of a match that runs on from a scene."""
    team = seat // TEAM_SIZE
    earlier = later = team_view(first, team)
    for frame in range(round(seconds * frames_per_s)):
        tick = first.tick + frame * TICK_RATE / frames_per_s
        events: list[Event] = []
        while later.tick <= tick:
            events += later.events
            earlier, later = later, team_view(next_scene(), team)
        yield interpolate(earlier, later, tick, team, seat, events)


class Fight:
    def __init__(self, rules: Rules, seed: int) -> None:
        """Runs the match up to the moment when the teams face each other."""
        self._rules = rules
        self._builder = SceneBuilder()
        self._rng = random.Random(seed)
        seats = [SeatSetup(hero, True, "normal") for hero in _LINE_UPS[seed % 2]]
        self._world = world = create_world(rules, seed, seats)
        self.middle = (rules.terrain.size_mm // 2,) * 2
        for hero in world.heroes:
            hero.gold += _GOLD
            gain_experience(world, hero, sum(map(rules.levels.needed, range(1, _LEVEL))))
        while world.tick < _LATEST_START_TICK and not any(
            distance((minion.x, minion.y), self.middle) < _MINIONS_NEAR_MM
            for minion in world.minions
        ):
            step(world, self._frame([(hero, self._setup_command(hero)) for hero in world.heroes]))

    def views(self, seconds: float, frames_per_s: int) -> Iterator[View]:
        """As OWN_SEAT sees it. The logic runs inside the iteration, as a client's does."""
        first = self._builder.build(self._world, ())
        return views_of(first, self._next_scene, OWN_SEAT, seconds, frames_per_s)

    def _next_scene(self) -> Scene:
        world = self._world
        thinkers = [hero for hero in world.heroes if (world.tick + hero.seat) % _THINK_TICKS == 0]
        events = step(world, self._frame([(hero, self._brawl(hero)) for hero in thinkers]))
        if world.tick % TICK_RATE == 0:
            world_hash(world)  # a client reports one every second
        return self._builder.build(world, events)

    def _frame(self, orders: list[tuple[Hero, Command | None]]) -> list[tuple[int, bytes]]:
        return [(hero.seat, encode(order, self._world.tick)) for hero, order in orders if order]

    def _setup_command(self, hero: Hero) -> Command | None:
        rules = self._rules
        for slot in (Slot.R, *sorted((Slot.Q, Slot.W, Slot.E), key=hero.ranks.__getitem__)):
            if can_learn(rules, hero, slot):
                return Command(CommandKind.LEARN, slot=slot)
        if self._world.tick % TICK_RATE:
            return None
        build = recommended_build(rules, hero.key, tuple(hero.items), ())
        item = next_purchase(rules, build, hero.items, hero.gold)
        if item and hero.route:
            return Command(CommandKind.BUY, target=rules.item_keys.index(item))
        return Command(CommandKind.MOVE, *self._start_position(hero))

    def _start_position(self, hero: Hero) -> Point:
        back_mm = _START_GAP_MM if hero.attack_range > 3_000 else _START_GAP_MM * 2 // 3
        aside_mm = _ABREAST_MM[hero.seat % TEAM_SIZE]
        place = self.middle[0] - back_mm + aside_mm, self.middle[1] + back_mm + aside_mm
        return mirror(place) if hero.team else place

    def _brawl(self, hero: Hero) -> Command | None:
        world = self._world
        if not hero.alive or hero.action in (Action.CAST, Action.DASH):
            return None
        foes = [other for other in world.heroes if can_target(hero.team, other)]
        rivals = [other for other in foes if abs(other.seat - hero.seat) == TEAM_SIZE]
        foe = nearest(rivals or foes, hero.x, hero.y)
        if foe is None:
            return Command(CommandKind.ATTACK_MOVE, *self.middle)
        if (world.tick + 4 * hero.seat) % _CAST_EVERY_TICKS < _THINK_TICKS:
            for slot in self._rng.sample(range(Slot.R + 1), Slot.R + 1):
                if cast := self._cast(hero, slot, foe):
                    return cast
        turn, within = divmod(world.tick + 7 * hero.seat, _SIDESTEP_EVERY_TICKS)
        if within < _SIDESTEP_TICKS:
            aside_mm = 2_000 * (-1) ** turn
            return Command(CommandKind.MOVE, hero.x + aside_mm, hero.y + aside_mm)
        return Command(CommandKind.ATTACK, target=foe.id)

    def _cast(self, hero: Hero, slot: int, foe: Hero) -> Command | None:
        ability = ability_of(self._rules, hero, slot)
        if slot in hero.toggles or (ability.transform and hero.form):
            return None  # that cast would only end it
        reach_mm = ability.range_mm or ability.footprint[1] or hero.attack_range + 2_000
        near = distance((hero.x, hero.y), (foe.x, foe.y)) <= reach_mm
        if not (near and can_cast(self._rules, hero, slot, self._world.tick)):
            return None
        friends = [other for other in self._world.heroes if other.team == hero.team and other.alive]
        neediest = min(friends, key=lambda friend: friend.health / friend.max_health)
        target = neediest if ability.aim == "ally" else foe
        return Command(CommandKind.CAST, target.x, target.y, target.id, slot)
