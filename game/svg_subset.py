"""The subset of SVG that a mod's art may use. docs/art.md lists it.

The rasteriser is C code that trusts its input. So a mod's file never reaches it: `clean_svg` parses
the file, and writes a new document from only the elements, attributes and numbers that it checked.
"""

import math
import re
from collections.abc import Callable, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from game.errors import LanestepError

MAX_SVG_BYTES = 64 << 10  # six times the largest shipped figure
MAX_ELEMENTS = 500
MAX_DEPTH = 16
MAX_PATH_NUMBERS = 8000  # in all of a file's paths and polygons
MAX_NUMBER = 2000
MAX_SCALE = 20  # of an element, with those of the groups around it
MAX_STROKE_WIDTH = 100

_SVG, _XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"
_GRADIENTS = "linearGradient", "radialGradient"
_SHAPES = "path", "rect", "circle", "ellipse", "line", "polyline", "polygon"
_GROUPED = ("g", "defs", *_GRADIENTS, *_SHAPES)
_CHILDREN = {"svg": _GROUPED, "g": _GROUPED, "defs": _GRADIENTS} | dict.fromkeys(
    _GRADIENTS, ("stop",)
)
# What editors add, and changes nothing that the rasteriser draws.
_DROPPED_ELEMENTS = "title", "desc", "metadata"
_DROPPED_ATTRIBUTE = re.compile(
    r"\{.*|version|baseProfile|class|color|overflow|visibility|paint-order|clip-rule|vector-effect"
    r"|enable-background|stroke-dashoffset|preserveAspectRatio|data-name|(font|text|-inkscape)-.*"
)

_NUMBER = r"[+-]?(?:[0-9]{1,20}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})(?:[eE][+-]?[0-9]{1,2})?"
_ONE_NUMBER = re.compile(_NUMBER)
_ID = r"[A-Za-z0-9_.-]{1,60}"
_COLOUR = r"#[0-9a-f]{3}|#[0-9a-f]{6}|[a-z]{3,20}"
_TRANSFORM = re.compile(r"[\s,]*([A-Za-z]{1,9})\s*\(([^()]*)\)")
_ARGUMENT_COUNTS = {
    "translate": (1, 2), "scale": (1, 2), "rotate": (1, 3), "matrix": (6,), "skewX": (1,),
    "skewY": (1,),
}  # fmt: skip
_PATH_COUNTS = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7, "z": 0}
_PATH_COMMAND = re.compile(r"([MLHVCSQTAZmlhvcsqtaz])")
_ARC_FLAG = re.compile("[01]")
_SEPARATORS = re.compile(r"[\s,]*")


def clean_svg(text: str, where: str) -> str:
    """Cleaning the result again changes nothing. `where` names the file in an error."""
    try:
        _require_size(text)
        if "<!ENTITY" in text or "<!ATTLIST" in text:
            raise ValueError("expected no definitions in its DOCTYPE")
        root = ElementTree.fromstring(text.lstrip())
        if root.tag.removeprefix(_SVG) != "svg":
            raise ValueError("expected an <svg> element")
        cleaned = ElementTree.tostring(_Cleaner(root).clean(root, 1, 1.0), encoding="unicode")
        _require_size(cleaned)
    except (ElementTree.ParseError, ValueError) as error:
        raise LanestepError(f"{where}: {error}") from None
    return cleaned


def numbers_in(text: str, is_arc: bool = False) -> list[float]:
    """An arc's two flags are single digits, which need nothing between them."""
    found: list[float] = []
    at = _after_separators(text, 0)
    while at < len(text):
        pattern = _ARC_FLAG if is_arc and len(found) % 7 in (3, 4) else _ONE_NUMBER
        if not (number := pattern.match(text, at)):
            raise ValueError(f"expected a number, not {text[at : at + 20]!r}")
        if abs(value := float(number[0])) > MAX_NUMBER:
            raise ValueError(f"expected numbers of at most {MAX_NUMBER:,}, not {number[0]}")
        found.append(round(value, 4) + 0.0)  # which leaves no negative zero
        at = _after_separators(text, number.end())
    return found


def _after_separators(text: str, at: int) -> int:
    separators = _SEPARATORS.match(text, at)
    return separators.end() if separators else at


def _require_size(text: str) -> None:
    if len(text.encode()) > MAX_SVG_BYTES:
        raise ValueError(f"expected at most {MAX_SVG_BYTES >> 10} KiB")


