import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.instructions import deny, set_options, touch

ONLY = "directory-agents-injector"
TEXT = "Use tabs here. 🙂"
SENT = f"Instructions for files under a/, from a/AGENTS.md:\n\n{TEXT}"
MEMORY = {"CLAUDE.md": "Be brief."}
CASES = {
    "the host loads it on a read": ({}, "Read", False),
    "but not on a write": ({}, "Write", True),
    "nor on an edit": ({}, "Edit", True),
    "nor beside a CLAUDE.md": (MEMORY, "Read", True),
    "CLAUDE.md in .claude": ({".claude/CLAUDE.md": "x"}, "Read", True),
    "CLAUDE.local.md": ({"CLAUDE.local.md": "x"}, "Read", True),
    "CLAUDE.md above the project": ({"../CLAUDE.md": "x"}, "Read", True),
    "CLAUDE.md in its folder": ({"a/CLAUDE.md": "x"}, "Read", True),
    "empty CLAUDE.md": ({"CLAUDE.md": ""}, "Read", False),
    "imported": ({"CLAUDE.md": "See @a/AGENTS.md\r\n"}, "Read", False),
    "imported from its folder": ({"a/CLAUDE.md": "@./AGENTS.md"}, "Write", False),
    "imported in two steps": ({"CLAUDE.md": "@b.md", "b.md": "@a/AGENTS.md"}, "Read", False),
    "imports in a circle": ({"CLAUDE.md": "@b.md", "b.md": "@CLAUDE.md"}, "Read", True),
    "import shown as code": ({"CLAUDE.md": "Write ` @a/AGENTS.md `"}, "Read", True),
    "copied": ({"a/CLAUDE.md": f"{TEXT}\r\n"}, "Read", False),
    "blank": ({**MEMORY, "a/AGENTS.md": " \n"}, "Read", False),
    "byte order mark": ({**MEMORY, "a/AGENTS.md": f"\ufeff{TEXT}\r\n"}, "Read", True),
    "UTF-16": ({**MEMORY, "a/AGENTS.md": TEXT.encode("utf-16")}, "Read", True),
}


@pytest.mark.parametrize(("others", "tool", "fires"), CASES.values(), ids=CASES)
def test_only_what_the_host_did_not_load(program, others, tool, fires):
    for name, content in {"a/AGENTS.md": TEXT, **others}.items():
        program.write(name, content)
    assert touch(program, "a/b/x.py", tool) == (SENT if fires else "")


@pytest.fixture
def project(program):
    program.write("CLAUDE.md", "Be brief.")
    program.write("a/AGENTS.md", TEXT)
    return program.project


def test_outermost_first_and_only_above_the_file(program, project):
    for name in ("AGENTS.md", "a/b/AGENTS.md", "a/b/c/AGENTS.md", "ab/AGENTS.md"):
        program.write(name, f"Text {len(name)}")
    headings = [line for line in touch(program, "a/b/x.py").split("\n") if line.endswith(":")]
    assert headings == [
        "Instructions for this project, from AGENTS.md:",
        "Instructions for files under a/, from a/AGENTS.md:",
        "Instructions for files under a/b/, from a/b/AGENTS.md:",
    ]


def test_once_per_session_and_agent_and_again_after_compaction(program, project):
    callers = [{}, {"agent_id": "one"}, {"session_id": "other"}]
    assert [touch(program, "a/x.py", **it) for it in callers] == [SENT] * 3
    assert [touch(program, "a/y.py", **it) for it in callers] == [""] * 3
    program.send("SessionStart", source="compact")
    assert [touch(program, "a/x.py", **it) for it in callers] == [SENT, "", ""]


def test_again_after_each_change_even_back(program, project):
    touch(program, "a/x.py")
    os.utime(project / "a/AGENTS.md", (1, 1))
    assert touch(program, "a/x.py") == ""
    for content in ("Use spaces.", TEXT):
        program.write("a/AGENTS.md", content)
        assert touch(program, "a/x.py").endswith(f"which has changed:\n\n{content}")
        assert touch(program, "a/x.py") == ""


def test_what_the_host_loaded_is_sent_only_after_a_change(program):
    program.write("a/AGENTS.md", TEXT)
    assert [touch(program, "a/x.py", tool) for tool in ("Read", "Edit")] == ["", ""]
    program.write("a/AGENTS.md", "Use spaces.")
    assert "Use spaces." in touch(program, "a/x.py")


