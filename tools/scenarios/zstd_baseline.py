"""The baseline that state sync's payload is held against: the same views under zstd."""

import bisect
from collections import deque
from functools import lru_cache

from game.client.client import LiveMatch
from game.client.state.source import StateSource
from game.protocol import wire
from game.protocol.address import Address
from game.protocol.codec import encode
from game.protocol.updates import UPDATES_BODY, pack_record
from tools.output import needs
from tools.simnet.network import ClientNode

LEVEL = 3  # zstd's default
KEPT_VIEWS = 200  # more than a datagram ever goes back


class ZstdBaseline:
    """Adds up the updates that are sent to a client, from its first, and what zstd would send.

    For every datagram, lost and repeated ones too, that is the newest view in it as MessagePack,
    compressed with the acknowledged view as the dictionary. The baseline is spared zstd's magic
    number and size field, and the events of the ticks in between.
    """

    def __init__(self, node: ClientNode) -> None:
        self.payload_bytes = self.zstd_bytes = 0
        self._node, self._zstd = node, needs("zstandard")
        self._parameters = self._zstd.ZstdCompressionParameters.from_level(
            LEVEL, format=self._zstd.FORMAT_ZSTD1_MAGICLESS, write_content_size=False
        )
        self._views = deque([(0, b"")], KEPT_VIEWS)  # each with where it ends in the stream
        self._sent: deque[tuple[int, int]] = deque()  # until the client has decoded that far
        self._compressed_size = lru_cache(maxsize=4)(self._compress)
        node.network.taps.append(self._on_datagram)
        node.client.after_tick.append(self._on_view)

    def _on_datagram(self, data: bytes, client: Address, up: bool) -> None:
        if data[0] == wire.UPDATES and client == self._node.address:
            body = self._node.network.body_of(data, client, up)
            if size := len(body[UPDATES_BODY.size :]):
                offset = UPDATES_BODY.unpack_from(body)[1]
                self._sent.append((offset, offset + size))

    def _on_view(self, match: LiveMatch) -> None:
        assert isinstance(match, StateSource)
        views = self._views
        views.append((views[-1][0] + len(pack_record(0, match.update)), encode(match.newest)))
        while self._sent and self._sent[0][1] <= views[-1][0]:
            start, end = self._sent.popleft()
            first, last = (
                bisect.bisect(views, at, key=lambda it: it[0]) - 1 for at in (start, end)
            )
            self.payload_bytes += end - start
            if last > first:
                self.zstd_bytes += self._compressed_size(views[first][1], views[last][1])

    def _compress(self, acknowledged: bytes, view: bytes) -> int:
        zstd = self._zstd
        dictionary = zstd.ZstdCompressionDict(acknowledged, zstd.DICT_TYPE_RAWCONTENT)
        packer = zstd.ZstdCompressor(dict_data=dictionary, compression_params=self._parameters)
        return len(packer.compress(view))
