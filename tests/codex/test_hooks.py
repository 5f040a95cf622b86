"""Each hook that acts or advises in Codex, on its captured payloads."""

import json
import shutil

import pytest

from tenterhook.core.context import Context
from tenterhook.core.events import Session as Place
from tenterhook.hooks import auto_update_checker
from tenterhook.hooks.mdsel_reminder import REMINDER
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.codex.adapter import ADAPTER
from tenterhook.hosts.codex.host import Codex
from tenterhook.system.deadline import Deadline
from tenterhook.system.request import Request
from tests.support.codex_payloads import PAYLOADS, captured, update
from tests.support.program import DATA
from tests.support.tmux import scratch_tmux

WHOLE_TURN = 12  # Rows of the transcript.


@pytest.mark.parametrize(
    ("line", "reminds"),
    [
        ("cat long.md long.md", True),
        ("sed -n '1,60p' long.md", True),
        ("head -30 long.md; tail -30 long.md", True),
        ("head -5 long.md", False),
        ("cat long.md | wc -l", False),
        ("cat short.md", False),
    ],
)
def test_the_reminder(codex, program, line, reminds):
    program.write("long.md", "five words on each line\n" * 100)
    program.write("short.md", "# Short\n")
    answer = codex.before_shell(line)
    assert (answer.model, answer.user, answer.denied) == (REMINDER * reminds,) * 2 + ("",)


@pytest.mark.parametrize("reader", ["cat", "sed -n 1,220p"])
def test_loading_a_skill_gets_no_reminder(codex, program, reader):
    for name in ("SKILL.md", "notes.md"):
        program.write(f".agents/skills/own/{name}", "word " * 500)
    assert codex.before_shell(f"{reader} .agents/skills/own/SKILL.md").silent
    assert codex.before_shell(f"{reader} .agents/skills/own/notes.md").model == REMINDER


def test_a_refused_command_gets_no_reminder(codex, program):
    program.write("long.md", "word " * 500)
    answer = codex.before_shell("cat long.md; vim a")
    assert (bool(answer.denied), answer.model) == (True, "")


def test_the_injectors(codex, program):
    for name in ("AGENTS.md", "a/AGENTS.md", "b/AGENTS.md", "c/AGENTS.md", "a/README.md"):
        program.write(name, f"Text of {name.replace('.md', '')}!\n")
    program.write("c/AGENTS.override.md", "Instead.")
    program.write(".claude/rules/py.md", '---\npaths: ["**/*.py"]\n---\nText of the rule!\n')
    for name in ("a/x.py", "b/x.txt", "c/x.txt"):
        program.write(name, "x\n")
    assert codex.after_shell("wc -l a/x.py").silent
    told = codex.after_shell("cat x.py ../c/x.txt", cwd=program.project / "a").model
    found = {line.removeprefix("Text of ") for line in told.split("\n") if "Text of" in line}
    assert found == {"a/AGENTS!", "a/README!", "the rule!"}
    assert codex.after_shell("cat a/x.py").silent
    assert "Text of b/AGENTS!" in codex.after_patch(update("b/x.txt", "y", "x")).model
    fields = {"tool_input": {"command": "cat a/x.py"}}
    assert "Text of a/AGENTS!" in codex.send("PostToolUse.Bash-in-subagent", **fields).model


@pytest.mark.parametrize(
    ("size", "config", "is_sent"),
    [(32_000, "", False), (33_000, "", True), (33_000, "project_doc_max_bytes = 65536", False)],
)
def test_instructions_that_the_host_has_no_room_for(codex, program, size, config, is_sent):
    program.write(program.home / ".codex/config.toml", config)
    program.write("AGENTS.md", "x" * size)
    program.write("a/AGENTS.md", "Text of a!")
    program.project = program.write("a/x.py").parent
    told = codex.after_shell("cat x.py").model
    assert ("Text of a!" in told, "xxx" in told) == (is_sent, False)