def test_the_host_says_what_it_loaded(program, project):
    for path in (project / "a/AGENTS.md", project / "a/AGENTS.md", program.home / "CLAUDE.md"):
        assert program.send("InstructionsLoaded", file_path=path).silent
    assert touch(program, "a/x.py") == ""


@pytest.mark.parametrize(
    ("mode", "fires"),
    [("claude-md-and-agents-md", False), ("claude-md", False), ("claude-md-or-agents-md", True)],
)
def test_the_hosts_own_option(program, project, mode, fires):
    settings = {"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": mode}}}}
    program.write(program.home / ".claude/settings.json", json.dumps(settings))
    assert touch(program, "a/x.py") == (SENT if fires else "")


def test_parallel_calls_send_it_once(program, project):
    program.write("a/x.py")
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: touch(program, "a/x.py"), range(8)))
    assert sorted(answers) == [""] * 7 + [SENT]


def test_nothing_new_rewrites_no_state(program, project):
    def state():
        return {it: it.read_bytes() for it in program.state.glob("sessions/*/*")}

    touch(program, "a/x.py")
    before = state()
    touch(program, "a/x.py")
    assert before and state() == before


@pytest.mark.parametrize("tool", ["Read", "Write", "Edit"])
def test_the_file_in_hand_is_not_sent_back(program, project, tool):
    assert [touch(program, "a/AGENTS.md", tool), touch(program, "a/x.py")] == ["", ""]


def test_reading_a_part_of_it_is_not_having_it(program, project):
    assert program.after("Read", {"file_path": project / "a/AGENTS.md", "limit": 1}).silent
    assert touch(program, "a/x.py") == SENT


@pytest.mark.parametrize("folder", ["../project-old", "node_modules/p", "a/.lake/p", "vendor"])
def test_nothing_from_outside_or_from_dependencies(program, project, folder):
    source = program.write(f"{folder}/AGENTS.md", "foreign")
    assert touch(program, f"{folder}/x.py", "Write") == ""
    (project / "b").mkdir()
    (project / "b/AGENTS.md").symlink_to(source)
    (project / "c").symlink_to(source.parent)
    assert [touch(program, name, "Write") for name in ("b/x.py", "c/x.py")] == ["", ""]


def test_a_link_from_claude_md(program):
    (program.project / "CLAUDE.md").symlink_to(program.write("AGENTS.md", TEXT))
    assert touch(program, "x.py") == ""


def test_a_project_reached_through_a_link(program, project):
    (link := project.with_name("link")).symlink_to(project)
    assert touch(program, "a/x.py", env={"CLAUDE_PROJECT_DIR": link}) == SENT


def test_nothing_that_the_agent_may_not_read(program, project):
    deny(program, "Read(a/*.md)")
    assert touch(program, "a/x.py") == ""


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir])
def test_only_regular_files(program, project, make):
    (project / "b").mkdir()
    make(project / "b/AGENTS.md")
    assert touch(program, "b/x.py") == ""


def test_a_long_file_is_cut_and_what_finds_no_room_comes_next(program, project):
    program.write("AGENTS.md", "root line\n" * 3000)
    program.write("a/AGENTS.md", "inner" * 3000)
    first, second = touch(program, "a/x.py"), touch(program, "a/x.py")
    assert first.endswith("root line\n[The rest is in AGENTS.md.]")
    assert second.endswith("inner\n[The rest is in a/AGENTS.md.]")
    assert 7900 < len(first) < 8100


def test_other_names(program, project):
    program.write("docs/agents.md", "A page about agents.")
    assert touch(program, "docs/x.py") == ""
    set_options(program, file_names=["agents.md"])
    assert "A page about agents." in touch(program, "docs/x.py")


@pytest.mark.parametrize("path", ["", 7, "a/\0/x", "."])
def test_odd_paths(program, project, path):
    assert program.after("Read", {"file_path": path}).silent


def test_silent_with_nowhere_to_keep_state(program):
    program.write("a/AGENTS.md", TEXT)
    env = {"TENTERHOOK_STATE_DIR": program.write("a file")}
    assert [touch(program, "a/x.py", tool, env=env) for tool in ("Read", "Write")] == ["", ""]


