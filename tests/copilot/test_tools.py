"""The hooks around tool calls, on Copilot CLI's payloads."""

import json

import pytest

from tenterhook.hooks.agent_usage_reminder import REMINDER as DELEGATE
from tenterhook.hooks.empty_task_response_detector import NOTICE, REQUEST
from tenterhook.hooks.mdsel_reminder import REMINDER
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.copilot.adapter import ADAPTER
from tenterhook.system.request import Request
from tests.support.copilot_session import PAYLOADS, SUBAGENT, Answer, logged
from tests.support.strict_patch_cases import LOOSE_LOSSES, PROOFS
from tests.support.tmux import scratch_tmux

PROVED = "theorem same (n : Nat) : n + 0 = n := by\n  omega\n"
LOG = "".join(f"line {n}\n" for n in range(9000)).replace("line 4000\n", "error: it broke\n")
SAVED = "1798217503146-copilot-tool-output-15955-130b289a.txt"


def patch(new):
    return f"*** Begin Patch\n*** Update File: A.lean\n@@\n-  omega\n+  {new}\n*** End Patch\n"


def test_the_reminder(session, program):
    program.configure({"hooks": {"mdsel-reminder": {"ranged_reads": False}}})
    long = program.write("long.md", "word " * 300)
    told = session.before("Read", {"path": long})
    assert (told.model, REMINDER in told.user) == (REMINDER, True)
    assert session.before("Read", {"path": long, "view_range": [1, 2]}).silent


EDITS = {
    "edit": lambda new: ("Edit", {"path": "A.lean", "old_str": "omega", "new_str": new}),
    "create": lambda new: ("Write", {"path": "A.lean", "file_text": PROVED.replace("omega", new)}),
    "patch": lambda new: ("Edit", patch(new)),
    "the one tool's insert": lambda new: (
        "Edit",
        {"command": "insert", "path": "A.lean", "insert_line": 1, "new_str": f"  {new}"},
    ),
}


@pytest.mark.parametrize("call", EDITS.values(), ids=EDITS)
def test_the_lean_guard_refuses_before_the_change(session, program, call):
    program.write("A.lean", PROVED)
    assert "`same`" in session.before(*call("sorry")).denied
    assert session.before(*call("simp")).silent


def test_a_loss_through_the_shell_is_told_beside_the_output(session, program):
    proof = program.write("A.lean", PROVED)
    session.after("Read", {"path": proof}, PROVED)
    proof.write_text(PROVED.replace("omega", "sorry"))
    told = session.send("PostToolUse.Bash")
    assert ("`same`" in told.model, list(told.fields)) == (True, ["additionalContext"])


def test_rules_and_refusals(session, program):
    sealed = {"on": "read", "files": ["vault/**"], "action": "deny", "message": "Sealed."}
    asks = {"on": "shell", "command": "deploy *", "action": "ask", "message": "Really?"}
    program.configure({"rules": [sealed, asks]})
    secret = program.write("vault/a.txt")
    assert "Sealed." in session.before("Grep", {"paths": ["src", "vault/a.txt"]}).denied
    for place in (secret, [secret]):
        assert "Sealed." in session.before("Grep", {"path": place}).denied
    assert "Sealed." in session.before("Edit", {"command": "view", "path": secret}).denied
    assert "Sealed." in session.before("demo-echo", {"file": secret}).denied
    assert session.send("PreToolUse.Grep").silent
    assert "Really?" in session.before("Bash", {"command": "deploy now"}).asked
    assert "`vim`" in session.before("Bash", {"command": "vim a"}).denied
    assert "command-guard" in session.before("Bash", {"command": "rm -rf ~"}).denied
    assert session.send("PreToolUse.Bash").silent


def decoded(session, case, **fields):
    request = Request(environment=session.program.environment())
    return ADAPTER.decode(session.payload(case, **fields), request, ()).happened


@pytest.mark.parametrize(
    ("name", "tool"),
    [("demo-echo", "mcp"), ("a-b-c_d", "mcp"), ("read_agent", "other"), ("read_bash", "shell")],
)
def test_kinds_of_tool(session, name, tool):
    call, step = decoded(session, "PostToolUse.mcp", tool_name=name)
    assert (call.tool, step.kind) == (tool, "step")


