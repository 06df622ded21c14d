"""Seeded generators of legal but unusual texts, rules and window sizes."""

import contextlib

import msgspec
from msgspec import inspect

from game.errors import LanestepError
from game.logic.rules import Rules, load_rules, unpack_rules
from game.logic.rules.checks import check
from game.logic.rules.cost import check_cost
from game.logic.rules.schema import Files
from game.protocol.limits import MAX_NAME, plain_text

ZERO_WIDTH = "\ufe0f\ufe00\u034f\u200b\u200d\u0301\u20dd\U000e0100"
_ALPHABETS = (
    ZERO_WIDTH,
    "\u3164\u2800\u115f\u00a0\u3000 ",  # blank
    "\0\t\n\x1b\u202e\u2028\ufeff\uffff\ue000",
    "{}%<b>&$\\'\"/.",
    "Wij09 ",
    "Łódź한글ㅋ小明Київệ",
    "مرحباשלוםกิน्र\ufdfd",
    "😀👩🏽❤🇵🇱",
)


def any_text(rng, longest):
    length = rng.choice((1, 1, 2, rng.randint(1, longest), longest))
    if rng.random() < 0.15:
        return "".join(chr(rng.choice((rng.randrange(0xD800), 0x10FFFF))) for _ in range(length))
    letters = "".join(rng.sample(_ALPHABETS, rng.choice((1, 1, 2, 4))))
    return "".join(rng.choices(letters, k=length))


def any_name(rng):
    while not 1 <= len(name := plain_text(any_text(rng, MAX_NAME))) <= MAX_NAME:
        pass
    return name


def any_size(rng, largest):
    """A tiling window manager ignores the window's minimum size."""
    return tuple(
        rng.choice((rng.randint(1, 40), rng.randint(40, side), rng.randint(side // 2, side), side))
        for side in largest
    )


def any_rules(rng, item_count):
    """The built-in rules with many values changed, mostly to the limits of the schema.

    The maps and modes stay: a ground takes seconds to paint, and a changed map is seldom legal.
    """
    built_in = load_rules()
    files = msgspec.msgpack.decode(built_in.packed)
    _replace_items(rng, files, item_count)
    for field in inspect.type_info(Files).fields:
        if field.name == "heroes":
            for key in files["heroes"]:
                _change_legally(rng, files, files["heroes"], key, field.type.value_type)
        elif field.name not in ("map", "maps", "modes"):
            _change_legally(rng, files, files, field.name, field.type)
    rules = unpack_rules(msgspec.msgpack.encode(files))
    rules.terrain = built_in.terrain
    return rules


def _change_legally(rng, files, table, key, kind):
    """One part at a time: changes to all of them at once are hardly ever legal together."""
    before = table[key]
    for _ in range(4):
        table[key] = _changed(rng, before, kind)
        with contextlib.suppress(LanestepError, msgspec.ValidationError):
            changed = msgspec.convert(files, Files)
            check(changed)
            check_cost(Rules(changed, terrain=load_rules().terrain))
            return
    table[key] = before


def _replace_items(rng, files, count):
    """None, some of the built-in ones, or more: one made of many parts, and many made of one."""
    items = files["items"] = dict(list(files["items"].items())[:count])
    for number in range(len(items), count):
        parts = ["ruby"] * (rng.choice((2, 7, 39)) if number % 8 == 0 else 1)
        items[f"item_{number}"] = items["ruby"] | {"key": f"item_{number}", "parts": parts}
        items[f"item_{number}"]["price"] = 999_999
    for hero in files["heroes"].values():
        hero["build"] = [item for item in hero["build"] if item in items]


def _changed(rng, value, kind):
    if isinstance(kind, inspect.UnionType) and isinstance(value, dict):
        structs = (one for one in kind.types if isinstance(one, inspect.StructType))
        kind = next(one for one in structs if one.tag in (None, value.get("do")))
    match kind:
        case inspect.StructType() if "en" in value:
            if rng.random() < 0.7:
                return value
            text = any_text(rng, 300).replace("\0", "").replace("{", "{ ")  # no placeholder
            return {language: rng.choice(("", text)) for language in value}
        case inspect.StructType(fields=fields):
            kinds = {field.name: field.type for field in fields if field.name != "price"}
            return {key: _changed(rng, inner, kinds.get(key)) for key, inner in value.items()}
        case inspect.DictType(value_type=inner_kind):
            return {key: _changed(rng, inner, inner_kind) for key, inner in value.items()}
        case inspect.VarTupleType(item_type=inner_kind, min_length=shortest):
            kept = value[: shortest or 0] if rng.random() < 0.03 else value
            kept = value if isinstance(inner_kind, inspect.LiteralType) else kept
            return [_changed(rng, inner, inner_kind) for inner in kept]
        case inspect.IntType(ge=int(low), le=int(high)) if rng.random() < 0.04:
            return rng.choice((low, high, rng.randint(low, high)))
    return value
