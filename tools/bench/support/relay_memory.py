"""A relay's memory late in every match, reached on the virtual clock."""

import random
import tempfile
from pathlib import Path

from server.admission import Limits
from server.io.journal_store import JournalStore
from server.io.sockets import allow_many_files
from server.relay import Relay
from server.room.room import RelayDeps
from tools.bench.support.load_generator import LoadGenerator
from tools.bench.support.memory import peak_memory_mb
from tools.output import with_progress

STEPS_PER_S = 50
PLAYERS_ADDRESS = "players", 1


def memory_mb(rooms: int, minutes: int) -> int | None:
    """This process's peak. It holds the players too, so the relay alone needs less."""
    allow_many_files()
    load = LoadGenerator()
    with tempfile.TemporaryDirectory() as folder:
        store = JournalStore(Path(folder), 0)
        relay = Relay(0, RelayDeps(random.Random(1).randbytes), Limits(rooms, 20 * rooms))
        for _ in range(rooms):
            load.add_room(lambda data: relay.receive(data, PLAYERS_ADDRESS), 0)
        for second in with_progress(range(60 * minutes + 3), f"{rooms} rooms, {minutes} minutes"):
            for step in range(STEPS_PER_S):
                now = second + step / STEPS_PER_S
                relay.advance(now)
                load.act(now)
                writes, datagrams = relay.poll()
                store.write(writes, relay)
                for data, _ in datagrams:
                    load.receive(data, now)
        store.close()
    return peak_memory_mb()
