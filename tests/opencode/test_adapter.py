"""From the plugin's requests to events, and what the host can tell."""

import json
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenterhook.base import globs
from tenterhook.core import events
from tenterhook.edits import changes, patches
from tenterhook.hosts.opencode import payload, tools
from tenterhook.hosts.opencode.host import OpenCode
from tenterhook.session import failures
from tenterhook.system.request import PROCESS
from tests.support.program import DATA

SESSION = events.Session(cwd="/project", id="ses_1", window=200_000)
HOST = OpenCode(PROCESS, {"directory": "/project", "worktree": "/project", "servers": ["m", "m x"]})


def captured(name):
    return json.loads((DATA / f"payloads/opencode/{name}.json").read_text())


def finished_call(name):
    found = captured(f"tool.execute.after.{name}")
    return tools.tool_call(events.AFTER_TOOL, found["input"] | found["output"], SESSION, HOST)


CALLS = {
    "read": {"tool": events.READ},
    "write": {"tool": events.WRITE, "path": "/project/n.py"},
    "edit": {"tool": events.EDIT, "path": "/project/a.txt"},
    "bash-truncated": {"tool": events.SHELL, "failed": False},
    "bash-aborted": {"tool": events.SHELL, "failed": True},
    "grep": {"tool": events.SEARCH},
    "glob": {"tool": events.SEARCH},
    "mcp": {"tool": events.MCP, "server": "m"},
    "task": {"tool": events.TASK, "output": "", "background": False},
}


@pytest.mark.parametrize(("name", "expected"), CALLS.items(), ids=CALLS)
def test_captured_calls(name, expected):
    call = finished_call(name)
    assert {field: getattr(call, field) for field in expected} == expected


def test_captured_patch_and_todos():
    found = tools.changes(finished_call("apply_patch"), {"/project/a.txt": "alpha\nbeta\n"})
    assert [(it.path, it.content) for it in found] == [
        ("/project/a.txt", "gamma\nbeta\n"),
        ("/project/new.py", "# c\n"),
    ]
    assert all(todo.text and todo.status for todo in finished_call("todowrite").todos)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("400", failures.OTHER),
        ("401", failures.AUTHENTICATION),
        ("529", failures.OVERLOAD),
        ("overflow", failures.OVERFLOW),
    ],
)
def test_captured_errors(name, expected):
    error = captured(f"event.session.error.{name}")["input"]["event"]["properties"]["error"]
    data = error["data"]
    fields = {"name": error["name"], "message": data["message"], "status": data.get("statusCode")}
    assert failures.classify(payload.turn_end({"error": fields}, SESSION)) == expected


TURN_ENDS = {
    "finished": ({"finish": "stop"}, events.STOP),
    "aborted": ({"error": {"name": "MessageAbortedError"}}, events.INTERRUPT),
    "aborted during a retry": ({}, events.INTERRUPT),
    "refused": ({"finish": "tool-calls", "calls": True}, events.INTERRUPT),
    "refused, called a stop": ({"finish": "stop", "calls": True}, events.INTERRUPT),
    "refused earlier": ({"finish": "stop", "refused": True}, events.STOP),
    "summary": ({"finish": "stop", "summary": True}, None),
}


@pytest.mark.parametrize(("fields", "kind"), TURN_ENDS.values(), ids=TURN_ENDS)
def test_turn_ends(fields, kind):
    assert getattr(payload.turn_end(fields, SESSION), "kind", None) == kind


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [({"retryAfter": "7"}, 7), ({"retryAfterMs": "1500"}, 1.5), ({"retryAfter": "Friday"}, 0)],
)
def test_retry_after(headers, seconds):
    assert payload.turn_end({"error": {"name": "E", **headers}}, SESSION).retry_after == seconds


@pytest.mark.parametrize(
    ("limit", "compaction", "point"),
    [
        ({"context": 200_000, "output": 64_000}, {}, 168_000),
        ({"context": 200_000, "output": 8000}, {}, 192_000),
        ({"context": 400_000, "input": 272_000, "output": 128_000}, {}, 252_000),
        ({"context": 400_000, "input": 272_000}, {"reserved": 2000}, 270_000),
        ({}, {}, 0),
    ],
)
def test_compaction_point(limit, compaction, point):
    host = OpenCode(PROCESS, {"compaction": compaction}, {"limit": limit})
    assert host.compaction_point(payload.session(host), "/project") == point


READS = {
    "plain": ("/project/a.md", {}, True),
    "secrets by default": ("/project/.env", {}, False),
    "their example": ("/project/.env.example", {}, True),
    "outside": ("/etc/a.md", {}, False),
    "outside, allowed": ("/etc/a.md", {"external_directory": {"/etc/*": "allow"}}, True),
    "outside, then denied": ("/etc/a", {"*": "allow", "read": {"../etc/*": "deny"}}, False),
    "asked": ("/project/docs/a/b.md", {"read": {"docs/*": "ask"}}, False),
    "last rule wins": ("/project/a.md", {"read": {"*": "deny", "?.md": "allow"}}, True),
    "everything": ("/project/a.md", "deny", False),
    "another tool": ("/project/a.md", {"edit": "deny"}, True),
}


