import json
import time

import pytest

from tenterhook.core import events
from tests.support import flow
from tests.support.flow import MACHINE_TURN, SERVER, SUBAGENT, configure, step, stop

ONLY = "ralph-loop"
DONE = "All set. <promise>DONE</promise>"


def begin(program, arguments="fix the build"):
    answer = program.prompt(f"/ralph-loop {arguments}")
    step(program)
    return answer


STARTS = {
    "plain": ("/ralph-loop fix it", {}, True),
    "plugin prefix": ("/tenterhook:ralph-loop fix it", {}, True),
    "in a sentence": ("please run /ralph-loop fix it", {}, False),
    "second line": ("see this:\n/ralph-loop fix it", {}, False),
    "longer name": ("/ralph-loops fix it", {}, False),
    "a file's name": ("open ralph-state.json and don't stop the running processes", {}, False),
    "subagent": ("/ralph-loop fix it", {"agent_id": "a1"}, False),
    "machine turn": ("<task-notification>\n/ralph-loop fix it", {}, False),
}


@pytest.mark.parametrize(("prompt", "fields", "starts"), STARTS.values(), ids=STARTS)
def test_what_starts_a_loop(program, prompt, fields, starts):
    answer = program.prompt(prompt, **fields)
    assert ("ITERATION 1/100" in answer.user) == starts
    assert ("<promise>DONE</promise>" in answer.model) == starts
    assert ("ITERATION 2/100" in stop(program).blocked) == starts


@pytest.mark.parametrize(
    ("reply", "ends"), [(DONE, True), ("DONE", False), ("`<promise>DONE</promise>`", False)]
)
def test_only_the_tagged_promise_ends_it(program, reply, ends):
    begin(program)
    answer = stop(program, reply)
    assert ("finished at ITERATION 1/100" in answer.user) == ends
    assert ("Task: fix the build" in answer.blocked) != ends
    assert stop(program).silent == ends


@pytest.mark.parametrize("mention", ["So no <promise>DONE</promise>.", "`<promise>DONE</promise>`"])
def test_a_mention_of_the_promise_is_told_how_to_declare_it(program, mention):
    begin(program)
    assert "You mentioned the promise" not in stop(program).blocked
    assert "does not declare it: it needs a line of its own" in stop(program, mention).blocked


def test_the_promise_can_count_anywhere(program):
    configure(program, ONLY, promise_anywhere=True)
    begin(program)
    assert "finished" in stop(program, "<promise>DONE</promise> Shall I tidy up?").user


@pytest.mark.parametrize("prompt", ["arrête la boucle", "Which branch is this?", "stop"])
def test_it_waits_when_a_later_prompt_is_answered_with_no_tool_call(program, prompt):
    begin(program)
    program.prompt(prompt)
    step(program, agent_id="a1")
    answer = stop(program, running=[SUBAGENT])
    assert not answer.blocked
    assert answer.user.endswith("Tell the agent to go on, or end the loop with /cancel-ralph.")
    program.prompt(MACHINE_TURN)
    step(program)
    assert not stop(program).blocked
    program.prompt("go on")
    step(program)
    assert "ITERATION 2/100" in stop(program).blocked


@pytest.mark.parametrize(
    ("tools", "waits"),
    [(["TodoWrite"], True), (["TaskList", "TaskUpdate"], True), (["TodoWrite", "Bash"], False)],
)
def test_tidying_the_todo_list_is_no_work(program, tools, waits):
    begin(program)
    program.prompt("stop the loop")
    program.send("PostToolBatch", tool_calls=[{"tool_name": name} for name in tools])
    assert bool(stop(program).blocked) != waits


def test_only_the_user_can_have_it_go_on_after_any_prompt(program):
    program.write(".tenterhook.json", json.dumps({"hooks": {ONLY: {"wait_after_answer": False}}}))
    begin(program)
    program.prompt("hello")
    assert not stop(program).blocked
    configure(program, ONLY, wait_after_answer=False)
    program.prompt("hello")
    assert stop(program).blocked


