"""The hooks around prompts, stops and sessions, on Copilot CLI's payloads."""

import json
import time

import pytest

from tenterhook.base.text import digest
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.copilot import prompts, transcript
from tenterhook.hosts.copilot.adapter import ADAPTER
from tenterhook.system.request import Request
from tests.support import forge
from tests.support.copilot_session import PAYLOADS, Session, logged

TOO_LONG = "400 This model's maximum context length is 128000 tokens."
TODOS = """
CREATE TABLE todos (id TEXT PRIMARY KEY, title TEXT, status TEXT);
CREATE TABLE todo_deps (todo_id TEXT, depends_on TEXT);
INSERT INTO todos VALUES ('a', 'First', 'done'), ('b', 'Second', 'pending'),
    ('c', 'Third', 'pending'), ('d', 'Fourth', 'blocked');
INSERT INTO todo_deps VALUES ('b', 'a'), ('c', 'b');
"""


def expansion(folder, name, body):
    sent = json.loads((PAYLOADS / "UserPromptSubmit.skill.json").read_text())["prompt"]
    sent = sent.replace("demo", name).replace("MK_cmd_Z some args", body)
    return sent.replace("[removed]", f"Base directory for this skill: {folder}")


ODD = '"a"  $1\n</skill-context> b'
SKILLS = {
    "placeholder": ("Do: $ARGUMENTS", f"Do: {ODD}\n", ODD),
    "nothing given": ("Do: $ARGUMENTS", "Do: \n", ""),
    "twice": ("$ARGUMENTS or $ARGUMENTS.", "a b or a b.\n", "a b"),
    "appended": ("Do it.", "Do it.\n\n\nARGUMENTS: a b", "a b"),
    "the skill's own words": ("Do it.\nARGUMENTS: *", "Do it.\nARGUMENTS: *\n", ""),
    "other files": ("Do: $ARGUMENTS", "Related files (to read):\n  - a.md\n\nDo: a\n", "a"),
}


@pytest.mark.parametrize(("template", "body", "given"), SKILLS.values(), ids=SKILLS)
def test_the_arguments_of_an_expanded_skill(tmp_path, template, body, given):
    sent = expansion(tmp_path, "demo", body)
    assert prompts.as_typed(sent) == (sent, True)
    (tmp_path / "SKILL.md").write_text(f"---\nname: demo\n---\n{template}\n")
    assert prompts.as_typed(sent) == (f"/demo {given}".strip(), True)


def test_only_the_user_grants_or_starts_anything(session, program):
    grant = "/allow-sorry *"
    session.send("UserPromptSubmit.in-subagent", prompt=grant)
    session.row("hook.end", hookType="agentStop", output={"decision": "block", "reason": grant})
    session.prompt(grant)
    session.before("manage_schedule", {"action": "create", "prompt": "/ralph-loop a"})
    session.prompt("/ralph-loop a")
    assert logged(program, "lean-validator") + logged(program, "ralph-loop") == []
    assert session.prompt(grant).user


def test_keywords_and_thinking(session):
    assert session.prompt("[analyze] the parser").model
    assert "careful thought" in session.prompt("think hard about it").model
    for opening in ("<system_notification>\n", "You have not yet marked the task as complete. "):
        assert session.prompt(f"{opening}[analyze] it, think hard").silent


@pytest.mark.parametrize("tag", ["task_description", "my-button"])
def test_a_prompt_may_open_with_the_users_own_tag(session, program, tag):
    program.configure({"rules": [{"on": "prompt", "matches": "deploy", "action": "deny"}]})
    assert session.prompt(f"<{tag}>deploy it</{tag}>").blocked
    assert session.prompt("<scheduled-task>deploy it</scheduled-task>").silent


def test_a_skill_that_the_host_has_not_expanded(session, program):
    skill = program.write(".github/skills/demo/SKILL.md", "---\nname: demo\n---\nDo: $ARGUMENTS")
    assert session.prompt("/demo a b").fields["modifiedPrompt"].endswith("\n\nDo: a b")
    assert "Do: c" in session.prompt("First this.\n/demo c").model
    assert session.prompt(expansion(skill.parent, "demo", "Do: a b")).silent
    program.write(program.home / ".copilot/settings.json", '{"disabledSkills": ["demo"]}')
    assert session.prompt("/demo a b").fields == {}


