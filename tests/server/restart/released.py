"""A journal of today's format, for later versions to resume.

python -m tests.server.restart.released       adds it, and replaces none
"""

import hashlib
import json
import tempfile
from pathlib import Path

from game.protocol.messages import Pause
from game.version import LOGIC_VERSION, TICK_S
from server.log.journal import CHECKPOINT_TICKS, JOURNAL
from tests.network import enter, send, start_match
from tools.simnet.network import VirtualNetwork

FOLDER = Path(__file__).parents[1] / "fixtures"
PASSWORD = "sesame"


def facts(room):
    return {
        "seats": {member.name: member.seat for member in room.roster},
        "seed": room.match.header.seed,
        "log": hashlib.sha256(room.match.frames.data).hexdigest(),
        "paused": room.state().pause is not None,
        "locked": room.state().locked,
    }


def release(path):
    """A locked room with a spectator, paused two seconds after a checkpoint."""
    with tempfile.TemporaryDirectory() as home:
        network = VirtualNetwork(home=Path(home))
        node, _ = start_match(network, 2, autoplay=True, password=PASSWORD)
        enter(network, "观众", spectate=True, password=PASSWORD)
        network.run(CHECKPOINT_TICKS * TICK_S + 2)
        send(node, Pause(True))
        pin = facts(network.relay.rooms["main"]) | {"logic_version": LOGIC_VERSION}
        network.kill_relay()
        (journal,) = Path(home).rglob("*.journal")
        with path.open("xb") as file:
            file.write(journal.read_bytes())
    path.with_suffix(".json").write_text(json.dumps(pin) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    release(FOLDER / f"format-{JOURNAL.version}.journal")
