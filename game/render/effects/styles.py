"""The table that gives every ability, attack and buff its visual style."""

import colorsys
import zlib
from functools import cache
from typing import Annotated, Literal, NamedTuple

import msgspec

from assets import ASSETS
from game.errors import LanestepError
from game.render import mod_art, palette
from game.render.palette import Colour
from game.render.rig import read_toml

FOLDER = ASSETS / "art" / "effects"

_Channel = Annotated[int, msgspec.Meta(ge=0, le=255)]
_Paint = tuple[_Channel, _Channel, _Channel]
_Size = Annotated[float, msgspec.Meta(ge=0.1, le=10)]
Impact = Literal[
    "strike", "blast", "nova", "sweep", "quake", "crown", "surge", "barrage", "blessing", "puff",
    "splash", "pulse", "punch", "lightning", "death", "collapse",
]  # fmt: skip


class Tint(NamedTuple):
    colour: Colour
    light: Colour


DUST = Tint((132, 124, 122), (205, 196, 180))


@cache
def tint_of(colour: Colour) -> Tint:
    return Tint(colour, palette.mix(colour, palette.WHITE, 0.62))


class EffectStyle(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Strings name images in FOLDER, and "" is none."""

    colour: _Paint | None = None  # by default its hero's
    light: _Paint | None = None
    team_coloured: bool = False
    faint: bool = False  # too common to draw attention
    harmless: bool = False  # never shown as a danger
    missile: str = "bolt"
    missile_m: _Size = 1.2
    falls: bool = False  # the missile drops onto the area as its warning ends
    tether: Literal["", "chain", "vine", "rope"] = ""  # joins a missile or marker to its caster
    particle: str = "spark"
    decal: str = ""  # fills a round warning or zone
    swirl: Literal["", "blades", "whirlpool", "flock"] = ""  # spins in a round zone
    lit: bool = False  # a round zone lights the ground
    rains: bool = False  # a zone's particles fall into it
    sprout: str = ""  # rises from the ground, or stands along a wall
    marker: str = ""  # stands in the middle of a zone, which then shows nothing else
    impact: Impact = "strike"
    mark: str = "burst"  # flashes on the unit that is hit
    mark_m: _Size = 1.3
    debris: str = ""  # is thrown up by an impact, beside its particles
    scar: str = ""  # lingers on the ground
    aura: Literal["", "rise", "orbit", "blaze", "circlet", "mound"] = ""  # on a unit with the buff

    def images(self) -> set[str]:
        thrown = self.missile, self.particle, self.debris
        standing = self.sprout, self.marker, "mound" if self.aura == "mound" else ""
        return {*thrown, *standing, self.decal, self.mark, self.scar} - {""}


@cache
def all_styles() -> dict[str, EffectStyle]:
    path = FOLDER / "looks.toml"
    styles = read_toml(path, dict[str, EffectStyle])
    for key, style in styles.items():
        for name in sorted(style.images()):
            if not (FOLDER / f"{name}.svg").is_file():
                raise LanestepError(f"{path}: {key}: there is no picture {name}.svg")
    return styles


@mod_art.cached(None)
def style_of(key: str, team: int) -> tuple[EffectStyle, Tint]:
    key = mod_art.shown().effects.get(key, key)
    style = all_styles().get(key) or _default_style(key)
    colour = palette.TEAM[team] if style.team_coloured else style.colour or palette.signature(key)
    return style, Tint(colour, style.light or tint_of(colour).light)


def _default_style(key: str) -> EffectStyle:
    hue = zlib.crc32(key.encode()) % 360 / 360
    red, green, blue = (round(255 * share) for share in colorsys.hsv_to_rgb(hue, 0.65, 1))
    return EffectStyle((red, green, blue), missile="orb", decal="runes", impact="nova", aura="rise")
