"""Prompts, ends of turns and compressions, on Gemini CLI's payloads."""

import json
import time

import pytest

from tenterhook.base import text
from tenterhook.hooks.compaction_context_injector import INTRODUCTION
from tests.support import forge
from tests.support.gemini_session import WINDOW, captured, context, refusal

LOOP = "[tenterhook /ralph-loop] Work on this until it is finished:\nsort the list"
MENTION = captured("BeforeAgent.file-mention")["prompt"].replace("hello", "{}")
HINT = "User steering update:\n<user_input>\n{}\n</user_input>\nInternal instruction: Re-evaluate."
AT_ONCE = {"hooks": {"session-recovery": {"first_delay_seconds": 0, "max_attempts": 1}}}


@pytest.mark.parametrize(
    ("prompt", "told"),
    [
        (LOOP, "ITERATION 1/100"),
        ("/ralph-loop sort the list", "ITERATION 1/100"),
        ("<hook_context>Hello.</hook_context>\n\n/ralph-loop sort the list", "ITERATION 1/100"),
        (f" {LOOP}", ""),
        (f"<hook_context>{LOOP}</hook_context>\n\ngo", ""),
        (MENTION.format(LOOP), ""),
        ("ultrawork on it", "ultrawork mode"),
        (MENTION.format("[ultrawork] Think hard.\n/review"), ""),
        ("Think hard about it.", "careful thought"),
        ("[System: The reply was empty.] Think hard about it.", ""),
        ("Then this:\n/review a.py", "Review a.py !{date}"),
        ("/borrowed b.py", "Borrow b.py"),
        ("/unknown b.py", ""),
    ],
)
def test_only_the_users_own_words_count(gemini, program, prompt, told):
    program.write(".gemini/commands/review.toml", 'prompt = "Review {{args}} !{date}"')
    program.write(".claude/commands/borrowed.md", "Borrow $ARGUMENTS")
    said = context(gemini.prompt(prompt))
    assert told in said if told else not said


def test_a_command_that_links_outside_is_not_read(gemini, program):
    outside = program.write(program.home / "other.toml", 'prompt = "Secret."')
    program.write(".gemini/commands/keep")
    (program.project / ".gemini/commands/review.toml").symlink_to(outside)
    assert gemini.prompt("Then this:\n/review").silent


def test_the_start_comes_with_the_first_prompt_that_is_not_refused(gemini, program):
    forge.tracking(program.project, [forge.job("Goal.lean", "running")])
    program.write("AGENTS.md", "Heed the root.")
    assert gemini.start("resume").silent
    assert "the task is missing" in refusal(gemini.prompt("/ralph-loop"))
    assert gemini.logged("context-loader", "undelivered") == ["TellModel"]
    told = context(gemini.prompt("go"))
    assert ("QUEUE" in told, "Heed the root." in told) == (True, True)
    assert gemini.prompt("again").silent


@pytest.mark.parametrize(
    ("form", "said"), [("SessionStart", "Heed the root."), ("Read", "mdsel_index")]
)
def test_explain(gemini, program, form, said):
    program.write("AGENTS.md", "Heed the root." + " word" * 300)
    subject = ["AGENTS.md"] if form == "Read" else []
    first = program.run("explain", "--host", "gemini", "--json", form, *subject).json["events"][0]
    assert said in first["for_model"]
    assert not program.state.exists()


@pytest.mark.parametrize(("newest", "told"), [("99.0.0", True), ("0.0.1", False)])
def test_the_notice_of_an_update(gemini, program, newest, told):
    url = "http://127.0.0.1/never-asked"
    program.configure({"hooks": {"auto-update-checker": {"release_url": url}}})
    cache = {"version": 1, "data": {"checked_at": time.time(), "newest": newest}}
    program.write(
        program.state / f"user/releases.{text.digest(url)}.jsonl", json.dumps(cache) + "\n"
    )
    gemini.start()
    assert ("is available" in gemini.prompt("go").user) == told


def test_only_the_last_reply_counts(gemini):
    gemini.prompt(LOOP)
    gemini.model("<promise>DONE</promise>")
    gemini.work()
    reason = gemini.stop("Half.").blocked
    assert reason.startswith("Ralph loop, ITERATION 2/100. Carry on")
    assert gemini.go_on(reason).silent
    gemini.model("<promise>DONE</promise>")
    gemini.replies[-1] = "<prom ise>DONE</promise>"  # The host's join of a stream's pieces.
    assert "finished at ITERATION 2" in gemini.end_turn().user


@pytest.mark.parametrize(
    ("hints", "is_copy", "goes_on"),
    [
        (["please stop"], False, False),
        (["stop using tabs"], False, True),
        (["wait", "go on"], False, True),
        (["please stop"], True, True),
    ],
)
def test_a_steering_hint_can_halt_a_loop(gemini, hints, is_copy, goes_on):
    gemini.prompt(LOOP)
    for hint in hints:
        gemini.row("user", [{"text": HINT.format(hint)}, {"functionResponse": {}}])
        gemini.row("gemini", [{"text": "Tidying up."}] if is_copy else "Tidying up.")
        gemini.work()
    assert bool(gemini.stop().blocked) == goes_on
    gemini.prompt("carry on")
    gemini.work()
    assert gemini.stop().blocked


