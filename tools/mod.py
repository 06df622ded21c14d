"""`lanestep mod`: start a mod, and check one."""

import json
import os
import shutil
from pathlib import Path
from typing import Annotated

import typer

from assets import ASSETS
from game.client.io.mod_store import own_mods_folder
from game.client.mod_exchange import packed_mod_of
from game.command_line import new_app
from game.errors import LanestepError
from game.logic.rules import load_rules
from game.logic.rules.cost import hero_operations
from game.logic.rules.folder import SHIPPED
from game.logic.rules.limits import MAX_HERO_OPERATIONS
from game.logic.rules.mod import Mod
from game.protocol.mods import MAX_MOD_BYTES
from tools.contact_sheet import save_sheet

TEMPLATE = ASSETS / "new_mod"

mod = new_app("Make and check mods.")
Folder = Annotated[Path, typer.Argument(metavar="FOLDER")]


@mod.command()
def new(folder: Folder) -> None:
    """Write a small working mod: a hero, with its figure and its icons."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise LanestepError(f"{folder} is there already: name a new or empty folder")
    for source in (*TEMPLATE.rglob("*.toml"), *TEMPLATE.rglob("*.svg")):
        copy = folder / source.relative_to(TEMPLATE)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)  # without its permissions: an installed file may be read-only
    listed = folder.resolve().parent == own_mods_folder().resolve()
    where = "It is in the lobby's list of mods." if listed else f"Move it into {own_mods_folder()}"
    print(
        f"Wrote a mod with the hero Sleet to {folder}\n"
        f'  Check it:  lanestep mod check "{folder}"\n'
        f'  Play it:   lanestep play --hero sleet --rules "{folder}"\n'
        f"  Host it:   {where}\n"
        f"The game's own rules and art, to copy from, are in {SHIPPED.parent}"
    )


@mod.command()
def check(
    folder: Folder,
    sheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to draw its art; sheet.png in the folder."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Check a mod as a guest's game would, and draw a sheet of its art."""
    rules = load_rules(folder)
    packed = packed_mod_of(rules)
    drawn = None
    if rules.mod and (rules.mod.figures or rules.mod.icons):
        _draw(rules.mod, drawn := sheet or folder / "sheet.png")
    operations = hero_operations(rules)
    costliest = max(operations, key=operations.__getitem__)
    found = {
        "name": packed.info.name if packed else None,
        "heroes": list(rules.heroes),
        "items": list(rules.items),
        "rules_digest": rules.digest.hex(),
        "size_bytes": packed.info.size if packed else 0,
        "hero_operations": operations[costliest],
        "sheet": drawn and str(drawn),
    }
    if as_json:
        print(json.dumps(found))
    elif packed:
        print(
            f"{packed.info.name} is a valid mod.\n"
            f"  Heroes: {', '.join(rules.heroes)}\n"
            f"  Items:  {len(rules.items)}\n"
            f"  Size:   {packed.info.size:,} bytes to send, of at most {MAX_MOD_BYTES:,}\n"
            f"  Cost:   {operations[costliest]:,} operations a second for {costliest}, "
            f"of at most {MAX_HERO_OPERATIONS:,}\n"
            f"  Art:    {drawn or 'none'}"
        )
    else:
        print(f"{folder} is valid, and changes nothing of the game's own rules.")


def _draw(art: Mod, out: Path) -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    from game.render import mod_art

    mod_art.show(art)
    save_sheet(out, art.figures, art.icons, every_frame=len(art.figures) <= 4)