def test_a_file_that_a_range_has_printed_whole_is_not_sent_again(codex, program):
    program.write("a/AGENTS.md", "One.\nTwo.\n")
    program.write("a/x.py")
    codex.after_shell("sed -n '1,200p' a/AGENTS.md")
    assert codex.after_shell("cat a/x.py").silent


def test_a_subagent_gets_the_general_rules(codex, program):
    assert codex.send("SubagentStart.default").silent
    program.write(".claude/rules/all.md", "Be brief!\n")
    assert "Be brief!" in codex.send("SubagentStart.default").model


def test_the_projects_rules_hold_in_whichever_folder_a_command_runs(codex, program):
    rule = {"on": "shell", "command": "npm *", "action": "ask"}
    program.write(".tenterhook.json", json.dumps({"rules": [rule]}))
    assert "cannot be asked for here" in codex.before_shell("npm i", cwd=program.home).denied
    assert codex.before_shell("pnpm i", cwd=program.home).silent


@pytest.mark.parametrize(
    ("line", "reason"),
    [("rm -rf .git", "command-guard"), ("vim a", "needs a person"), ("rm -r build; ls", "")],
)
def test_refused_commands(codex, line, reason):
    denied = codex.before_shell(line).denied
    assert (reason in denied, bool(denied)) == (True, bool(reason))


@pytest.mark.parametrize(
    ("prompt", "hook"),
    [
        ("ultrawork on this", "keyword-detector"),
        ("think hard about this", "think-mode"),
        ("First this.\n/own a", "auto-slash-command"),
        ("/borrowed a", "auto-slash-command"),
        ("/off a", ""),
        ("$own a", ""),
    ],
)
def test_prompts(codex, program, prompt, hook):
    for name in (".agents/skills/own/SKILL.md", ".codex/skills/off/SKILL.md"):
        program.write(name, "---\ndescription: d\n---\nDo it.\n")
    program.write(".claude/commands/borrowed.md", "Do $ARGUMENTS.\n")
    program.write(
        program.home / ".codex/config.toml", '[[skills.config]]\nname="off"\nenabled=false'
    )
    assert bool(codex.prompt(prompt).model) == bool(hook)
    assert not hook or "TellModel" in codex.logged(hook)["actions"]


def test_the_start_of_a_session(codex, program):
    assert codex.send("SessionStart.startup").silent
    shutil.copy(DATA / "formats/tracking-1.db", program.write("submissions/tracking.db"))
    assert codex.send("SessionStart.startup").model
    assert codex.logged("context-loader")["actions"] == ["TellModel"]


def test_a_newer_release_is_announced(codex, program):
    url = "http://127.0.0.1:1/latest"
    program.configure({"hooks": {"auto-update-checker": {"release_url": url}}})
    context = Context(
        Codex(Request(environment=program.environment())), Place(cwd="/"), REGISTRY, Deadline(60)
    )
    with auto_update_checker.cache_of(url, context) as known:
        known.newest, known.checked_at = "99.0.0", context.now
    assert "99.0.0 is available" in codex.send("SessionStart.startup").user
    assert codex.send("SessionStart.compact").silent


def test_a_loop(codex):
    started = codex.send("UserPromptSubmit.skill")
    assert ("$cancel-ralph" in started.user, "<" in started.model) == (True, False)
    codex.send("PostToolUse.Bash")
    assert "ITERATION 2/100" in codex.stop().blocked
    done = codex.send(
        "Stop.hook-active", last_assistant_message="&lt;promise&gt;DONE&lt;/promise&gt;"
    )
    assert (done.blocked, "finished" in done.user) == ("", True)
    assert "no loop was started" in codex.prompt("$ralph-loop").blocked


def test_a_command_may_be_a_link_to_its_skill(codex):
    def link(name):
        return f"[${name}](/my home (old)/.codex/skills/{name}/SKILL.md)"

    assert "ITERATION 1/3" in codex.prompt(f"{link('ralph-loop')} f(x) --max-iterations 3").model
    assert codex.stop().blocked.endswith("Task: f(x)")
    assert codex.prompt(link("cancel-ralph")).user
    assert codex.prompt(f"What is {link('ralph-loop')} for?").silent
    assert codex.stop().blocked == ""


