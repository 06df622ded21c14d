"""The notation, the rendered music, and how it follows a match."""

import sys
import time
from itertools import chain

import numpy as np
import pygame
import pytest

from game.audio.instruments import RATE_HZ
from game.audio.mood import MoodTracker
from game.audio.music import read_music
from game.audio.notation import parse_chords, parse_line, parse_pitch
from game.audio.sequencer import MUSIC_PEAK, Sequencer
from game.audio.soundscape import Soundscape
from game.errors import LanestepError
from game.logic.model.scene import EventKind
from tests.render.scenes import X, Y, event, hero, view

TONE = """
[parts]
tone = { instrument = "flute", line = "tune", level = 0.5 }
[pieces.tone]
plays_in = "menu"
beats_per_minute = 200
backing = "tone"
form = ["a"]
sections.a = { chords = "Am | Am", tune = "A4 | -" }
"""


def test_a_line_follows_the_chords_with_the_nearest_inversion():
    notes = parse_line("1+2+3 - | r! . F#5? x", parse_chords("Dm | G A"), parse_pitch("A3"))
    assert [note[:3] for note in notes] == [
        (0, 1, 57), (0, 1, 62), (0, 1, 65), (1, 0.25, 67), (1.5, 0.25, 78), (1.75, 0.25, 57),
    ]  # fmt: skip
    assert notes[3].velocity > notes[0].velocity > notes[4].velocity


def test_a_fight_is_louder_than_quiet_play_and_neither_passes_the_peak():
    for piece in read_music():
        levels_db = []
        for mood in ("calm", "fight"):
            sequencer = Sequencer([piece._replace(blocks=piece.blocks[24:])])
            wave = np.concatenate([sequencer.render(piece.plays_in, mood) for _ in range(2)])
            assert np.abs(wave).max() <= MUSIC_PEAK * 32768
            levels_db.append(10 * np.log10(np.mean((wave / 32768) ** 2)))
        assert -25 < levels_db[0] < -14, piece.name
        assert piece.plays_in == "menu" or levels_db[0] + 1 < levels_db[1] < -13, piece.name


def test_no_bar_of_a_match_is_silent_in_any_mood():
    for piece in (it for it in read_music() if it.plays_in == "match"):
        for bar in zip(piece.blocks[::2], piece.blocks[1::2], strict=True):
            assert len({mood for note in chain(*bar) for mood in note.part.moods}) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="SDL locks the file that it plays into")
def test_the_real_mixer_joins_blocks_without_a_gap_and_at_the_set_volume(monkeypatch, tmp_path):
    (tmp_path / "music.toml").write_text(TONE)
    pieces, tape = read_music(tmp_path / "music.toml"), tmp_path / "tape.raw"
    monkeypatch.setattr("game.audio.music_stream.read_music", lambda: pieces)
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tape))
    pygame.mixer.quit()
    sounds = Soundscape()
    sounds.set_volumes(1, 0.5, 0, 0)
    heard = np.zeros(0)
    for _ in range(600):
        if len(heard) < RATE_HZ:
            time.sleep(0.05)
            heard = np.trim_zeros(np.fromfile(tape, np.int16)[::2], "f")
    sounds.close()
    sequencer = Sequencer(pieces)
    rendered = np.concatenate([sequencer.render("menu", "calm") for _ in range(2)])[:, 0]
    expected = np.trim_zeros(np.trunc(rendered / 2), "f")
    # A busy machine may be late with a block, but must not lose or repeat any of it.
    assert np.array_equal(heard[heard != 0][:30_000], expected[expected != 0][:30_000])


def test_the_mood_rises_with_damage_between_heroes_and_falls_after_it():
    tracker, heroes = MoodTracker(), [hero(0), hero(5, dx=3000)]

    def mood(tick, damage=0, units=heroes, listener=(X, Y)):
        hits = [event(EventKind.MAGIC_DAMAGE, target=1, amount=damage)]
        return tracker.update(view(tick, units, events=hits), listener)

    assert mood(0, 900, units=heroes[:1]) == mood(1, 900, listener=(0, 0)) == "calm"
    assert [mood(2, 50), mood(3, 200), mood(4, 500)] == ["calm", "tense", "fight"]
    assert [mood(tick) for tick in (50, 120, 600)] == ["fight", "tense", "calm"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("A4 |", "H4 |", 'tone: "a".*H4'),
        ("Am | Am", "Am | | Am", "bar 2 is empty"),
        ("Am | Am", "Adim", "Adim"),
        ('["a"]', '["b"]', "'b' is not defined"),
        ("flute", "kazoo", "kazoo"),
        ("200", "2000", "beats_per_minute"),
    ],
)
def test_broken_music_is_named_with_its_fault(tmp_path, old, new, cause):
    (tmp_path / "music.toml").write_text(TONE.replace(old, new))
    with pytest.raises(LanestepError, match=f"music.toml.*{cause}"):
        read_music(tmp_path / "music.toml")
