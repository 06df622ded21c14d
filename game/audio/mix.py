"""Chooses which cues play, and turns them all down just enough that their sum cannot clip.

SDL adds its channels and cuts off what overflows. So the mix keeps a bound: the sum, over the
voices, of the loudest sample that each has yet to play, times the level, is at most CEILING.
"""

from typing import NamedTuple

from game.audio.bank import AMBIENCE_PEAK, BLOCK_SAMPLES, Clip
from game.audio.cues import Cue
from game.audio.instruments import RATE_HZ

CEILING = 0.98 - AMBIENCE_PEAK
MAX_VOICES = 24
_RESERVED_VOICES = 6  # for urgent cues
_REPEAT_S = 0.07  # the ear takes two of a sound within this for one louder one
_LATENCY_S = 0.05  # the device may be this far behind the clock
_RECOVERY_PER_S = 1.2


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
        self.level = 1.0
        self._voices: list[Voice] = []
        self._levelled_s = 0.0

    def admit(self, cue: Cue, clip: Clip, now_s: float) -> bool:
        """Whether the cue is to play. Call `update_level` before it does."""
        self._voices = [voice for voice in self._voices if voice.ceiling(now_s)]
        room = MAX_VOICES if cue.urgent else MAX_VOICES - _RESERVED_VOICES
        recent = (voice.cue for voice in self._voices if now_s - voice.start_s < _REPEAT_S)
        masked = any(other.name == cue.name and other.gain >= cue.gain for other in recent)
        if masked or len(self._voices) >= room:
            return False
        self._voices.append(Voice(cue, clip, now_s))
        return True

    def update_level(self, now_s: float) -> float:
        """The level for every voice from now on. It drops at once and recovers gently."""
        load = sum(voice.ceiling(now_s) for voice in self._voices)
        recovered = self.level + (now_s - self._levelled_s) * _RECOVERY_PER_S
        self.level = min(recovered, CEILING / max(load, CEILING))
        self._levelled_s = now_s
        return self.level
