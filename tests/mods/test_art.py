"""The subset of SVG, and a mod's art in the caches and in a replay."""

import msgspec
import pygame
import pytest
from msgspec.structs import replace

from game.errors import LanestepError
from game.logic.model.scene import Action
from game.logic.rules.mod import clean_figure, clean_icon
from game.render import icons, mod_art, raster, rig, sprites
from game.replay.old_rules import rules_to_show
from game.svg_subset import clean_svg

XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"'


def pixels(image):
    return pygame.image.tobytes(image, "RGBA")


@pytest.mark.parametrize(
    ("inside", "message"),
    [
        ('<image href="a.png"/>', "cannot have <image>"),
        ('<use href="#a"/>', "cannot have <use>"),
        ("<script/>", "cannot have <script>"),
        ("<style>@import 'a.css'</style>", "cannot have <style>"),
        ('<path fill="url(a.svg#b)"/>', "a gradient in this file"),
        ('<path style="fill:url(a.svg#b)"/>', "a gradient in this file"),
        (f'<linearGradient {XLINK} xlink:href="a.svg#b"/>', "cannot refer to"),
        ('<path onload="x"/>', "cannot use the attribute 'onload'"),
        ('<path stroke-dasharray="0.0001"/>', "stroke-dasharray: expected one of none"),
        ('<path d="M0 0L1e30 0"/>', "numbers of at most 2,000"),
        ('<path d="M0 0C1 2"/>', "6 numbers for each C"),
        ('<circle r="NaN"/>', "expected a number"),
        ('<g transform="scale(9)"><g transform="scale(9)"/></g>', "at most 20 times"),
        ('<g transform="matrix(1 2 3 4 5 6 7)"/>', "transforms"),
        ("<g>" * 20 + "</g>" * 20, "nested 16 deep"),
        ("<g/>" * 500, "at most 500 elements"),
        (f'<path d="M{"1 " * 9000}"/>', "8,000 numbers"),
        (" " * 70_000, "at most 64 KiB"),
    ],
    ids=lambda text: text[:24],
)
def test_what_is_outside_the_subset_is_refused(inside, message):
    with pytest.raises(LanestepError, match=r"^a\.svg: ") as error:
        clean_svg(f"<svg>{inside}</svg>", "a.svg")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("inside", "message"),
    [
        ('<circle r="99"/>' * 13, "cover its viewBox at most 12 times, not 13"),
        ('<g stroke-width="99">' + '<path d="M1 1h1"/>' * 13 + "</g>", "cover its viewBox"),
        (f'<path d="M0 0{"l64 1 -64 -1" * 70}"/>', "at most 120 times as long"),
        (f'<path d="M0 0{"a60 60 0 1 1 1 0" * 20}"/>', "at most 120 times as long"),
    ],
    ids=["layers", "strokes", "lines", "arcs"],
)
def test_art_that_would_be_slow_to_draw_is_refused(inside, message):
    with pytest.raises(LanestepError, match=message):
        clean_icon(f'<svg viewBox="0 0 64 64">{inside}</svg>', "")


def test_no_entity_is_expanded():
    with pytest.raises(LanestepError, match="DOCTYPE"):
        clean_svg('<!DOCTYPE svg [<!ENTITY a "b">]><svg>&a;</svg>', "")


def test_a_file_from_an_editor_is_cleaned():
    saved = f"""<?xml version="1.0" encoding="UTF-8"?>
    <svg xmlns="http://www.w3.org/2000/svg" xmlns:ink="ink" {XLINK} width="64mm" version="1.1"
      viewBox="0,0,64,64"><ink:view zoom="2"/><title>Mine</title>
      <linearGradient id="a"><stop offset="0" style="stop-color:#2F9BFF;"/></linearGradient>
      <linearGradient id="b" xlink:href="#a"/>
      <path id="p" ink:label="x" style="fill:url(#b);stroke-width:2px" d="m1-2a3 3 0 01.5.5z"/>
    </svg>"""
    stop = '<stop offset="0" stop-color="#2f9bff" />'
    assert clean_icon(saved, "") == (
        f'<svg viewBox="0 0 64 64"><linearGradient id="a">{stop}</linearGradient>'
        f'<linearGradient id="b">{stop}</linearGradient>'
        '<path d="m 1 -2 a 3 3 0 0 1 0.5 0.5 z" fill="url(#b)" stroke-width="2" /></svg>'
    )


def test_the_shipped_art_can_be_copied_into_a_mod_and_looks_the_same():
    for path in rig.figure_files().values():
        cleaned = clean_figure(path.read_text("utf-8"), path.name)
        assert clean_figure(cleaned, "") == cleaned
    for path in list(icons.icon_files().values())[::8]:
        cleaned = clean_icon(path.read_text("utf-8"), path.name).encode()
        drawn = [raster.load_svg(svg, (32, 32)) for svg in (cleaned, path.read_bytes())]
        assert pixels(drawn[0]) == pixels(drawn[1]), path.name


def test_two_mods_with_the_same_names_never_share_an_image(winter):
    def recoloured(images):
        return {key: svg.replace("#1b1626", "#ff0000") for key, svg in images.items()}

    def shown(mod):
        mod_art.show(mod)
        figure = sprites.sprite("sleet", 0, Action.IDLE, 0, 20).image
        return [
            pixels(it) for it in (figure, icons.icon("sleet_q", 32), icons.portrait("sleet", 32))
        ]

    first = winter.mod
    second = replace(first, figures=recoloured(first.figures), icons=recoloured(first.icons))
    seen = [shown(mod) for mod in (None, first, second, first, None)]
    assert (seen[3], seen[4]) == (seen[1], seen[0])
    assert all(len(set(images)) == 3 for images in zip(*seen[:3], strict=True))


@pytest.mark.parametrize("schema_changed", [False, True])
def test_a_mod_inside_a_replay_is_checked_too(winter, schema_changed):
    stored = msgspec.msgpack.decode(winter.packed)
    if schema_changed:
        stored["bots"]["retired"] = 1
    assert rules_to_show(msgspec.msgpack.encode(stored)).rules.mod == winter.mod
    stored["mod"]["icons"]["sleet_q"] = '<svg viewBox="0 0 64 64"><use href="#a"/></svg>'
    with pytest.raises(LanestepError, match="cannot have <use>"):
        rules_to_show(msgspec.msgpack.encode(stored))
