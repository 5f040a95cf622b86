"""Source code and command lines."""

import ast
import contextlib
import io
import shlex
import tokenize
import warnings
from pathlib import Path

from tenterhook.core.actions import Deny
from tenterhook.core.context import Context
from tenterhook.hooks.agent_usage_reminder import searches
from tenterhook.hooks.command_guard.review import Review
from tenterhook.hooks.comment_checker import review, scan
from tenterhook.hooks.comment_checker.syntax import LEXERS
from tenterhook.hooks.edit_error_recovery import diagnosis
from tenterhook.hooks.non_interactive_env import interactive
from tenterhook.hooks.table import REGISTRY
from tenterhook.hooks.tool_output_truncator import excerpt
from tenterhook.hosts.claude_code import payload
from tenterhook.hosts.claude_code.host import ClaudeCode
from tenterhook.lean import audit
from tenterhook.lean.declaration import declarations_in
from tenterhook.lean.revision import Revision
from tenterhook.lean.source import Source
from tenterhook.shell import tmux_commands, words
from tenterhook.shell.expansion import LimitError
from tenterhook.system.deadline import Deadline
from tenterhook.system.request import PROCESS, Request
from tests.fuzz.catalogue import target

_SYNTAXES = sorted(LEXERS)
_PROVED = "theorem kept : True := by\n  trivial\n"
# Long enough that what lies beyond it is not read again after a change.
_FAR = f"def near := {'0' * 320}\ndef far := 0\n"


@target(
    "lean",
    "lean/test_source.py lean/samples.py",
    pumps=(
        "⟦theorem t№ : a := by sorry ⟧",
        "⟦namespace N№\n⟧⟦def bad := bad\n⟧",
        "theorem t : a := by\n⟦ by (stop ⟧",
        "theorem t : a := by⟦ ⟧⟦admit;⟧",
        '⟦s!"{⟧⟦}"⟧',
        "⟦/-⟧⟦-/⟧",
        "⟦`(⟧",
        "⟦1'⟧⟦'\"'⟧",
        "theorem ⟦a⟧ : a := ⟦sorry ⟧",
    ),
)
def lean(text):
    source = Source(text)
    assert len(source.code) == len(source.quoting_code) == len(text)
    assert all(new in (old, " ", '"', "_", "»") for old, new in zip(text, source.code, strict=True))
    for declaration in declarations_in(source):
        assert declaration.start < declaration.body_start <= declaration.end <= len(text)
        assert all(text.startswith(word, at) for at, word in declaration.holes)
    lines = text.split("\n")
    for entry in audit.survey(source, {"bad", "N.worse"}):
        if entry.kind == audit.HOLE and entry.rule != audit.EMPTY:
            assert lines[entry.line - 1].startswith(entry.rule, entry.column - 1)


def _compare(before, after):
    revision = Revision("A.lean", before, after)
    # Only what changed is lexed again, which must give what lexing it all does.
    assert revision.after.code == Source(after).code
    return audit.compare([revision], {}, "", lambda _: True)


@target(
    "lean",
    "data/lean-*cases.jsonl lean/test_findings.py",
    pumps=(
        ("⟦theorem t№ : a№ := rfl\n⟧", "⟦theorem t№ : a№ := sorry\n⟧"),
        ("⟦theorem t : a := rfl\n⟧", "⟦theorem t : b := rfl\n⟧"),
        ("⟦theorem t№ : a№ := rfl\n⟧", ""),
        ("theorem t : a := by\n⟦  · simp\n⟧  sorry", "theorem t : a := by\n⟦  · sorry\n⟧"),
        ("", '⟦macro "m№" : term => `(sorry)\n⟧⟦def d№ := m№\n⟧'),
        (
            "⟦theorem t№ : a := rfl\n⟧",
            'macro "m" : term => `(sorry)\ndef h := ⟦x№ ⟧\n⟦theorem t№ : a := h\n⟧def o := sorry',
        ),
    ),
)
def lean_changes(before, after):
    _compare(f"{_FAR}{before}\n{_FAR}", f"{_FAR}{after}\n{_FAR}")
    # Whatever else an edit does, it cannot hide the reopening of a proof above it.
    opened = _PROVED.replace("trivial", "sorry")
    if "True" not in before + after and "kept" not in before + after:
        found = _compare(f"{_PROVED}{_FAR}{before}", f"{opened}{_FAR}{after}")
        assert any(it.kind == audit.LOST and it.declaration == "kept" for it in found)


@target(
    "shell hooks.non_interactive_env.interactive hooks.agent_usage_reminder.searches",
    "shell/test_shell.py",
    pumps=(
        "export ⟦a№=1 ⟧; ⟦vi;⟧",
        "⟦a№=1 ⟧ sh -c '⟦vi;⟧'",
        "⟦sudo ⟧ sh -c '⟦top;⟧'",
        "tmux -S ⟦a⟧ ⟦new \\; ⟧",
        "a=⟦x⟧; tmux ⟦$a⟧",
        "vi ⟦<<a ⟧⟦\n⟧",
        "⟦cd a;⟧tmux new",
    ),
)
def shell(line):
    assert all(command.words for command in words.split(line))
    assert all(name and advice for name, advice in interactive.find(line))
    searches.is_search(line)
    assert all(it.socket[0] == "/" for it in tmux_commands.new_sessions(line, "/project", PROCESS))
    # Expanding variables keeps memory in proportion.
    size = sum(len(word) for command in words.split(line, {}) for word in command.words)
    assert size <= 8 * len(line)
    if len(line) < 1000 and set(line).isdisjoint("$`;&|()<>#[\n\r"):
        with contextlib.suppress(ValueError):  # A quotation is left open.
            expected = shlex.split(f"run {line}")
            assert "{" in expected or [it.words for it in words.split(f"run {line}")] == [expected]
    arguments = ["run", *line.split("|")]
    assert [it.words for it in words.split(shlex.join(arguments))] == [arguments]