@pytest.mark.parametrize("brake", ["an interrupt", "plan mode", "the cap"])
def test_the_brakes(codex, brake):
    codex.prompt(f"$ralph-loop work --max-iterations {1 if brake == 'the cap' else 9}")
    if brake == "an interrupt":
        assert codex.send("Interrupt.user").silent
    elif brake == "plan mode":
        codex.write_transcript(1, ('_kind":"default"', '_kind":"plan"'))
    assert codex.stop().blocked == ""


def test_a_failed_request_is_no_interrupt(codex):
    codex.send("UserPromptSubmit.skill")
    assert codex.send("PostModelRequest.failed").silent
    assert codex.send("UserPromptSubmit.plain", turn_id="next", prompt="go on").silent
    codex.send("PostToolUse.Bash", turn_id="next")
    assert "ITERATION 2/100" in codex.send("Stop.plain", turn_id="next").blocked


@pytest.mark.parametrize("way", ["as a subagent's task", "message", "items"])
def test_an_agent_cannot_start_a_loop(codex, way):
    text = "$ralph-loop work"
    if way == "as a subagent's task":
        codex.send("UserPromptSubmit.in-subagent", prompt=text)
    else:
        given = {way: text if way == "message" else [{"text": text[:4]}, {"text": text[4:]}]}
        codex.send("PreToolUse.spawn_agent", tool_name="multi_agent_v1send_input", tool_input=given)
        codex.prompt(text)
    assert codex.stop().blocked == ""


def test_an_open_plan_continues_the_agent(codex):
    codex.send("PostToolUse.update_plan")
    assert "two (pending)" in codex.stop().blocked
    done = {"plan": [{"step": "one", "status": "completed"}]}
    codex.send("PostToolUse.update_plan", tool_input=done)
    assert codex.stop().silent


def test_a_silent_subagent_is_asked_once(codex):
    assert codex.send("SubagentStop.empty", last_assistant_message="Found it.").silent
    assert "Report now" in codex.send("SubagentStop.empty").blocked
    assert codex.send("SubagentStop.empty", stop_hook_active=True).silent
    assert codex.send("PostToolUse.spawn_agent", tool_response="").silent


def test_searches_in_the_shell_are_counted(codex, program):
    program.configure({"hooks": {"agent-usage-reminder": {"searches": 2}}})
    found = ["".join(f"src/{name}{at}.py\n" for at in range(3)) for name in "ab"]
    assert codex.after_shell("rg -l x", found[0]).silent
    assert "a subagent" in codex.after_shell("rg -l y", found[1]).model


@pytest.mark.parametrize(
    ("rows", "config", "figures"),
    [
        (2, "", "240,020 of 244,800"),
        (7, "model_auto_compact_token_limit = 3_500 # Low.", "3,320 of 3,500"),
        (10, "model_auto_compact_token_limit = 3500", ""),
        (7, "[other]\nmodel_auto_compact_token_limit = 3500", ""),
    ],
)
def test_the_context_is_measured(codex, program, rows, config, figures):
    program.write(program.home / ".codex/config.toml", config)
    codex.write_transcript(rows)
    told = codex.stop().user
    assert (figures in told, "/compact" in told) == (True, bool(figures))


@pytest.mark.parametrize(("origin", "is_headless"), [("codex_exec", True), ("codex-tui", False)])
def test_a_turn_too_long_to_search(tmp_path, origin, is_headless):
    first = f'{{"type":"session_meta","payload":{{"originator":"{origin}"}}}}\n'
    (tmp_path / "rollout").write_text(first + ("x" * 50_000 + "\n") * 100)
    assert Codex(transcript=str(tmp_path / "rollout")).is_headless() == is_headless


def test_a_compaction(codex):
    codex.prompt("Paint the fence.")
    assert codex.send("PreCompact.auto").silent
    assert codex.logged("compaction-context-injector")["undelivered"] == ["TellModel"]
    assert "Paint the fence." in codex.send("SessionStart.compact").model


