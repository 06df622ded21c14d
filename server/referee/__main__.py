"""The thin shell around the referee: papers on its standard input and output, and a low priority.

python -m server.referee [RULES_FOLDER]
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
from server.referee.messages import ToReferee, next_packed, pack_message
from server.referee.reports import save_report
from server.referee.worker import Referee

UNREAD_PAPERS = 16  # any more wait in the relay, which bounds them by size

_decode: Decoder[ToReferee] = Decoder(ToReferee)


def listen(inbox: "queue.Queue[ToReferee]") -> None:
    """The system closes the pipe however the relay ends, and the referee ends with it."""
    while (paper := _decode(next_packed(sys.stdin.buffer))) is not None:
        inbox.put(paper)
    os._exit(0)


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(message)s")
    try:
        rules = load_rules(Path(sys.argv[1]) if sys.argv[1:] else None)
    except (LanestepError, OSError) as error:
        sys.exit(str(error))
    referee = Referee(rules, partial(save_report, home_folder() / "desyncs"))
    inbox: queue.Queue[ToReferee] = queue.Queue(UNREAD_PAPERS)
    threading.Thread(target=listen, args=(inbox,), daemon=True).start()
    try:
        while True:
            sys.stdout.buffer.write(b"".join(map(pack_message, referee.outbox)))
            sys.stdout.buffer.flush()
            referee.outbox.clear()
            while not (referee.busy and inbox.empty()):
                referee.hear(inbox.get())
            referee.work()
    except BrokenPipeError:
        os._exit(0)
    except Exception:
        logging.exception("the referee failed")
        os._exit(1)  # an ordinary exit would wait for the thread that holds standard input


if __name__ == "__main__":
    main()
