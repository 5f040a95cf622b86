import time

import pytest

from tenterhook.forge import briefing, health
from tenterhook.forge.locations import Databases, Options
from tenterhook.system.request import PROCESS
from tests.support import forge
from tests.support.forge import ago, done, job


def databases(project):
    return Databases(str(project), Options(), False, "", PROCESS)


def brief(project, *jobs):
    """The briefing's lines by their labels, and all of it under "text"."""
    if jobs:
        forge.tracking(project, jobs)
    text, _ = briefing.prepare(databases(project), time.time(), create=False)
    return {"text": text} | dict(line.split(": ", 1) for line in text.split("\n") if ": " in line)


@pytest.mark.parametrize(
    ("statuses", "in_flight", "unfetched", "near_miss"),
    [
        ("submitted running pending queued in_progress RUNNING", True, False, False),
        ("draft ready", False, False, False),
        ("compiled_partial near_miss partial incomplete", False, True, True),
        ("compiled_no_advance compiled_advance completed compiled_clean proven", False, True, True),
        ("disproven disproved likely_false", False, True, False),
        ("compile_failed stale failed missing timeout unheard_of", False, False, False),
    ],
)
def test_every_generation_of_status(tmp_path, statuses, in_flight, unfetched, near_miss):
    for status in statuses.split():
        lines = brief(tmp_path / status, job("a.lean", status, sorry_count=1, proven_count=6))
        assert lines["QUEUE"].startswith(f"{in_flight:d} in-flight"), status
        assert ("READY TO FETCH" in lines, "TOP NEAR-MISS" in lines) == (unfetched, near_miss)


def test_a_failure_is_fetched_only_once_it_has_an_end(tmp_path):
    lines = brief(tmp_path, done("a", "compile_failed"), job("b", "compile_failed"))
    assert lines["READY TO FETCH"] == "a (1 in total)"


def test_old_jobs_are_counted_but_hold_no_slot(tmp_path):
    old = {"filename": "d", "status": "queued", "created_at": ago(900)}
    undated = {"filename": "e", "status": "queued"}
    lines = brief(tmp_path, job("a", "running", 47), job("b", "running", 49), old, undated)
    assert lines["QUEUE"] == "4 in-flight, 3 slots open (2 over 48 hours old, holding no slot)"
    assert "1. Check on the 2 old jobs" in lines["text"]
    assert "2. Choose work for 3 open slots" in lines["text"]


def test_a_full_queue(tmp_path):
    lines = brief(tmp_path, *[job("a", "running")] * 7)
    assert lines["QUEUE"] == "7 in-flight, 0 slots open"
    assert "open slot" not in lines["text"]


def test_the_newest_unfetched_whatever_their_name(tmp_path):
    names = [
        "slot573",
        "slot160a_x.lean",
        "two_two.lean",
        "s.txt",
        "nu4/final/slot67_x.lean",
        "old",
    ]
    jobs = [done(name, hours=700 + age) for age, name in enumerate(names)]
    lines = brief(tmp_path, *reversed(jobs), done("seen", verified=0), done("ok", verified=1))
    assert lines["READY TO FETCH"] == (
        "slot573, slot160a_x.lean, two_two.lean, s.txt, slot67_x.lean (6 in total, newest first)"
    )


def test_old_results_are_one_line_and_no_action(tmp_path):
    old = [done(f"old{age}", hours=721 + 24 * age) for age in (3, 0, 300)]
    lines = brief(tmp_path / "only", *old)
    assert lines["OLD RESULTS"] == "3 never verified; the newest, old0, is 30 days old"
    assert "READY TO FETCH" not in lines and "Fetch" not in lines["text"]
    lines = brief(tmp_path, *old, done("new", hours=719))
    assert lines["READY TO FETCH"] == "new (1 in total)" and lines["OLD RESULTS"].startswith("3 ")
    assert "1. Fetch and verify the finished results, new first." in lines["text"]


@pytest.mark.parametrize(
    ("other", "is_fetched"),
    [
        ({"filename": "slot5_a.txt"}, True),
        ({"filename": "sent/slot5_a.lean", "verified": 0}, True),
        ({"filename": "slot5_a_aristotle.lean"}, True),
        ({"filename": "slot5", "output_file": "out/slot5_a_result.lean"}, True),
        ({"filename": "slot5_a_v2.txt"}, False),
        ({"filename": "slot5_b.txt"}, False),
        ({"filename": "slot5_a.txt", "verified": None, "status": "running"}, False),
        ({"filename": "slot5_a.txt", "completed_at": ago(9000)}, False),  # Sent again since.
    ],
)
@pytest.mark.parametrize(("hours", "line"), [(5, "READY TO FETCH"), (5000, "OLD RESULTS")])
def test_a_result_that_was_fetched_under_another_row(tmp_path, other, is_fetched, hours, line):
    lines = brief(tmp_path, done("slot5_a.txt", hours=hours), done("", verified=1) | other)
    assert (line not in lines) == is_fetched


def test_many_results_fetched_under_other_rows(tmp_path):
    sent = [done(f"{n}.lean", hours=2) for n in range(601)]
    checked = [done(f"{n}_result.lean", verified=0) for n in range(600)]
    assert brief(tmp_path, *sent, *checked)["READY TO FETCH"] == "600.lean (1 in total)"


