"""Typing in a menu's field: shortcuts, the clipboard, input methods and other alphabets."""

import pygame
import pytest

from game.protocol.limits import plain_text
from game.ui.keys import SCANCODES, shortcut_letter
from game.ui.screens.host import HostScreen

CYRILLIC = {"A": "ф", "C": "с", "V": "м", "X": "ч"}


@pytest.fixture
def player(start_game):
    """On the Host screen, with the name selected."""
    player = start_game()
    player.click("host")
    return player


def key_down(place, printed, mod=pygame.KMOD_LCTRL):
    return pygame.Event(pygame.KEYDOWN, key=ord(printed), scancode=SCANCODES[place], mod=mod)


def shortcuts(player, places):
    for place in places:
        pygame.event.post(key_down(place, CYRILLIC[place]))
    player.run_frames(1)
    return player.screen.typed["name"]


def test_a_shortcut_goes_by_its_latin_letter_or_else_by_its_place():
    assert shortcut_letter(key_down("PERIOD", "v")) == "v"  # Dvorak
    assert shortcut_letter(key_down("V", "k")) == "k"
    assert shortcut_letter(key_down("V", "м", pygame.KMOD_LGUI)) == "v"
    assert shortcut_letter(key_down("X", "x", pygame.KMOD_LCTRL | pygame.KMOD_RALT)) == ""  # ź


def test_shortcuts_work_in_russian_and_a_busy_clipboard_loses_nothing(player, monkeypatch):
    def refuse(*_):
        raise pygame.error("Couldn't open clipboard")

    player.type("Аня")
    assert shortcuts(player, "AX") == ""
    assert shortcuts(player, "VVAC") == pygame.scrap.get_text() == "АняАня"
    monkeypatch.setattr(pygame.scrap, "put_text", refuse)
    monkeypatch.setattr(pygame.scrap, "get_text", refuse)
    assert shortcuts(player, "ACXV") == "АняАня"


def test_keys_pressed_in_a_composition_belong_to_the_input_method(player):
    player.type("小")
    player.post(pygame.TEXTEDITING, text="ming", start=4, length=0)
    for key in ("BACKSPACE", "ESCAPE", "RETURN", "TAB"):
        player.press(key)
    player.type("明")
    assert isinstance(player.screen, HostScreen)
    assert player.screen.typed["name"] == "小明"
    player.press("BACKSPACE")
    assert player.screen.typed["name"] == "小"


def test_polish_korean_and_vietnamese_are_letters_and_a_password_keeps_any_character(player):
    pictures, letters = set(), "łę한글ㅋệ\u0e01"  # the last is a box
    for letter in letters:
        shortcuts(player, "A")
        player.type(letter)
        player.screen.widgets.focus(None)
        player.run_frames(1)
        pictures.add(pygame.image.tobytes(player.widgets["name"].image, "RGBA"))
        player.screen.widgets.focus("name")
    assert len(pictures) == len(letters)
    player.press("TAB")
    player.type("กิน❤\ufe0f😀")
    assert player.screen.typed["password"] == "กิน❤\ufe0f😀"


@pytest.mark.parametrize("name", ["\ufe0f", "\u3164", "\u2800 \u0301", "\U000e0100\u200b"])
def test_a_name_with_nothing_to_see_is_no_name(name):
    assert plain_text(name) == ""


def test_a_cleaned_name_is_clean_so_the_relay_takes_it():
    assert plain_text("Zoe\u200b\u0308\ufe0f") == plain_text("Zoë") == "Zoë"
