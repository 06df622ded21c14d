"""Renders the music a block at a time, so that no whole piece is ever held as samples."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from game.audio.instruments import INSTRUMENTS, RATE_HZ, NoteSynth, normalised
from game.audio.music import Mood, Piece, Playlist, TimedNote
from game.audio.notation import frequency_hz
from game.audio.reverb import Reverb

MUSIC_PEAK = 0.7
_GAINS = {"calm": 0.6, "tense": 0.66, "fight": 0.78}
_MENU_GAIN = 0.75  # it has no effects to make room for
_KNEE = 0.45  # samples above this are rounded off toward MUSIC_PEAK
_REVERB_S = 1.5
_REVERB_LEVEL = 0.42
_SILENT_BLOCK_S = 0.5
_SHORT_NOTE_S = 0.8
_CHANGE_FADE_S = 0.8

Stereo = NDArray[np.float32]  # two rows of samples


class Sequencer:
    """Plays the pieces of a playlist in turn. Coming back to a playlist starts its next piece."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces: dict[Playlist | None, Iterator[Piece]] = {
            playlist: cycle([piece for piece in pieces if piece.plays_in == playlist])
            for playlist in {piece.plays_in for piece in pieces}
        }
        self._playlist: Playlist | None = None
        self._blocks = self._play(None)
        self._reverb = Reverb(_REVERB_S, np.random.default_rng(0), channels=2)
        self._ringing: Stereo = np.zeros((2, 0), np.float32)  # of notes that outlast their block
        self._echoes: Stereo = np.zeros((2, 0), np.float32)

    def render(self, playlist: Playlist | None, mood: Mood) -> NDArray[np.int16]:
        """The next block, as interleaved stereo. With no playlist, the last notes die away."""
        if playlist != self._playlist:
            self._playlist, self._blocks = playlist, self._play(playlist)
            fade = np.linspace(1, 0, int(_CHANGE_FADE_S * RATE_HZ))[: self._ringing.shape[1]]
            self._ringing = self._ringing[:, : len(fade)] * fade.astype(np.float32)
        block_s, notes = next(self._blocks)
        length = round(block_s * RATE_HZ)
        notes = [note for note in notes if mood in note.part.moods]
        dry = self._add_notes(notes, length, _MENU_GAIN if playlist == "menu" else _GAINS[mood])
        dry, self._ringing = dry[:, :length], dry[:, length:]
        wet = _extended(self._echoes, length + self._reverb.length)
        wet[:, : length + self._reverb.length] += self._reverb.apply(dry[0] + dry[1])
        wet, self._echoes = wet[:, :length], wet[:, length:]
        mixed = _soft_limited(dry + wet * (_REVERB_LEVEL / 2))
        return np.ascontiguousarray((mixed * 32767).T, np.int16)

    def _play(self, playlist: Playlist | None) -> Iterator[tuple[float, list[TimedNote]]]:
        for piece in self._pieces.get(playlist, ()):
            for notes in piece.blocks:
                yield piece.block_s, notes
        while True:
            yield _SILENT_BLOCK_S, []

    def _add_notes(self, notes: list[TimedNote], length: int, gain: float) -> Stereo:
        ends = (round((note.start_s + note.seconds) * RATE_HZ) + 1 for note in notes)
        track = _extended(self._ringing, max((length, *ends)))
        for part, start_s, seconds, pitch, velocity in notes:
            play = _short_note if seconds < _SHORT_NOTE_S else _synthesise
            wave, start = play(part.instrument, pitch, seconds), round(start_s * RATE_HZ)
            sides = np.sqrt(np.array([[1 - part.pan], [1 + part.pan]], np.float32) / 2)
            track[:, start : start + len(wave)] += wave * (sides * part.level * velocity * gain)
        return track


def _synthesise(instrument: str, pitch: int, seconds: float) -> NDArray[np.float32]:
    synth = NoteSynth(frequency_hz(pitch), seconds, np.random.default_rng(pitch))
    return normalised(INSTRUMENTS[instrument](synth)).astype(np.float32)


_short_note = lru_cache(maxsize=32)(_synthesise)  # drums and ostinati repeat a few notes


def _extended(track: Stereo, length: int) -> Stereo:
    return np.pad(track, ((0, 0), (0, max(0, length - track.shape[1]))))


def _soft_limited(wave: Stereo) -> Stereo:
    room, within = MUSIC_PEAK - _KNEE, np.clip(wave, -_KNEE, _KNEE)
    return np.asarray(within + room * np.tanh((wave - within) / room), np.float32)
