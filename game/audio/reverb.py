"""Reverb: convolution with an impulse response of decaying noise."""

import numpy as np
from numpy.typing import NDArray

from game.audio.instruments import NoteSynth


class Reverb:
    def __init__(self, seconds: float, random: np.random.Generator, channels: int = 1) -> None:
        synth = NoteSynth(1200, seconds, random)
        # High frequencies die first, as they do in a room.
        responses = np.array(
            [
                synth.noise(0.8, 1.6) * synth.fall(3.5) + 0.5 * synth.noise(4, 1) * synth.fall(9)
                for _ in range(channels)
            ],
            np.float32,
        )
        self.length = responses.shape[1]
        self._responses = responses / np.linalg.norm(responses, axis=1, keepdims=True) / 2
        self._spectra: dict[int, NDArray[np.complex64]] = {}  # by the size of the transform

    def apply(self, dry: NDArray[np.floating]) -> NDArray[np.float32]:
        """The reflections alone, a row for each channel, longer than `dry` by `length`."""
        length = len(dry) + self.length
        size = 1 << length.bit_length()  # FFTs of other lengths can be slow
        if size not in self._spectra:
            self._spectra[size] = np.fft.rfft(self._responses, size).astype(np.complex64)
        wet = np.fft.irfft(np.fft.rfft(dry.astype(np.float32), size) * self._spectra[size], size)
        return wet[:, :length].astype(np.float32)