def test_long_output_is_left_to_the_host(codex, program):
    response = {"content": [{"type": "text", "text": "line\n" * 50_000}]}
    assert codex.send("PostToolUse.mcp", tool_response=response, tool_use_id="call_1").silent
    assert "tool-output-truncator" not in json.dumps(program.log())


def test_notices(codex, notices):
    codex.write_transcript(2)
    codex.send("SubagentStop.empty", last_assistant_message="Early.")
    codex.send("PermissionRequest.Bash")
    codex.write_transcript(WHOLE_TURN)
    codex.stop("All done.")
    codex.send("SubagentStop.empty", last_assistant_message="Late.")
    codex.transcript.write_text('{"type":"turn_context","payload":{"approvals_reviewer":"auto"}}')
    codex.send("PermissionRequest.Bash")
    expected = {"Early.": 0, "your permission": 1, "All done.": 1, "a subagent — Late.": 1}
    assert {words: notices().count(words) for words in expected} == expected


def test_tmux_sessions_are_named_after_a_compaction(codex, program):
    with scratch_tmux(program.home) as tmux:
        program.env |= tmux.env
        line, same = "tmux new -d -s work 'sleep 60'", {"tool_use_id": "exec-2"}
        codex.before_shell(line, **same)
        tmux.shell(line)
        codex.after_shell(line, **same)
        assert "work" in codex.send("SessionStart.compact").model
        assert codex.send("SessionStart.compact", session_id="other").silent
        program.configure({"hooks": {"interactive-bash-session": {"kill_on_exit": True}}})
        codex.send("SessionEnd.other")
        assert tmux.names() == []


def test_the_users_commands(codex, program):
    kinds = ("start", "prompt", "commit", "stop")
    commands = [
        {"on": on, "run": f"echo at-{on}; [ {on} = start -o {on} = prompt ]"} for on in kinds
    ]
    program.configure({"commands": commands})
    assert "at-start" in codex.send("SessionStart.startup").model
    assert "at-prompt" in codex.prompt("go").model
    assert "at-commit" in codex.before_shell("git commit -m a").denied
    program.write("a.txt", "b\n")
    codex.after_patch(update("a.txt", "a", "b"))
    assert "at-stop" in codex.stop().blocked


def test_claude_codes_hooks(codex, program):
    refusal = {"type": "command", "command": "cat >&2; exit 2"}
    hooks = {"hooks": {"PreToolUse": [{"matcher": "Edit|Agent|TodoWrite", "hooks": [refusal]}]}}
    program.write(program.home / ".claude/settings.json", json.dumps(hooks))
    # A copy that Codex does not run must not switch the user's hook off.
    program.write(".codex/hooks.json", json.dumps(hooks))
    assert '"old_string":"a"' in codex.before_patch(update("a.txt", "a", "b")).denied
    assert '"prompt":"look"' in codex.send("PreToolUse.spawn_agent").denied
    assert '"content":"one"' in codex.send("PreToolUse.update_plan").denied
    assert codex.before_shell("cat a.txt").silent


@pytest.mark.parametrize("path", sorted(PAYLOADS.glob("*.json")), ids=lambda path: path.stem)
def test_any_field_may_be_missing_or_of_another_type(path, tmp_path):
    request = Request(environment={"HOME": str(tmp_path)}, folder=str(tmp_path))
    whole = captured(path.stem) | {"cwd": str(tmp_path)}
    if whole["hook_event_name"] == "PostModelRequest":
        assert ADAPTER.decode(whole, request, ()).happened == []
        return
    for key in whole.keys() - {"hook_event_name"}:
        for value in (None, 7, "\0", [{}], {"command": [], "plan": [{"step": 1}], "content": [2]}):
            (handled,) = ADAPTER.dry_run(whole | {key: value}, REGISTRY, request)
            assert [run.failure for run in handled.outcome.runs if run.failure] == []
