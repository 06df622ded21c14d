"""The player's settings, and how `settings.json` is read and written."""

import json
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from game.errors import LanestepError
from game.io.files import write_atomically
from game.protocol.limits import MAX_NAME, plain_text
from game.ui.keys import DEFAULT_KEYS, ITEM_CONTROLS, SCANCODES, Control, ControlScheme

SETTINGS_VERSION = 1
MAX_FILE_BYTES = 1 << 20
VOLUMES = ("master_volume", "music_volume", "effects_volume", "ambience_volume")

Language = Literal["en", "zh"]
Percent = Annotated[int, Meta(ge=0, le=100)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    version: int = SETTINGS_VERSION
    name: str = "Player"
    language: Language = "en"
    full_screen: bool = False
    frame_cap: Annotated[int, Meta(ge=0, le=1000)] = 120  # frames a second; 0 for no cap
    hud_scale: Annotated[int, Meta(ge=70, le=120)] = 100  # percent; any larger would not fit
    screen_shake: bool = True
    master_volume: Percent = 70
    music_volume: Percent = 80
    effects_volume: Percent = 100
    ambience_volume: Percent = 70
    scheme: ControlScheme = ControlScheme.MOUSE
    quick_cast: bool = False  # cast on the key press instead of its release
    camera_locked: bool = True
    rebound: dict[ControlScheme, dict[Control, str]] = {}
    hints_seen: frozenset[str] = frozenset()
    last_address: str = ""

    def __post_init__(self) -> None:
        if not 1 <= len(plain_text(self.name)) <= MAX_NAME:
            raise ValueError(f"the name needs 1 to {MAX_NAME} characters")
        for keys in self.rebound.values():
            for control, key in keys.items():
                if key not in SCANCODES:
                    raise ValueError(f"{control} is bound to {key!r}, which is no key")

    @property
    def keys(self) -> dict[Control, str]:
        """The current scheme's keys, by name."""
        defaults = keys = DEFAULT_KEYS[self.scheme]
        rebound = self.rebound.get(self.scheme, {})
        # A control that the scheme lacks has no key to swap, so it comes last and needs a free one.
        for control in sorted(rebound, key=lambda control: control not in defaults):
            key = rebound[control]
            if control not in defaults:
                keys = _freed(keys, key, rebound)
            if control in defaults or key not in keys.values():
                keys = _swapped(keys, control, key)
        return dict(keys)

    @property
    def controls(self) -> dict[int, Control]:
        """The current scheme's controls, by `event.scancode`."""
        return {SCANCODES[key]: control for control, key in self.keys.items()}

    def with_key(self, control: Control, key: str) -> "Settings":
        defaults, keys = DEFAULT_KEYS[self.scheme], _swapped(self.keys, control, key)
        changed = {control: key for control, key in keys.items() if key != defaults.get(control)}
        return replace(self, rebound=self.rebound | {self.scheme: changed})


def _swapped(keys: dict[Control, str], control: Control, key: str) -> dict[Control, str]:
    """Bind a key. A control that had it gets the freed key, so none is ever left without."""
    displaced = {other: keys[control] for other, held in keys.items() if held == key}
    return keys | displaced | {control: key}


def _freed(keys: dict[Control, str], key: str, rebound: dict[Control, str]) -> dict[Control, str]:
    """A file may bind a key that only an item has by default. That item then takes a spare key."""
    for control in (*ITEM_CONTROLS, Control.TRINKET):
        if keys[control] == key and control not in rebound:
            taken = {*keys.values(), *rebound.values()}
            return keys | {control: next(it for it in (*"7890", *SCANCODES) if it not in taken)}
    return keys


class _VersionOnly(Struct):
    """Read first, as another version's other fields may mean anything."""

    version: int = SETTINGS_VERSION

    def __post_init__(self) -> None:
        if self.version != SETTINGS_VERSION:
            raise ValueError(f"it has version {self.version}, this game reads {SETTINGS_VERSION}")


class _Bindings(Struct):
    rebound: dict[ControlScheme, dict[Control, str]] = {}


def load_settings(path: Path, defaults: Settings) -> Settings:
    """What the file leaves out comes from `defaults`, and an empty file leaves out everything."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"expected at most {MAX_FILE_BYTES >> 20} MiB")
        # json reads UTF-16 too and names the line of a mistake; msgspec refuses half a character.
        parsed = json.loads(content, parse_int=_whole_number, parse_constant=str)
        written = msgspec.json.decode(json.dumps(parsed))
        msgspec.convert(written, _VersionOnly, strict=False)
        return msgspec.convert(asdict(defaults) | _normalised(written), Settings, strict=False)
    except FileNotFoundError:
        return defaults
    except OSError as error:
        cause = error.strerror
    except UnicodeDecodeError:
        cause = "expected text saved as UTF-8 or UTF-16"
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            return defaults
        cause = f"line {error.lineno}, column {error.colno} is not valid JSON"
    except RecursionError:
        cause = "its brackets are nested too deeply"
    except (ValueError, msgspec.DecodeError) as error:
        cause = str(error)
    raise LanestepError(f"{path}: {cause}")


def _whole_number(digits: str) -> int:
    if len(digits) > 18:
        raise ValueError(f"a number of {len(digits)} digits is too large")
    return int(digits)


def _normalised(written: dict[str, object]) -> dict[str, object]:
    """A language, a scheme or a key means the same in any letter case."""
    if isinstance(name := written.get("name"), str):
        written["name"] = plain_text(name)
        if not written["name"]:  # nothing of it shows, so the default applies
            del written["name"]
    words = {
        key: word.strip().lower()
        for key in ("language", "scheme")
        if isinstance(word := written.get(key), str)
    }
    rebound = msgspec.convert(written, _Bindings).rebound
    keys = {
        scheme: {control: key.strip().upper() for control, key in bound.items()}
        for scheme, bound in rebound.items()
    }
    return written | words | ({"rebound": keys} if "rebound" in written else {})


def save_change(path: Path, before: Settings, after: Settings) -> None:
    """Changes only what differs, so an edit made meanwhile, or by a second window, is kept.

    A file that cannot be read is never replaced: it may be someone's half-finished edit.
    """
    changed = {key: new for key, new in asdict(after).items() if new != getattr(before, key)}
    settings = replace(load_settings(path, after), **changed)
    try:
        write_atomically(path, msgspec.json.format(msgspec.json.encode(settings)) + b"\n")
    except OSError as error:
        raise LanestepError(f"{path}: {error.strerror}") from error
