"""A relay late in every match, reached on the virtual clock: its memory, and its restart."""

import contextlib
import gc
import random
import tempfile
from pathlib import Path
from time import process_time

from game.protocol.key_exchange import KEY_SIZE
from server.admission import Limits
from server.io.journal_store import JournalStore
from server.io.sockets import allow_many_files
from server.relay import Relay
from server.room.room import RelayDeps
from tools.bench.support.memory import peak_memory_mb
from tools.output import with_progress
from tools.simnet.load_generator import LoadGenerator

STEPS_PER_S = 50
PLAYERS_ADDRESS = "players", 1


def measure_late(rooms: int, minutes: int) -> dict[str, float | None]:
    """The memory is this process's peak. It holds the players too, so a relay needs less."""
    allow_many_files()
    with tempfile.TemporaryDirectory() as folder:
        _play(Path(folder), rooms, minutes)
        memory = {"rooms": rooms, "minute": minutes, "memory_mb": peak_memory_mb()}
        gc.collect()
        return memory | _restart(Path(folder), rooms)


def _new_relay(rooms: int) -> Relay:
    draw = random.Random(1).randbytes
    return Relay(0, RelayDeps(draw), Limits(rooms, 20 * rooms), draw(KEY_SIZE))


def _restart(folder: Path, rooms: int) -> dict[str, float]:
    """CPU time until the relay could answer, beside that of only reading its journals."""
    began = process_time()
    size = sum(len(path.read_bytes()) for path in folder.rglob("*.journal"))
    read = process_time()
    with contextlib.closing(JournalStore(folder, 0)) as store:
        relay = _new_relay(rooms)
        store.recover(relay)
        store.write(relay.poll()[0], relay)
        restarted = process_time()
    return {
        "journals_mb": round(size / 1e6),
        "resumed": len(relay.rooms),
        "restart_s": round(restarted - read, 2),
        "reading_alone_s": round(read - began, 2),
    }


def _play(folder: Path, rooms: int, minutes: int) -> None:
    load, relay = LoadGenerator(), _new_relay(rooms)
    with contextlib.closing(JournalStore(folder, 0)) as store:
        for _ in range(rooms):
            load.add_room(lambda data: relay.receive(data, PLAYERS_ADDRESS), 0)
        for second in with_progress(range(60 * minutes + 3), f"{rooms} rooms, {minutes} minutes"):
            for step in range(STEPS_PER_S):
                now = second + step / STEPS_PER_S
                relay.advance(now)
                load.act(now)
                while True:
                    writes, datagrams = relay.poll()
                    store.write(writes, relay)
                    for data, _ in datagrams:
                        load.receive(data, now)
                    if not datagrams:  # a poll runs one step of one handshake
                        break