def test_a_commands_exit_code(session):
    cases = ("PostToolUse.Bash", "PostToolUse.Bash-exit-3", "PostToolUse.Bash-large")
    assert [decoded(session, case)[0].failed for case in cases] == [False, True, False]


def preview(path, content=LOG):
    text = json.loads((PAYLOADS / "PostToolUse.Bash-large.json").read_text())["tool_result"]
    first, _, rest = text["text_result_for_llm"].partition("\n")
    heading = f"{first.partition('/')[0]}{path}\n{rest.partition('chars):')[0]}chars):"
    return f"{heading}\n{content[:500]}\n<shellId: 3 completed with exit code 1>"


@pytest.mark.parametrize("tool", ["Bash", "demo-echo"])
def test_the_truncator_reads_the_saved_file(session, program, tool):
    shown = preview(program.write(program.home / "tmp" / SAVED, LOG))
    output = session.after(tool, {"command": "make"}, shown).output
    for part in (SAVED, "error: it broke", "line 8999", "exit code 1>"):
        assert part in output
    assert len(output) <= len(shown)


def test_an_output_cannot_choose_the_file(session, program):
    elsewhere = program.write(SAVED, LOG)
    link = program.write(program.home / "tmp" / SAVED, LOG).with_name(f"1{SAVED}")
    link.symlink_to(elsewhere)
    claims = [
        preview(elsewhere),
        preview(link),
        preview(link.parent / "../../project" / SAVED),
        preview(program.write(program.home / "tmp/notes.txt", LOG)),
        preview(link.with_name(SAVED), "another start\n" * 50),
        preview(link.with_name(SAVED), ""),
    ]
    for claim in claims:
        result = {"text_result_for_llm": claim}
        assert decoded(session, "PostToolUse.mcp", tool_result=result)[0].saved_output == ""
    assert session.after("Bash", {"command": "make"}, claims[0]).silent


def test_context_over_the_hosts_limit_goes_with_the_result(session, program):
    lines = [f"{n} {'∀' * 60}" for n in range(100)]
    program.write("sub/AGENTS.md", "\n".join(lines))
    told = session.after("Write", {"path": "sub/a.txt", "file_text": "a"}, "Created file")
    assert len(told.model.encode()) <= 10_000
    assert told.output.startswith("Created file\n\nInstructions")
    assert (told.output + told.model).split("\n")[-100:] == lines


def test_comments(session, program):
    code = "# increment x\nx += 1\n"
    program.write("n.py", code)
    added = "*** Begin Patch\n*** Add File: n.py\n+# increment x\n+x += 1\n*** End Patch\n"
    assert "increment x" in session.send("PostToolUse.Edit-patch", tool_input=added).model
    program.write("w/new.py", "x = 1\n")
    assert session.send("PostToolUse.Write").silent


@pytest.mark.parametrize("loss", LOOSE_LOSSES.values(), ids=LOOSE_LOSSES)
def test_the_lean_guard_reads_every_form_of_patch(session, program, loss):
    program.write("P.lean", PROOFS)
    assert "BLOCKED" in session.before("Edit", loss).denied
    assert not session.before("Edit", loss.replace("+  sorry", "+  simp")).denied


def test_a_rejected_edit(session, program):
    program.write("sub/x.py", "a = 1\nb = 1\nb = 1\n")
    assert session.send("PostToolUseFailure.Edit-ambiguous").silent  # Not yet seen.
    session.send("PostToolUse.Read")
    assert "did not apply" in session.send("PostToolUseFailure.Edit-ambiguous").model
    near = {"path": "sub/x.py", "old_str": "a = 1\nb = 2", "new_str": "c"}
    assert "b = 1" in session.send("PostToolUseFailure.Edit-not-found", tool_input=near).model


@pytest.mark.parametrize(
    ("error", "formatted"),
    [
        ("Error: Failed to find expected lines in {}/b.txt:\nx", ["a.txt"]),
        ("Failed to apply patch: Error: File already exists: {}/a.txt", []),
        ("Permission denied for {}/b.txt", []),
    ],
)
def test_what_a_failed_patch_has_written_is_an_edit(session, program, error, formatted):
    program.configure({"commands": [{"on": "edit", "run": "sed -i s/messy/tidy/ {files}"}]})
    written = [program.write(f"{name}.txt", "messy\n") for name in "abc"]
    sections = "".join(f"*** Update File: {path.name}\n@@\n-x\n+messy\n" for path in written)
    given = f"*** Begin Patch\n{sections}*** End Patch\n"
    error = error.format(program.project)
    session.send("PostToolUseFailure.Edit-not-found", tool_input=given, error=error)
    assert [path.name for path in written if "tidy" in path.read_text()] == formatted


