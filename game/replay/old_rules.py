"""A replay's rules for drawing it, even if the rules' schema has changed since.

The viewer needs the match's map, names and figures, and never runs these rules. They were stored
under their keys' names, so each part that still fits today's schema is used as it was, and only a
part that does not is taken from today's rules.
"""

from typing import Any, NamedTuple, get_args, get_origin

import msgspec

from game.errors import LanestepError
from game.logic.rules import Rules, load_rules, unpack_rules
from game.logic.rules.checks import check_sizes
from game.logic.rules.mod_checks import check_mod
from game.logic.rules.schema import Files


class ShownRules(NamedTuple):
    """The rules that the viewer draws by."""

    rules: Rules
    exact: bool  # if not, the numbers in tooltips may not be the match's


def rules_to_show(packed: bytes) -> ShownRules:
    today = load_rules()
    if packed == today.packed:
        return ShownRules(today, True)  # whose ground may be painted already
    try:
        return ShownRules(unpack_rules(packed), True)
    except LanestepError:
        try:
            files = _fitted(msgspec.msgpack.decode(packed), today.files, Files)
        except (ValueError, TypeError, RecursionError, msgspec.MsgspecError):
            raise LanestepError("its rules cannot be read") from None
        check_sizes(files)
        rules = Rules(files)
        if files.mod:
            check_mod(files.mod, rules)
        return ShownRules(rules, False)


def _fitted(stored: Any, today: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(stored, kind)
    except msgspec.ValidationError:
        pass
    if isinstance(stored, dict) and isinstance(today, msgspec.Struct):
        fields = [field for field in msgspec.structs.fields(today) if field.name in stored]
        kept = {f.name: _fitted(stored[f.name], getattr(today, f.name), f.type) for f in fields}
        return msgspec.structs.replace(today, **kept)
    if isinstance(stored, dict) and get_origin(kind) is dict and today:
        stand_in = next(iter(today.values()))  # for a hero or an item that has been removed
        member = get_args(kind)[1]
        return {key: _fitted(it, today.get(key, stand_in), member) for key, it in stored.items()}
    return today
