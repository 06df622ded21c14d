"""Icons and portraits as cached square surfaces. They are shared: copy one before changing it."""

import zlib
from functools import cache, lru_cache
from pathlib import Path

import pygame

from game.errors import LanestepError
from game.logic.model.scene import Action
from game.render import palette, raster, rig

_GENERIC_HUE = "#7a5cc8"  # the generic icon's backdrop, replaced by a hue that its key picks


@cache
def icon_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((rig.ART / "icons").rglob("*.svg"))}


@lru_cache(maxsize=512)
def icon(key: str, size_px: int) -> pygame.Surface:
    """An ability, item or buff as an opaque tile, or a glyph or the logo on nothing."""
    path = icon_files().get(key, icon_files()[rig.GENERIC])
    drawing = path.read_bytes()
    if key not in icon_files():
        hue = pygame.Color.from_hsva(zlib.crc32(key.encode()) % 360, 60, 75, 100)
        own_hue = palette.to_hex((hue.r, hue.g, hue.b))
        drawing = drawing.replace(_GENERIC_HUE.encode(), own_hue.encode())
    try:
        return raster.load_svg(drawing, (max(1, size_px),) * 2)
    except pygame.error as error:
        raise LanestepError(f"{path}: {error}") from error


@lru_cache(maxsize=256)
def portrait(art: str, size_px: int, team: int = 0, disc: bool = False) -> pygame.Surface:
    """A face, square or as a disc, before the hero's own colour or else its team's."""
    figure = rig.figure(art)
    size, square = (size_px, size_px), (0, 0, 64, 64)
    colour = palette.SIGNATURES.get(art, palette.TEAM_DARK[team])
    glow, shade = (palette.to_hex(palette.mix(colour, palette.PANEL, by)) for by in (0.1, 0.8))
    backdrop = (
        '<radialGradient id="sky" cx="60%" cy="35%" r="75%">'
        f'<stop offset="0" stop-color="{glow}"/><stop offset="1" stop-color="{shade}"/>'
        '</radialGradient><rect x="-1" y="-1" width="66" height="66" fill="url(#sky)"/>'
    )
    image = raster.in_screen_format(raster.rasterise(backdrop, square, size))
    # Discs are small, on the minimap and in the kill feed, so they come closer.
    box = pygame.FRect(figure.face).scale_by(0.86 if disc else 1)
    markup = rig.pose(figure, team, Action.IDLE, 0)
    face = raster.rasterise(markup, (box.x, box.y, box.w, box.h), size)
    contour_px = min(3, 1 + size_px // 96)
    image.blit(raster.contoured(face, contour_px), (-contour_px, -contour_px))
    if disc:
        mask = raster.rasterise('<circle cx="32" cy="32" r="32" fill="#fff"/>', square, size)
        image.blit(mask, special_flags=pygame.BLEND_RGBA_MULT)
    return image
