"""The checks on a mod's name and art, whether it was read from a folder, a peer or a replay."""

from collections.abc import Callable, Collection

from game.errors import LanestepError
from game.logic.rules.checks import at_most, one_of
from game.logic.rules.limits import MAX_ART_BYTES, MAX_FIGURES, MAX_ICONS
from game.logic.rules.mod import Mod, clean_figure, clean_icon, shipped_art_keys
from game.logic.rules.ruleset import Rules


def check_art_size(figures: int, icons: int, size: int) -> None:
    at_most("art/figures", figures, MAX_FIGURES, "files")
    at_most("art/icons", icons, MAX_ICONS, "files")
    at_most("art", size, MAX_ART_BYTES, "bytes")


def check_mod(mod: Mod, rules: Rules) -> None:
    """Its art is for things that the rules name, so it cannot replace the game's own signs."""
    if not (mod.name.isprintable() and mod.name.strip()):
        raise LanestepError("mod.toml: name: expected one line of visible characters")
    size = sum(map(len, [*mod.figures.values(), *mod.icons.values()]))
    check_art_size(len(mod.figures), len(mod.icons), size)
    units = {*rules.figures, *rules.unit_specs, "tower"}
    things = {*rules.steps, *rules.items, *rules.blessings}
    _check_images("figures", mod.figures, units, "a hero or a unit", clean_figure)
    _check_images("icons", mod.icons, things, "an ability, an item or a blessing", clean_icon)
    known = things | units
    if unknown := next((key for key in mod.effects if key not in known), None):
        raise LanestepError(f"mod.toml: effects: the rules have nothing called {unknown[:40]!r}")
    one_of("mod.toml: effects", mod.effects.values(), shipped_art_keys("effects/looks.toml"))


def _check_images(
    folder: str,
    images: dict[str, str],
    keys: Collection[str],
    what: str,
    clean: Callable[[str, str], str],
) -> None:
    for key, text in images.items():
        where = f"art/{folder}/{key[:40]}.svg"
        if key not in keys:
            raise LanestepError(f"{where}: expected the file to be named by the key of {what}")
        if clean(text, where) != text:
            raise LanestepError(f"{where}: expected SVG as the game writes it when it packs a mod")