def test_a_failed_verify_command_does_not_overrule_a_later_prompt(program):
    configure(program, ONLY, verify_commands=["cat proof"])
    begin(program, "prove it --verify 'cat proof'")
    program.prompt("end the loop, whatever it takes")
    answer = stop(program, DONE)
    assert "paused at ITERATION 1/100" in answer.user and not answer.blocked
    program.write("proof")
    program.prompt("I have mended it")
    assert "`cat proof` passed" in stop(program, DONE).user


def test_own_promise_and_cap(program):
    begin(program, 'fix it --max-iterations 2 --completion-promise "ALL GREEN"')
    answer = stop(program, DONE, stop_hook_active=True)
    assert "ITERATION 2/2" in answer.user and "<promise>ALL GREEN</promise>" in answer.blocked
    assert "ended unfinished at ITERATION 2/2: that is the cap" in stop(program).user
    assert stop(program).silent


def test_a_promise_without_work_is_challenged_once(program):
    program.prompt("/ralph-loop fix it")
    assert "without using a tool" in stop(program, DONE).blocked
    assert "finished" in stop(program, DONE).user


def test_a_stall_ends_it_and_a_tool_call_is_no_stall(program):
    program.prompt("/ralph-loop fix it")
    assert stop(program).blocked and stop(program).blocked
    step(program)
    assert all(stop(program).blocked for _ in range(3))
    answer = stop(program)
    assert "stalled" in answer.user and not answer.blocked


def test_an_old_loop_expires(tmp_path, monkeypatch):
    host = flow.AbleHost(ONLY, tmp_path, monkeypatch)
    host.send(events.Prompt, events.PROMPT, text="", command="ralph-loop", arguments="fix it")
    later = time.time() + 721 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    actions = host.send(events.Stop, events.STOP)
    assert list(actions) == ["TellUser"] and "720 minutes" in actions["TellUser"].text


@pytest.mark.parametrize("command", ["/cancel-ralph", "/tenterhook:cancel-ralph"])
def test_cancel(program, command):
    begin(program)
    assert "cancelled at ITERATION 1/100" in program.prompt(command).user
    assert stop(program).silent
    assert "none is running" in program.prompt(command).user


def test_an_interrupt_ends_it_and_the_next_prompt_says_so(program):
    program.send("Interrupt")
    begin(program)
    program.send("Interrupt")
    assert stop(program).silent
    assert "interrupt ended it" in program.prompt("what now").user
    assert program.prompt("and now").silent


def test_it_belongs_to_one_session(program):
    begin(program)
    assert stop(program, session_id="other").silent
    program.prompt("/cancel-ralph", session_id="other")
    assert stop(program).blocked


def test_a_new_loop_replaces_the_old(program):
    begin(program)
    assert "replaces" in begin(program, "write docs").user
    assert stop(program).blocked.endswith("Task: write docs")


@pytest.mark.parametrize("case", ["429", "prompt-too-long"])
def test_a_failure_pauses_it_until_the_next_turn(program, case):
    begin(program)
    program.send("StopFailure", **flow.failure(case))
    assert not stop(program).blocked
    program.prompt(MACHINE_TURN)
    assert "ITERATION 2/100" in stop(program).blocked


def test_waiting_spends_no_iteration(program):
    begin(program)
    assert "plan mode" in stop(program, permission_mode="plan").user
    for running in ([SUBAGENT], [SUBAGENT], [SERVER]):
        answer = stop(program, running=running)
        assert "background work" in answer.user and not answer.blocked
    assert "ITERATION 2/100" in stop(program, running=[SERVER]).blocked


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [("", "the task is missing"), ("x --verify 'touch ran'", "verify_commands 'touch ran'")],
)
def test_a_bad_request_starts_nothing(program, arguments, complaint):
    assert complaint in program.prompt(f"/ralph-loop {arguments}").blocked
    assert stop(program, DONE).silent
    assert not (program.project / "ran").exists()


def test_a_project_cannot_allow_a_command_or_raise_the_cap(program):
    options = {"verify_commands": ["true"], "max_iterations": 500}
    program.write(".tenterhook.json", json.dumps({"hooks": {ONLY: options}}))
    assert "no loop was started" in program.prompt("/ralph-loop x --verify true").blocked
    assert "ITERATION 1/100" in program.prompt("/ralph-loop x").user


