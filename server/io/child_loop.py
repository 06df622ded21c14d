"""The main loop of the relay's child processes: the referee and the simulation workers.

Requests come on standard input, and answers leave on standard output. The only argument, if there
is one, is a folder of rules.
"""

import gc
import logging
import os
import queue
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from game.errors import LanestepError
from game.logic.rules import Rules, load_rules
from game.protocol.codec import Decoder
from server.ipc import JobQueue, pack_message, read_message

MAX_UNREAD = 16  # any more wait in the relay, which bounds them by size

Request = TypeVar("Request")


def serve(start: Callable[[Rules], JobQueue[Request]], decode: Decoder[Request]) -> None:
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(message)s")
    try:
        rules = load_rules(Path(sys.argv[1]) if sys.argv[1:] else None)
    except (LanestepError, OSError) as error:
        sys.exit(str(error))
    jobs = start(rules)
    collect_rarely()
    inbox: queue.Queue[Request] = queue.Queue(MAX_UNREAD)
    threading.Thread(target=_listen, args=(inbox, decode), daemon=True).start()
    try:
        while True:
            sys.stdout.buffer.write(b"".join(map(pack_message, jobs.take_answers())))
            sys.stdout.buffer.flush()
            while not (jobs.busy and inbox.empty()):
                jobs.on_message(inbox.get())
            jobs.work()
    except BrokenPipeError:
        os._exit(0)
    except Exception:
        logging.exception("a child process of the relay failed")
        os._exit(1)  # an ordinary exit would wait for the thread that holds standard input


def collect_rarely() -> None:
    gc.freeze()  # the rules stay, so no collection need look at them
    gc.set_threshold(20_000)  # scenes are many objects, and no garbage


def _listen(inbox: "queue.Queue[Request]", decode: Decoder[Request]) -> None:
    """The system closes the pipe however the relay ends, and the child ends with it."""
    while (request := decode(read_message(sys.stdin.buffer))) is not None:
        inbox.put(request)
    os._exit(0)
