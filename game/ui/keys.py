"""What the keyboard can do, and which keys do it by default.

A key is a place on the keyboard (a scancode), named after what a US keyboard prints there, so
the abilities sit under the same fingers on AZERTY or Dvorak.
"""

from enum import StrEnum

import pygame


class ControlScheme(StrEnum):
    MOUSE = "mouse"  # right click moves
    WASD = "wasd"  # keys or a gamepad's stick steer


class Control(StrEnum):
    ABILITY_1 = "ability_1"
    ABILITY_2 = "ability_2"
    ABILITY_3 = "ability_3"
    ULTIMATE = "ultimate"
    BLINK = "blink"
    HEAL = "heal"
    RECALL = "recall"
    ATTACK_MOVE = "attack_move"
    STOP = "stop"
    LEARN = "learn"  # held with an ability's key
    UP = "up"
    LEFT = "left"
    DOWN = "down"
    RIGHT = "right"
    SHOP = "shop"
    BUY_RECOMMENDED = "buy_recommended"
    SCOREBOARD = "scoreboard"
    CAMERA_LOCK = "camera_lock"
    CAMERA_CENTRE = "camera_centre"
    PING = "ping"  # held with a click
    QUICK_PING = "quick_ping"  # needs no click: many Linux desktops keep Alt + click for themselves
    CHAT = "chat"
    MENU = "menu"
    NETWORK_PANEL = "network_panel"


SLOT_CONTROLS = (
    *(Control.ABILITY_1, Control.ABILITY_2, Control.ABILITY_3, Control.ULTIMATE),
    *(Control.BLINK, Control.HEAL, Control.RECALL),
)  # by ability slot
SCANCODES: dict[str, int] = {
    name.removeprefix("KSCAN_"): code
    for name, code in vars(pygame.constants).items()
    if name.startswith("KSCAN_") and code
}
KEY_NAMES = {code: name for name, code in SCANCODES.items()}

_SHARED_KEYS = {
    Control.RECALL: "B",
    Control.LEARN: "LCTRL",
    Control.SHOP: "P",
    Control.BUY_RECOMMENDED: "G",
    Control.SCOREBOARD: "TAB",
    Control.CAMERA_LOCK: "Y",
    Control.CAMERA_CENTRE: "SPACE",
    Control.PING: "LALT",
    Control.QUICK_PING: "T",
    Control.CHAT: "RETURN",
    Control.MENU: "ESCAPE",
    Control.NETWORK_PANEL: "F3",
}
DEFAULT_KEYS: dict[ControlScheme, dict[Control, str]] = {
    ControlScheme.MOUSE: {
        Control.ABILITY_1: "Q",
        Control.ABILITY_2: "W",
        Control.ABILITY_3: "E",
        Control.ULTIMATE: "R",
        Control.BLINK: "D",
        Control.HEAL: "F",
        Control.ATTACK_MOVE: "A",
        Control.STOP: "S",
        **_SHARED_KEYS,
    },
    ControlScheme.WASD: {
        Control.UP: "W",
        Control.LEFT: "A",
        Control.DOWN: "S",
        Control.RIGHT: "D",
        Control.ABILITY_1: "Q",
        Control.ABILITY_2: "E",
        Control.ABILITY_3: "R",
        Control.ULTIMATE: "F",
        Control.BLINK: "C",
        Control.HEAL: "V",
        Control.ATTACK_MOVE: "X",
        Control.STOP: "Z",
        **_SHARED_KEYS,
    },
}

_SHORT_LABELS = {"LCTRL": "Ctrl", "LALT": "Alt", "RETURN": "Enter", "ESCAPE": "Esc"}


def key_label(key: str) -> str:
    """What this player's keyboard prints on a key: "A" for the key "Q" on AZERTY."""
    # pygame maps letters to scancodes only through the class that `get_pressed` returns.
    scancode_of = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]
    for letter in range(ord("!"), ord("ÿ") + 1):
        if scancode_of[letter] == SCANCODES[key] and chr(letter).isprintable():
            return chr(letter).upper()
    return _SHORT_LABELS.get(key, key.replace("_", " ").title())