@pytest.mark.parametrize(("path", "rules", "allowed"), READS.values(), ids=READS)
def test_may_read(path, rules, allowed):
    assert (
        OpenCode(PROCESS, HOST.settings | {"permission": rules}).may_read(path, "/project")
        == allowed
    )


def test_may_read_follows_links_agents_and_sessions(tmp_path):
    (tmp_path / "a.md").symlink_to(".env")
    folder, agents = str(tmp_path), {"blind": {"read": "deny"}}
    settings = {"directory": folder, "worktree": folder, "agents": agents}
    rule = {"permission": "read", "pattern": "b.md", "action": "deny"}
    assert not OpenCode(PROCESS, settings).may_read(f"{folder}/a.md", folder)
    assert [
        OpenCode(PROCESS, settings, facts).may_read(f"{folder}/b.md", folder)
        for facts in ({"agent": "build"}, {"agent": "blind"}, {"permission": [rule]})
    ] == [True, False, False]


@given(st.text("ab*?", max_size=6), st.text("ab/", max_size=8))
def test_wildcards_agree_with_fnmatch(pattern, text):
    assert globs.wildcard(pattern, text) == fnmatchcase(text, pattern)


@pytest.mark.parametrize(
    ("path", "tool", "loaded"),
    [
        ("AGENTS.md", events.WRITE, True),
        ("a/AGENTS.md", events.READ, True),
        ("a/AGENTS.md", events.WRITE, False),
        (".cursor/rules/a.md", events.READ, True),
        (".cursor/rules/deeper/a.md", events.READ, False),
        ("docs/a/b/rule.md", events.READ, True),
    ],
)
def test_loads_instructions(tmp_path, path, tool, loaded):
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).touch()
    host = OpenCode(PROCESS, {"instructions": [".cursor/rules/*.md", "docs/**/rule.md"]})
    assert host.loads_instructions(str(tmp_path / path), tool, str(tmp_path)) == loaded


def patched(original, *lines):
    text = "\n".join(["*** Begin Patch", "*** Update File: a", *lines, "*** End Patch"])
    (section,) = patches.parse_patch(text)
    return patches.patch_change(section, "/a", original).content


PATCHES = {
    "after a heading": ("f\nx\ng\nx\n", ["@@ g", "-x", "+y"], "f\nx\ng\ny\n"),
    "other indentation": ("a\n  b\n", ["@@", "-b", "+c"], "a\nc\n"),
    "exact before loose": (" b\nb\n", ["@@", "-b", "+c"], " b\nc\n"),
    "typographic quotes": ("say “a”\n", ["@@", '-say "a"', "+b"], "b\n"),
    "addition at the end": ("a", ["@@", "+b", "*** End of File"], "a\nb\n"),
    "a blank line too many": ("a\n", ["@@", "-a", "+b", " "], "b\n"),
    "part of a line": ("ab\n", ["@@", "-a", "+c"], None),
    "no such heading": ("a\n", ["@@ b", "-a", "+c"], None),
}


@pytest.mark.parametrize(("original", "lines", "result"), PATCHES.values(), ids=PATCHES)
def test_patches(original, lines, result):
    assert patched(original, *lines) == result


@given(st.lists(st.text("ab", min_size=1), min_size=1, unique=True), st.data())
def test_a_patch_changes_its_line_and_no_other(lines, data):
    at = data.draw(st.integers(0, len(lines) - 1))
    expected = [*lines[:at], "new", *lines[at + 1 :], ""]
    assert patched("\n".join(lines), "@@", f"-{lines[at]}", "+new") == "\n".join(expected)


PIECES = ["*** Update File: a", "*** Add File: b", "*** Delete File: c", "*** Move to: d"]


@given(st.lists(st.sampled_from([*PIECES, "***", "@@", "@@ a", "-a", "+b", " ", ""])))
def test_any_patch_gives_a_section_for_each_file(lines):
    sections = patches.parse_patch("\n".join(["*** Begin Patch", *lines, "*** End Patch"]))
    found = [patches.patch_change(section, section.path, "a\n").path for section in sections]
    assert found == [line[-1] for line in lines if " File: " in line]


@pytest.mark.parametrize("old", ["x  =  1", "\tx = 1\n", "   x = 1   "])
def test_an_edit_is_foreseen_despite_white_space(tmp_path, old):
    (tmp_path / "a").write_text("if y:\n  x = 1\n")
    arguments = {"filePath": str(tmp_path / "a"), "oldString": old, "newString": "  x = 2"}
    call = tools.tool_call(events.BEFORE_TOOL, {"tool": "edit", "args": arguments}, SESSION, HOST)
    assert changes.planned(*tools.changes(call, {}))[1] == "if y:\n  x = 2\n"


def test_a_path_that_no_file_could_have_is_dropped():
    assert [tools.absolute(path, "/p") for path in ("a\0b", "a/" * 5000, "../a")] == ["", "", "/a"]
