"""Connects to a room in a thread, because starting a relay and resolving a name both block."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from game.errors import LanestepError
from game.ui.room_session import JoinResult

Connector = Callable[[], JoinResult]  # opens a connection, and may block


@dataclass
class ConnectTask:
    """The app's session until the connection exists. The callbacks run in the main thread."""

    _connect: Connector
    _on_joined: Callable[[JoinResult], None]
    _on_failed: Callable[[str], None]

    def __post_init__(self) -> None:
        self._result: Future[JoinResult] = Future()
        threading.Thread(target=self._run, name="connect", daemon=True).start()

    def pump(self) -> None:
        if self._result.done():
            try:
                joined = self._result.result()
            except LanestepError as error:
                self._on_failed(str(error))
            else:
                self._on_joined(joined)

    def keep_alive(self) -> None:
        """The relay expects nothing before the first `pump` of the connection."""

    def close(self) -> None:
        self._result.add_done_callback(_close_unused)

    def _run(self) -> None:
        try:
            self._result.set_result(self._connect())
        except Exception as error:  # raised again by `pump`, in the main thread
            self._result.set_exception(error)


def _close_unused(future: Future[JoinResult]) -> None:
    if future.exception() is None:
        future.result().udp_client.close()