def test_only_what_the_host_leaves_out_is_sent(session, program):
    globs = '---\n{}: "**/*.py"\n---\n'
    files = {
        "AGENTS.md": "",
        ".github/copilot-instructions.md": "",
        "sub/AGENTS.md": "",
        "sub/README.md": "",
        "w/AGENTS.md": "",
        ".claude/rules/a.md": globs.format("paths"),
        ".github/instructions/a.instructions.md": globs.format("applyTo"),
        ".cursor/rules/a.mdc": globs.format("globs"),
    }
    for name, settings in files.items():
        program.write(name, f"{settings}Mark of {name}!")

    def sent(case, **fields):
        told = session.send(case, **fields).model
        return [name for name in files if f"Mark of {name}!" in told]

    assert sent("PostToolUse.Read") == ["sub/README.md", ".cursor/rules/a.mdc"]
    assert sent("PostToolUse.Edit") == []
    assert sent("PostToolUse.Write") == ["w/AGENTS.md"]
    assert ".claude/rules/a.md" in sent("PostToolUse.Edit", session_id="with no view")
    assert sorted(sent("PostToolUse.Write", session_id="another")) == [
        ".claude/rules/a.md",
        ".cursor/rules/a.mdc",
        ".github/instructions/a.instructions.md",
        "w/AGENTS.md",
    ]


PYTHON = '---\n{}: "**/*.py"\n---\n'


@pytest.mark.parametrize(
    ("name", "settings", "tool", "started_in", "is_sent"),
    [
        (".claude/rules/a.md", "", "Write", "", False),
        (".claude/rules/a.md", PYTHON.format("applyTo"), "Write", "", False),
        (".github/instructions/a.instructions.md", PYTHON.format("globs"), "Write", "", False),
        ("a/.claude/rules/a.md", "", "Read", "", False),
        ("a/.claude/rules/a.md", "", "Write", "a", False),
        ("a/.claude/rules/a.md", "", "Write", "a/b", True),
        ("a/.github/instructions/a.instructions.md", PYTHON.format("applyTo"), "Read", "", False),
        ("a/.github/instructions/a.instructions.md", PYTHON.format("applyTo"), "Write", "a", True),
        ("a/AGENTS.md", "", "Write", "a/b", False),
        ("a/b/AGENTS.md", "", "Write", "a", True),
    ],
)
def test_instructions_in_and_from_subfolders(
    session, program, name, settings, tool, started_in, is_sent
):
    program.write(name, f"{settings}Be brief.")
    given = {"path": program.write("a/b/c.py"), "file_text": ""}
    told = session.send(f"PostToolUse.{tool}", tool_input=given, cwd=program.project / started_in)
    assert ("Be brief." in told.model) == is_sent


def test_files_that_the_host_keeps_from_the_agent(session, program):
    denied = {"sandbox": {"userPolicy": {"filesystem": {"deniedPaths": ["w/AGENTS.md"]}}}}
    program.write(program.home / ".copilot/settings.json", f"// Mine.\n{json.dumps(denied)}")
    kept = [program.write(name, "# Kept\n") for name in ("w/AGENTS.md", program.home / "a.md")]
    assert session.send("PostToolUse.Write").silent
    allowed = [program.write(name, "# Open\n") for name in ("a.md", session.folder / "plan.md")]
    calls = [
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        | {"params": {"name": "mdsel_index", "arguments": {"files": [str(path)]}}}
        for path in (*kept, *allowed)
    ]
    lines = "".join(json.dumps(call) + "\n" for call in calls)
    # The second is Claude Code's entry in `.mcp.json`.
    for flags in (["--host", "copilot"], []):
        done = program.run(
            "mcp", *flags, stdin=lines, env={"COPILOT_AGENT_SESSION_ID": "session-1"}
        )
        assert (done.stdout.count("h1.0 Kept"), done.stdout.count("h1.0 Open")) == (0, 2)


