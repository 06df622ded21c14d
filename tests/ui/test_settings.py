import json

import pygame
import pytest

from game.errors import LanestepError
from game.render import palette
from game.ui.app import App
from game.ui.keys import DEFAULT_KEYS, SCANCODES, SLOT_CONTROLS, Control, ControlScheme
from game.ui.screens.main_menu import MainMenu
from game.ui.settings import Settings, load_settings, save_change
from game.ui.settings_store import SettingsStore

BROKEN = {
    "cut short": b'{"version": 1, "name": "Ann',
    "a list": b"[]",
    "half a letter": b'{"name": "A\\ud800"}',
    "not text": b"\xff\xfe\x00",
    "newer": b'{"version": 2, "something_new": true}',
    "misspelt": b'{"version": 1, "nmae": "Ann"}',
    "long name": b'{"name": "%s"}' % (b"n" * 21),
    "long number": b'{"frame_cap": %s}' % (b"9" * 5000),
    "deep": b"[" * 100_000,
    "huge": b" " * 2**21,
    "too loud": b'{"master_volume": 101}',
    "no such key": b'{"rebound": {"mouse": {"shop": "PEDAL"}}}',
}


def test_settings_survive_a_round_trip(tmp_path):
    chosen = Settings(name="小明", hints_seen=frozenset({"move"})).with_key(Control.SHOP, "O")
    save_change(tmp_path / "settings.json", Settings(), chosen)
    assert load_settings(tmp_path / "settings.json", Settings()) == chosen
    assert json.loads((tmp_path / "settings.json").read_bytes())["version"] == 1
    assert [path.name for path in tmp_path.iterdir()] == ["settings.json"]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf\r\n", '{"name": "\u3164"}'.encode()])
def test_an_empty_file_or_an_invisible_name_means_the_default(tmp_path, content):
    (tmp_path / "settings.json").write_bytes(content)
    assert load_settings(tmp_path / "settings.json", Settings()) == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_file_saved_by_notepad_loads(tmp_path, encoding):
    (tmp_path / "settings.json").write_bytes('\ufeff{\r\n"name": "Zoë"\r\n}\r\n'.encode(encoding))
    assert load_settings(tmp_path / "settings.json", Settings()).name == "Zoë"


