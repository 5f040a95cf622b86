"""The hooks around tool calls, on Gemini CLI's payloads."""

import json

import pytest

from tenterhook.hooks.agent_usage_reminder import REMINDER as DELEGATE
from tenterhook.hooks.empty_task_response_detector import NOTICE
from tenterhook.hooks.mdsel_reminder import REMINDER
from tests.support.gemini_session import captured, context, refusal
from tests.support.tmux import scratch_tmux

PROVED = "theorem same (number : Nat) : number + 0 = number := by\n  simp only [Nat.add_zero]\n"
PROOF = "  simp only [Nat.add_zero]"
SHELL = "run_shell_command"


@pytest.mark.parametrize(("words", "reminds"), [(300, True), (30, False)])
def test_the_reminder_waits_for_the_result(gemini, program, words, reminds):
    program.write("a.md", "word " * words)
    before = gemini.send("BeforeTool.read_file")
    assert (context(before), REMINDER in before.user) == ("", reminds)
    assert (REMINDER in context(gemini.send("AfterTool.read_file"))) == reminds
    assert gemini.logged("mdsel-reminder").count("TellModel") == reminds
    assert gemini.logged("mdsel-reminder", "undelivered") == []


def test_a_note_finds_a_search_that_has_added_to_its_arguments(gemini, program):
    tip = {"on": "read", "files": ["*.md"], "action": "tell", "message": "Mind the gap."}
    program.configure({"rules": [tip]})
    program.write("a.md")
    given = {"pattern": "hello", "include_pattern": "*.md"}
    assert gemini.before("grep_search", **given).silent
    assert "Mind the gap." in context(gemini.after("grep_search", **given, context=50))


@pytest.mark.parametrize(
    ("path", "old", "new", "refused"),
    [
        ("Proof.lean", PROOF, "  sorry", True),
        ("Proof.lean", PROOF, "  omega", False),
        ("Proof.lean", "simp  only [ Nat.add_zero ]", "sorry", True),
        ("Proof.lean", "simp only [Nat.add_zer0]", "sorry", True),
        ("Proof.lean", "simp only [Nat.add_zer0]", "omega", False),
        ("Proof.lean", "exact Nat.add_comm _ _", "sorry", False),
        ("Proof.lean", "", "sorry", False),
        ("New.lean", "", "theorem open : True := sorry", False),
        ("@src/Proof.lean", PROOF, "  sorry", True),
        ("src/Proof%2Elean", PROOF, "  sorry", True),
        ("src/Pro\0of.lean", PROOF, "  sorry", True),
        ("other/Proof.lean", PROOF, "  sorry", False),
    ],
)
def test_the_lean_guard_before_replace(gemini, program, path, old, new, refused):
    program.write("src/Proof.lean", PROVED)
    answer = gemini.before("replace", file_path=path, old_string=old, new_string=new)
    assert ("/allow-sorry same" in refusal(answer)) == refused


@pytest.mark.parametrize("old", ["trivial", "\ttrivial "])
def test_allow_multiple_reaches_a_later_proof(gemini, program, old):
    program.write("Proof.lean", "/-\ntrivial\n-/\ntheorem fine : True := by\n  trivial\n")
    edit = {"old_string": old, "new_string": "sorry", "allow_multiple": True}
    assert "fine" in refusal(gemini.before("replace", file_path="Proof.lean", **edit))


@pytest.mark.parametrize(("proof", "refused"), [("  sorry", True), ("  omega", False)])
def test_the_lean_guard_before_write_file(gemini, program, proof, refused):
    program.write("Proof.lean", PROVED)
    content = PROVED.replace(PROOF, proof)
    answer = gemini.before("write_file", file_path="Proof.lean", content=content)
    assert bool(refusal(answer)) == refused


@pytest.mark.parametrize(("proof", "told"), [("  sorry", True), ("  omega", False)])
def test_an_edit_that_a_model_repaired_is_judged_by_its_result(gemini, program, proof, told):
    path = program.write("Proof.lean", result := PROVED.replace(PROOF, proof))
    shown = {"filePath": path, "originalContent": PROVED, "newContent": result}
    edit = {"file_path": "Proof.lean", "old_string": "number", "new_string": "number "}
    answer = gemini.after("replace", {"llmContent": "Done.", "returnDisplay": shown}, **edit)
    assert ("/allow-sorry same" in context(answer)) == told