@target(
    "shell hooks.command_guard",
    "hooks/test_command_guard_cases.py",
    pumps=(
        "rm -r ⟦a№ ⟧",
        "⟦cd a;⟧rm -r ⟦../⟧",
        "⟦cat a|⟧sh",
        "⟦curl a|⟧⟦sh|⟧sh",
        "echo ⟦a ⟧|⟦xargs ⟧rm",
        "find ⟦a ⟧⟦-exec rm {} + ⟧",
        "cp ⟦a ⟧⟦>b ⟧",
        "sed ⟦-e p ⟧⟦a ⟧",
    ),
)
def guard(line):
    """The line is only read. With no PATH, git is not asked either."""
    home = str(Path.home())
    request = Request(environment={"HOME": home, "PATH": "/nonexistent"})

    def refusals(command):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": f"{home}/project"}
        (event,) = payload.to_events("PreToolUse", call, request)
        context = Context(ClaudeCode(request), event.session, REGISTRY, Deadline(600))
        with contextlib.suppress(LimitError):
            found = list(Review(event, context, []).actions(is_careful=True))
            assert all(action.reason.isprintable() for action in found)
            return [action.entry for action in found if isinstance(action, Deny)]
        return []

    refusals(line)
    assert not refusals(f"echo {shlex.quote(line)}")
    # Whatever follows, it cannot hide a command before it.
    assert refusals(f"rm -rf /usr\n{line}") == ["wipe-system"]


@target(
    "hooks.comment_checker",
    "comments/test_comments.py",
    examples=[(it, "x = 1\n", "# Added x\nx = 1 // set x\n/* f(); */\n") for it in _SYNTAXES],
    pumps=(
        ("python", "⟦# old words №\nf()\n⟧", "⟦# Added x№\ng()\n⟧"),
        ("c", "", "⟦/**/⟧"),
        ("python", "", "⟦# f(x)\n⟧"),
        ("yaml", "", "\n⟦a: |\n⟧"),
    ),
)
def comments(syntax, before, after):
    syntax = syntax if syntax in LEXERS else _SYNTAXES[sum(syntax[:3].encode()) % len(_SYNTAXES)]
    lines = after.split("\n")
    listed = scan.comments_in(after, syntax)
    for comment in listed:
        for number, line in enumerate(comment.lines[:3], comment.line - 1):
            assert len(lines[number]) > 1000 or line in lines[number]
    assert review.review(after, after, syntax, strict=True) == []
    # Only the changed stretch is scanned, which must invent no comment.
    commented = {it.line + offset for it in listed for offset in range(len(it.lines))}
    for strict in (False, True):
        assert all(
            it.line in commented for it in review.review(before, after, syntax, strict=strict)
        )


@target(
    "hooks.comment_checker.scan hooks.comment_checker.syntax",
    "comments/test_comments.py",
    examples=('"""a"#\n""" # b\nr\'\\\'#\' "" # c\n', "'''#''''' # a\n'\\\n#'\n"),
)
def python_comments(source):
    """In valid Python, the comments are those that Python itself finds."""
    # From 3.12 on, an f-string may hold its own quotes, which the scanner does not follow.
    if len(source) > 2000 or not set(source).isdisjoint("\r{"):
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
        tokens = list(tokenize.generate_tokens(io.StringIO(source).readline))
    except (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError):
        return
    expected = [it.start[0] for it in tokens if it.type == tokenize.COMMENT]
    listed = scan.comments_in(source, "python")
    assert [it.line + offset for it in listed for offset in range(len(it.lines))] == expected


@target(
    "edits hooks.edit_error_recovery",
    "edits/test_diagnosis.py",
    pumps=(("⟦abcd\n⟧", "⟦abcd\n⟧x", ""), ("⟦ab ⟧", "⟦ba ⟧c", ""), ("⟦a\n⟧", "⟦1: a\n⟧", "")),
)
def edit_diagnosis(content, old, new):
    if old and content.count(old) > 1:
        first = content.count("\n", 0, content.find(old)) + 1
        assert diagnosis.ambiguous(content, old).split("\n")[1].startswith(f"line {first}:")
    elif old not in content:
        lines = content.replace("\r\n", "\n").split("\n")
        _, *quoted = diagnosis.not_found(content, old, new, 5).split("\n")
        assert len(quoted) <= 5
        for number, _, shown in (row.partition("\t") for row in quoted if row):
            assert shown.strip("…") in lines[int(number) - 1]


@target(
    "hooks.tool_output_truncator",
    "output/test_excerpt.py",
    form="bytes",
    pumps=("⟦a\n⟧⟦error №\n⟧", "⟦err⟧"),
)
def long_output(data):
    framed = b"first\n" + data + b"\nlast\n"
    shown = excerpt.excerpt(framed, head=3, tail=3, most_errors=3, room=600)
    assert shown.startswith("first\n")
    assert shown.endswith("\nlast")
    assert len(shown) < 1300