class _Cleaner:
    """Copies one document, and counts what it holds."""

    def __init__(self, root: Element) -> None:
        found = (it for it in root.iter() if it.tag.removeprefix(_SVG) in _GRADIENTS)
        self._gradients = {gradient.get("id"): gradient for gradient in found}
        self._elements = self._path_numbers = 0

    def clean(self, source: Element, depth: int, scale: float) -> Element:
        tag = source.tag.removeprefix(_SVG)
        self._elements += 1
        if self._elements > MAX_ELEMENTS or depth > MAX_DEPTH:
            raise ValueError(f"expected at most {MAX_ELEMENTS} elements, nested {MAX_DEPTH} deep")
        copy = Element(tag)
        for name, value in _attributes(source, tag).items():
            if name not in _ATTRIBUTES:
                raise ValueError(f"<{tag}>: a mod's art cannot use the attribute {name[:40]!r}")
            if value.strip().endswith("%") and tag in _SHAPES:
                raise ValueError(f"<{tag}>: {name}: expected a number, not a percentage")
            try:
                copy.set(name, _ATTRIBUTES[name](value.strip()))
            except ValueError as error:
                raise ValueError(f"<{tag}>: {name}: {error}") from None
        for name in ("transform", "gradientTransform"):
            scale *= largest_scale(copy.get(name, ""), least=1)
        if scale > MAX_SCALE:
            raise ValueError(f"<{tag}>: expected it to be enlarged at most {MAX_SCALE} times")
        self._path_numbers += len(f"{copy.get('d', '')} {copy.get('points', '')}".split())
        if self._path_numbers > MAX_PATH_NUMBERS:
            raise ValueError(f"expected at most {MAX_PATH_NUMBERS:,} numbers in all its paths")
        for child in self._children(source, tag):
            name = child.tag.removeprefix(_SVG)
            if name in _CHILDREN.get(tag, ()):
                copy.append(self.clean(child, depth + 1, scale))
            elif not (name in _DROPPED_ELEMENTS or name.startswith("{")):
                raise ValueError(f"a mod's art cannot have <{name[:40]}> in <{tag}>")
        return copy

    def _children(self, source: Element, tag: str) -> list[Element]:
        """Editors keep a gradient's stops in a second one, which the first refers to."""
        link = source.get(f"{_XLINK}href", source.get("href"))
        if link is None:
            return list(source)
        if tag not in _GRADIENTS or link[:1] != "#" or link[1:] not in self._gradients:
            raise ValueError(f"<{tag}>: a mod's art cannot refer to {link[:40]!r}")
        return list(source) or list(self._gradients[link[1:]])


def _attributes(source: Element, tag: str) -> dict[str, str]:
    """With the declarations of its `style` as attributes, and without those that are dropped."""
    given = dict(source.attrib)
    for declaration in filter(str.strip, given.pop("style", "").split(";")):
        name, _, value = declaration.partition(":")
        given[name.strip()] = value
    unused = {"href"} if tag in _GRADIENTS else {"href", "id"}
    if tag == "svg":
        unused |= {"x", "y", "width", "height"}  # the game chooses the size
    return {
        name: value
        for name, value in given.items()
        if not (name in unused or _DROPPED_ATTRIBUTE.fullmatch(name))
    }


# Each of these takes an attribute's value, and writes it anew or raises ValueError.


def _written(numbers: list[float]) -> str:
    return " ".join(f"{number:.4f}".rstrip("0").rstrip(".") for number in numbers)


def _numbers(count: int, least: float = -MAX_NUMBER, most: float = MAX_NUMBER) -> "_Check":
    def check(value: str) -> str:
        numbers = numbers_in(value.removesuffix("px"))
        if len(numbers) != count or not all(least <= number <= most for number in numbers):
            what = "a number" if count == 1 else f"{count} numbers"
            raise ValueError(f"expected {what} from {least:g} to {most:g}, not {value[:40]!r}")
        return _written(numbers)

    return check


def _length(least: float = -MAX_NUMBER, most: float = MAX_NUMBER) -> "_Check":
    """A number, or a percentage."""
    plain, percent = _numbers(1, least, most), _numbers(1, max(least, -200), 200)
    return lambda value: percent(value[:-1]) + "%" if value.endswith("%") else plain(value)


def _matching(pattern: str, expected: str = "") -> "_Check":
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            wanted = expected or f"one of {pattern.replace('|', ', ')}"
            raise ValueError(f"expected {wanted}, not {value[:40]!r}")
        return value

    return check


def _colour(value: str) -> str:
    """In lower case, in which the game finds the team's colours."""
    return _matching(_COLOUR, "a colour such as #2f9bff")(value.lower())