@pytest.mark.parametrize(("line", "told"), [("# Set a to 2\na = 2", True), ("a = 2", False)])
def test_the_comment_checker(gemini, program, line, told):
    payload = gemini.payload("AfterTool.replace")
    shown = payload["tool_response"]["returnDisplay"]
    shown["newContent"] = shown["originalContent"].replace("a = 1", line)
    payload["tool_input"]["new_string"] = line
    program.write("sub/x.py", shown["newContent"])
    assert ("Set a to 2" in context(gemini.send("AfterTool.replace", **payload))) == told


def test_advice_on_a_rejected_edit_keeps_the_hosts_message(gemini, program):
    program.write("sub/x.py", "a = 1\nb = 1\nb = 1\n")
    assert gemini.send("AfterTool.replace-ambiguous").silent
    gemini.send("AfterTool.read_file-with-context")
    error = captured("AfterTool.replace-ambiguous")["tool_response"]["error"]["message"]
    reason = refusal(gemini.send("AfterTool.replace-ambiguous"))
    assert reason.startswith(f"{error}\n\nThe edit of sub/x.py did not apply.")


@pytest.mark.parametrize(
    ("kind", "delivered"), [("shell_execute_error", True), ("sandbox_expansion_required", False)]
)
def test_an_error_that_the_host_acts_on_is_left_alone(gemini, program, kind, delivered):
    tip = {"on": "shell", "command": "ls", "action": "tell", "message": "Try glob."}
    program.configure({"rules": [tip]})
    gemini.before(SHELL, command="ls")
    answer = gemini.after(SHELL, {"error": {"message": "No.", "type": kind}}, command="ls")
    assert ("Try glob." in refusal(answer)) == delivered
    assert gemini.logged("user-rules", "actions" if delivered else "undelivered") == ["TellModel"]


def test_a_long_result_is_never_replaced(gemini):
    assert gemini.after(SHELL, {"llmContent": "line\n" * 50_000}, command="seq 9").silent


@pytest.mark.parametrize(("report", "told"), [("", True), ("It is in a.md.", False)])
def test_a_subagents_empty_report(gemini, report, told):
    response = captured("AfterTool.invoke_agent-empty")["tool_response"]
    part = response["llmContent"][0]
    part["text"] = part["text"].replace('""', json.dumps(report))
    answer = gemini.send("AfterTool.invoke_agent-empty", tool_response=response)
    assert (NOTICE in context(answer)) == told


@pytest.mark.parametrize(
    ("status", "own_search", "reminds"),
    [("scheduled", False, False), ("scheduled", True, True), ("cancelled", False, True)],
)
def test_only_the_main_agents_searches_count(gemini, program, status, own_search, reminds):
    program.configure({"hooks": {"agent-usage-reminder": {"searches": 1}}})
    calls = [
        {"id": "call-1", "name": "invoke_agent", "args": {"prompt": "Look."}, "status": status}
    ]
    calls += [{"name": "grep_search", "args": {"pattern": "x"}, "status": status}] * own_search
    gemini.model(toolCalls=calls)
    found = "Found 3 matches:" + "".join(f"\n---\nFile: {name}.py\nL1: x" for name in "abc")
    answer = gemini.after("grep_search", {"llmContent": found}, pattern="x", context=50)
    assert (DELEGATE in context(answer)) == reminds


@pytest.mark.parametrize(
    ("tool", "given", "refused"),
    [
        (SHELL, {"command": "vim notes"}, True),
        (SHELL, {"command": "rm -r .git"}, True),
        (SHELL, {"command": "rm -r ../.git", "dir_path": "vault"}, True),
        (SHELL, {"command": "cat plan.txt", "dir_path": "vault"}, True),
        (SHELL, {"command": "cat plan.txt"}, False),
        ("read_file", {"file_path": "@vault/plan.txt"}, True),
        ("read_many_files", {"include": ["a.md", "vault/plan.txt"]}, True),
        ("read_many_files", {"include": ["vault/*.txt"]}, True),
        ("read_many_files", {"include": ["a.md", "docs/*.md"]}, False),
        ("grep_search", {"pattern": "x", "dir_path": "vault"}, True),
        ("mcp_files_open", {"path": "vault/plan.txt"}, True),
    ],
)
def test_guards_and_rules(gemini, program, tool, given, refused):
    program.configure({"rules": [{"on": "read", "files": ["vault/**"], "action": "deny"}]})
    program.write("vault/plan.txt", "secret")
    assert bool(refusal(gemini.before(tool, **given))) == refused


