"""Text to pixels, in the Noto fonts that pygame_gui ships. Nothing here parses markup."""

import re
import unicodedata
from bisect import bisect_right
from functools import cache, lru_cache
from pathlib import Path

import pygame
import pygame_gui

FONT_FOLDER = Path(pygame_gui.__file__).parent / "data"
MAIN_FACE = "NotoSansSC-{}.otf"  # Latin and Chinese, so either shows under both languages
# The main face lacks Korean, and letters as in Łódź or Київ. Such words borrow another.
_OTHER_FACES = {"korean": "NotoSansKR-{}.ttf", "european": "NotoSans-{}.ttf"}
_BORROWED = re.compile(
    r"(?P<korean>[\u1100-\u11ff\u3131-\u318e\uac00-\ud7af]+)"
    r"|(?P<european>[A-Za-zÀ-ÿ]*[\u0100-\u052f\u1e00-\u1fff][A-Za-zÀ-\u052f\u1e00-\u1fff]*)"
)
# A line may break after a space or a Chinese character, but not before closing punctuation or
# between a number and its unit.
_WORD = re.compile(r"(?:[\u2e80-\uffef]|(?:\d [ms]\b|[^ \u2e80-\uffef])+)[，。、：；！？）]* *| +")

Colour = tuple[int, int, int] | str


def plain(text: str) -> str:
    """Without control characters: terminal escapes, line breaks, direction overrides."""
    return "".join(it for it in text if unicodedata.category(it) not in ("Cc", "Cf", "Cs"))


def font_path(bold: bool, face: str = MAIN_FACE) -> Path:
    return FONT_FOLDER / face.format("Bold" if bold else "Regular")


def font(size_px: int, bold: bool = False, face: str = MAIN_FACE) -> pygame.Font:
    """Use it at once: all sizes share one object, as opening a Chinese font outlasts a frame."""
    shared, size_px = _open(bold, face), max(1, size_px)
    if shared.point_size != size_px:
        shared.point_size = size_px
    return shared


@cache
def _open(bold: bool, face: str) -> pygame.Font:
    return pygame.Font(font_path(bold, face))


@lru_cache(maxsize=224)
def render_text(
    text: str, size_px: int, colour: Colour, bold: bool = False, max_width_px: int = 0
) -> pygame.Surface:
    """One line, safe for anything that a player wrote, and never of zero width, which much of
    pygame refuses. The surface is shared: never draw on it."""
    text = plain(text)
    if 0 < max_width_px < _width_px(text, size_px, bold):
        text = _shortened(text, size_px, bold, max_width_px)
    main, runs = font(size_px, bold), _runs(text, size_px, bold)
    if runs == [(main, text)]:
        return main.render(text, True, colour)
    size = (max(1, _width_px(text, size_px, bold)), main.size("x")[1])
    line, x = pygame.Surface(size, pygame.SRCALPHA), 0
    for face, run in runs:
        image = face.render(run, True, colour)
        line.blit(image, (x, main.get_ascent() - face.get_ascent()))
        x += image.width
    return line


@lru_cache(maxsize=256)
def wrap(text: str, size_px: int, width_px: int, bold: bool = False) -> tuple[str, ...]:
    """The lines that `text` takes in a column. A word wider than the column is split."""

    def fits(text: str) -> bool:
        return _width_px(text.rstrip(), size_px, bold) <= width_px

    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in _WORD.findall(plain(paragraph)):
            for piece in [word] if fits(word) else word:
                if line and not fits(line + piece):
                    lines.append(line.rstrip())
                    line = ""
                line += piece
        lines.append(line.rstrip())
    return tuple(lines)


def _shortened(text: str, size_px: int, bold: bool, width_px: int) -> str:
    def width_of(length: int) -> int:
        return _width_px(text[:length] + "...", size_px, bold)

    return text[: bisect_right(range(1, len(text)), width_px, key=width_of)] + "..."


def _runs(text: str, size_px: int, bold: bool) -> list[tuple[pygame.Font, str]]:
    """The text in pieces of one face each, less those of no width, which SDL refuses to draw."""
    runs: list[tuple[str, str]] = []
    start = 0
    for word in _BORROWED.finditer(text):
        face = _OTHER_FACES[str(word.lastgroup)]
        runs += [(MAIN_FACE, text[start : word.start()]), (face, word[0])]
        start = word.end()
    runs.append((MAIN_FACE, text[start:]))
    loaded = [(font(size_px, bold, face), run) for face, run in runs if run]
    return [(face, run) for face, run in loaded if face.size(run)[0]]


def _width_px(text: str, size_px: int, bold: bool) -> int:
    return sum(face.size(run)[0] for face, run in _runs(text, size_px, bold))
