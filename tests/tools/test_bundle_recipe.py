"""What can be checked of a bundle without building one. `tests/test_bundle.py` has the rest."""

import io
import sys

import pygame
import pytest

from game.errors import LanestepError
from game.ui.fonts import _OTHER_FACES, MAIN_FACE, font_path
from server.io.supervisor import REFEREE, WORKER
from tools.bundle import contents, entry
from tools.bundle.build import build


def test_it_holds_the_modules_that_are_started_by_name():
    started = {"tools.__main__", "server.__main__", "game.replay.__main__", "tools.bench.net"}
    assert started | {REFEREE.module, WORKER.module} <= set(contents.own_modules())


def test_it_keeps_each_font_that_the_game_uses():
    faces = MAIN_FACE, *_OTHER_FACES.values()
    fonts = [(str(font_path(bold, face)), "", "DATA") for face in faces for bold in (False, True)]
    assert contents.without_unused(fonts) == fonts


def test_it_leaves_out_what_is_only_installed_beside_the_dependencies():
    excluded = set(contents.excluded_modules())
    assert {"pytest", "hypothesis"} <= excluded
    assert not excluded & {"game", "pygame", "noise", "i18n", "cryptography", "json"}


def test_building_never_replaces_a_folder_that_is_no_bundle(tmp_path):
    (mine := tmp_path / "lanestep" / "notes.txt").parent.mkdir()
    mine.touch()
    with pytest.raises(LanestepError, match="is not a bundle"):
        build(dist=tmp_path)
    assert mine.exists()


@pytest.mark.parametrize(("arguments", "boxes"), [([], 1), (["play"], 0)])
def test_after_a_double_click_an_error_is_shown_in_a_box(monkeypatch, arguments, boxes):
    def fail(*_, **__):
        raise LanestepError("no window")

    shown = []
    monkeypatch.setattr(pygame.display, "message_box", lambda _, text, kind: shown.append(text))
    monkeypatch.setattr("game.ui.launch._open_app", fail)
    monkeypatch.setattr(sys, "argv", ["lanestep", *arguments])
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    with pytest.raises(SystemExit, match="no window"):
        entry.main()
    assert shown == ["lanestep: no window"] * boxes