@pytest.mark.parametrize(
    ("command", "refused"),
    [
        ("cmd.exe /c rm -r .git", True),
        (r'CMD /d /s /C "rm -r \".git\""', True),
        ('pwsh -NoProfile -Command "cat vault/plan.txt"', True),
        ("'/opt/power shell/pwsh' -c 'rm -r ''.git'''", True),
        ("/bin/bash -c rm -r .git", True),
        ("sh -c 'powershell -c rm -r .git'", True),
        ("sh -c 'cmd; rm -r .git' && echo done", True),
        ("bash -c 'echo rm -r .git'", False),
        ("cmd /c echo rm -r .git", False),
        ("echo cmd /c rm -r .git", False),
    ],
)
def test_a_command_is_judged_without_the_shell_that_the_host_drops(
    gemini, program, command, refused
):
    program.configure({"rules": [{"on": "read", "files": ["vault/**"], "action": "deny"}]})
    program.write("vault/plan.txt", "secret")
    assert bool(refusal(gemini.before(SHELL, command=command))) == refused


@pytest.mark.parametrize(
    ("in_terminal", "tool", "decision"),
    [(True, "read_file", "ask"), (False, "read_file", "deny"), (True, "mcp_files_open", "deny")],
)
def test_a_rule_asks_only_where_the_host_would(gemini, program, in_terminal, tool, decision):
    rule = {"on": "read", "files": ["*.txt"], "action": "ask", "message": "Sure?"}
    program.configure({"rules": [rule]})
    gemini.start(in_terminal=in_terminal)
    gemini.prompt("go")
    answer = gemini.before(tool, file_path=program.write("plan.txt"))
    assert answer.json["decision"] == decision
    assert "Sure?" in (answer.user if decision == "ask" else refusal(answer))


@pytest.mark.parametrize(
    ("command", "decision"),
    [("touch .gemini/notes", "ask"), ("touch gemini-app", "ask"), ("touch a; gemini", "deny")],
)
def test_a_command_that_only_mentions_the_host_is_asked_about(gemini, program, command, decision):
    program.configure({"rules": [{"on": "shell", "command": "touch *", "action": "ask"}]})
    gemini.start(in_terminal=True)
    gemini.prompt("go")
    assert gemini.before(SHELL, command=command).json["decision"] == decision


@pytest.mark.parametrize(
    ("ignore_file", "settings", "sent"),
    [
        ("", {}, {"agents", "readme", "rule"}),
        ("", {"context": {"fileName": ["AGENTS.md"]}}, {"readme", "rule"}),
        (".geminiignore", {}, {"readme", "rule"}),
        ("sub/.gitignore", {}, {"readme", "rule"}),
        (
            ".gitignore",
            {"context": {"fileFiltering": {"respectGitIgnore": False}}},
            {"agents", "readme", "rule"},
        ),
    ],
)
def test_the_injectors(gemini, program, ignore_file, settings, sent):
    gemini.settings(settings)
    program.write("sub/AGENTS.md", "Heed the agents.")
    program.write("sub/README.md", "Heed the readme.")
    program.write(".claude/rules/python.md", '---\npaths: ["**/*.py"]\n---\nHeed the rule.')
    program.write("sub/x.py")
    if ignore_file:
        program.write(ignore_file, "# Private.\nAGENTS.md\n")
    told = context(gemini.send("AfterTool.read_file-with-context"))
    assert {name for name in ("agents", "readme", "rule") if f"Heed the {name}" in told} == sent
    assert gemini.send("AfterTool.read_file-with-context").silent


POLICY = "[[rule]]\ntoolName = 'read_file'\nargsPattern = 'sealed'\ndecision = 'deny'\npriority = 9"