@pytest.mark.parametrize(("hint", "goes_on"), [("please stop", False), ("use tabs", True)])
def test_a_steering_hint_that_comes_as_a_prompt(gemini, hint, goes_on):
    gemini.prompt(HINT.format(hint))
    gemini.send("AfterTool.write_todos")
    assert bool(gemini.stop().blocked) == goes_on


def test_narration_does_not_keep_a_loop_from_stalling(gemini, program):
    program.configure({"hooks": {"ralph-loop": {"stall_iterations": 2}}})
    gemini.prompt(LOOP)
    gemini.go_on(gemini.stop().blocked)
    gemini.after("update_topic", title="Thinking")
    assert "it stalled" in gemini.stop().user


@pytest.mark.parametrize("has_transcript", [True, False])
def test_nothing_continues_after_a_failure(gemini, program, has_transcript):
    program.configure({"commands": [{"on": "stop", "run": "echo >> ran"}]})
    gemini.prompt(LOOP)
    gemini.go_on(gemini.stop("Half.").blocked)
    (program.project / "ran").unlink(missing_ok=True)
    if has_transcript:
        gemini.model("Let me look.", toolCalls=[{"name": "glob", "status": "success"}])
    else:
        gemini.transcript.write_text("")
    answer = gemini.end_turn()
    assert ("decision" in answer.json, "not resuming" in answer.user) == (False, True)
    assert program.log()[-1]["event"] == "api_failure"
    assert not (program.project / "ran").exists()


@pytest.mark.parametrize(
    ("error", "resumes"),
    [
        ('{"error":{"code":503,"message":"Busy."}}', True),
        ("Try later. (Status: RESOURCE_EXHAUSTED)", True),
        ('{"error":{"code":403,"message":"No."}}', False),
        ('{"error":{"code":400,"message":"Bad."}}', False),
    ],
)
def test_session_recovery(gemini, program, error, resumes):
    program.configure(AT_ONCE)
    gemini.prompt("go")
    reason = gemini.fail(error).blocked
    assert ("Carry on" in reason) == resumes
    if resumes:
        assert "resumed after" in gemini.go_on(reason).user
        assert not gemini.fail(error).blocked


@pytest.mark.parametrize(
    ("in_terminal", "note", "ends"),
    [
        (True, ("info", "Request cancelled."), True),
        (True, ("info", "Something else."), True),
        (True, ("error", "[API Error: Bad.]"), False),
        (True, ("warning", "Agent execution blocked: Not now."), False),
        (False, ("info", "Something else."), False),
    ],
)
def test_a_turn_with_no_end(gemini, in_terminal, note, ends):
    gemini.start(in_terminal=in_terminal)
    gemini.prompt(LOOP)
    gemini.row(*note)
    assert ("your interrupt ended it" in gemini.prompt("next").user) == ends


def test_esc_while_the_hooks_run_holds_the_continuation_back(gemini, program):
    note = json.dumps({"type": "info", "content": "Request cancelled."}, separators=(",", ":"))
    check = {"on": "stop", "run": f"echo '{note}' >> '{gemini.transcript}'; false"}
    program.configure({"commands": [check]})
    gemini.prompt("go")
    program.write("w/new.py", "x = 1\n")
    gemini.send("AfterTool.write_file")
    assert not gemini.stop().blocked
    assert gemini.logged("user-commands", "undelivered") == ["KeepGoing"]


@pytest.mark.parametrize("in_terminal", [True, False])
def test_another_hooks_continuation_is_not_the_users(gemini, in_terminal):
    gemini.start(in_terminal=in_terminal)
    gemini.prompt("go")
    gemini.stop()
    assert gemini.go_on(LOOP).silent
    assert not gemini.stop().blocked
    if not in_terminal:
        gemini.start("resume")
    assert "ITERATION 1/100" in gemini.prompt(LOOP).user


def test_a_bridged_stop_hook_knows_that_it_has_blocked(gemini, program):
    command = """grep -q '"stop_hook_active":true' || { echo Again. >&2; exit 2; }"""
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}
    program.write(program.home / ".claude/settings.json", json.dumps({"hooks": hooks}))
    gemini.prompt("go")
    reason = gemini.stop().blocked
    assert "Again." in reason
    gemini.go_on(reason)
    assert not gemini.stop().blocked


@pytest.mark.parametrize(
    ("steps", "nudges"),
    [
        ([], True),
        (["Switched to Plan Mode."], False),
        (["enter_plan_mode"], False),
        (["enter_plan_mode", "exit_plan_mode"], True),
        (["Switched to Plan Mode.", "run_shell_command"], True),
    ],
)
def test_open_todos_outside_plan_mode(gemini, steps, nudges):
    results = {"enter_plan_mode": "Switching to Plan mode.", "exit_plan_mode": "Plan approved."}
    for note in (step for step in steps if " " in step):
        gemini.row("info", note)
    gemini.prompt("go")
    gemini.send("AfterTool.write_todos")
    for tool in (step for step in steps if " " not in step):
        gemini.after(tool, {"llmContent": results.get(tool, "Fine.")})
    assert ("2 of 2 todos" in gemini.stop().blocked) == nudges


