"""Counts the symbols in the updates of bot matches, and writes the view codec's model.

    python -m tools.train_view_codec

The model is part of the protocol: both ends must have the same one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import msgspec

from game.logic.model.scene import Scene
from game.logic.model.team_view import team_view
from game.logic.rules import Rules, load_rules
from game.logic.scene_builder import SceneBuilder
from game.logic.tick import step
from game.version import TICK_RATE
from game.view_codec.encoder import ViewEncoder
from game.view_codec.huffman import MODEL_PATH, HuffmanCode, SymbolCounts, zigzag
from tools.simulate import play_match

TRAINING_SEEDS = range(1001, 1005)  # no benchmark or test uses these
_FULL_VIEW_TICKS = 10 * TICK_RATE
# A value gets a code word of its own if it is seen this often, and in this share of its context.
_MIN_COUNT, _MIN_SHARE = 40, 1 / 400


class _CountingCode(HuffmanCode):
    """Writes nothing, and counts the values that it is asked for."""

    def __init__(self) -> None:
        self.seen: Counter[int] = Counter()

    def __missing__(self, value: int) -> str:
        self.seen[value] += 1
        return ""

    def counts(self) -> SymbolCounts:
        least = max(_MIN_COUNT, _MIN_SHARE * self.seen.total())
        common = {value: n for value, n in sorted(self.seen.items()) if n >= least}
        sizes: Counter[int] = Counter()
        for value in self.seen.keys() - common.keys():
            sizes[zigzag(value).bit_length()] += self.seen[value]
        return SymbolCounts(common, dict(sorted(sizes.items())))


def bot_match_scenes(rules: Rules, seed: int) -> Iterator[Scene]:
    world, builder = play_match(rules, seed, 0), SceneBuilder()
    while world.winner is None:
        yield builder.build(world, step(world, ()))


def train(rules: Rules, matches: Iterable[Iterable[Scene]]) -> None:
    codes: defaultdict[str, _CountingCode] = defaultdict(_CountingCode)
    for scenes in matches:
        encoders = [ViewEncoder(rules, team, codes.__getitem__) for team in (0, 1)]
        for scene in scenes:
            for team, encoder in enumerate(encoders):
                encoder.encode(team_view(scene, team))
                if scene.tick % _FULL_VIEW_TICKS == 0:
                    encoder.full_view()
    lines = [
        b'"%b":%b' % (context.encode(), msgspec.json.encode(code.counts()))
        for context, code in sorted(codes.items())
        if code.seen
    ]
    MODEL_PATH.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")


if __name__ == "__main__":
    shipped = load_rules()
    train(shipped, [bot_match_scenes(shipped, seed) for seed in TRAINING_SEEDS])