def test_a_prompt_is_refused(session):
    assert "the task is missing" in session.prompt("/ralph-loop").blocked


def test_a_loop_that_another_hook_has_refused(session):
    session.prompt("/ralph-loop sort")
    session.row("hook.start", hookInvocationId="1", input={"prompt": "/ralph-loop sort"})
    session.row("hook.end", hookInvocationId="1", output={"decision": "block"})
    session.prompt("something else")
    assert session.stop().silent


@pytest.fixture
def looping(session):
    session.prompt("/ralph-loop sort the list")
    session.send("PostToolUse.Bash")
    return session


def test_the_promise_is_the_main_agents(looping):
    looping.row("assistant.message", content="Half done.")
    looping.row("assistant.message", agent="kid", content="<promise>DONE</promise>")
    again = looping.send("Stop.plain").blocked
    assert "ITERATION 2/100" in again
    assert looping.prompt(again).silent
    looping.row("assistant.message", content="")
    looping.row("session.task_complete", summary="Sorted.\n<promise>DONE</promise>")
    assert "finished at ITERATION 2/100" in looping.send("Stop.hook-active").user


def test_a_stop_waits_for_the_transcript(looping, monkeypatch):
    looping.row("assistant.message", content="Done.")
    stop = looping.payload("Stop.plain")
    unwritten = looping.transcript.rename(looping.folder / "later")
    monkeypatch.setattr(time, "sleep", lambda _: unwritten.rename(looping.transcript))
    request = Request(environment=looping.program.environment())
    (handled,) = ADAPTER.dry_run(stop, REGISTRY, request)
    assert handled.happened[0].reply == "Done."


@pytest.mark.parametrize(
    ("last", "data", "waits"),
    [
        ("assistant.message", {}, True),
        ("hook.end", {"hookType": "postToolUse"}, True),
        ("hook.end", {"hookType": "agentStop"}, False),
        ("abort", {}, False),
    ],
)
def test_a_prompt_waits_only_for_the_end_of_a_turn(session, monkeypatch, last, data, waits):
    session.row("user.message", content="go")
    session.row(last, **data)
    prompt = session.payload("UserPromptSubmit.plain") | {"timestamp": "9999"}
    waited = []
    monkeypatch.setattr(transcript, "catch_up", lambda *given: waited.append(given))
    ADAPTER.dry_run(prompt, REGISTRY, Request(environment=session.program.environment()))
    assert bool(waited) == waits


def test_an_interrupt_ends_the_loop(looping):
    looping.row("abort", agent="kid")
    assert looping.send("UserPromptSubmit.notification").silent
    looping.row("abort", reason="user_initiated")
    assert "your interrupt ended it" in looping.prompt("now this").user
    assert looping.stop().silent


def test_a_prompt_typed_during_the_turn(looping):
    looping.row("user.message", content="what is this?", delivery="steering")
    assert "paused at ITERATION 1/100" in looping.stop().user
    looping.prompt("go on")
    looping.send("PostToolUse.Bash")
    looping.row("user.message", content="use a heap", delivery="steering")
    looping.row("tool.execution_start")
    looping.row("user.message", content="stop", delivery="steering", source="schedule-1")
    assert "ITERATION 2/100" in looping.stop().blocked
    looping.row("user.message", content="/cancel-ralph", delivery="steering")
    looping.row("tool.execution_start")
    ended = looping.stop(continued=True)
    assert (ended.blocked, "cancelled at ITERATION 2/100" in ended.user) == ("", True)


def test_a_continuation_that_a_queued_cancel_has_overtaken(looping):
    waiting = looping.stop().blocked
    looping.prompt("/cancel-ralph")
    assert looping.stop(continued=True).silent
    assert "was dropped" in looping.prompt(waiting).blocked


def test_plan_mode_pauses_the_loop(looping):
    looping.row("session.mode_changed", previousMode="interactive", newMode="plan")
    assert "while in plan mode" in looping.stop().user
    plan = looping.payload("UserPromptSubmit.plan-mode")["prompt"]
    assert "cancelled" in looping.prompt(plan.replace("in plan", "/cancel-ralph")).user


