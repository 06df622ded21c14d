"""What is heard, from where, and that it never clips."""

import time

import numpy as np
import pygame
import pytest

from game.audio.bank import AMBIENCE_PEAK, Bank, read_scores, shared_bank
from game.audio.cues import FAR_MM, STINGERS, Cue, cues_for
from game.audio.instruments import RATE_HZ
from game.audio.mix import CEILING, Mix, Volumes
from game.audio.soundscape import Soundscape
from game.errors import LanestepError
from game.logic.model.scene import EventKind
from game.logic.rules import load_rules
from game.presentation.announcements import Announcer
from game.ui.texts import translate
from tests.render.scenes import X, Y, event, tower, view
from tools.scenarios.fight import Fight

RULES = load_rules()
ULTIMATES = [event(EventKind.CAST, source=1, name=f"{hero}_r") for hero in RULES.heroes]


@pytest.fixture(scope="module")
def bank():
    shared_bank().add_heroes(RULES.heroes)
    shared_bank().pending.join()
    return shared_bank()


@pytest.fixture
def listen(bank, monkeypatch, tmp_path):
    """Plays through SDL's real mixer into a file, and returns what came out."""
    tape = tmp_path / "tape.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tape))

    def listen(events, volumes=(1, 1, 1, 1), listener=(X, Y)):
        pygame.mixer.quit()
        sounds = Soundscape()
        sounds.set_volumes(*volumes)
        sounds.play(view(events=events), listener)
        target_bytes = tape.stat().st_size + RATE_HZ * 2  # half a second
        for _ in range(1000):
            if tape.stat().st_size < target_bytes:
                time.sleep(0.02)
        sounds.close()
        return np.abs(np.fromfile(tape, np.int16).reshape(-1, 2) / 32768).max(axis=0)

    return listen


def cues(*events, listener=(X, Y), **changes):
    shown = view(events=events, **changes)
    return cues_for(shown, listener, read_scores(), Announcer().update(shown))


def names(*events, **changes):
    return [cue.name for cue in cues(*events, **changes)]


def test_no_two_sounds_have_the_same_notes(bank):
    assert len({score.notes for score in bank.scores.values()}) == len(bank.variants)


def test_an_impact_sounds_by_whether_it_lands_on_an_area_a_unit_or_its_caster():
    assert names(event(EventKind.IMPACT, amount=3000, name="melis_r")) == ["melis_r_area"]
    assert names(event(EventKind.IMPACT, target=1, name="melis_r")) == ["melis_hit"]
    assert names(event(EventKind.IMPACT, source=6, target=6, name="melis_e")) == []


def test_a_hero_without_sounds_gets_generic_ones():
    happenings = (EventKind.ATTACK, EventKind.CAST, EventKind.IMPACT)
    assert names(*(event(what, name="imp_q") for what in happenings)) == ["attack", "cast", "hit"]


def test_sounds_reach_their_peak_and_start_and_end_without_a_click(bank):
    for name, variants in bank.variants.items():
        for samples in (take.samples / 32767 for take in variants):
            assert np.abs(samples).max() == pytest.approx(bank.scores[name].peak, abs=1 / 32767), (
                name
            )
            assert max(abs(samples[0]), abs(samples[-1])) < 0.005, name
    loop = bank.ambience / 32768
    assert AMBIENCE_PEAK / 2 < np.abs(loop).max() <= AMBIENCE_PEAK
    assert np.abs(loop[0] - loop[-1]).max() < 0.005


def test_a_sound_fades_with_distance_and_comes_from_its_side():
    cast = event(EventKind.CAST, name="ignis_q")
    near, right, left = (cues(cast, listener=(X + dx, Y))[0] for dx in (0, -10_000, 15_000))
    assert near.gain > right.gain > left.gain > 0
    assert left.pan < near.pan == 0 < right.pan
    assert cues(cast, listener=(X, Y + FAR_MM)) == []


def test_skipped_time_is_silent():
    assert cues(*ULTIMATES, jumped=True) == []


@pytest.mark.parametrize(
    ("occurrence", "to_seat_0", "to_seat_9"),
    [
        (event(EventKind.HERO_KILL, 6, 1, 1), "own_death", "enemy_slain"),
        (event(EventKind.HERO_KILL, 1, 6, 1), "own_kill", "ally_slain"),
        (event(EventKind.HERO_KILL, 2, 6, 3), "streak_3", "enemy_streak"),
        (event(EventKind.STRUCTURE_FALL, name="tower"), "structure_lost", "structure_taken"),
        (event(EventKind.BOSS_KILL, amount=0), "boss_taken", "boss_lost"),
        (event(EventKind.VICTORY, amount=1), "defeat", "victory"),
        (event(EventKind.BOSS_SPAWN), "boss_spawn", "boss_spawn"),
        (event(EventKind.SUDDEN_DEATH), "sudden_death", "sudden_death"),
        (event(EventKind.WAVE, amount=1), "first_wave", "first_wave"),
        (event(EventKind.WAVE, amount=2), None, None),
        (event(EventKind.GOLD, target=1), "gold", None),
        (event(EventKind.LEVEL_UP, target=10), None, "level_up"),
        (event(EventKind.PURCHASE, 1, 1), "purchase", None),
        (event(EventKind.ATTACK, 20, 1, name="tower"), "tower_warning", None),
    ],
)
def test_an_alert_is_heard_anywhere_and_depends_on_who_listens(occurrence, to_seat_0, to_seat_9):
    for seat, expected in ((0, to_seat_0), (9, to_seat_9)):
        found = names(occurrence, seat=seat, listener=(0, 0), units=[tower()])
        assert found == ([expected] if expected else [])
        assert set(found) <= set(read_scores())


