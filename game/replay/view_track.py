"""Makes the track of a replay that holds only the views that state sync sent to its recorder."""

from collections.abc import Iterator

from game.logic.model.scene import Scene
from game.logic.rules import unpack_rules
from game.match_setup import match_rules
from game.protocol.updates import take_records
from game.replay.format import MAX_TICKS, Chunk, ReplayHeader
from game.replay.track import readable_chunks
from game.view_codec.decoder import ViewDecoder


class ViewTrack:
    """The chunks from `first_tick` on. There is a gap wherever the recorder was away."""

    def __init__(
        self, about: ReplayHeader, rules: bytes, first_tick: int, chunk_ticks: int
    ) -> None:
        self.newest: Scene | None = None
        self._decoder = ViewDecoder(match_rules(about.header, unpack_rules(rules)), about.team)
        self._due_tick, self._chunk_ticks = first_tick, chunk_ticks
        self._stream = bytearray()
        self._scenes: list[Scene] = []

    def feed(self, more_updates: bytes) -> Iterator[Chunk]:
        """The chunks that these next bytes of the stream complete."""
        self._stream += more_updates
        for record in take_records(self._stream):
            view = self.newest = self._decoder.decode(record.update)
            if not self._due_tick <= view.tick <= MAX_TICKS:
                continue
            if view.tick > self._due_tick or len(self._scenes) == self._chunk_ticks:
                yield from self.flush()
            self._scenes.append(_with_both_vision_maps(view))
            self._due_tick = view.tick + 1

    def flush(self) -> list[Chunk]:
        scenes, self._scenes = self._scenes, []
        return readable_chunks(scenes) if scenes else []


def _with_both_vision_maps(view: Scene) -> Scene:
    """A track stores maps of one size, so the enemy's is all dark instead of missing."""
    size = max(len(team.vision) for team in view.teams)
    azure, ember = (team._replace(vision=team.vision or bytes(size)) for team in view.teams)
    return view._replace(teams=(azure, ember))
