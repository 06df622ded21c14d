"""Hit regions: the clickable areas of the HUD, and the UI actions that they trigger.

Drawing records a region for each thing that it draws, so a click always hits what is on screen.
"""

from enum import Enum, auto
from typing import NamedTuple

import pygame


class UiActionKind(Enum):
    CAST = auto()  # number is the slot
    LEARN = auto()  # number is the slot
    SHOP = auto()
    INSPECT = auto()  # name is an item
    INSPECT_OWNED = auto()  # number is a slot of the inventory
    BUY = auto()  # name is an item
    BUY_RECOMMENDED = auto()
    SELL = auto()  # number is a slot of the inventory
    SHOP_SEARCH = auto()  # number is 1 to type, and 0 to clear
    SHOP_ROLE = auto()  # name is a hero's role, or "" for all
    MINIMAP = auto()
    FOLLOW = auto()  # number is a seat
    FREE_CAMERA = auto()
    DIRECTOR = auto()
    CAMERA_LOCK = auto()
    VISION = auto()  # number is a team, or NEUTRAL for everything
    SHARE_VIEW = auto()  # with the member of that id
    VOTE = auto()  # number is 1 to surrender
    CHAT = auto()  # number is 1 for everyone, 0 for the team
    NETWORK_PANEL = auto()
    BACK = auto()  # closes what is open, or else opens the menu
    MENU = auto()
    SETTINGS = auto()
    PAUSE = auto()  # number is 1 to pause and 0 to resume
    ASK_TO_REMAKE = auto()
    REMAKE = auto()
    ASK_TO_LEAVE = auto()
    LEAVE = auto()
    RESULT = auto()
    DISMISS_HINT = auto()
    DISMISS_ALL_HINTS = auto()
    PRACTICE = auto()  # name is a PracticeAction's, and number its amount
    PRACTICE_PAGE = auto()  # number is a page of heroes
    FOLD_PRACTICE = auto()
    SKIP_STEP = auto()
    SKIP_TUTORIAL = auto()
    PREDICT = auto()  # name is a mode
    IMPAIR = auto()  # name is a link profile, or "" for none


class UiAction(NamedTuple):
    """What a click on the HUD or a key asks for. Unlike a command, it is not sent anywhere."""

    kind: UiActionKind
    number: int = 0
    name: str = ""


class Tip(NamedTuple):
    """The contents of a tooltip."""

    about: str = ""  # the key of an ability, an item or a buff
    rank: int = 1
    note: str = ""


class HitRegion(NamedTuple):
    """A region with no action still keeps a click from reaching the battlefield."""

    rect: pygame.Rect
    left: UiAction | None = None
    right: UiAction | None = None
    tip: Tip | None = None
    solid: bool = True  # false where it floats over the field: right clicks and aim pass through
