"""What the operator sees: log lines, and on a terminal a live table below them.

A thread of its own does all the writing. A terminal that is paused, or a pipe that nobody reads,
then costs log lines and never a frame.
"""

import contextlib
import logging
import queue
import sys
import threading
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.live import Live
from rich.text import Text

from game.match_time import clock_text
from game.version import TEAM_SIZE
from server.io.status import MemberStatus, RelayStatus, counted_percentile

WAITING_LINES = 20_000
REDRAW_S = 0.5
FLUSH_AT_EXIT_S = 2.0


class _QueueHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        self.lines: queue.Queue[str | None] = queue.Queue(WAITING_LINES)  # None ends them

    def emit(self, record: logging.LogRecord) -> None:
        self.put(self.format(record))

    def put(self, line: str | None) -> None:
        with contextlib.suppress(queue.Full):
            self.lines.put_nowait(line)


def table(status: RelayStatus, height: int) -> Text:
    """Players' names go in as plain text, never as markup."""
    late_ms = counted_percentile(status.late_ms, 99)
    totals = f"{status.room_count} rooms, {status.connections} connected, p99 {late_ms} ms late"
    lines = [Text(totals, style="bold")]
    for shown, room in enumerate(status.rooms):
        if len(lines) + 5 > height:
            lines.append(Text(f"and {status.room_count - shown} more rooms"))
            break
        lines.append(Text.assemble((room.name, "bold"), f"  {room.phase} {clock_text(room.tick)}"))
        for team, label in ((0, "azure"), (1, "ember"), (None, "watch")):
            if members := [_member(p) for p in room.members if _team(p) == team]:
                lines.append(Text(f"  {label}  {', '.join(members)}"))
    return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)


def _team(member: MemberStatus) -> int | None:
    return None if member.seat is None else member.seat // TEAM_SIZE


def _member(member: MemberStatus) -> str:
    return f"{member.name} ({'away' if member.rtt_ms is None else f'{member.rtt_ms} ms'})"


@contextlib.contextmanager
def operator_console() -> Iterator[Callable[[Callable[[], RelayStatus]], None]]:
    """Collects log lines at once, and yields the function that starts showing them."""
    handler = _QueueHandler()
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    write = _write_with_table if sys.stderr.isatty() else _write_plain
    with contextlib.ExitStack() as cleanup:

        def show(latest: Callable[[], RelayStatus]) -> None:
            writer = threading.Thread(target=write, args=(handler.lines, latest), daemon=True)
            writer.start()
            cleanup.callback(writer.join, FLUSH_AT_EXIT_S)
            cleanup.callback(handler.put, None)

        yield show


def _write_plain(lines: queue.Queue[str | None], _: object) -> None:
    # Unbuffered, so that a write which is stuck at exit holds no lock that Python would wait for.
    with contextlib.suppress(OSError), open(sys.stderr.fileno(), "wb", 0, closefd=False) as out:
        for line in iter(lines.get, None):
            out.write(f"{line}\n".encode(errors="backslashreplace"))


def _write_with_table(lines: queue.Queue[str | None], latest: Callable[[], RelayStatus]) -> None:
    console, drawn = Console(stderr=True), None
    with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
        while True:
            with contextlib.suppress(queue.Empty):
                if (line := lines.get(timeout=REDRAW_S)) is None:
                    return
                console.print(Text(line))
            if (status := latest()) is not drawn:
                drawn = status
                live.update(table(status, console.height // 2), refresh=True)