def _paint(value: str) -> str:
    gradient = _matching(rf"url\(#{_ID}\)", "a gradient in this file, as url(#name)")
    return gradient(value) if value.startswith("url") else _colour(value)


def _transforms(value: str) -> list[tuple[str, list[float]]]:
    found: list[tuple[str, list[float]]] = []
    at = 0
    while at < len(value):
        step = _TRANSFORM.match(value, at)
        numbers = numbers_in(step[2]) if step else []
        if not step or len(numbers) not in _ARGUMENT_COUNTS.get(step[1], ()) or len(found) == 8:
            raise ValueError(f"expected up to 8 transforms, not {value[at : at + 40]!r}")
        found.append((step[1], numbers))
        at = step.end()
    return found


def _transform(value: str) -> str:
    return " ".join(f"{name}({_written(numbers)})" for name, numbers in _transforms(value))


def largest_scale(transform: str, least: float = 0) -> float:
    """An upper bound, in which no step counts for less than `least`."""
    scale = 1.0
    for name, numbers in _transforms(transform):
        if name == "scale":
            scale *= max(least, *map(abs, numbers))
        elif name == "matrix":
            a, b, c, d = numbers[:4]
            scale *= max(least, (math.hypot(a + d, b - c) + math.hypot(a - d, b + c)) / 2)
        elif name.startswith("skew"):
            scale *= 1 + abs(math.tan(math.radians(numbers[0])))
    return scale


def path_segments(path: str) -> Iterator[tuple[str, list[float]]]:
    """Each command with its numbers, also where the path leaves a repeated command out."""
    before, *parts = _PATH_COMMAND.split(path)
    if before or (parts and parts[0] not in "Mm"):
        raise ValueError("expected it to begin with M")
    for command, arguments in zip(parts[::2], parts[1::2], strict=True):
        numbers, count = numbers_in(arguments, command in "Aa"), _PATH_COUNTS[command.lower()]
        if bool(numbers) != bool(count) or len(numbers) % max(count, 1):
            raise ValueError(f"expected {count} numbers for each {command}, not {len(numbers)}")
        yield command, numbers[:count]
        for at in range(count, len(numbers), max(count, 1)):
            yield {"M": "L", "m": "l"}.get(command, command), numbers[at : at + count]


def _path(value: str) -> str:
    segments = path_segments(value)
    return " ".join(f"{command} {_written(numbers)}".strip() for command, numbers in segments)


def _points(value: str) -> str:
    if len(numbers := numbers_in(value)) % 2:
        raise ValueError("expected pairs of numbers")
    return _written(numbers)


_Check = Callable[[str], str]
_WORDS = _matching(r"[a-z0-9_ -]{0,40}", "words in lower case")
_MOTIONS = "idle", "run", "attack", "cast", "dash", "recall", "dead", "up", "down"
MOTION_ATTRIBUTES = tuple(f"data-{action}" for action in _MOTIONS)
_ATTRIBUTES: dict[str, _Check] = {
    **dict.fromkeys(("x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "fx", "fy"), _length()),
    **dict.fromkeys(("r", "rx", "ry", "width", "height"), _length(0)),
    **dict.fromkeys(
        ("opacity", "fill-opacity", "stroke-opacity", "stop-opacity"), _numbers(1, 0, 1)
    ),
    **dict.fromkeys(("data-part", "data-facing", "data-look", *MOTION_ATTRIBUTES), _WORDS),
    "d": _path,
    "points": _points,
    "transform": _transform,
    "display": _matching("inline|none"),
    "fill": _paint,
    "fill-rule": _matching("nonzero|evenodd"),
    "stroke": _paint,
    "stroke-width": _numbers(1, 0, MAX_STROKE_WIDTH),
    "stroke-linecap": _matching("butt|round|square"),
    "stroke-linejoin": _matching("miter|round|bevel"),
    "stroke-miterlimit": _numbers(1, 1, 20),
    "stroke-dasharray": _matching("none"),  # tiny dashes would take the rasteriser hours
    "id": _matching(_ID, "up to 60 letters, digits, dots and dashes"),
    "gradientUnits": _matching("userSpaceOnUse|objectBoundingBox"),
    "gradientTransform": _transform,
    "spreadMethod": _matching("pad|reflect|repeat"),
    "offset": _length(0, 1),
    "stop-color": _colour,
    "viewBox": _numbers(4),
    "data-portrait": _numbers(4),
    "data-pivot": _numbers(2),
    "data-height": _numbers(1, 0.5, 12),
}
