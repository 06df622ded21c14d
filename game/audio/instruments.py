"""The instruments that sounds are scored for. Each turns a pitch and a length into samples."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

RATE_HZ = 44_100
_TABLE = 8192  # samples in a wavetable: enough that a look-up needs no interpolation
_HIGHEST_HZ = 14_000

Samples = NDArray[np.float64]
Indices = NDArray[np.intp]
Instrument = Callable[["NoteSynth"], Samples]


class NoteSynth:
    """The time axis of one note, with oscillators and envelopes over it."""

    def __init__(self, hz: float, seconds: float, random: np.random.Generator) -> None:
        self.hz = hz
        self.seconds = seconds
        self.random = random
        self.time = np.arange(int(seconds * RATE_HZ), dtype=np.float64) / RATE_HZ
        self.progress = self.time / seconds

    def tone(self, pitch: Samples | float, harmonics: Sequence[float] = (1,)) -> Samples:
        """A wave whose frequency is `pitch` times the note's."""
        phase = np.cumsum(np.broadcast_to(pitch, self.time.shape)) * 2 * np.pi * self.hz / RATE_HZ
        wave = np.zeros_like(self.time)
        for number, level in enumerate(harmonics, 1):
            wave += level * np.sin(number * phase)
        return wave

    def phase(self, pitch: Samples | float = 1.0) -> Indices:
        """Where in a wavetable each sample lies, for `pitch` times the note's frequency."""
        steps = np.cumsum(np.broadcast_to(pitch, self.time.shape)) * (_TABLE * self.hz / RATE_HZ)
        indices: Indices = steps.astype(np.intp) + self.random.integers(_TABLE)
        return indices & (_TABLE - 1)

    def wavetable(self, cutoff_hz: float, *formants: tuple[float, float]) -> Samples:
        """One cycle of a low-passed sawtooth, with resonances given as (Hz, gain)."""
        numbers = np.arange(1, min(_TABLE // 8, int(_HIGHEST_HZ / self.hz)) + 1)
        hz = numbers * self.hz
        levels = 1 / numbers / np.sqrt(1 + (hz / cutoff_hz) ** 4)
        for centre_hz, gain in formants:
            levels *= 1 + gain * np.exp(-0.5 * (np.log2(hz / centre_hz) / 0.25) ** 2)
        # Schroeder phases: the same spectrum with a lower peak, so it can be louder.
        spectrum = levels * np.exp(1j * np.pi * numbers**2 / 12)
        return normalised(np.fft.irfft(np.concatenate(([0], spectrum)), _TABLE))

    def ensemble(self, table: Samples, vibrato: float) -> Samples:
        """Three players, each slightly out of tune and with a vibrato of their own."""
        players = ((1.0, 5.1, 1.0), (0.9965, 5.9, 0.6), (1.004, 4.4, 0.6))
        wave = np.zeros_like(self.time)
        for pitch, hz, level in players:
            wave += table[self.phase(pitch * self.vibrato(hz, vibrato))] * level
        return wave

    def filtered(self, dull: Samples, bright: Samples, opening: Samples) -> Samples:
        """Fades between two wavetables, which sounds like a filter that opens and closes."""
        phase = self.phase(self.vibrato(5.2, 0.0015))
        return dull[phase] * (1 - opening) + bright[phase] * opening

    def vibrato(self, hz: float, depth: float) -> Samples:
        """It sets in gradually, as a player's does."""
        wave: Samples = np.sin((2 * np.pi * hz * self.time).astype(np.float32))
        return 1 + depth * np.minimum(1, self.time / 0.45) * wave

    def sustain(self, attack_s: float, release_s: float) -> Samples:
        onset: Samples = np.minimum(1, self.time / min(attack_s, self.seconds / 3))
        end = np.minimum(1, (self.seconds - self.time) / min(release_s, self.seconds / 2))
        return onset * end * end * (1 - 0.2 * self.progress)

    def decay(self, seconds: float) -> Samples:
        return np.exp(self.time / -seconds)

    def noise(self, pitch: float, octaves: float = 1.0) -> Samples:
        """A band of noise around `pitch` times the note's frequency, peaking at 1."""
        size = 1 << len(self.time).bit_length()  # FFTs of other lengths can be slow
        return band_noise(self.random, size, self.hz * pitch, octaves)[: len(self.time)]

    def sweep(self, start: float, end: float) -> Samples:
        """Noise whose pitch moves from `start` to `end`."""
        middle = self.noise((start * end) ** 0.5, 0.6) * np.sin(np.pi * self.progress)
        ends = self.noise(start, 0.6) * (1 - self.progress) + self.noise(end, 0.6) * self.progress
        return middle + ends

    def grains(self, per_second: float) -> Samples:
        """An envelope of tiny bursts at random moments."""
        level = np.zeros_like(self.time)
        burst = np.exp(-np.arange(600) / 130)
        for start in self.random.integers(len(level), size=int(per_second * self.seconds) + 1):
            level[start : start + len(burst)] += burst[: len(level) - start] * self.random.random()
        return level

    def wobble(self, hz: float, depth: float) -> Samples:
        return 1 + depth * np.sin(2 * np.pi * hz * self.time)

    def fall(self, steepness: float = 5.0) -> Samples:
        """A struck envelope. It starts and ends at zero, so that it never clicks."""
        onset: Samples = np.minimum(1, self.time / 0.002)
        return onset * np.exp(-steepness * self.progress) * (1 - self.progress)

    def swell(self, peak_at: float) -> Samples:
        return np.interp(self.progress, (0, peak_at, 1), (0.0, 1.0, 0.0)) ** 1.6

    def hold(self) -> Samples:
        return np.interp(self.progress, (0, 0.08, 0.6, 1), (0.0, 1.0, 0.75, 0.0))

    def struck(self, *partials: float) -> Samples:
        """Inharmonic partials, of which the higher die sooner."""
        wave = np.zeros_like(self.time)
        for rank, pitch in enumerate(partials):
            if pitch * self.hz < RATE_HZ / 2:
                wave += self.tone(pitch) * self.fall(4 + 2.5 * rank) / (1 + rank)
        return wave


def band_noise(random: np.random.Generator, size: int, hz: float, octaves: float) -> Samples:
    """Noise that loops without a seam, since it is built from whole cycles."""
    frequencies = np.maximum(np.fft.rfftfreq(size, 1 / RATE_HZ), 1)
    levels = np.exp(-0.5 * (np.log2(frequencies / hz) / octaves) ** 2) / np.sqrt(frequencies)
    wave = np.fft.irfft(levels * np.exp(2j * np.pi * random.random(len(levels))), size)
    return normalised(wave)


def normalised(wave: Samples) -> Samples:
    return wave / float(np.abs(wave).max())


_BRASS = (1, 0.7, 0.55, 0.36, 0.22, 0.12, 0.06)
_VIOLIN = ((290, 0.6), (480, 0.8), (2500, 0.9))  # the resonances of its body
_VOWEL = ((720, 2.5), (1150, 2), (2800, 5))  # the formants of "ah"

INSTRUMENTS: dict[str, Instrument] = {
    "whoosh": lambda t: t.sweep(1.7, 0.5) * t.swell(0.3),
    "gust": lambda t: t.sweep(0.4, 2.2) * t.swell(0.75),
    "thud": lambda t: (
        np.tanh(2 * t.tone(1 + 1.6 * t.fall(14))) * t.fall() + t.noise(9) * t.fall(22)
    ),
    "boom": lambda t: np.tanh(
        2 * (t.tone(0.7 + t.fall(9)) + 2 * t.noise(2.5, 1.4)) * t.fall(4) + t.noise(20) * t.fall(14)
    ),
    "rumble": lambda t: (t.noise(1) + 0.9 * t.noise(7) * t.grains(50)) * t.swell(0.15),
    "knock": lambda t: t.struck(1, 2.3, 3.9) + t.noise(4) * t.fall(25),
    "clang": lambda t: t.struck(1, 1.48, 2.09, 2.76, 4.1) + 0.7 * t.noise(4) * t.fall(30),
    "bell": lambda t: t.struck(1, 2, 3.01, 4.2),
    "pluck": lambda t: t.tone(1 + 0.12 * t.fall(18), _BRASS) * t.fall(7) + t.noise(8) * t.fall(30),
    "zap": lambda t: t.tone(2 ** (1 - 2.2 * t.progress), (1, 0.4, 0.25)) * t.fall(3),
    "rise": lambda t: t.tone(2 ** (1.4 * t.progress) * t.wobble(13, 0.02), (1, 0.3)) * t.swell(0.7),
    "whistle": lambda t: t.tone(2 ** (-1.3 * t.progress**2) * t.wobble(9, 0.008)) * t.swell(0.7),
    "fire": lambda t: (t.noise(1, 1.2) + 0.8 * t.noise(7) * t.grains(70)) * t.swell(0.2),
    "splash": lambda t: t.sweep(1.6, 0.5) * (0.6 + t.grains(140)) * t.swell(0.1),
    "bubbles": lambda t: (
        t.tone(1 + (t.time * 13 % 1) * t.wobble(4.7, 0.5))
        * np.sin(np.pi * t.time * 13) ** 2
        * t.hold()
    ),
    "rustle": lambda t: t.noise(1, 0.8) * (0.2 + t.grains(160)) * t.swell(0.3),
    "growl": lambda t: np.tanh(
        (t.tone((0.8 + 0.35 * t.swell(0.3)) * t.wobble(31, 0.07), _BRASS) + 2.2 * t.noise(6))
        * t.wobble(24, 0.5)
        * t.swell(0.25)
    ),
    "horn": lambda t: (t.tone(t.wobble(5.5, 0.003), _BRASS) + t.tone(1.004, _BRASS[:4])) * t.hold(),
    "choir": lambda t: (
        (t.tone(t.wobble(5, 0.005), (1, 0.3, 0.2)) + t.tone(1.006) + 0.4 * t.tone(1.997))
        * t.swell(0.35)
    ),
    "chirp": lambda t: t.tone(1 + 0.35 * t.swell(0.6)) * t.swell(0.4),
    "buzz": lambda t: (
        t.wavetable(2600)[t.phase(t.wobble(7, 0.04) + 0.12 * t.swell(0.4))]
        * t.wobble(29, 0.25)
        * t.hold()
    ),
    "caw": lambda t: (
        (t.wavetable(2400, (1500, 4))[t.phase(0.85 + 0.2 * t.swell(0.25))] + 0.5 * t.noise(3, 0.5))
        * t.wobble(70, 0.6)
        * t.hold()
    ),
    "bleat": lambda t: (
        t.wavetable(2200, *_VOWEL)[t.phase(t.wobble(11, 0.035))] * t.wobble(11, 0.6) * t.hold()
    ),
    "crackle": lambda t: np.tanh(4 * t.noise(1, 1.6) * t.grains(220)) * t.fall(2),
    "strings": lambda t: t.ensemble(t.wavetable(3000, *_VIOLIN), 0.004) * t.sustain(0.14, 0.4),
    "spiccato": lambda t: (
        t.ensemble(t.wavetable(3400, *_VIOLIN), 0) * t.sustain(0.008, 0.08) * t.decay(0.16)
    ),
    "voices": lambda t: t.ensemble(t.wavetable(1300, *_VOWEL), 0.007) * t.sustain(0.35, 0.6),
    "flute": lambda t: (
        (t.wavetable(1.3 * t.hz)[t.phase(t.vibrato(5, 0.005))] + 0.07 * t.noise(3) * t.decay(0.3))
        * t.sustain(0.05, 0.16)
    ),
    "oboe": lambda t: (
        t.wavetable(2200, (1150, 3), (2900, 2))[t.phase(t.vibrato(5.4, 0.004))]
        * t.sustain(0.035, 0.14)
    ),
    "harp": lambda t: (
        t.filtered(t.wavetable(1.2 * t.hz), t.wavetable(3200), t.decay(0.16)) * t.fall(3)
    ),
    "french_horn": lambda t: (
        t.filtered(t.wavetable(450), t.wavetable(1300, (520, 1)), t.sustain(0.11, 0.4))
        * t.sustain(0.045, 0.2)
    ),
    "brass": lambda t: (
        (
            t.filtered(t.wavetable(700), t.wavetable(3300, (1250, 1.8)), t.sustain(0.05, 0.25))
            + 0.45 * t.wavetable(2000)[t.phase(1.004)]
        )
        * t.sustain(0.02, 0.12)
    ),
    "drum": lambda t: (
        (
            np.tanh(1.5 * (t.tone(1 + 0.7 * t.decay(0.025)) + 0.45 * t.tone(1.59) * t.decay(0.09)))
            + 1.1 * t.noise(7, 1.5) * t.decay(0.03)
        )
        * t.fall(4)
    ),
    "snare": lambda t: (t.noise(18, 1.2) + 0.4 * t.tone(1) * t.decay(0.03)) * t.fall(4),
    "shaker": lambda t: t.noise(1.7, 0.5) * t.sustain(0.012, 0.05) * t.decay(0.035),
    "cymbal": lambda t: (t.noise(1.5, 0.8) + 0.5 * t.noise(0.6, 0.5) * t.decay(0.2)) * t.fall(4),
}
