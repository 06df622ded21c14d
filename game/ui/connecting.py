"""The way into a room. Starting a relay and looking up a name block, so a thread does them."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from game.errors import LanestepError
from game.ui.room_session import JoinResult


class ConnectTask:
    """The app's session until the connection exists."""

    def __init__(
        self,
        reach: Callable[[], JoinResult],
        arrive: Callable[[JoinResult], None],
        fail: Callable[[str], None],
    ) -> None:
        self._arrive = arrive
        self._fail = fail
        self._arrival: Future[JoinResult] = Future()
        threading.Thread(target=self._run, args=(reach,), name="approach", daemon=True).start()

    def pump(self) -> None:
        if self._arrival.done():
            try:
                arrival = self._arrival.result()
            except LanestepError as error:
                self._fail(str(error))
            else:
                self._arrive(arrival)

    def close(self) -> None:
        self._arrival.add_done_callback(_turn_back)

    def _run(self, reach: Callable[[], JoinResult]) -> None:
        try:
            self._arrival.set_result(reach())
        except Exception as error:  # raised again by `pump`, in the main thread
            self._arrival.set_exception(error)


def _turn_back(arrival: Future[JoinResult]) -> None:
    if arrival.exception() is None:
        arrival.result().udp_client.close()
