"""The rules that the referee or a worker runs a match by: the room's mod, or else its own."""

from functools import lru_cache

from game.errors import LanestepError
from game.logic.rules import Rules, unpack_rules
from game.protocol.log import Header
from game.protocol.mods import inflate_mod


def rules_of_match(header: Header, mod: bytes, own: Rules) -> Rules:
    """`mod` is as the room's owner sent it, and gets the checks that a guest gives it."""
    if not mod or header.rules_digest == own.digest:
        return own
    rules = _open(mod)
    if rules.digest != header.rules_digest:
        raise LanestepError("the room's mod has other rules than its match")
    return rules


@lru_cache(maxsize=8)
def _open(mod: bytes) -> Rules:
    return unpack_rules(inflate_mod(mod), with_art=False)
