import pytest

from tenterhook.core import events
from tenterhook.core.actions import KeepGoing
from tests.support import flow
from tests.support.flow import start, step, stop, usage

ONLY = "preemptive-compaction"


@pytest.mark.parametrize(
    ("tokens", "window", "advises"),
    [
        (179_999, 200_000, False),
        (180_000, 200_000, True),
        (156_000, 1_000_000, False),
        (331_000, 1_000_000, True),
        (199_000, 0, False),
        (289_000, 200_000, False),
    ],
)
def test_table(program, tokens, window, advises):
    answer = stop(program, **usage(program, tokens, window))
    assert ("run /compact" in answer.user) == advises and not answer.blocked


def test_saves_at_the_step_and_advises_at_the_stop_once(program):
    program.prompt("port the parser")
    program.after("Edit", {"file_path": program.project / "a.py", "new_string": "x"})
    full = usage(program, 185_000)
    assert step(program, **full).silent
    saved = program.state / "sessions/session-1/checkpoint.md"
    assert "port the parser" in saved.read_text() and "a.py" in saved.read_text()
    assert saved.stat().st_mode & 0o777 == 0o600
    assert str(saved) in stop(program, **full).user
    start(program, "resume")
    assert step(program, **full).silent and stop(program, **full).silent
    start(program, "compact")
    assert "/compact" in stop(program, **full).user


def test_the_advice_waits_for_a_stop_that_no_hook_continues(program):
    program.only = f"ralph-loop,{ONLY}"
    program.prompt("/ralph-loop it --max-iterations 2")
    full = usage(program, 185_000)
    assert ["/compact" in stop(program, **full).user for _ in range(2)] == [False, True]


@pytest.fixture
def host(tmp_path, monkeypatch):
    return flow.AbleHost(ONLY, tmp_path, monkeypatch)


def step_at(host, tokens):
    host.used = tokens
    return host.send(events.Event, events.STEP)


def compacted(host):
    host.send(events.SessionStart, events.SESSION_START, source="compact")


def test_where_it_can_it_compacts_once_per_filling(host):
    compacted(host)
    assert step_at(host, 89_999) == {}
    assert step_at(host, 90_000)["Compact"].resume
    assert step_at(host, 95_000) == {}
    compacted(host)
    assert step_at(host, 0) == step_at(host, 20_000) == {}
    assert "Compact" in step_at(host, 91_000)


def test_at_a_stop_it_starts_no_new_turn(host):
    host.used = 95_000
    assert host.send(events.Stop, events.STOP, earlier=[KeepGoing(prompt="more")]) == {}
    assert not host.send(events.Stop, events.STOP)["Compact"].resume


@pytest.mark.parametrize(("before", "after"), [(90_000, 80_000), (119_000, 91_000)])
def test_it_gives_up_when_that_freed_little(host, before, after):
    step_at(host, before)
    compacted(host)
    actions = step_at(host, after)
    assert list(actions) == ["TellUser"] and "freed little" in actions["TellUser"].text
    compacted(host)
    assert step_at(host, 99_000) == {}


def test_an_unknown_limit_means_no_compaction(host):
    host.point = 0
    assert step_at(host, 156_000) == {}