def test_a_session_that_starts_in_plan_mode_is_not_nudged(gemini):
    gemini.settings({"general": {"defaultApprovalMode": "plan"}})
    gemini.start()
    gemini.send("AfterTool.write_todos")
    assert not gemini.stop().blocked


@pytest.mark.parametrize(("status", "nudges"), [("open", True), ("closed", False)])
def test_the_task_tracker(gemini, program, status, nudges):
    task = {"id": "3f0bd5", "title": "One", "status": status, "dependencies": []}
    program.write(gemini.folder / "session-1/tracker/3f0bd5.json", json.dumps(task))
    gemini.send("AfterTool.tracker_create_task")
    assert ("#3f0bd5 One (pending)" in gemini.stop().blocked) == nudges


@pytest.mark.parametrize(
    ("tokens", "threshold", "warns"),
    [(500_000, None, True), (500_000, 0.9, False), (9000, None, False)],
)
def test_a_context_that_fills_up(gemini, tokens, threshold, warns):
    gemini.settings({"model": {"compressionThreshold": threshold}})
    told = gemini.stop(tokens=tokens).user
    assert ("(500,000 of 524,288 tokens)" in told, "run /compress." in told) == (warns, warns)


def test_the_record_follows_a_compression_once(gemini, program):
    program.write("AGENTS.md", "Heed the root.")
    gemini.prompt("sort the list")
    gemini.compress()
    gemini.model()
    gemini.send("BeforeTool.read_file")
    gemini.model()
    gemini.model()
    told = context(gemini.work())
    assert [part in told for part in (INTRODUCTION, "sort the list", "Heed the root.")] == [
        True
    ] * 3
    assert gemini.work().silent


def overflow(gemini, tokens=WINDOW - 100):
    gemini.model(tokens=tokens, toolCalls=[{"name": "read_file", "status": "success"}])
    gemini.row("info", "Sending this message (900000 tokens) might exceed the context window limit")
    return gemini.end_turn()


def test_a_full_conversation_is_emptied_a_bounded_number_of_times(gemini, program):
    program.configure(
        {"hooks": {"anthropic-context-window-limit-recovery": {"max_compactions": 1}}}
    )
    program.write("AGENTS.md", "Heed the root.")
    gemini.start(in_terminal=True)
    gemini.prompt("sort the list")
    answer = overflow(gemini)
    assert (answer.specific, "is emptied" in answer.user) == ({"clearContext": True}, True)
    gemini.transcript = program.write(gemini.folder / "chats/second.jsonl")
    told = context(gemini.send("BeforeAgent.continuation", prompt=answer.blocked))
    assert ("sort the list" in told, "Heed the root." in told) == (True, True)
    answer = overflow(gemini)
    assert (list(answer.json), "Run /compress or" in answer.user) == (["systemMessage"], True)


@pytest.mark.parametrize(
    ("tokens", "stopped", "said"), [(400_000, False, "is kept"), (WINDOW, True, "hand-off note")]
)
def test_any_other_conversation_is_kept(gemini, program, tokens, stopped, said):
    gemini.prompt("sort the list")
    if stopped:
        program.run("stop")
    answer = overflow(gemini, tokens)
    assert (list(answer.json), said in answer.user) == (["systemMessage"], True)


def test_notices(gemini, program):
    program.configure({"commands": [{"on": "notice", "run": "cat >> notices"}]})
    gemini.start()
    gemini.prompt("go")
    gemini.send("Notification.ToolPermission")
    gemini.send("Notification.ToolPermission", notification_type="Other")
    gemini.stop("All sorted.")
    notices = (program.project / "notices").read_text()
    assert (notices.count("needs your permission"), notices.count("All sorted.")) == (1, 1)
    assert gemini.logged("session-notification", "undelivered") == ["Notify", "Notify"]


@pytest.mark.parametrize("junk", [None, 7, [{"text": 7}], {"error": {"type": []}}, "\0/%ff"])
def test_damaged_payloads(gemini, junk):
    keys = ["prompt", "prompt_response", "source", "tool_response", "mcp_context", "details"]
    damage = dict.fromkeys([*keys, "transcript_path", "timestamp", "cwd"], junk)
    given = dict.fromkeys(["file_path", "old_string", "new_string", "command", "dir_path"], junk)
    gemini.row("gemini", "", tokens=junk, toolCalls=junk, timestamp=junk)
    payloads = [gemini.payload("AfterAgent.plain")]
    for name in (
        "BeforeAgent.plain",
        "AfterAgent.plain",
        "BeforeTool.replace",
        "AfterTool.run_shell_command",
    ):
        payloads.append(gemini.payload(name, **damage, tool_input=given))
    for payload in payloads:
        answer = gemini.send("AfterAgent.plain", **payload)
        assert ("decision" in answer.json, "nothing was checked" in answer.user) == (False, False)
