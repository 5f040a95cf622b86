import json
import os

import pytest

from tenterhook.markdown import EXTENSIONS
from tests.support.flow import configure

ONLY = "mdsel-reminder"
REMINDER = (
    "This is a Markdown file over the configured size threshold.\n"
    "Use mdsel_index and mdsel_select instead of Read."
)
FIRED = {
    "continue": True,
    "systemMessage": REMINDER,
    "hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": REMINDER},
}
PASSED = {"continue": True}


def words(count, separator=" "):
    return separator.join(["word"] * count)


CASES = {
    "over": ("a.md", words(201), None, True),
    "exactly 200": ("a.md", words(200) + "\n", None, False),
    "upper case": ("A.MD", words(201), None, True),
    "other extension": ("a.markdown", words(201), None, False),
    "no extension": (".md", words(201), None, False),
    "empty": ("a.md", "", None, False),
    "lower threshold": ("a.md", words(6), "5", True),
    "at lower threshold": ("a.md", words(5), "5", False),
    "zero": ("a.md", "one", "0", True),
    "no number, under": ("a.md", words(200), "many", False),
    "no number, over": ("a.md", words(201), "NaN", True),
    "no-break space divides": ("a.md", words(201, "\xa0"), None, True),
    "byte order mark divides": ("a.md", words(201, "\ufeff"), None, True),
    "file separator does not": ("a.md", words(201, "\x1c"), None, False),
    "next line does not": ("a.md", words(201, "\x85"), None, False),
    "zero-width space does not": ("a.md", words(201, "\u200b"), None, False),
    "words across chunks, at": ("a.md", "\u3000".join(["é" * 333] * 200), None, False),
    "words across chunks, over": ("a.md", "\u3000".join(["é" * 333] * 201), None, True),
    "UTF-16, at": ("a.md", (words(200) + "\r\n").encode("utf-16"), None, False),
    "UTF-16, over": ("a.md", words(201).encode("utf-16"), None, True),
    "invalid UTF-8": ("a.md", b"\xe9 " * 201, None, True),
}


@pytest.mark.parametrize(("name", "content", "threshold", "fires"), CASES.values(), ids=CASES)
def test_table(program, name, content, threshold, fires):
    path = program.write(name, content)
    answer = program.before("Read", {"file_path": path}, env={"MDSEL_MIN_WORDS": threshold})
    assert answer.json == (FIRED if fires else PASSED)


def test_fires_every_time(program):
    path = program.write("a.md", words(201))
    assert [program.before("Read", {"file_path": path}).json for _ in range(3)] == [FIRED] * 3


@pytest.mark.parametrize(
    "make", [lambda path: None, os.mkfifo, os.mkdir], ids=["none", "fifo", "dir"]
)
def test_what_is_no_readable_file_passes(program, make):
    make(program.project / "a.md")
    assert program.before("Read", {"file_path": program.project / "a.md"}).json == PASSED


def test_takes_the_old_scripts_thin_input(program):
    program.write("a.md", words(201))
    payload = json.dumps({"tool_input": {"file_path": "a.md"}})
    assert program.run("hook", "--only", ONLY, stdin=payload).json == FIRED


@pytest.mark.parametrize("part", [{"offset": 5}, {"limit": 5}], ids=str)
def test_ranged_reads_can_be_skipped(program, part):
    whole = {"file_path": program.write("a.md", words(201))}
    assert program.before("Read", whole | part).json == FIRED
    configure(program, ONLY, ranged_reads=False)
    assert program.before("Read", whole | part).json == PASSED
    assert program.before("Read", whole).json == FIRED


def test_the_model_alone_can_be_told(program):
    configure(program, ONLY, tell_user=False)
    answer = program.before("Read", {"file_path": program.write("a.md", words(201))})
    assert (answer.model, answer.user) == (REMINDER, "")


@pytest.mark.parametrize("added", EXTENSIONS[1:])
def test_each_extension_that_the_tools_open_can_be_added(program, added):
    configure(program, ONLY, extra_extensions=[added])
    other = ".mdx" if added == ".rmd" else ".rmd"
    for suffix, expected in ((added.upper(), FIRED), (".md", FIRED), (other, PASSED)):
        path = program.write(f"a{suffix}", words(201))
        assert program.before("Read", {"file_path": path}).json == expected


@pytest.mark.parametrize("given", [[".txt"], ["mdx"], ".mdx", [{}]], ids=str)
def test_any_other_extension_is_an_error(program, given):
    configure(program, ONLY, extra_extensions=given)
    answer = program.before("Read", {"file_path": program.write("a.md", words(201))})
    assert answer.model == REMINDER
    assert "a list of extensions out of .md, .markdown, .mdx" in answer.user


def test_doctor_asks_for_install_where_the_entries_cover_only_md(program):
    assert program.run("install", "--recommended").code == 0
    path = program.home / ".claude/settings.json"
    settings = json.loads(path.read_text())
    [reads] = [group for group in settings["hooks"]["PreToolUse"] if "Read" in group["matcher"]]
    reads["hooks"] = [entry | {"if": "Read(*.md)"} for entry in reads["hooks"]]
    path.write_text(json.dumps(settings))
    assert "Run `tenterhook install --scope user`" in program.run("doctor").stdout
