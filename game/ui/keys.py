"""What the keyboard can do, and which keys do it by default.

A key is a place on the keyboard (a scancode), named after what a US keyboard prints there, so
the abilities sit under the same fingers on AZERTY or Dvorak. A mouse's side buttons count as keys.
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
    SPELL = "heal"  # settings of version 1 store it under this name
    RECALL = "recall"
    ITEM_1 = "item_1"
    ITEM_2 = "item_2"
    ITEM_3 = "item_3"
    ITEM_4 = "item_4"
    ITEM_5 = "item_5"
    ITEM_6 = "item_6"
    TRINKET = "trinket"
    ATTACK_MOVE = "attack_move"
    STOP = "stop"
    HEROES_ONLY = "heroes_only"  # while it is held, the cursor takes no other unit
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


ITEM_CONTROLS = tuple(Control(f"item_{number}") for number in range(1, 7))
SLOT_CONTROLS = (
    *(Control.ABILITY_1, Control.ABILITY_2, Control.ABILITY_3, Control.ULTIMATE),
    *(Control.BLINK, Control.SPELL, Control.RECALL),
    *ITEM_CONTROLS,
    Control.TRINKET,
)  # by ability slot
_SIDE_BUTTONS = {pygame.BUTTON_X1: "MOUSE4", pygame.BUTTON_X2: "MOUSE5"}
_SDL_SCANCODES = 512
SCANCODES: dict[str, int] = {
    name.removeprefix("KSCAN_"): code
    for name, code in vars(pygame.constants).items()
    if name.startswith("KSCAN_") and code
} | {name: _SDL_SCANCODES + button for button, name in _SIDE_BUTTONS.items()}
KEY_NAMES = {code: name for name, code in SCANCODES.items()}

_SHARED_KEYS = {
    Control.RECALL: "B",
    **{control: str(number) for number, control in enumerate(ITEM_CONTROLS, 1)},
    Control.HEROES_ONLY: "GRAVE",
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
        Control.SPELL: "F",
        Control.TRINKET: "C",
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
        Control.SPELL: "V",
        Control.TRINKET: "H",
        Control.ATTACK_MOVE: "X",
        Control.STOP: "Z",
        **_SHARED_KEYS,
    },
}

_SHORT_LABELS = {"LCTRL": "Ctrl", "LALT": "Alt", "RETURN": "Enter", "ESCAPE": "Esc"}
_SHORT_LABELS |= {"MOUSE4": "M4", "MOUSE5": "M5"}


def key_label(key: str) -> str:
    """What this player's keyboard prints on a key: "A" for the key "Q" on AZERTY."""
    # pygame maps letters to scancodes only through the class that `get_pressed` returns.
    scancode_of = pygame.key.ScancodeWrapper(range(_SDL_SCANCODES))  # type: ignore[arg-type]
    for letter in range(ord("!"), ord("ÿ") + 1):
        if scancode_of[letter] == SCANCODES[key] and chr(letter).isprintable():
            return chr(letter) if chr(letter) in "ßµ" else chr(letter).upper()  # not SS or Mu
    return _SHORT_LABELS.get(key, key.replace("_", " ").title())


def side_button_as_key(event: pygame.Event) -> pygame.Event:
    """The key event that a side button of the mouse stands for. Other events are unchanged."""
    down = event.type == pygame.MOUSEBUTTONDOWN
    if not (down or event.type == pygame.MOUSEBUTTONUP) or event.button not in _SIDE_BUTTONS:
        return event
    kind, scancode = pygame.KEYDOWN if down else pygame.KEYUP, _SDL_SCANCODES + event.button
    return pygame.Event(kind, scancode=scancode, key=pygame.K_UNKNOWN, mod=pygame.key.get_mods())


def shortcut_letter(event: pygame.Event) -> str:
    """The "v" of Ctrl+V or Cmd+V, and "" for an event that is no shortcut.

    As in other programs, it goes by what the key prints, and by the key's place under a layout
    with no Latin letters, such as Russian. Ctrl with Alt is AltGr, which types.
    """
    if event.type != pygame.KEYDOWN or event.mod & pygame.KMOD_ALT:
        return ""
    if not event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        return ""
    return chr(event.key) if 0 < event.key < 128 else KEY_NAMES.get(event.scancode, "").lower()
