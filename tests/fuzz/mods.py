"""Fuzz targets for a received mod: its art as far as the rasteriser, and its rules in a match."""

import contextlib
import functools
import zlib

import msgspec

from game.client.mod_exchange import open_mod
from game.errors import LanestepError
from game.logic.model.scene import Action
from game.logic.rules import load_rules, tooltips
from game.logic.rules.mod import Mod, clean_figure, clean_icon
from game.logic.scene_builder import build_scene
from game.logic.tick import step
from game.protocol.mods import ModInfo, mod_id
from game.render import mod_art, raster, rig
from tests.logic.brawl import create_brawl
from tools.mod import TEMPLATE


def svg(data):
    text = data.decode(errors="ignore")
    try:
        cleaned = clean_figure(text, "") if "data-height" in text else clean_icon(text, "")
    except LanestepError:
        return
    if "data-height" not in text:
        assert clean_icon(cleaned, "") == cleaned
        raster.load_svg(cleaned.encode(), (64, 64))
        return
    assert clean_figure(cleaned, "") == cleaned
    mod_art.show(Mod("fuzz", {"wren": cleaned}, {}, {}))
    figure = rig.figure("wren")
    mod_art.show(None)
    for box in (figure.canvas, figure.face):
        raster.rasterise(rig.pose(figure, 1, Action.ATTACK, 4), box, (64, 64))


def svg_seeds():
    every_feature = (
        '<svg viewBox="0 0 64 64"><linearGradient id="a" x1="0" x2="9" spreadMethod="reflect" '
        'gradientUnits="userSpaceOnUse" gradientTransform="skewX(9)"><stop offset="5%"/>'
        '</linearGradient><polygon points="1,1 9,9 0,30" style="fill:url(#a);stroke:red"/>'
        '<path transform="matrix(1 0 0 1 2 3)" d="M1 1a9 9 0 0130 3s1 2 3 4t5 6h3v2z"/>'
        '<line x2="5" stroke="#fff" stroke-miterlimit="4"/><rect width="9" height="9" rx="2"/>'
        "</svg>"
    )
    return [every_feature.encode(), *(it.read_bytes() for it in sorted(TEMPLATE.rglob("*.svg")))]


@functools.cache
def template():
    """Packed, with the places of the values that a match of its hero uses."""

    def places(value, path):
        yield path
        if isinstance(value, dict | list):
            for key in value if isinstance(value, dict) else range(len(value)):
                yield from places(value[key], (*path, key))

    packed = load_rules(TEMPLATE).packed
    tree = msgspec.msgpack.decode(packed)
    parts = [(tree["heroes"]["sleet"], ("heroes", "sleet"))]
    parts += [(tree[name], (name,)) for name in ("match", "mod", "map", "modes")]
    return packed, [place for value, path in parts for place in places(value, path)]


def holder_of(tree, path):
    return functools.reduce(lambda value, key: value[key], path[:-1], tree)


def mod(data):
    """Which value of a real mod to replace, and the MessagePack of the new one."""
    packed, places = template()
    tree, path = msgspec.msgpack.decode(packed), places[int.from_bytes(data[:2]) % len(places)]
    holder_of(tree, path)[path[-1]] = msgspec.Raw(data[2:])
    changed = msgspec.msgpack.encode(tree)
    with contextlib.suppress(LanestepError):
        rules = open_mod(ModInfo(mod_id(changed), "new_mod", 1), zlib.compress(changed, 1)).rules
        for letter in "pqwer":
            tooltips.tooltip(rules, f"sleet_{letter}", "en")
        world = create_brawl(0, bots=range(10), rules=rules, keys=["sleet"] * 10)
        build_scene(world, [event for _ in range(20) for event in step(world, ())])


def mod_seeds():
    packed, places = template()
    tree = msgspec.msgpack.decode(packed)
    values = [msgspec.msgpack.encode(holder_of(tree, path)[path[-1]]) for path in places]
    return [at.to_bytes(2) + value for at, value in enumerate(values) if len(value) < 200][::8]
