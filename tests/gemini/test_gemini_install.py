"""What is particular to installing into Gemini CLI."""

import json
import tomllib

import pytest

from tenterhook.core import events
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.gemini.setup.layout import SECONDS
from tests.support.gemini_session import context

COMMENTED = """// Mine.
{
  /* The look. */
  "ui": {"theme": "http://x // no comment"}, // Dark.
  "hooks": {
    // Before any tool.
    "BeforeTool": [
      {"hooks": [{"type": "command", "command": "echo $HOME"}]} // Says where.
    ]
  }
}
"""
COMMENTS = ["// Mine.", "/* The look. */", "// Dark.", "// Before any tool.", "// Says where."]


def run(program, command, *flags, **options):
    return program.run(command, "--host", "gemini", *flags, **options)


@pytest.mark.parametrize("added", ["", "// Added later.\r\n"])
def test_comments_survive(program, added):
    original = COMMENTED.replace("\n", "\r\n")
    path = program.write(program.home / ".gemini/settings.json", original)
    assert run(program, "install", "--recommended").code == 0
    installed = path.read_bytes().decode()
    assert [installed.count(f"{comment}\r\n") for comment in COMMENTS] == [1] * len(COMMENTS)
    assert "--host gemini" in installed
    program.write(path, added + installed)
    assert run(program, "uninstall").code == 0
    assert path.read_bytes().decode() == added + original


def test_a_file_that_the_host_rejects_is_left(program):
    path = program.write(program.home / ".gemini/settings.json", '// Mine.\n{"ui": {},\n}')
    done = run(program, "install")
    assert (done.code, "settings.json: line" in done.stderr) == (1, True)
    assert path.read_text() == '// Mine.\n{"ui": {},\n}'


def test_our_entries_hold_nothing_for_the_host_to_substitute(program):
    home, moved = program.home / "$USER", program.home / "moved"
    assert run(program, "install", env={"HOME": home, "GEMINI_CLI_HOME": moved}).code == 0
    written = (moved / ".gemini/settings.json").read_text()
    assert ("mdsel" in written, "$" in written) == (True, False)


def test_a_commands_arguments_stay_text(gemini, program):
    run(program, "install")
    file = program.home / ".gemini/commands/ralph-loop.toml"
    template = tomllib.loads(file.read_text())["prompt"]
    assert ("!{" in template, "@{" in template) == (False, False)
    task = "sort !{date}\nand @{a.md}"
    assert "ITERATION 1/7" in context(
        gemini.prompt(template.replace("{{args}}", f"{task} --max-iterations 7"))
    )
    assert gemini.stop().blocked.endswith(f"Task: {task}")


@pytest.mark.parametrize(
    ("trust", "settings", "said"),
    [
        ({}, {}, "does not trust"),
        ({"..": "TRUST_FOLDER", ".": "DO_NOT_TRUST"}, {}, "does not trust"),
        ({"sub": "TRUST_PARENT"}, {}, ""),
        ({}, {"security": {"folderTrust": {"enabled": False}}}, ""),
        ({".": "TRUST_FOLDER"}, {"hooksConfig": {"enabled": False}}, "turns them off"),
        ({".": "TRUST_FOLDER"}, {"hooksConfig": {"disabled": ["tenterhook"]}}, "disables them"),
    ],
)
def test_install_says_what_keeps_hooks_from_running(gemini, program, trust, settings, said):
    rules = json.dumps({str((program.project / name).resolve()): trust[name] for name in trust})
    file = program.write(program.home / ".gemini/trustedFolders.json", rules)
    gemini.settings(settings)
    done = run(program, "install")
    problems = ("does not trust", "turns them off", "disables them")
    assert "".join(words for words in problems if words in done.stdout + done.stderr) == said
    assert file.read_text() == rules


@pytest.mark.parametrize(
    ("file", "content", "warns"),
    [
        ("settings", {"mcp": {"allowed": ["other"]}}, True),
        ("settings", {"mcp": {"allowed": ["other", "mdsel"], "excluded": ["third"]}}, False),
        ("settings", {"mcp": {"excluded": ["mdsel"]}}, True),
        ("mcp-server-enablement", {"mdsel": {"enabled": False}}, True),
        ("mcp-server-enablement", {"other": {"enabled": False}}, False),
    ],
)
def test_install_and_doctor_say_what_keeps_the_tools_away(program, file, content, warns):
    program.write(program.home / f".gemini/{file}.json", json.dumps(content))
    for done in (run(program, "install"), run(program, "doctor")):
        assert ("does not offer the Markdown tools" in done.stdout + done.stderr) == warns


def test_doctor_tries_the_program_and_names_the_tracker(program):
    run(program, "install")
    report = run(program, "doctor").stdout
    assert ("answers sample events" in report, "experimental.taskTracker" in report) == (True, True)


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("SessionStart", [events.SESSION_START]),
        ("BeforeAgent", [events.SESSION_START, events.SESSION_START, events.PROMPT]),
        ("BeforeTool", [events.BEFORE_TOOL]),
        ("AfterTool", [events.SESSION_START, events.AFTER_TOOL, events.STEP]),
        ("AfterAgent", [events.STOP, events.NOTICE]),
        ("AfterAgent", [events.API_FAILURE, events.NOTICE]),
        ("Notification", [events.ATTENTION, events.NOTICE]),
    ],
)
def test_a_timeout_covers_the_slowest_hooks(name, kinds):
    slow = [on.seconds for kind in kinds for hook in REGISTRY for on in hook.on if on.kind == kind]
    assert SECONDS[name] > sum(slow) + 2.5