def test_case_and_quotes_do_not_matter_and_what_is_left_out_keeps_its_default(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text('{"scheme": " WASD", "frame_cap": "30", "rebound": {"wasd": {"shop": "o"}}}')
    expected = Settings(language="zh", scheme=ControlScheme.WASD, frame_cap=30).with_key(
        Control.SHOP, "O"
    )
    assert load_settings(path, Settings(language="zh")) == expected


def test_a_slip_in_the_file_is_named_by_its_line(tmp_path):
    (tmp_path / "settings.json").write_text('{\n"name": "Ann"\n"frame_cap": 30\n}')
    with pytest.raises(LanestepError, match="line 3"):
        load_settings(tmp_path / "settings.json", Settings())


@pytest.mark.parametrize("content", BROKEN.values(), ids=BROKEN)
def test_a_broken_file_is_named_and_never_replaced(tmp_path, content):
    path = tmp_path / "settings.json"
    path.write_bytes(content)
    with pytest.raises(LanestepError, match=r"settings\.json: (?!.*(codec|recursion|sys\.))"):
        load_settings(path, Settings())
    with pytest.raises(LanestepError, match=r"settings\.json: "):
        save_change(path, Settings(), Settings(name="Ann"))
    assert path.read_bytes() == content


def test_a_newer_file_is_refused_for_its_version(tmp_path):
    (tmp_path / "settings.json").write_bytes(BROKEN["newer"])
    with pytest.raises(LanestepError, match="version 2"):
        load_settings(tmp_path / "settings.json", Settings())


@pytest.mark.parametrize("scheme", ControlScheme)
def test_no_default_key_does_two_things(scheme):
    assert len(Settings(scheme=scheme).controls) == len(DEFAULT_KEYS[scheme])


def test_binding_a_taken_key_swaps_the_two():
    keys = Settings().with_key(Control.BLINK, "F").keys
    assert (keys[Control.BLINK], keys[Control.SPELL]) == ("F", "D")


def test_a_taken_key_in_the_file_swaps_too_and_stays_swapped():
    settings = Settings(rebound={ControlScheme.MOUSE: {Control.UP: "W", Control.BLINK: "Q"}})
    assert settings.keys == DEFAULT_KEYS["mouse"] | {Control.BLINK: "Q", Control.ABILITY_1: "D"}
    assert settings.with_key(Control.BLINK, "O").keys[Control.ABILITY_1] == "D"


def test_a_slider_drag_is_saved_once_and_a_refusal_is_reported(tmp_path, monkeypatch):
    def refuse(path, content):
        raise PermissionError(13, "Access is denied")

    path, writes = tmp_path / "settings.json", []
    store = SettingsStore(path, Settings())
    monkeypatch.setattr("game.ui.settings.write_atomically", lambda *both: writes.append(both))
    for frame in range(100):
        if frame <= 20:
            store.change(Settings(master_volume=5 * frame), frame / 60)
        store.update(frame / 60)
    store.flush()
    assert [json.loads(content)["master_volume"] for _, content in writes] == [100]

    monkeypatch.setattr("game.ui.settings.write_atomically", refuse)
    store.change(Settings(name="Ann"), 2)
    store.flush()
    assert store.problem == f"{path}: Access is denied"
    monkeypatch.undo()
    store.flush()
    assert (store.problem, load_settings(path, Settings()).name) == ("", "Ann")


def test_a_side_button_is_bound_and_another_button_leaves_the_prompt_open(start_game):
    player = start_game()
    player.click("settings")
    player.click("blink")
    for button in (pygame.BUTTON_MIDDLE, pygame.BUTTON_WHEELUP, pygame.BUTTON_X1):
        player.post(pygame.MOUSEBUTTONDOWN, pos=(5, 5), button=button)
    player.run_frames()
    assert (player.app.settings.keys[Control.BLINK], player.widgets["blink"].text) == (
        "MOUSE4",
        "M4",
    )


def test_changes_on_the_screen_are_there_at_the_next_start(start_game):
    player = start_game()
    player.click("settings")
    player.erase("name")
    player.type("小明")
    for key in ("language.zh", "frame_cap.60", "scheme.wasd", "quick_cast.True", "shop"):
        player.click(key)
    player.press("O")
    player.click("master_volume")
    player.press("ESCAPE")
    assert player.widgets["quit"].text == "退出"

    settings = start_game().app.settings
    assert (settings.name, settings.language, settings.frame_cap) == ("小明", "zh", 60)
    assert (settings.scheme, settings.quick_cast, settings.master_volume) == ("wasd", True, 50)
    assert settings.keys[Control.SHOP] == "O"


def test_a_key_is_bound_by_its_place_not_its_letter(start_game):
    player = start_game()
    player.click("settings")
    player.click("shop")
    player.press("SEMICOLON", printed="m")  # as on AZERTY
    assert player.app.settings.controls[SCANCODES["SEMICOLON"]] == Control.SHOP
    player.click("reset")
    assert player.app.settings.keys == DEFAULT_KEYS[ControlScheme.MOUSE]


def test_escape_abandons_a_rebinding_and_stays_on_the_screen(start_game):
    player = start_game()
    player.click("settings")
    player.click("shop")
    player.press("ESCAPE")
    assert player.app.settings.keys == DEFAULT_KEYS[ControlScheme.MOUSE]
    assert not isinstance(player.screen, MainMenu)


def test_with_a_broken_file_a_change_lasts_only_for_this_run(start_game, home):
    path = home / "settings.json"
    path.write_bytes(BROKEN["cut short"])
    player = start_game()
    assert str(path) in player.app.settings_store.problem
    player.click("settings")
    player.click("frame_cap.30")
    player.app.settings_store.flush()
    assert player.app.settings.frame_cap == 30
    assert path.read_bytes() == BROKEN["cut short"]

    path.write_bytes(BROKEN["cut short"] + b'"}')
    player.click("frame_cap.60")
    player.app.settings_store.flush()
    assert not player.app.settings_store.problem
    assert load_settings(path, Settings()) == Settings(name="Ann", frame_cap=60)


def test_text_input_is_on_only_while_a_field_has_focus(start_game, monkeypatch):
    switches = []
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: switches.append("on"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: switches.append("off"))
    player = start_game()
    player.click("settings")
    assert switches == ["off"]
    player.click("name")
    assert switches[-1] == "on"
    assert player.app.text_input.field == player.widgets["name"].rect
    player.click_at((5, 5))
    assert switches[-1] == "off"
    player.click("name")
    player.press("ESCAPE")
    assert switches == ["off", "on", "off", "on", "off"]
    assert pygame.key.get_repeat() == (0, 0)
    player.post(pygame.WINDOWFOCUSGAINED)  # Windows ignores a switch made without the focus
    player.run_frames()
    assert switches[5:] == ["off"]


PASTED = {
    "小明\r\n": "小明",
    "<b>\x1b[1m": "<b>[1m",
    "\ufe0f\u200bZoe\u0308": "Zoë",
    "x" * 50: "x" * 20,
}


def test_whatever_is_pasted_into_a_field_stays_one_plain_line(start_game):
    player = start_game()
    player.click("settings")
    for given, kept in PASTED.items():
        player.erase("name")
        pygame.scrap.put_text(given)
        player.post(pygame.KEYDOWN, key=pygame.K_v, scancode=SCANCODES["V"], mod=pygame.KMOD_LCTRL)
        player.run_frames()
        assert player.app.settings.name == kept


def test_what_an_input_method_is_composing_shows_above_the_field(start_game):
    def above_field():
        return player.app.window.get_surface().get_at(
            player.widgets["name"].rect.move(4, -8).topleft
        )

    player = start_game()
    player.click("settings")
    player.erase("name")
    player.post(pygame.TEXTEDITING, text="xiao", start=4, length=0)
    player.run_frames()
    assert above_field() == palette.PANEL_LIGHT
    player.type("小")
    assert above_field() != palette.PANEL_LIGHT
    assert player.app.settings.name == "小"


def test_a_file_that_bound_the_key_of_a_newer_control_keeps_its_binding(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text('{"version": 1, "rebound": {"mouse": {"blink": "GRAVE"}}}')
    settings = load_settings(path, Settings())
    assert (settings.keys[Control.BLINK], settings.keys[Control.HEROES_ONLY]) == ("GRAVE", "D")
    assert (settings.hud_scale, settings.screen_shake) == (100, True)


def test_the_mix_is_updated_in_menus_too_so_that_lowered_music_comes_back(home, monkeypatch):
    app, updates = App((640, 360)), []
    app.show(menu := MainMenu(app, {"quit": app.quit}))
    monkeypatch.setattr(app.sounds, "update", lambda: updates.append(app.now_s))
    frames_left = iter(range(4))
    monkeypatch.setattr(menu, "update", lambda: next(frames_left) == 3 and app.quit())
    app.run()
    assert len(set(updates)) == 3


@pytest.mark.parametrize("scheme", ControlScheme)
def test_keys_that_were_bound_before_items_had_any_are_kept_without_a_clash(tmp_path, scheme):
    bound = {"ability_1": "1", "ability_2": "Q", "heal": "2", "recall": "H", "up": "3", "stop": "C"}
    path = tmp_path / "settings.json"
    path.write_text(json.dumps({"version": 1, "scheme": scheme, "rebound": {scheme: bound}}))
    keys = load_settings(path, Settings()).keys
    assert {control: keys[Control(control)] for control in bound} == bound
    assert len(set(keys.values())) == len(keys) and keys.keys() >= set(SLOT_CONTROLS)
