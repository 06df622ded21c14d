"""Keeps one mixer channel supplied with music, from a thread, so that no frame waits for it."""

import threading

import pygame

from game.audio.music import Mood, Playlist, read_music
from game.audio.sequencer import Sequencer
from game.errors import LanestepError

_POLL_S = 0.05
_streams: list["MusicStream"] = []


def stop_streams() -> None:
    """Call it before the mixer quits. pygame crashes if a thread then uses a channel."""
    while _streams:
        _streams.pop().close()


class MusicStream:
    """One block plays while the next is queued, so a change is heard within two blocks."""

    def __init__(self, channel: pygame.mixer.Channel) -> None:
        self.error: LanestepError | None = None  # why the music's file cannot be played
        self.playlist: Playlist | None = "menu"
        self.mood: Mood = "calm"
        self._channel = channel
        self._volume = 0.0
        self._closed = threading.Event()
        self._worker = threading.Thread(target=self._run, name="music", daemon=True)
        self._worker.start()
        _streams.append(self)

    def set_volume(self, volume: float) -> None:
        """At 0, nothing is rendered."""
        self._volume = volume
        self._channel.set_volume(volume)

    def close(self) -> None:
        self._closed.set()
        self._worker.join()

    def _run(self) -> None:
        try:
            sequencer, channel = Sequencer(read_music()), self._channel
        except LanestepError as error:
            self.error = error
            return
        while not self._closed.wait(_POLL_S):
            # pygame can be left with a queued sound and none playing, if one ends during `queue`.
            if (queued := channel.get_queue()) and not channel.get_busy():
                channel.play(queued)
            elif not queued and self._volume:
                block = sequencer.render(self.playlist, self.mood)
                channel.queue(pygame.mixer.Sound(buffer=block.data))
