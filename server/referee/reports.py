"""What the referee writes when machines disagree, and where it keeps that."""

import logging
from pathlib import Path
from typing import NamedTuple

from game.io.files import write_atomically
from game.logic.state.diff import differences, format_report
from game.protocol.messages import Finished
from game.protocol.snapshots import open_history
from game.state_hash import state_hash
from server.referee.messages import AuditRequest, MatchRequest, ReportRequest, Side

KEPT_REPORTS = 100

log = logging.getLogger(__name__)


class Report(NamedTuple):
    name: str  # for its file; no player has a say in it
    text: str


def desync_report(evidence: ReportRequest) -> Report:
    right = evidence.right
    lines = [
        *_heading("Desync", evidence),
        f"Noticed at tick {evidence.tick}, and decided by {evidence.judge}.",
        f"In step: {right.names or 'only the referee'}, with hash {right.hash.hex()}",
    ]
    right_trail = _vouched(right)
    for side in evidence.odd:
        lines += ["", f"Out of step: {side.names}, with hash {side.hash.hex()}"]
        lines.append(_first_difference(right_trail, _vouched(side), evidence.judge, side.names))
    odd_hash = evidence.odd[0].hash[:4].hex()
    return _report(evidence, f"tick-{evidence.tick}-{odd_hash}", lines)


def result_report(audit: AuditRequest, result: Finished | None) -> Report:
    claimed = describe_result(audit.result) if audit.result else "its players disagreed"
    lines = [
        f"The room ended because {claimed}.",
        f"The referee finds that {describe_result(result)}.",
    ]
    return _report(audit, "result", [*_heading("Unconfirmed result", audit), *lines])


def describe_result(result: Finished | None) -> str:
    if result is None:
        return "nobody had won"
    return f"team {result.winner} won at tick {result.tick}, with hash {result.hash.hex()}"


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


def _heading(what: str, case: MatchRequest) -> list[str]:
    header = case.header
    return [
        f"{what} in room {case.room!r}",
        f"Match {header.match_id.hex()}, seed {header.seed}, logic version "
        f"{header.logic_version}, rules {header.rules_digest[:4].hex()}",
    ]


def _report(case: MatchRequest, subject: str, lines: list[str]) -> Report:
    return Report(f"match-{case.header.match_id.hex()}-{subject}", "\n".join(lines) + "\n")


def _vouched(side: Side) -> dict[int, bytes]:
    """A trail counts only if it ends on the state that its side had claimed."""
    trail = open_history(side.trail)
    return trail if trail and state_hash(trail[max(trail)]) == side.hash else {}


def _first_difference(right: dict[int, bytes], odd: dict[int, bytes], judge: str, name: str) -> str:
    if not odd:
        return "It sent no snapshots that end on that hash: it left, or its hash was false."
    if not right:
        return "The side that is in step sent no snapshots that end on its hash."
    ticks = sorted(right.keys() & odd.keys())
    for tick in ticks:
        if found := differences(right[tick], odd[tick]):
            doubt = "\nNo earlier snapshot was kept, so it may have begun before that tick."
            return format_report(tick, judge, name, found) + (doubt if tick == ticks[0] else "")
    return "The snapshots that both sides kept are equal, so the difference began after them."
