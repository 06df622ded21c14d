"""Draws every figure in each of its motions, and every icon, on one picture."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from game.command_line import run_alone
from game.errors import LanestepError
from game.logic.model.scene import Action

if TYPE_CHECKING:
    from pygame import Surface

_GAP_PX = 8
_ICON_PX = 72
_SHEET_PX = 2000


def contact_sheet(
    out: Annotated[Path, typer.Argument(help="The PNG file to write.")],
    figure: Annotated[
        list[str] | None, typer.Option(help="Show every frame of this figure instead.")
    ] = None,
    px_per_m: Annotated[int, typer.Option(min=16, max=200, help="64 is the scale at 1080p.")] = 64,
) -> None:
    """Draw all figures and icons on one sheet."""
    from game.render import icons, rig

    for art in figure or ():
        if art not in rig.figure_files():
            raise LanestepError(f"There is no {art}.svg in {rig.ART / 'figures'}")
    shown_icons = () if figure else icons.icon_files()
    save_sheet(out, figure or rig.figure_files(), shown_icons, bool(figure), px_per_m)


def save_sheet(
    out: Path,
    figures: Collection[str],
    icon_keys: Collection[str],
    every_frame: bool,
    px_per_m: int = 64,
) -> None:
    import pygame

    from game.render import icons

    pygame.font.init()
    rows = [_figure_row(art, px_per_m, every_frame) for art in figures]
    if icon_keys:
        rows.append([_labelled(icons.icon(key, _ICON_PX), key) for key in icon_keys])
    try:
        pygame.image.save(_lay_out(rows), out)
    except (pygame.error, OSError) as error:
        raise LanestepError(f"Cannot write {out}: {error}") from error


def _figure_row(art: str, px_per_m: int, every_frame: bool) -> list["Surface"]:
    from game.render import icons, rig, sprites

    figure = rig.figure(art)
    row = [_labelled(icons.portrait(art, 2 * px_per_m), art)]
    row.append(_labelled(sprites.sprite(art, 1, Action.IDLE, 0, px_per_m).image, "ember"))
    if figure.is_structure:
        cracked = sprites.sprite(art, 0, Action.IDLE, 0, px_per_m, damaged=True)
        row.append(_labelled(cracked.image, "damaged"))
    for action in (Action.IDLE, Action.DEAD) if figure.is_structure else Action:
        frames = figure.motions[action].frames
        numbers = range(frames) if every_frame else [frames // 2]
        for number in numbers:
            drawn = sprites.sprite(art, 0, action, (number + 0.5) / frames, px_per_m)
            row.append(_labelled(drawn.image, f"{action.name.lower()} {number}"))
    return row


def _labelled(image: "Surface", label: str) -> "Surface":
    import pygame

    from game.render import palette

    text = pygame.Font(None, 16).render(label, True, palette.WHITE)
    size = (max(image.width, text.width), image.height + text.height)
    cell = pygame.Surface(size, pygame.SRCALPHA)
    cell.blit(image, ((cell.width - image.width) // 2, 0))
    cell.blit(text, ((cell.width - text.width) // 2, image.height))
    return cell


def _lay_out(rows: list[list["Surface"]]) -> "Surface":
    """Sets rows like paragraphs, on the game's grass."""
    import pygame

    from game.render import palette

    places = []
    baseline = 0
    for row in rows:
        line_px = max(cell.height for cell in row) + _GAP_PX
        x, baseline = _GAP_PX, baseline + line_px
        for cell in row:
            if x + cell.width > _SHEET_PX:
                x, baseline = _GAP_PX, baseline + line_px
            places.append((cell, (x, baseline - cell.height)))
            x += cell.width + _GAP_PX
    sheet = pygame.Surface((_SHEET_PX, baseline + _GAP_PX))
    sheet.fill(palette.GRASS)
    sheet.blits(places)
    return sheet


if __name__ == "__main__":
    run_alone(contact_sheet)
