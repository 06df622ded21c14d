"""Chooses which cues play, and turns everything down just enough that the sum cannot clip.

SDL adds its channels and cuts off what overflows. So the mix keeps a bound: the loudest samples
that the voices have yet to play, the music's peak and the ambience's add up to at most CEILING.
"""

from typing import NamedTuple

from game.audio.bank import AMBIENCE_PEAK, BLOCK_SAMPLES, Clip
from game.audio.cues import Cue
from game.audio.instruments import RATE_HZ
from game.audio.sequencer import MUSIC_PEAK

CEILING = 0.98
MAX_VOICES = 24
_RESERVED_VOICES = 6  # for urgent cues
_REPEAT_S = 0.07  # the ear takes two of a sound within this for one louder one
_LATENCY_S = 0.05  # the device may be this far behind the clock
_RECOVERY_PER_S = 1.2
_DUCKED = 0.3  # the music's gain under a stinger
_DUCKING_PER_S = 5.0
_STINGER_TAIL = 0.15  # the music returns once a stinger is this quiet


class Volumes(NamedTuple):
    """Each from 0 to 1."""

    music: float = 0.0
    effects: float = 0.0
    ambience: float = 0.0


class Voice(NamedTuple):
    cue: Cue
    clip: Clip
    start_s: float

    def ceiling(self, now_s: float) -> float:
        """The loudest that it will yet be; 0 once it has ended."""
        block = int(max(0.0, now_s - self.start_s - _LATENCY_S) * RATE_HZ / BLOCK_SAMPLES)
        return self.clip.ceiling[block] * self.cue.gain if block < len(self.clip.ceiling) else 0.0


class Mix:
    def __init__(self) -> None:
        self._level = self._music_gain = 1.0
        self._voices: list[Voice] = []
        self._levelled_s = 0.0

    def admit(self, cue: Cue, clip: Clip, now_s: float) -> bool:
        """Whether the cue is to play. Call `limit` before it does."""
        self._voices = [voice for voice in self._voices if voice.ceiling(now_s)]
        room = MAX_VOICES if cue.urgent else MAX_VOICES - _RESERVED_VOICES
        recent = (voice.cue for voice in self._voices if now_s - voice.start_s < _REPEAT_S)
        masked = any(other.name == cue.name and other.gain >= cue.gain for other in recent)
        if masked or len(self._voices) >= room:
            return False
        self._voices.append(Voice(cue, clip, now_s))
        return True

    def limit(self, wanted: Volumes, now_s: float) -> Volumes:
        """The volumes to use from now on. They drop at once and recover gently."""
        elapsed_s, self._levelled_s = now_s - self._levelled_s, now_s
        ducked = wanted.effects and any(
            voice.cue.stinger and voice.ceiling(now_s) > _STINGER_TAIL for voice in self._voices
        )
        change = elapsed_s * (-_DUCKING_PER_S if ducked else _RECOVERY_PER_S)
        self._music_gain = min(1, max(_DUCKED, self._music_gain + change))
        music = wanted.music * self._music_gain
        load = sum(voice.ceiling(now_s) for voice in self._voices) * wanted.effects
        room = CEILING - AMBIENCE_PEAK * wanted.ambience
        recovered = self._level + elapsed_s * _RECOVERY_PER_S
        self._level = min(recovered, room / max(load + MUSIC_PEAK * music, room))
        return Volumes(music * self._level, wanted.effects * self._level, wanted.ambience)