def test_every_announcement_has_stingers_and_a_text():
    for key, stingers in STINGERS.items():
        assert set(stingers) <= set(read_scores())
        assert translate("en", f"hud_news.{key}", killer="", victim="", team="", boss="")


def test_quick_kills_play_one_stinger_for_the_chain_and_the_last_for_the_whole_team():
    kills = [event(EventKind.HERO_KILL, 2, victim, 1) for victim in (6, 7, 8)]
    assert (names(*kills), names(*kills, seat=9)) == (["chain_3"], ["enemy_chain"])
    fallen = tuple(hero._replace(respawn_tick=hero.seat // 5) for hero in view().heroes)
    assert names(*kills, heroes=fallen) == ["wipe_won"]


def test_a_stinger_turns_the_music_down_until_it_has_died_away(bank):
    mix, wanted = Mix(), Volumes(0.5, 0.3, 0)
    mix.admit(Cue("own_kill", stinger=True), bank.variants["own_kill"][0], 0)
    assert mix.limit(wanted, 0.3).music < 0.2
    assert mix.limit(wanted, 3) == wanted


def test_a_spectator_never_loses():
    for winner in (0, 1):
        assert names(event(EventKind.VICTORY, amount=winner), seat=None, team=None) == ["victory"]


def test_a_crowd_of_hits_is_thinned_but_leaves_room_for_alerts(bank):
    mix, clip = Mix(), bank.variants["hit"][0]
    assert [mix.admit(Cue("hit", urgent=False), clip, 0) for _ in range(3)] == [True, False, False]
    assert not all(mix.admit(Cue(f"hit {n}", urgent=False), clip, 0) for n in range(40))
    assert mix.admit(Cue("victory"), clip, 0)


def test_a_ten_hero_fight_would_clip_unmixed_and_does_not(bank):
    seconds, frame_samples = 10, RATE_HZ // 60
    fight, mix, effects_only = Fight(RULES, seed=1), Mix(), Volumes(effects=1)
    summed, levels = np.zeros((seconds + 5) * RATE_HZ), []
    for frame, shown in enumerate(fight.views(seconds, 60)):
        if frame == 120:
            shown = shown._replace(events=[e._replace(x=64_000, y=64_000) for e in ULTIMATES])
        for cue in cues_for(shown, fight.middle, bank.scores, ()):
            clip = bank.variants[cue.name][0]
            if mix.admit(cue, clip, frame / 60):
                summed[frame * frame_samples :][: len(clip.samples)] += (
                    clip.samples / 32767 * cue.gain
                )
        levels.append(mix.limit(effects_only, frame / 60).effects)
    mixed = summed[: seconds * RATE_HZ] * np.repeat(levels, frame_samples)
    assert np.abs(summed).max() > 1
    assert 0.3 < np.abs(mixed).max() <= CEILING
    assert mix.limit(effects_only, seconds + 5) == effects_only


def test_ten_ultimates_at_once_leave_the_real_mixer_unclipped(listen):
    assert 0.1 < listen(ULTIMATES).max() < 0.98


def test_the_real_mixer_follows_side_and_volumes(listen):
    left, right = listen(ULTIMATES, (1, 0, 1, 0), listener=(X - 12_000, Y))
    assert right > 2 * left > 0
    assert 0 < listen(ULTIMATES, (1, 0, 0, 1)).max() <= AMBIENCE_PEAK
    assert listen(ULTIMATES, (0, 1, 1, 1)).max() == 0


def test_a_fight_plays_on_without_an_audio_device(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "no-such-driver")
    pygame.mixer.quit()
    sounds, fight = Soundscape(), Fight(RULES, seed=1)
    sounds.set_volumes(1, 1, 0.5, 0.5)
    sounds.cue("click")
    for shown in fight.views(3, 15):
        sounds.play(shown, fight.middle)
    assert pygame.mixer.get_init() is None
    sounds.leave_match()
    sounds.close()


@pytest.mark.parametrize(
    ("score", "cause"),
    [
        ('peak = 2\nnotes = [["bell", 440, 1]]', "ding.*peak"),
        ('peak = 1\nnotes = [["kazoo", 440, 1]]', "ding.*whoosh"),
        ('peak = 1\nnotes = [["bell", "H4", 1]]', "ding.*H4"),
        ("peak = ", "line 2"),
    ],
)
def test_a_broken_score_is_named_with_its_fault(tmp_path, score, cause):
    (tmp_path / "sounds.toml").write_text(f"[ding]\n{score}\n", "utf-8-sig", newline="\r\n")
    with pytest.raises(LanestepError, match=f"sounds.toml.*{cause}"):
        read_scores(tmp_path / "sounds.toml")


def test_only_the_heroes_of_a_match_have_their_sounds_in_memory(monkeypatch):
    monkeypatch.setattr("game.audio.bank.synthesise", lambda name, *_: name)
    monkeypatch.setattr("game.audio.bank.synthesise_ambience", lambda: None)
    bank = Bank()
    bank.add_heroes(["kaida", "cirrus_ram_q", "newcomer"])
    bank.pending.join()
    assert {"click", "minion_hit", "kaida_r", "cirrus_q", "cirrus_ram_q"} <= bank.variants.keys()
    assert "wren_r" not in bank.variants
    bank.drop_heroes()
    assert "click" in bank.variants and "kaida_r" not in bank.variants