@pytest.mark.parametrize(
    ("name", "shown"),
    [("open.md", True), ("ignored.md", False), ("sealed.md", False), ("../outside.md", False)],
)
def test_the_markdown_tools_open_what_read_file_would(gemini, program, name, shown):
    program.write(".geminiignore", "ignored.md\n")
    program.write(program.home / ".gemini/policies/own.toml", POLICY)
    call = {"name": "mdsel_index", "arguments": {"files": [str(program.write(name, "# Title"))]}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    answer = program.run("mcp", "--host", "gemini", stdin=json.dumps(request) + "\n")
    assert ("Title" in answer.stdout, bool(answer.json["result"].get("isError"))) == (
        shown,
        not shown,
    )


def test_a_formatter_runs_after_a_write_only(gemini, program):
    program.configure({"commands": [{"on": "edit", "run": "echo bad {files}; false"}]})
    program.write("w/new.py", "x = 1\n")
    assert gemini.send("AfterTool.read_file").silent
    assert "bad w/new.py" in context(gemini.send("AfterTool.write_file")).replace("./", "")


@pytest.mark.needs("tmux")
def test_the_agents_tmux_session_ends_with_the_session(gemini, program):
    program.configure({"hooks": {"interactive-bash-session": {"kill_on_exit": True}}})
    with scratch_tmux(program.home) as tmux:
        program.env |= tmux.env
        tmux.shell("tmux new-session -d -s users")
        command = "tmux new-session -d -s agents"
        gemini.before(SHELL, command=command)
        tmux.shell(command)
        gemini.after(SHELL, command=command)
        assert [gemini.send("SessionEnd.exit").silent for _ in range(2)] == [True, True]
        assert tmux.names() == ["users"]


def bridge(program, event, command, matcher=""):
    groups = [{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]
    program.write(program.home / ".claude/settings.json", json.dumps({"hooks": {event: groups}}))


@pytest.mark.parametrize(
    ("tool", "given", "name", "expected"),
    [
        (SHELL, {"command": "ls", "is_background": True}, "Bash", {"run_in_background": True}),
        (
            "web_fetch",
            {"prompt": "Sum up http://localhost/a"},
            "WebFetch",
            {"url": "http://localhost/a"},
        ),
        ("grep_search", {"pattern": "x", "dir_path": "sub"}, "Grep", {"path": "sub"}),
        (
            "replace",
            {"file_path": "a", "old_string": "b", "new_string": "c"},
            "Edit",
            {"new_string": "c"},
        ),
    ],
)
def test_bridged_hooks_get_claude_codes_names(gemini, program, tool, given, name, expected):
    bridge(program, "PreToolUse", "cat >&2; exit 2", name)
    assert (
        json.loads(refusal(gemini.before(tool, **given)))["tool_input"].items() >= expected.items()
    )


@pytest.mark.parametrize(
    ("name", "runs"), [("run_shell_command", True), ("run_shell_command-exit-3", False)]
)
def test_a_bridged_hook_follows_only_a_command_that_succeeded(gemini, program, name, runs):
    bridge(program, "PostToolUse", "cat >&2; exit 2")
    told = context(gemini.send(f"AfterTool.{name}"))
    assert (json.loads(told)["tool_response"]["stdout"] if told else "") == "hi\nerr" * runs


def test_a_migrated_hook_does_not_run_twice(gemini, program):
    command = "echo $CLAUDE_PROJECT_DIR >&2; exit 2"
    bridge(program, "PreToolUse", command)
    assert refusal(gemini.send("BeforeTool.mcp"))
    copy = {"type": "command", "command": command.replace("CLAUDE", "GEMINI")}
    gemini.settings({"hooks": {"BeforeTool": [{"hooks": [copy]}]}})
    assert gemini.send("BeforeTool.mcp").silent


def test_a_migrated_entry_of_ours_does_nothing(gemini, program):
    program.write("AGENTS.md", "Heed this.")
    program.configure({"commands": [{"on": "start", "run": "touch ran"}]})
    answer = program.run(stdin=json.dumps(gemini.payload("SessionStart.startup"), default=str))
    assert (answer.silent, (program.project / "ran").exists()) == (True, False)