POINTERS = {
    "an import": ("@../CLAUDE.md\n", False),
    "a link checked out as text": ("../CLAUDE.md", False),
    "a link under a title": ("# Agents\n\nSee [the guide](../CLAUDE.md#style) for all.\n", False),
    "a name from the root": ("Read `CLAUDE.md`,\nwhich has the rules.", False),
    "Chinese": ("请参阅CLAUDE.md。", False),
    "a list and a comment": ("<!-- Generated -->\n- Lies CLAUDE.md.\n- @../docs/style.md", False),
    "naming itself too": ("**Follow CLAUDE.md.** Add nothing to AGENTS.md.", False),
    "one more sentence": ("See CLAUDE.md. Never edit the schema.", True),
    "one more sentence in Chinese": ("请参阅CLAUDE.md。不要修改数据库。", True),
    "one more line": ("Use pnpm here\nSee CLAUDE.md for the rest", True),
    "a wrapped line": ("The rules of this\nfolder are in\nCLAUDE.md", False),
    "a pointer after a comma": ("For style, tests and tools, see CLAUDE.md.", False),
    "a rule with its source": ("Never edit the generated files (see CLAUDE.md).", True),
    "a rule that overrides": ("Never push to main, whatever CLAUDE.md says.", True),
    "a rule that ends in its source": ("Always use tabs as in CLAUDE.md.", True),
    "a rule before a dash": ("Keep functions pure — see CLAUDE.md.", True),
    "a rule before a comma": ("Never push to main, see CLAUDE.md.", True),
    "a rule before a colon": ("No default exports: CLAUDE.md", True),
    "a rule after the pointer": ("Follow CLAUDE.md and never push to main.", True),
    "a rule in brackets": ("See CLAUDE.md (but indent with tabs).", True),
    "a rule after a purpose": ("See CLAUDE.md for style, and never push.", True),
    "a rule for a topic": ("For Python use tabs, see CLAUDE.md.", True),
    "a rule about the file": ("Do not edit CLAUDE.md.", True),
    "a rule in German": ("Immer Tabs verwenden wie in CLAUDE.md.", True),
    "a rule in Chinese": ("始终使用制表符，请参阅CLAUDE.md。", True),
    "a pointer with topics": ("Refer to CLAUDE.md for the architecture and build steps.", False),
    "one more item": ("- See CLAUDE.md\n- Use tabs", True),
    "a rule as a title": ("See CLAUDE.md\n\n## Never push to main\n", True),
    "a command": ("Follow CLAUDE.md and run `make check`", True),
    "an address": ("Follow CLAUDE.md and [this](https://example.com/style)", True),
    "a file that is not loaded": ("See CLAUDE.md and docs/other.md.", True),
    "a file that is not there": ("See GEMINI.md.", True),
    "a file outside": ("See ../../CLAUDE.md.", True),
    "only itself": ("Keep AGENTS.md short.", True),
}


@pytest.mark.parametrize(("content", "fires"), POINTERS.values(), ids=POINTERS)
def test_a_pointer_to_a_loaded_file_is_skipped(program, content, fires):
    program.write("CLAUDE.md", "Be brief. @docs/style.md")
    program.write("../CLAUDE.md", "Be kind.")
    program.write("docs/style.md", "Short lines.")
    program.write("docs/other.md", "Long lines.")
    program.write("a/AGENTS.md", content)
    assert (content.strip() in touch(program, "a/x.py")) == fires


@pytest.mark.parametrize("content", ["See the root's AGENTS.md.", f"{TEXT}\r\n"])
def test_a_pointer_to_or_a_copy_of_an_outer_file(program, project, content):
    program.write("AGENTS.md", TEXT)
    program.write("a/AGENTS.md", content)
    assert touch(program, "a/x.py") == f"Instructions for this project, from AGENTS.md:\n\n{TEXT}"
    assert touch(program, "a/x.py") == ""
    set_options(program, skip_pointers=False)
    assert "from a/AGENTS.md" in touch(program, "a/x.py", session_id="other")


def test_a_copy_is_sent_where_the_original_does_not_apply_or_is_forbidden(program, project):
    program.write("b/AGENTS.md", TEXT)
    program.write("AGENTS.md", TEXT)
    deny(program, "Read(/AGENTS.md)")
    assert TEXT in touch(program, "b/x.py")
    assert touch(program, "a/x.py") == SENT


@pytest.mark.parametrize("settings", ["../my home/.claude/settings", ".claude/settings.local"])
@pytest.mark.parametrize(
    ("glob", "fires"), [("**/a/AGENTS.md", False), ("**/a/**", False), ("a/AGENTS.md", True)]
)
def test_what_the_user_excludes_stays_out_even_after_a_change(program, settings, glob, fires):
    program.write(f"{settings}.json", json.dumps({"claudeMdExcludes": [7, glob]}))
    for content in (TEXT, "Use spaces."):
        program.write("a/AGENTS.md", content)
        assert (content in touch(program, "a/x.py", "Edit")) == fires
