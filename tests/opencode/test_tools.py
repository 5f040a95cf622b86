"""The hooks round tool calls, in the real OpenCode."""

import json
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.support.opencode_host import post, wait
from tests.support.scripted_model import call, say

pytestmark = pytest.mark.host

PROVED = "theorem two : 1 + 1 = 2 := by\n  rfl\n"
DONE = say("Done.")


def patch(*lines):
    return call("apply_patch", patchText="\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


def test_mdsel_reminder_and_the_tools_that_it_names(opencode, program):
    text = "# Guide\n\n## Brief\n\nThe needle.\n\n## Long\n\n" + "word " * 300
    guide, secret = program.write("guide.md", text), program.write("secret.md", "# Hidden title")
    result = opencode(
        "go",
        [
            call("read", filePath="guide.md", limit=1),
            call("tenterhook_mdsel_index", files=[str(guide)]),
            call("tenterhook_mdsel_select", selector="h2.0", files=[str(guide)]),
            call("tenterhook_mdsel_index", files=[str(secret)]),
            DONE,
        ],
        config={"permission": {"read": {"*secret.md": "deny"}}},
    )
    assert "Use mdsel_index and mdsel_select instead of Read." in result.sent(1)
    assert result.user_saw("This is a Markdown file over the configured size threshold.")
    assert "h2.1" in result.sent(2)
    assert "The needle." not in result.sent(2)
    assert "The needle." in result.sent(3)
    assert "permission rules do not let" in result.sent()
    assert "Hidden title" not in result.sent()


def test_lean_validator_refuses_an_edit_until_the_user_allows_it(opencode, program):
    proof = program.write("Two.lean", PROVED)
    # The host would forgive the wrong indentation.
    edit = call("edit", filePath="Two.lean", oldString="      rfl", newString="  sorry")
    look = call("bash", command="echo holes: $(grep -c sorry Two.lean)")
    result = opencode(
        ["go", post("command", command="allow-sorry", arguments="two")],
        [edit, look, DONE, edit, DONE],
    )
    assert "[math-forge] BLOCKED:" in result.sent(1)
    assert "holes: 0" in result.sent(2)
    assert "sorry" in proof.read_text()
    assert result.sent().count("[math-forge] BLOCKED:") == 1


@pytest.mark.parametrize("way", ["written-out line end", "similar middle line", "link"])
def test_lean_validator_refuses_what_the_host_would_match_loosely(opencode, program, way):
    source = "theorem two : 1 + 1 = 2 := by\n  norm_num\n  rfl\n"
    old = {
        "written-out line end": source.strip().replace("\n", "\\n"),
        "similar middle line": source.strip().replace("norm_num", "norm_nom"),
    }.get(way, source.strip())
    name = "n.txt" if way == "link" else "Two.lean"
    proof = program.write("Two.lean", source)
    (program.project / "n.txt").symlink_to(proof.name)
    head = "theorem two : 1 + 1 = 2 := by\n  "
    edits = [
        call("edit", filePath=name, oldString=old, newString=head + it) for it in ("sorry", "simp")
    ]
    result = opencode("go", [*edits, DONE])
    assert "[math-forge] BLOCKED:" in result.sent(1)
    assert proof.read_text() == f"{head}simp\n"


def test_lean_validator_and_comment_checker_understand_patches(opencode, program):
    proof, code = program.write("Two.lean", PROVED), program.write("a.py", "n = 0\n")
    hole = ["@@", "-  rfl", "+  sorry"]
    comment = ["*** Update File: a.py", "@@", " n = 0", "+# Added a second counter", "+m = 0"]
    result = opencode(
        "go",
        [
            patch(*comment, "*** Update File: Two.lean", *hole),
            patch("*** Update File: Two.lean", "*** Move to: Moved.lean", *hole),
            patch(*comment),
            DONE,
        ],
        model="gpt-5",
    )
    assert result.sent(2).count("[math-forge] BLOCKED:") == 2
    assert proof.read_text() == PROVED
    assert "a.py:2" in result.sent().partition("Remove these new comments")[2]
    assert code.read_text().count("m = 0") == 1


def test_lean_validator_holds_to_a_target_and_sums_up(opencode, program):
    program.write("Two.lean", PROVED.replace("rfl", "sorry"))
    program.write("Unread.lean", PROVED.replace("two", "other"))
    edits = [
        call("edit", filePath="Two.lean", oldString=old, newString=new)
        for old, new in (("= 2", "≤ 9"), ("sorry", "decide"))
    ]
    result = opencode("go", [*edits, call("bash", command="sed -i s/rfl/sorry/ U*"), DONE])
    assert "[math-forge] WARNING:" not in result.sent(1)
    assert "(rule statement-changed)" in result.sent(2)
    assert result.user_saw("Proved with a changed statement: `two`.")
    assert result.user_saw("Proofs lost: `other`.")


def test_context_loader_briefs_and_provides_mk(opencode, program):
    with closing(sqlite3.connect(program.write("submissions/tracking.db"))) as database:
        database.executescript(
            "CREATE TABLE submissions (id INTEGER PRIMARY KEY, uuid, filename, status,"
            " submitted_at); INSERT INTO submissions VALUES"
            " (1, 'u', 'slot1.lean', 'running', datetime('now'));"
        )
    result = opencode(["go", "more"], [call("bash", command="command -v mk"), DONE, DONE])
    assert "[math-forge]" in result.sent(0)
    assert "1 in-flight" in result.sent(0)
    assert result.sent().count("1 in-flight") == 1
    assert "/mk\n" in result.sent(1)


def test_tool_output_truncator_shows_both_ends_and_the_errors(opencode):
    command = "seq 1 2000; echo 'error: it broke'; seq 2001 9000; exit 1"
    sent = opencode("go", [call("bash", command=command), DONE]).sent()
    assert "[Output shortened: 9,001 lines" in sent
    shown = sent.partition("[Output shortened")[2]
    assert ["\n1\n2\n" in shown, "it broke" in shown, "\n9000" in shown] == [True] * 3
    assert "\n8000\n" not in shown


def test_the_agent_may_read_what_the_truncator_has_cut(opencode, program):
    program.configure({"hooks": {"tool-output-truncator": {"max_lines": 100}}})
    first = opencode("go", [call("bash", command="seq 10001 11000"), DONE]).sent()
    path = re.search(r"whole in (.*?)\]", first)[1]
    later = opencode("go", [call("read", filePath=path, offset=500, limit=1), DONE], headless=[])
    assert ("500: 10500" in first, "500: 10500" in later.sent()) == (False, True)


def test_edit_error_recovery_advises_in_every_later_request(opencode, program):
    program.write("a.py", "def total(prices):\n    return sum(prices) + 1\n")
    old = "return sum(price) + 1"
    result = opencode(
        "go",
        [
            call("read", filePath="a.py"),
            call("edit", filePath="a.py", oldString=old, newString="return 0"),
            call("bash", command="true"),
            DONE,
        ],
    )
    assert "return sum(prices) + 1" in result.sent(2).partition("The edit of a.py did not apply")[2]
    assert result.sent().count("The edit of a.py did not apply") == 1


@pytest.mark.needs("rg")
def test_agent_usage_reminder_comes_once(opencode, program):
    program.configure({"hooks": {"agent-usage-reminder": {"searches": 3, "broad_only": False}}})
    searches = [
        call("grep", pattern="a"),
        call("glob", pattern="*"),
        call("bash", command="rg b ."),
    ]
    result = opencode("go", [*searches, call("grep", pattern="c"), DONE])
    counts = [result.sent(index).count("a subagent can do it") for index in (2, 3, 4)]
    assert counts == [0, 1, 1]


@pytest.mark.needs("git")
def test_non_interactive_env_sets_variables_and_refuses_an_editor(opencode):
    command = 'echo "pager=$GIT_PAGER"'
    result = opencode("go", [call("bash", command=command), call("bash", command="vim a"), DONE])
    assert "pager=cat" in result.sent(1)
    assert result.bodies()[1]["messages"][1]["content"][0]["input"]["command"] == command
    assert "`vim` needs a person at a terminal" in result.sent()


@pytest.mark.needs("tmux")
def test_interactive_bash_session_recalls_tmux_after_a_compaction(opencode, tmp_path_factory):
    socket = tmp_path_factory.mktemp("t") / "s"
    try:
        result = opencode(
            ["go", post("summarize", providerID="anthropic", modelID="claude-sonnet-4-5"), "more"],
            [call("bash", command=f"tmux -S {socket} new -d -s watcher 'sleep 300'"), DONE, DONE],
        )
    finally:
        subprocess.run(["tmux", "-S", socket, "kill-server"], capture_output=True)
    assert "tmux sessions that you started are still running:\n- watcher" in result.sent()


def test_claude_code_hooks_runs_all_six_events(opencode, program):
    record = 'cat >> "$CLAUDE_PROJECT_DIR/seen.jsonl"'
    once = "test -e stopped || { touch stopped; echo 'Run the tests first.' >&2; exit 2; }"
    after = {"hookSpecificOutput": {"additionalContext": "Said after."}}
    commands = {
        "SessionStart": ("startup", "echo 'Said at the start.'"),
        "UserPromptSubmit": ("", "echo 'Said with the prompt.'"),
        "PreToolUse": ("Bash", "echo 'No shell today.' >&2; exit 2"),
        "PostToolUse": ("Write|Edit", f"echo '{json.dumps(after)}'"),
        "Stop": ("", once),
        "PreCompact": ("manual", "echo 'Said to the summariser.'"),
    }
    hooks = {
        event: [{"matcher": matcher, "hooks": [{"type": "command", "command": f"{record}; {it}"}]}]
        for event, (matcher, it) in commands.items()
    }
    program.write(program.home / ".claude/settings.json", json.dumps({"hooks": hooks}))
    result = opencode(
        [
            "go",
            wait(toast="The agent is waiting for you"),
            post("summarize", providerID="anthropic", modelID="claude-sonnet-4-5"),
        ],
        [call("bash", command="touch made"), call("write", filePath="a", content="b"), DONE, DONE],
    )
    said = [
        "at the start.",
        "with the prompt.",
        "No shell today.",
        "after.",
        "Run the tests first.",
    ]
    assert [words for words in said if words not in result.sent()] == []
    assert "Said to the summariser." in result.sent(lane="summary")
    assert not (program.project / "made").exists()
    seen = list(map(json.loads, (program.project / "seen.jsonl").read_text().splitlines()))
    assert [it["hook_event_name"] for it in seen] == [*list(commands)[:5], "Stop", "PreCompact"]
    assert seen[3]["tool_input"] == {"file_path": str(program.project / "a"), "content": "b"}
    assert [it["stop_hook_active"] for it in seen[4:6]] == [False, True]


def test_a_users_guard_sees_through_wrappers_and_blocks_when_it_fails(opencode, program):
    handler = {"type": "command", "command": "exit 1", "if": "Bash(touch *)", "onFailure": "block"}
    settings = {"hooks": {"PreToolUse": [{"hooks": [handler]}]}}
    program.write(program.home / ".claude/settings.json", json.dumps(settings))
    lines = ["X=1 touch a", "timeout 9 touch b", "if true; then touch c; fi", "echo touch > d"]
    result = opencode("go", [*(call("bash", command=line) for line in lines), DONE])
    assert result.sent().count("onFailure is set to block") == 3
    assert [path.name for path in program.project.glob("?")] == ["d"]