def test_plan_mode_is_remembered_until_it_is_left(looping):
    looping.row("session.mode_changed", previousMode="interactive", newMode="plan")
    assert not looping.stop().blocked
    looping.transcript.write_text("")  # As if the row were now too far back to be found.
    looping.row("user.message", content="More.")
    assert not looping.stop().blocked
    looping.row("session.mode_changed", previousMode="plan", newMode="interactive")
    assert looping.stop().blocked


def test_todos(session):
    database = forge.script(session.folder / "session.db", TODOS)
    session.after("sql", {"query": "SELECT * FROM todos"})
    assert session.stop().silent
    session.send("PostToolUse.sql")
    with forge.locked(database):
        assert session.stop().silent
    before = database.read_bytes()
    listed = "2 of 4 todos still open:\n- #b Second (pending)\n- #c Third (waits for another item)"
    assert listed in session.stop().blocked
    assert database.read_bytes() == before


def notices(program):
    """Have notices written to a file: a test may have no terminal."""
    program.configure({"commands": [{"on": "notice", "run": "cat >> notices"}]})
    path = program.write("notices")
    return path.read_text


def test_notices(session, program):
    told = notices(program)
    session.send("Notification.agent_idle")
    assert told() == ""
    session.send("Notification.permission_prompt")
    assert "needs your permission" in told()
    session.stop("All sorted.")
    assert "waiting for you — All sorted." in told()


def test_background_work(session, program):
    told = notices(program)
    session.send("PostToolUse.Bash-background")
    session.send("PostToolUse.Agent-background")
    slow = "<command with shellId: 5 is still running after 30 seconds.>"
    session.after("Bash", {"command": "make"}, slow)
    session.stop()
    session.send("SessionEnd.complete")
    assert (told(), program.log()[-1]["event"]) == ("", "stop")
    session.row("subagent.failed", agent="da7285d3-57fd-4281-afac-9cef5a582a69")
    session.prompt('<system_notification>\nShell command "a" (shellId: 4) has completed.')
    session.after("stop_bash", {"shellId": "5"}, "<command with id: 5 stopped>")
    session.stop()
    assert "Background work has ended: look; sleep 1; make" in told()


def usage(session, tokens, kind="conversation-agent", **fields):
    used = {"inputTokens": tokens, "maxPromptTokens": 100_000, "interactionType": kind}
    session.row("session.usage_record", usage=used, **fields)


def test_a_filling_context_and_its_compaction(session, program):
    session.prompt("Port the parser")
    usage(session, 10_000)
    usage(session, 70_000, agent="kid")
    usage(session, 70_000, "conversation-compaction")
    assert session.send("PostToolUse.Bash").silent
    usage(session, 76_000)
    told = session.stop().user
    assert ("(76,000 of 80,000 tokens)" in told, "/compact" in told) == (True, True)
    assert session.send("PreCompact.auto").silent
    assert logged(program, "compaction-context-injector", "undelivered") == ["TellModel"]
    assert session.send("PostToolUse.Bash").model == ""
    session.row("session.compaction_complete", success=True, postCompactionTokens=9000)
    assert "Port the parser" in session.send("PostToolUse.Bash").model
    assert session.send("PostToolUse.Bash").silent


def test_a_failed_request(session):
    session.row("session.error", message="429 slow down", statusCode=429)
    assert session.prompt("again").silent
    session.row("session.error", message="429 slow down", statusCode=429)
    assert "not resuming after a rate limit" in session.send("SessionEnd.error").user


def test_a_conversation_that_is_too_long(session, program):
    session.prompt("Port the parser")
    session.row("session.error", message=TOO_LONG, statusCode=400)
    assert "too long to go on" in session.prompt("go on").user
    assert "Port the parser" in Session(program, "session-2").send("SessionStart.new").model


def test_the_start_of_a_session(session, program):
    assert session.send("SessionStart.resume").silent
    forge.tracking(program.project, [forge.job("swap.lean", "running")])
    url = "no address"  # So that nothing is requested.
    program.configure({"hooks": {"auto-update-checker": {"release_url": url}}})
    known = json.dumps({"version": 1, "data": {"newest": "99.0.0"}})
    program.write(program.state / f"user/releases.{digest(url)}.jsonl", known + "\n")
    told = session.send("SessionStart.new")
    assert ("1 in-flight" in told.model, "99.0.0 is available" in told.user) == (True, True)
