import zlib

import msgspec

from game.logic.rules import load_rules
from game.protocol.log import Header, SeatHeader
from game.protocol.messages import KeyframeOffer
from game.protocol.snapshots import open_history, open_snapshot
from game.state_hash import state_hash
from server.io.report_store import save_report
from server.referee import worker
from server.referee.messages import (
    AuditRequest,
    Declined,
    DisputeRequest,
    FollowRequest,
    ForgetRequest,
    ReportRequest,
    Ruling,
    Side,
    TickHash,
)
from server.referee.reports import Report, desync_report
from server.referee.worker import Referee

HEADER = Header(b"id", 3, (SeatHeader("", ""),) * 10, "easy", 1, load_rules().digest)


def dispute(tick, keyframe=None, packed=b""):
    return DisputeRequest("room", HEADER, tick, tick - 15, bytes(tick), keyframe, packed)


def new_referee():
    filed = []
    referee = Referee(load_rules(), filed.append)
    referee.outbox.clear()
    return referee, filed


def finish(referee):
    while referee.busy:
        referee.work()
    return referee.outbox


def test_a_dispute_overtakes_an_audit_that_has_begun_and_a_longer_dispute():
    referee, filed = new_referee()
    referee.on_message(AuditRequest("room", HEADER, bytes(150), None))
    referee.work()
    referee.on_message(dispute(60))
    referee.on_message(dispute(30))
    while len(referee.outbox) < 2:
        referee.work()
    assert [ruling.tick for ruling in referee.outbox] == [30, 60]
    assert not filed
    finish(referee)
    assert len(filed) == 1


def test_a_full_queue_drops_audits_first_and_then_declines(monkeypatch):
    monkeypatch.setattr(worker, "MAX_JOBS", 2)
    referee, filed = new_referee()
    referee.on_message(AuditRequest("room", HEADER, bytes(15), None))
    for tick in (15, 30, 45):
        referee.on_message(dispute(tick))
    answers = [(type(answer), answer.tick) for answer in finish(referee)]
    assert answers == [(Declined, 45), (Ruling, 15), (Ruling, 30)]
    assert not filed


def test_the_queue_is_bounded_in_bytes_too(monkeypatch):
    monkeypatch.setattr(worker, "MAX_QUEUED_BYTES", 40)
    referee, _ = new_referee()
    referee.on_message(dispute(45))
    assert finish(referee) == [Declined(b"id", 45)]


def test_a_ruling_is_the_same_from_the_start_a_keyframe_a_forged_one_or_by_following():
    referee, _ = new_referee()
    referee.on_message(dispute(15))
    (early,) = finish(referee)
    offer = KeyframeOffer(15, 15, 1, early.hash)
    for request in (dispute(45), dispute(45, offer, early.snapshot), dispute(45, offer, b"junk")):
        referee.on_message(request)
    _, first, *others = finish(referee)
    assert others == [first, first]
    assert state_hash(open_snapshot(first.snapshot, first.hash)) == first.hash
    assert list(open_history(first.history)) == list(range(30, 46))
    for _ in range(3):
        referee.on_message(FollowRequest("room", HEADER, bytes(15)))
    assert finish(referee)[-1] == TickHash(b"id", 45, first.hash, None)


def test_a_forgotten_match_is_followed_no_further():
    referee, _ = new_referee()
    referee.on_message(FollowRequest("room", HEADER, bytes(150)))
    referee.work()
    referee.on_message(ForgetRequest("room", HEADER))
    assert [seen.tick for seen in finish(referee)] == [15]


def test_hostile_evidence_makes_a_report_whose_name_no_player_chose():
    junk = zlib.compress(msgspec.msgpack.encode({30: b"junk"}))
    right = Side("a", state_hash(b"junk"), junk)
    desynced = Side("../b", b"/../", zlib.compress(bytes(50 << 20)))
    report = desync_report(
        ReportRequest("../../room", HEADER, 30, "the majority", right, (desynced,))
    )
    assert report.name == "match-6964-tick-30-2f2e2e2f"
    assert "sent no snapshots" in report.text


def test_only_the_newest_reports_are_kept_and_other_files_are_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("server.io.report_store.KEPT_REPORTS", 3)
    (tmp_path / "notes.txt").write_text("mine")
    for number in range(6):
        save_report(tmp_path, Report(f"match-{number}", "名"))
    assert len(list(tmp_path.glob("match-*"))) == 3
    assert (tmp_path / "match-5.txt").read_text("utf-8") == "名"
    assert (tmp_path / "notes.txt").exists()


def test_a_report_that_cannot_be_saved_goes_to_the_log(tmp_path, caplog):
    (tmp_path / "file").touch()
    save_report(tmp_path / "file", Report("match-1", "First bad tick: 9"))
    assert "First bad tick: 9" in caplog.text
