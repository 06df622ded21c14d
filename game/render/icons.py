"""Icons and portraits as cached square surfaces. They are shared: copy one before changing it."""

import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import pygame

from game.errors import LanestepError
from game.logic.model.scene import Action
from game.render import mod_art, palette, raster, rig
from game.render.sprite_store import Sprite, SpriteStore

APP_ICON = "app"  # of the window, and of a bundle's executable
# Only these sizes are rasterised, and the next larger one is shrunk, so all can be made ahead.
_ICON_SIZES_PX = (128, 256)
_PORTRAIT_SIZES_PX = (48, 128, 256)
_GENERIC_HUE = "#7a5cc8"  # the generic icon's backdrop, replaced by a hue that its key picks


@cache
def icon_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((rig.ART / "icons").rglob("*.svg"))}


@mod_art.cached(512)
def icon(key: str, size_px: int) -> pygame.Surface:
    """An ability, item or buff as an opaque tile, or a glyph or the logo on nothing."""
    return _shrunk(_icons.get((key, _stored_px(size_px, _ICON_SIZES_PX))), size_px)


@mod_art.cached(256)
def portrait(art: str, size_px: int, team: int = 0, disc: bool = False) -> pygame.Surface:
    """A face, square or as a disc, before the hero's own colour or else its team's."""
    stored_px = _stored_px(size_px, _PORTRAIT_SIZES_PX)
    return _shrunk(_portraits.get((art, stored_px, team, disc)), size_px)


def store(faces: Iterable[tuple[str, int]], largest_px: int) -> Iterator[None]:
    """Rasterises ahead every icon, and the discs of these (art, team), for any size up to one."""
    for size_px in {_stored_px(size, _ICON_SIZES_PX) for size in (1, min(largest_px, 256))}:
        for key in (*icon_files(), *mod_art.shown().icons):
            _icons.store((key, size_px))
            yield
    for art, team in faces:
        for size_px in _PORTRAIT_SIZES_PX:
            if size_px <= _stored_px(largest_px, _PORTRAIT_SIZES_PX):
                _portraits.store((art, size_px, team, True))
                yield


def _stored_px(size_px: int, sizes_px: tuple[int, ...]) -> int:
    return next((stored for stored in sizes_px if stored >= size_px), size_px)


def _shrunk(sprite: Sprite, size_px: int) -> pygame.Surface:
    return pygame.transform.smoothscale(sprite.image, (max(1, size_px),) * 2)


def _draw_icon(wanted: tuple[str, int]) -> Sprite:
    key, size_px = wanted
    if svg := mod_art.shown().icons.get(key):
        return Sprite(raster.load_svg(svg.encode(), (size_px, size_px)))
    path = icon_files().get(key, icon_files()[rig.GENERIC])
    drawing = path.read_bytes()
    if key not in icon_files():
        hue = pygame.Color.from_hsva(zlib.crc32(key.encode()) % 360, 60, 75, 100)
        own_hue = palette.to_hex((hue.r, hue.g, hue.b))
        drawing = drawing.replace(_GENERIC_HUE.encode(), own_hue.encode())
    try:
        return Sprite(raster.load_svg(drawing, (size_px, size_px)))
    except pygame.error as error:
        raise LanestepError(f"{path}: {error}") from error


def _draw_portrait(wanted: tuple[str, int, int, bool]) -> Sprite:
    art, size_px, team, disc = wanted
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
    return Sprite(image)


_icons = SpriteStore("icon", _draw_icon, 4, lambda wanted: mod_art.icon_hash(wanted[0]))
_portraits = SpriteStore(
    "portrait", _draw_portrait, 4, lambda wanted: mod_art.figure_hash(wanted[0])
)
