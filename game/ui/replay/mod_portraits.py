"""Portraits of the heroes that only a replay's own rules have, for the list of replays."""

import contextlib

import pygame

from game.errors import LanestepError
from game.logic.rules import load_rules
from game.render import mod_art
from game.render.icons import portrait
from game.replay.format import load_packed_rules
from game.replay.old_rules import rules_to_show
from game.replay.store import ReplayListing
from game.ui.view_queries import hero_art

_Portraits = dict[tuple[str, int], pygame.Surface]  # by hero and team


class ModPortraits:
    """The window shows one mod's art at a time, so each mod's are drawn together and kept."""

    def __init__(self) -> None:
        self._drawn: dict[tuple[bytes, tuple[str, ...], int], _Portraits] = {}

    def of(self, listing: ReplayListing, size_px: int) -> _Portraits:
        assert listing.about
        heroes = tuple(sorted(set(listing.about.heroes) - {"", *load_rules().heroes}))
        key = listing.about.header.rules_digest, heroes, size_px
        if heroes and key not in self._drawn:
            self._drawn[key] = {}
            with contextlib.suppress(LanestepError):  # opening the replay names the cause
                self._drawn[key] = _draw(listing, heroes, size_px)
        return self._drawn.get(key, {})


def _draw(listing: ReplayListing, heroes: tuple[str, ...], size_px: int) -> _Portraits:
    rules = rules_to_show(load_packed_rules(listing.path)).rules
    mod_art.show(rules.mod)
    try:
        return {
            (hero, team): portrait(hero_art(rules, hero), size_px, team)
            for hero in heroes
            if hero in rules.heroes
            for team in (0, 1)
        }
    finally:
        mod_art.show(None)
