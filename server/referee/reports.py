"""The text of desync reports and of reports on unconfirmed results."""

from typing import NamedTuple

from game.logic.state.diff import differences, format_report
from game.protocol.messages import Finished
from game.protocol.snapshots import open_history
from game.state_hash import state_hash
from server.referee.messages import AuditRequest, MatchRequest, ReportRequest, Side


class Report(NamedTuple):
    """One report, ready to be saved."""

    name: str  # for its file; no player has a say in it
    text: str


def desync_report(request: ReportRequest) -> Report:
    right = request.right
    lines = [
        *_heading("Desync", request),
        f"Noticed at tick {request.tick}, and decided by {request.decided_by}.",
        f"In step: {right.names or 'only the referee'}, with hash {right.hash.hex()}",
    ]
    right_history = _verified_history(right)
    for side in request.desynced:
        lines += ["", f"Out of step: {side.names}, with hash {side.hash.hex()}"]
        lines.append(
            _first_difference(
                right_history, _verified_history(side), request.decided_by, side.names
            )
        )
    wrong_hash = request.desynced[0].hash[:4].hex()
    return _report(request, f"tick-{request.tick}-{wrong_hash}", lines)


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


def _heading(what: str, request: MatchRequest) -> list[str]:
    header = request.header
    return [
        f"{what} in room {request.room!r}",
        f"Match {header.match_id.hex()}, seed {header.seed}, logic version "
        f"{header.logic_version}, rules {header.rules_digest[:4].hex()}",
    ]


def _report(request: MatchRequest, subject: str, lines: list[str]) -> Report:
    return Report(f"match-{request.header.match_id.hex()}-{subject}", "\n".join(lines) + "\n")


def _verified_history(side: Side) -> dict[int, bytes]:
    """A history counts only if it ends on the state that its side voted for."""
    history = open_history(side.history)
    return history if history and state_hash(history[max(history)]) == side.hash else {}


def _first_difference(
    right: dict[int, bytes], desynced: dict[int, bytes], decided_by: str, name: str
) -> str:
    if not desynced:
        return "It sent no snapshots that end on that hash: it left, or its hash was false."
    if not right:
        return "The side that is in step sent no snapshots that end on its hash."
    ticks = sorted(right.keys() & desynced.keys())
    for tick in ticks:
        if found := differences(right[tick], desynced[tick]):
            doubt = "\nNo earlier snapshot was kept, so it may have begun before that tick."
            return format_report(tick, decided_by, name, found) + (
                doubt if tick == ticks[0] else ""
            )
    return "The snapshots that both sides kept are equal, so the difference began after them."