def test_many_searches(session, program):
    program.configure({"hooks": {"agent-usage-reminder": {"searches": 2}}})
    assert session.after("Grep", {"pattern": "a"}, "./a.py\n./b.py\n./c.py").silent
    assert session.send("PostToolUse.Glob").model == DELEGATE


def test_a_tmux_session_is_recalled_after_a_compaction(session, program):
    with scratch_tmux(program.home) as tmux:
        program.env["TMUX_TMPDIR"] = tmux.folder
        session.before("Bash", {"command": (line := "tmux new -ds dev")})
        tmux.shell(line)
        assert session.after("Bash", {"command": line}).silent
        session.send("PreCompact.auto")
        session.row("session.compaction_complete", success=True)
        assert "- dev: tmux" in session.send("PostToolUse.Read").model


def test_a_silent_subagent(session):
    assert session.send("SubagentStop.explore").silent
    assert session.send("SubagentStop.empty").blocked == REQUEST
    assert session.send("SubagentStop.empty", stop_hook_active=True).silent
    failure = {"tool_name": "Agent", "error": "Agent completed but produced no response."}
    assert session.send("PostToolUseFailure.mcp", **failure).model == NOTICE
    assert session.send("PostToolUse.Agent").silent
    agent = session.payload("SubagentStop.empty")["agent_id"]
    session.row("subagent.completed", agent=agent, agentDisplayName="kid")
    assert session.send("UserPromptSubmit.notification").model == NOTICE


def test_a_subagent_belongs_to_the_main_session(session, program):
    session.row("subagent.started", agent=SUBAGENT)
    inner = {"session_id": "inner", "agent_id": "inner", "parent_agent_id": SUBAGENT}
    calls = [
        decoded(session, "PreToolUse.Read-in-subagent"),
        decoded(session, "SubagentStart.explore"),
        decoded(session, "PreToolUse.Read-in-subagent", **inner),
    ]
    found = [(call[0].session.id, call[0].session.agent) for call in calls]
    assert found == [("session-1", SUBAGENT), ("session-1", SUBAGENT), ("session-1", "inner")]
    assert decoded(session, "Stop.in-subagent") == []
    program.write(".cursor/rules/a.mdc", "---\nalwaysApply: true\n---\nBe brief.")
    assert "Be brief." in session.send("SubagentStart.explore").model


def test_the_users_commands(session, program):
    run = {"start": "echo began", "prompt": "echo asked", "edit": "echo untidy; false"}
    run |= {"commit": "echo unlinted; false", "stop": "echo untested; false"}
    program.configure({"commands": [{"on": on, "run": line} for on, line in run.items()]})
    assert "began" in session.send("SessionStart.new").model
    assert "asked" in session.prompt("go").model
    program.write("w/new.py")
    assert "untidy" in session.send("PostToolUse.Write").model
    assert "unlinted" in session.before("Bash", {"command": "git commit -m a"}).denied
    assert "untested" in session.stop().blocked
    assert logged(program, "user-commands", "undelivered") == []


@pytest.mark.parametrize("path", sorted(PAYLOADS.glob("*.json")), ids=lambda path: path.stem)
def test_any_field_may_be_missing_or_of_another_type(session, path):
    request = Request(environment=session.program.environment())
    whole = session.payload(path.stem)
    session.transcript.write_text('[\n{"type": "abort", "data": 1, "timestamp": "9"}\n')
    variants = [{key: whole[key] for key in whole if key != lost} for lost in whole]
    variants += [whole | {key: odd} for key in whole for odd in (None, 7, "\0", [{}])]
    if isinstance(given := whole.get("tool_input"), dict):
        variants += [whole | {"tool_input": given | {key: [7]}} for key in given]
    for payload in variants:
        if ADAPTER.decode(payload, request, ()).happened:
            (handled,) = ADAPTER.dry_run(payload, REGISTRY, request)
            assert [run.failure for run in handled.outcome.runs if run.failure] == []


@pytest.mark.parametrize("flags", [["--host", "copilot"], []], ids=["its own", "Claude Code's"])
def test_input_that_is_no_event_blocks_nothing(session, program, flags):
    done = program.run("hook", *flags, stdin="{")
    assert (done.code, Answer.parse(done.stdout).fields) == (0, {})
    assert "not valid JSON" in Answer.parse(done.stdout).user
