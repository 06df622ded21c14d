"""The referee's process: requests come on standard input, and answers leave on standard output.

python -m server.io.referee_process [RULES_FOLDER]
"""

import logging
import os
import queue
import sys
import threading
from functools import partial
from pathlib import Path

from game.errors import LanestepError
from game.io.home import home_folder
from game.logic.rules import load_rules
from game.protocol.codec import Decoder
from server.io.report_store import save_report
from server.referee.messages import ToReferee, pack_message, read_message
from server.referee.worker import Referee

MAX_UNREAD = 16  # any more wait in the relay, which bounds them by size

_decode: Decoder[ToReferee] = Decoder(ToReferee)


def listen(inbox: "queue.Queue[ToReferee]") -> None:
    """The system closes the pipe however the relay ends, and the referee ends with it."""
    while (request := _decode(read_message(sys.stdin.buffer))) is not None:
        inbox.put(request)
    os._exit(0)


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(message)s")
    try:
        rules = load_rules(Path(sys.argv[1]) if sys.argv[1:] else None)
    except (LanestepError, OSError) as error:
        sys.exit(str(error))
    referee = Referee(rules, partial(save_report, home_folder() / "desyncs"))
    inbox: queue.Queue[ToReferee] = queue.Queue(MAX_UNREAD)
    threading.Thread(target=listen, args=(inbox,), daemon=True).start()
    try:
        while True:
            sys.stdout.buffer.write(b"".join(map(pack_message, referee.outbox)))
            sys.stdout.buffer.flush()
            referee.outbox.clear()
            while not (referee.busy and inbox.empty()):
                referee.on_message(inbox.get())
            referee.work()
    except BrokenPipeError:
        os._exit(0)
    except Exception:
        logging.exception("the referee failed")
        os._exit(1)  # an ordinary exit would wait for the thread that holds standard input


if __name__ == "__main__":
    main()