def test_verify_must_pass(program):
    configure(program, ONLY, verify_commands=["cat proof"])
    begin(program, "prove it --verify 'cat proof'")
    refused = stop(program, DONE).blocked
    assert "`cat proof` failed with exit code 1" in refused and "No such file" in refused
    program.write("proof")
    assert stop(program).blocked
    assert "`cat proof` passed" in stop(program, DONE, running=[SERVER]).user


def test_verify_has_a_limit_of_its_own(program):
    configure(program, ONLY, verify_commands=["sleep 60"], verify_seconds=3)
    begin(program, "x --verify 'sleep 60'")
    assert "stopped at its limit of 3 s" in stop(program, DONE).blocked


def test_a_command_that_is_no_longer_allowed_is_not_run(program):
    configure(program, ONLY, verify_commands=["touch ran"])
    begin(program, "x --verify 'touch ran'")
    configure(program, ONLY)
    assert "no longer allows" in stop(program, DONE).blocked
    assert not (program.project / "ran").exists()


def test_a_dry_run_runs_no_command(tmp_path, monkeypatch):
    host = flow.AbleHost(ONLY, tmp_path, monkeypatch)
    (tmp_path / "tenterhook").mkdir()
    config = {"hooks": {ONLY: {"verify_commands": ["touch ran"]}}}
    (tmp_path / "tenterhook/config.json").write_text(json.dumps(config))
    request = {"command": "ralph-loop", "arguments": "x --verify 'touch ran'"}
    host.send(events.Prompt, events.PROMPT, text="", **request)
    actions = host.send(events.Stop, events.STOP, dry_run=True, reply=DONE)
    assert "would be run" in actions["KeepGoing"].prompt and not (tmp_path / "ran").exists()


@pytest.mark.parametrize("prompt", ["/cancel-ralph", "/ralph-loop something else"])
def test_the_user_can_step_in_while_verify_runs(program, prompt):
    command = "touch began; until [ -e go ]; do sleep 0.02; done; false"
    configure(program, ONLY, verify_commands=[command], verify_seconds=30)
    begin(program, f"x --verify '{command}'")
    verifying = flow.send_in_background(program, "Stop", last_assistant_message=DONE)
    flow.wait_for((program.project / "began").exists)
    assert program.prompt(prompt).user
    program.write("go")
    assert verifying.communicate() == ("", "")


ENDLESS = [
    "npm run dev",
    "cd web && pnpm dev:api > log 2>&1",
    "python -m http.server 8000",
    "python manage.py runserver",
    "uv run uvicorn app:app --reload",
    "node src/server.js",
    "npx vite --port 3000",
    "flask --app shop run",
    "npm test -- --watch",
    "docker compose up",
    "tail -f app.log",
]
FINITE = [
    "cd server && npm test",
    "pytest tests/server",
    "npx vite build",
    "timeout 9 npm start",
    "docker compose up -d",
    "tail app.log",
    "",
]


@pytest.mark.parametrize("command", ENDLESS + FINITE)
def test_a_loop_does_not_wait_for_a_command_that_never_ends(program, command):
    program.prompt("/ralph-loop fix it")
    answer = stop(program, running=[{**SERVER, "command": command}])
    assert bool(answer.blocked) == (command in ENDLESS)


@pytest.mark.parametrize(("refused", "goes_on"), [("/ralph-loop fix it", False), ("other", True)])
def test_a_loop_whose_prompt_another_hook_refused_does_not_run(program, refused, goes_on):
    ending = {"ending": {"kind": "blocked_by_hook"}}
    row = {"content": f"No.\n\nOriginal prompt: {refused}", "promptSubmitEnding": ending}
    transcript = program.write(program.home / "t.jsonl", f'"blocked_by_hook"\n{json.dumps(row)}\n')
    program.prompt("/ralph-loop fix it")
    program.prompt("hello", transcript_path=transcript)
    step(program)
    assert bool(stop(program).blocked) == goes_on
