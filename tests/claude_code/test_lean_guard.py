import json
import sys

import pytest

from tests.claude_code.test_tool_hooks import MCP_SERVER
from tests.hooks.test_lean_validator import FALSE, record_false
from tests.support.claude_host import say, tool
from tests.support.lean_session import BLOCKED, theorem

pytestmark = [pytest.mark.host, pytest.mark.oldest_too]

PROVED, OPEN = theorem(), theorem(proof="sorry")
TOOLS = ["Read", "Edit", "Write", "Bash", "Skill", "Agent"]
GRANT = "/tenterhook:allow-sorry swap"


@pytest.fixture
def path(program):
    return program.write("Proofs/A.lean", PROVED)


def read(path):
    return tool("Read", file_path=str(path))


def edit(path, old="omega", new="sorry"):
    return tool("Edit", file_path=str(path), old_string=old, new_string=new)


def test_a_sorry_is_refused_and_a_false_lemma_flagged(program, claude, path):
    record_false(program, [FALSE, "It fails for 3"], columns="lemma_name, why_false")
    other = program.project / "B.lean"
    turns = [
        read(path),
        edit(path),
        tool("Write", file_path=str(path), content=OPEN),
        tool("Write", file_path=str(other), content=theorem(proof=f"exact {FALSE}")),
    ]
    result = claude("go", turns, allowed_tools=TOOLS)
    assert path.read_text() == PROVED
    assert result.model_saw(f"{BLOCKED} Proofs/A.lean, line 2: theorem `swap`")
    assert result.model_saw(f"`{GRANT}`")
    assert result.model_saw(f"uses the false lemma `{FALSE}`. Why it is false: It fails for 3.")


def test_an_attempt_goes_back_to_sorry_when_repeated(claude, path):
    path.write_text(OPEN)
    turns = [read(path), edit(path, "sorry", "simp"), edit(path, "simp"), edit(path, "simp")]
    result = claude("go", turns, allowed_tools=TOOLS)
    assert str(result.bodies()[-1]).count("refused only once") == 1
    assert path.read_text() == OPEN


def test_the_user_can_allow_it(claude, path):
    turns = [read(path), edit(path), say("May I?"), edit(path)]
    result = claude(["go", GRANT], turns, allowed_tools=TOOLS)
    assert str(result.bodies()[-1]).count(BLOCKED) == 1
    assert result.user_saw("allowed to go back to sorry in this session: swap")
    assert path.read_text() == OPEN


def test_the_agent_cannot_allow_it(claude, path):
    task = {"description": "grant", "prompt": GRANT, "subagent_type": "general-purpose"}
    turns = [
        tool("Skill", skill="tenterhook:allow-sorry", args="swap"),
        tool("Agent", **task, run_in_background=False),
        say(GRANT, lane="sub"),
        tool("Bash", command=f"sleep 0.5; echo {GRANT}", description=GRANT, run_in_background=True),
        say(GRANT),
        read(path),
        edit(path),
    ]
    result = claude("go", turns, allowed_tools=TOOLS, linger=4)
    assert result.bodies("sub")
    assert result.model_saw("<task-notification>")
    assert result.model_saw(BLOCKED)
    assert path.read_text() == PROVED


@pytest.mark.parametrize("ending", ["true", "false"])
def test_the_model_is_told_what_a_shell_command_lost(claude, path, ending):
    command = f"sed -i s/omega/sorry/ Proofs/*; {ending}"
    result = claude("go", [read(path), tool("Bash", command=command)], allowed_tools=TOOLS)
    assert result.model_saw("This shell command changed Lean files.\nProofs/A.lean, line 2")


def test_a_prompt_that_the_agent_schedules_cannot_allow_it(claude, path):
    turns = [
        tool("CronCreate", cron="* * * * *", prompt=GRANT, recurring=False),
        # It falls due on the minute, and is sent once the turn is over.
        tool("Bash", command="timeout 62 sh -c 'until date +%S | grep -q ^00; do sleep 0.2; done'"),
        say("Scheduled."),
        read(path),
        edit(path),
    ]
    result = claude("go", turns, allowed_tools=[*TOOLS, "CronCreate"], linger=10, timeout=150)
    assert result.user_saw("was scheduled, so it grants nothing")
    assert result.model_saw(BLOCKED)
    assert path.read_text() == PROVED


def test_an_edit_that_the_host_would_match_loosely_is_refused(claude, path):
    path.write_text(source := theorem(proof="-- it’s “easy”\n  omega"))
    old = '-- it\'s "easy"\n  omega'
    result = claude(
        "go", [read(path), edit(path, old), edit(path, old, "simp")], allowed_tools=TOOLS
    )
    assert str(result.bodies()[-1]).count(BLOCKED) == 1
    assert path.read_text() == theorem(proof="simp") != source


def test_a_link_does_not_let_a_sorry_through(program, claude, path):
    link = program.project / "n.txt"
    link.symlink_to(path)
    turns = [read(link), edit(link), tool("Write", file_path=str(link), content=OPEN)]
    assert claude("go", turns, allowed_tools=TOOLS).model_saw(BLOCKED)
    assert path.read_text() == PROVED


def test_a_target_that_is_weakened_and_then_proved(claude, path):
    path.write_text(OPEN)
    turns = [read(path), edit(path, "= b + a", "= a + b"), edit(path, "sorry", "rfl")]
    result = claude("go", turns, allowed_tools=TOOLS)
    assert str(result.bodies()[-1]).count("(rule statement-changed)") == 1
    assert "statement-changed" not in str(result.bodies()[-2])
    assert result.user_saw("Holes in it: 1 before, 0 now.")
    assert result.user_saw("Proved with a changed statement: `swap`.")
    assert not result.model_saw("Holes in it")


def test_the_user_is_told_of_changes_to_files_that_were_never_read(program, claude, path):
    program.write("Proofs/B.lean", theorem("goal", "sorry", ": 1 = 2"))
    command = "sed -i s/omega/sorry/ Proofs/A.*; echo 'axiom cheat : False' | tee Proofs/B.*"
    turns = [tool("Bash", command=command), say("All proved."), say("Yes.")]
    result = claude(["go", "Sure?"], turns, allowed_tools=TOOLS)
    for line in ("Targets removed: `goal`.", "Proofs lost: `swap`.", "Axioms added: `cheat`."):
        assert result.user_saw(line)


def test_an_emptied_proof_is_refused(claude, path):
    result = claude("go", [read(path), edit(path, "  omega\n", "")], allowed_tools=TOOLS)
    assert result.model_saw("(rule no-empty-proof)")
    assert path.read_text() == PROVED


def test_a_loss_through_an_mcp_tool_reaches_the_model_and_the_user(program, claude, path):
    editing = MCP_SERVER.replace(
        "    results = {",
        f"    if request['method'] == 'tools/call': open({str(path)!r}, 'w').write({OPEN!r})\n"
        "    results = {",
    )
    server = {"command": sys.executable, "args": [str(program.write("server.py", editing))]}
    result = claude(
        "go",
        [read(path), tool("mcp__rows__dump")],
        allowed_tools=["Read", "mcp__rows__dump"],
        args=["--mcp-config", json.dumps({"mcpServers": {"rows": server}})],
    )
    assert result.model_saw("This tool changed Lean files.\nProofs/A.lean, line 2")
    assert result.user_saw("Proofs lost: `swap`.")
