"""The folder of the referee's reports."""

import logging
from pathlib import Path

from game.io.files import write_atomically
from server.referee.reports import Report

KEPT_REPORTS = 100

log = logging.getLogger(__name__)


def save_report(folder: Path, report: Report) -> None:
    """Only the newest are kept. A disk that fails sends the report to the log."""
    path = folder / f"{report.name}.txt"
    try:
        write_atomically(path, report.text.encode())
        log.warning("the referee wrote %s", path)
        saved = sorted(folder.glob("match-*.txt"), key=lambda it: (it == path, it.stat().st_mtime))
        for old in saved[:-KEPT_REPORTS]:
            old.unlink(missing_ok=True)
    except OSError as error:
        log.error("the referee cannot keep its report in %s: %s\n%s", folder, error, report.text)