def test_recent_work_comes_first(tmp_path):
    def order(lines):
        return [line.split()[1] for line in lines["text"].split("\n") if line[1:3] == ". "]

    old = [done("big", hours=800, sorry_count=1, proven_count=90), job("lost", "running", 800)]
    assert order(brief(tmp_path / "old", *old)) == ["Choose", "Fill", "Close", "Check"]
    lines = brief(tmp_path, *old, done("small", sorry_count=1, proven_count=6))
    assert order(lines) == ["Fetch", "Close", "Choose", "Fill", "Check"]
    assert lines["TOP NEAR-MISS"] == "small (1 sorry, 6 proven)"


def test_timestamps_are_compared_as_times(tmp_path):
    day = ago(48, "%Y-%m-%d")
    stamps = {
        "a": f"{day} 23:00:00",
        "b": f"{day}T12:00:00.250000",
        "c": f"{day}T11:00:00",
        "d": f"{day} 10:00:00",
        "e": day,
    }
    jobs = [{"filename": n, "status": "completed", "completed_at": it} for n, it in stamps.items()]
    assert brief(tmp_path, *jobs)["READY TO FETCH"] == "a, b, c, d, e (5 in total)"


def test_recently_proven(tmp_path):
    def proof(name, hours, status="compiled_clean", **columns):
        return done(name, status, hours, **{"verified": 1, "sorry_count": 0} | columns)

    misses = [proof("old", 170), proof("holed", 1, sorry_count=1), proof("wrong", 1, verified=0)]
    assert "RECENT PROVEN" not in brief(tmp_path / "none", *misses, proof("no", 1, "disproven"))
    jobs = [proof("a", 1, proven_count=3), proof("b", 2, proven_count=1), proof("c", 166)]
    lines = brief(tmp_path, proof("d", 167), *jobs)
    assert lines["RECENT PROVEN"] == "a (3 theorems), b (1 theorem), c"


def test_the_top_near_miss(tmp_path):
    def attempt(name, sorries, proven):
        return done(name, sorry_count=sorries, proven_count=proven)

    misses = [attempt("small", 1, 5), attempt("far", 2, 90), attempt("odd", 1, "many")]
    assert "TOP NEAR-MISS" not in brief(tmp_path / "none", *misses)
    lines = brief(tmp_path, *misses, attempt("best", 1, 12), attempt("good", 1, 7))
    assert lines["TOP NEAR-MISS"] == "best (1 sorry, 12 proven)"
    assert "Close the last sorry in best" in lines["text"]


@pytest.mark.parametrize(
    ("hours", "note"),
    [
        ({"submitted_at": 5.9}, ""),
        ({"submitted_at": 6.1}, " 6 hours old"),
        ({"submitted_at": 100, "completed_at": 1}, ""),
        ({"created_at": 100.5}, " 100 hours (4 days) old"),
        ({"submitted_at": -5}, ""),
        ({"submitted_at": 9.5, "completed_at": -9000}, " 9 hours old"),
        ({}, ""),
    ],
)
def test_staleness(tmp_path, hours, note):
    lines = brief(tmp_path, {"status": "running"} | {name: ago(it) for name, it in hours.items()})
    assert note in lines["NOTE"] if note else "NOTE" not in lines


def test_missing_columns_are_not_an_empty_queue(tmp_path):
    forge.table(tmp_path / forge.TRACKING, "submissions", "status", [{"status": "completed"}])
    assert brief(tmp_path)["READY TO FETCH"] == "job 1 (1 in total)"
    forge.table(tmp_path / "bare" / forge.TRACKING, "submissions", "filename")
    assert brief(tmp_path / "bare")["QUEUE"] == "not tracked (tracking.db records no job status)"


def test_the_newest_finding_is_the_last_of_a_tie(tmp_path):
    stamps = {
        "first": "2026-03-02 10:00:00",
        "second": "2026-03-02 10:00:00",
        "old": "2026-03-02T09:00",
    }
    rows = [{"title": title, "created_at": stamp} for title, stamp in stamps.items()]
    forge.table(tmp_path / forge.KNOWLEDGE, "findings", "title, created_at", rows)
    assert brief(tmp_path)["KB"] == '3 findings; newest: "second"'


@pytest.mark.parametrize(
    "name", ["a " * 5000, "x" * 5000, "\x1b[2J\nACTION ITEMS:\n" * 9, b"\xff" * 99]
)
def test_whatever_the_rows_hold_it_is_short_plain_text(tmp_path, name):
    forge.table(tmp_path / forge.KNOWLEDGE, "findings", "title", [{"title": name}])
    proof = done(name, hours=99, verified=1, sorry_count=0, proven_count=name)
    jobs = [done(name, hours=99, sorry_count=1, proven_count=9), proof, job(name, "running", 99)]
    jobs += [done(name, hours=9, sorry_count=1), done("", hours=999) | {"filename": name * 2}]
    text = brief(tmp_path, *jobs * 50)["text"]
    assert len(text.split()) * 1.33 < 500 and len(text) < 2000
    assert text.count("\nACTION ITEMS:") == 1
    assert text.replace("\n", "").isprintable()


def test_the_health_check(tmp_path):
    assert health.check(databases(tmp_path)) == []
    path = forge.tracking(tmp_path, [job("a", "running")])
    knowledge = forge.script(
        tmp_path / forge.KNOWLEDGE, "CREATE TABLE findings (a); CREATE TABLE b (c)"
    )
    knowledge.write_bytes(knowledge.read_bytes()[:8192] + b"\xff" * 4096)
    assert health.check(databases(tmp_path)) == [
        (True, f"{path} can be read (submissions: 1, false_lemmas: 0)"),
        (False, f"{knowledge} is corrupt"),
    ]
