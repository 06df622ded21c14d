"""Lists the battlefield's images, so that none is rasterised for the first time during play."""

from collections.abc import Iterator, Sequence

import pygame

from game.logic.model.scene import NEUTRAL
from game.render import bars, icons, indicators, mod_art, palette, sprites, unit_renderer
from game.render.camera import Camera
from game.render.effects import auras, gradients, sprite_cache
from game.render.effects.canvas import label_metre
from game.render.effects.numbers import COIN, warm_numbers
from game.render.effects.styles import DUST, all_styles, style_of
from game.render.effects.telegraphs import DANGER_TINT
from game.render.terrain.ground import Ground

Heroes = Sequence[tuple[str, int]]  # each one's art and team

_LARGEST_ICON_M = 2.7  # the HUD's portrait, as a length on the ground
# The effects' images that no style names.
_OTHER_IMAGES = (*auras.IMAGES, *indicators.IMAGES, COIN, ("smoke", DUST), ("teeth", DANGER_TINT))


def store_images(ground: Ground, camera: Camera, heroes: Heroes) -> Iterator[None]:
    """Fills the image cache, one short step at a time. A step that finds its image is quick."""
    yield from (None for _ in ground.preparing)  # which must stay open if this task is dropped
    yield from sprites.store(heroes, camera.art_px_per_m)
    for key in _style_keys(heroes):
        for team in (0, 1, NEUTRAL):
            yield from sprite_cache.warm(*style_of(key, team))
    for name, tint in _OTHER_IMAGES:
        sprite_cache.warm_image(name, tint)
        yield
    units = [(art, team) for art in sprites.UNIT_ART for team in (0, 1, NEUTRAL)]
    yield from icons.store([*heroes, *units], round(_LARGEST_ICON_M * camera.art_px_per_m))
    yield from ground.warm(camera)


def unpack_images(camera: Camera, heroes: Heroes, own: Heroes = ()) -> Iterator[pygame.Surface]:
    """Those that a match keeps in memory, for the back end to upload. They replace those of the
    last match. `own` are the figures of the viewer's hero."""
    yield from unit_renderer.warm()
    yield from gradients.warm()
    yield from bars.warm(label_metre(camera), heroes)
    yield from sprites.warm(heroes, own, camera.art_px_per_m)
    yield from warm_numbers(label_metre(camera))
    styles = (
        style_of(key, team)
        for art, team in heroes
        for key in all_styles()
        if key.partition("_")[0] == art
    )
    yield from sprite_cache.unpack(styles, camera.art_px_per_m)


def _style_keys(heroes: Heroes) -> list[str]:
    """All but those of the shipped heroes who are absent, unless the mod borrows them."""
    absent = palette.SIGNATURES.keys() - {art for art, _ in heroes}
    borrowed = set(mod_art.shown().effects.values())
    return [key for key in all_styles() if key in borrowed or key.partition("_")[0] not in absent]
