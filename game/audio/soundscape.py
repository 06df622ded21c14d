"""Plays music, sound effects and ambience. Without an audio device every method does nothing."""

import random
import time
from collections.abc import Iterable

import numpy as np
import pygame

from game.audio.bank import Clip, shared_bank
from game.audio.cues import Cue, cues_for
from game.audio.instruments import RATE_HZ
from game.audio.mix import MAX_VOICES, Mix, Volumes
from game.audio.mood import MoodTracker
from game.audio.music_stream import MusicStream, stop_streams
from game.presentation.announcements import Announcer
from game.presentation.view import View

_BUFFER_SAMPLES = 512  # 12 ms from a key press to its sound
_FADE_MS = 1200


class Soundscape:
    def __init__(self) -> None:
        self._mix = Mix()
        self._playing: list[pygame.mixer.Sound] = []
        self._ambience: pygame.mixer.Sound | None = None
        self._volumes = Volumes()
        self._announcer, self._mood = Announcer(), MoodTracker()
        try:
            # With no changes allowed, SDL converts from this format to the device's.
            pygame.mixer.init(RATE_HZ, -16, 2, _BUFFER_SAMPLES, allowedchanges=0)
        except pygame.error:
            self._bank = None
        else:
            # Beside the voices: the music, and the ambience fading out and in.
            pygame.mixer.set_num_channels(MAX_VOICES + 3)
            pygame.mixer.set_reserved(1)
            self._bank = shared_bank()
            self._music = MusicStream(pygame.mixer.Channel(0))

    def set_volumes(self, master: float, music: float, effects: float, ambience: float) -> None:
        """Each from 0 to 1."""
        self._volumes = Volumes(master * music, master * effects, master * ambience)
        if self._bank and self._ambience:
            self._ambience.set_volume(self._volumes.ambience)
        self.update()

    def update(self) -> None:
        """Call it every frame: what was turned down for a loud moment comes back up."""
        if self._bank and self._music.error:
            error, self._music.error = self._music.error, None
            raise error
        self._start(())

    def play(self, view: View, listener: tuple[float, float]) -> None:
        """Call once for every view, with the middle of the screen in millimetres."""
        if not self._bank:
            return
        if not self._ambience and self._bank.ambience is not None:
            self._ambience = pygame.mixer.Sound(buffer=self._bank.ambience.data)
            self._bank.ambience = pygame.sndarray.samples(self._ambience)  # frees the other copy
            self._ambience.set_volume(self._volumes.ambience)
            self._ambience.play(loops=-1)
        self._bank.add_heroes(hero.hero for hero in view.heroes)
        self._music.playlist = "match" if view.winner is None else None
        self._music.mood = self._mood.update(view, listener)
        self._start(cues_for(view, listener, self._bank.scores, self._announcer.update(view)))

    def cue(self, name: str) -> None:
        """Plays a sound of the interface, such as "click" or "ping_help"."""
        self._start([Cue(name)])

    def leave_match(self) -> None:
        if self._bank and self._ambience:
            self._ambience.fadeout(_FADE_MS)
        self._ambience = None
        self._announcer, self._mood = Announcer(), MoodTracker()
        if self._bank:
            self._bank.drop_heroes()
            self._music.playlist, self._music.mood = "menu", "calm"

    def close(self) -> None:
        stop_streams()
        self._bank = self._ambience = None
        self._playing.clear()
        pygame.mixer.quit()

    def _start(self, cues: Iterable[Cue]) -> None:
        if not self._bank:
            return
        now_s = time.perf_counter()
        starting = []
        for cue in cues:
            if variants := self._bank.variants.get(cue.name):
                clip = random.choice(variants)
                if self._mix.admit(cue, clip, now_s):
                    starting.append(_placed(clip, cue))
            else:  # a mod may borrow the sounds of a hero who is not in the match
                self._bank.add_heroes([cue.name])
        volumes = self._mix.limit(self._volumes, now_s)
        self._music.set_volume(volumes.music)
        self._playing = [sound for sound in self._playing if sound.get_num_channels()] + starting
        for sound in self._playing:
            sound.set_volume(volumes.effects)
        for sound in starting:
            sound.play()


def _placed(clip: Clip, cue: Cue) -> pygame.mixer.Sound:
    """Gain and pan go into the samples: a channel's own can be set only once it is playing."""
    stereo = np.empty((len(clip.samples), 2), np.int16)
    for side, share in enumerate((1 - cue.pan, 1 + cue.pan)):
        stereo[:, side] = clip.samples * np.float32(cue.gain * min(1.0, share))
    return pygame.mixer.Sound(buffer=stereo.data)
