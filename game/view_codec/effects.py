"""The missiles, warnings and zones of an update. On most ticks they are all as expected."""

from game.logic.model.scene import EffectScene, UnitScene
from game.logic.model.team_view import view_effect_id
from game.view_codec.bits import BitReader, BitWriter, MalformedUpdate
from game.view_codec.expectation import Expectation
from game.view_codec.fields import FieldCoders

MAX_EFFECTS = 4096
_END, _NEW = -1, -2  # any other symbol is how many expected effects to pass over


class EffectsCoder:
    """One bit if all are as expected. Otherwise each is an expected one, changed, or a new one."""

    def __init__(self, coders: FieldCoders, team: int | None) -> None:
        self._team, self._next = team, coders.codes("effect.next")
        self._changed = coders.record("effect", EffectScene)
        self._new = coders.record("new_effect", EffectScene)
        self._blank = self._new.blank._replace(seen_by=3 if team is None else 1 << team)

    def write(
        self, out: BitWriter, expected: Expectation, effects: tuple[EffectScene, ...]
    ) -> None:
        if tuple(expected.effects) == effects:
            out.put("0")
            return
        out.put("1")
        ahead = expected.effects
        for effect in effects:
            passed = next((n for n, it in enumerate(ahead) if _is_same(it, effect)), _NEW)
            out.put(self._next[passed])
            if passed == _NEW:
                self._new.write(out, self._blank, self._relative(effect, expected.now))
            else:
                self._changed.write(out, ahead[passed], effect)
                ahead = ahead[passed + 1 :]
        out.put(self._next[_END])

    def read(self, bits: BitReader, expected: Expectation) -> tuple[EffectScene, ...]:
        effects, ahead, place = expected.effects, expected.effects, 0
        if bits.take(1):
            effects = []
            while len(effects) <= MAX_EFFECTS and (passed := self._next.read(bits)) != _END:
                if passed == _NEW:
                    effects.append(self._absolute(self._new.read(bits, self._blank), expected.now))
                elif 0 <= passed < len(ahead) - place:
                    place += passed + 1
                    effects.append(self._changed.read(bits, ahead[place - 1]))
                else:
                    raise MalformedUpdate("an effect that is not in it")
        if len(effects) > MAX_EFFECTS:
            raise MalformedUpdate("too many effects")
        return tuple(effects)

    def _relative(self, effect: EffectScene, units: dict[int, UnitScene]) -> EffectScene:
        """With its place taken from its source's and its end from its place, and no derived id."""
        x, y = _source_position(effect, units)
        return effect._replace(
            id=effect.id ^ self._derived_id(effect),
            x=effect.x - x,
            y=effect.y - y,
            to_x=effect.to_x - effect.x,
            to_y=effect.to_y - effect.y,
        )

    def _absolute(self, effect: EffectScene, units: dict[int, UnitScene]) -> EffectScene:
        x, y = _source_position(effect, units)
        return effect._replace(
            id=effect.id ^ self._derived_id(effect),
            x=effect.x + x,
            y=effect.y + y,
            to_x=effect.to_x + effect.x + x,
            to_y=effect.to_y + effect.y + y,
        )

    def _derived_id(self, it: EffectScene) -> int:
        if self._team is None:
            return 0
        return view_effect_id(it.art, it.source, it.target, it.start_tick, it.strike_tick)


def _is_same(expected: EffectScene, effect: EffectScene) -> bool:
    """The id of a new missile is only a guess in a view of everything."""
    return expected.id == effect.id or (
        expected.art == effect.art
        and (expected.source, expected.start_tick) == (effect.source, effect.start_tick)
        and expected.strike_tick == effect.strike_tick
    )


def _source_position(effect: EffectScene, units: dict[int, UnitScene]) -> tuple[int, int]:
    source = units.get(effect.source)
    return (source.x, source.y) if source else (0, 0)
