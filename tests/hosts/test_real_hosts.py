"""The main hooks in the real Codex, Gemini CLI and Copilot CLI, installed as a user would."""

import pytest

from tenterhook.hooks.mdsel_reminder import REMINDER
from tests.support.offline_host import driver

pytestmark = pytest.mark.host

PROVED = "theorem same (n : Nat) : n + 0 = n := by\n  omega\n"
GUIDE = "# Guide\n\n## Setup\n\n" + "word " * 400 + "\n\n## Usage\n\nPress the green button.\n"


@pytest.fixture(params=["codex", "gemini", "copilot"])
def host(request, program):
    (program.project / ".git").mkdir()
    running = driver(request.param)(program)
    running.install("--recommended")
    return running


def done_by(program, hook):
    hooks = [each for call in program.log() for each in call["hooks"] if each["name"] == hook]
    return [action for each in hooks for action in each.get("actions", [])]


def test_the_reminder_and_both_markdown_tools(host, program):
    guide = program.write("guide.md", GUIDE)
    turns = [
        host.markdown_tool("mdsel_index", files=[str(guide)]),
        host.markdown_tool("mdsel_select", selector="h2.1", files=[str(guide)]),
        host.read(program.write("short.md", "# Short\n")),
        host.read(guide),
    ]
    result = host.run("go", turns)
    assert [result.times_in("h2.1 Usage", request) for request in (0, 1)] == [0, 1]
    assert [result.times_in("the green button", request) for request in (1, 2)] == [0, 1]
    assert [result.times_in(REMINDER, request) for request in (3, 4)] == [0, 1]


def test_the_lean_guard_refuses_until_the_user_allows(host, program):
    proof = program.write("Proof.lean", PROVED)
    loss = host.edit(proof, "  omega", "  sorry")
    copy = {"before": ["cp", proof, program.home / "between"]}
    turns = [loss, host.say("refused") | copy, loss, host.say("reopened")]
    result = host.run(["go", f"{host.sign}allow-sorry same"], turns)
    assert result.times_in(f"{host.sign}allow-sorry same", 1) == 1
    assert (program.home / "between").read_text() == PROVED
    assert proof.read_text() == PROVED.replace("omega", "sorry")


def test_a_loop_runs_to_its_promise(host, program):
    turns = [
        host.shell("echo one"),
        host.say("Half done."),
        host.say("I will say <promise>DONE</promise> when it is."),
        host.shell("echo two"),
        host.say("Finished.\n<promise>DONE</promise>"),
    ]
    result = host.run(f"{host.sign}ralph-loop sort the list", turns)
    assert len(result.bodies()) == len(turns)
    assert [result.times_in(f"ITERATION {count}/100") for count in (1, 2, 3, 4)] == [1, 1, 1, 0]
    assert result.times_in("You mentioned the promise") == 1
    assert not result.model_saw("&lt;promise")
    assert done_by(program, "ralph-loop").count("KeepGoing") == 2


def test_the_user_stops_a_loop(host, program):
    stop = {"before": [program.executable, "stop"]}
    turns = [host.shell("echo one"), host.say("More to do."), host.shell("echo two") | stop]
    turns += [host.say("Still more."), host.say("It has ended."), host.shell("echo three")]
    prompts = [f"{host.sign}ralph-loop sort the list", f"{host.sign}cancel-ralph", "go on"]
    result = host.run(prompts, [*turns, host.say("That is all.")])
    assert len(result.bodies()) == len(turns) + 1
    assert [result.model_saw(f"ITERATION {count}/100") for count in (2, 3)] == [True, False]


def test_a_formatter_a_rule_and_the_guard(host, program):
    tidy = {"on": "edit", "files": ["*.txt"], "run": "sed -i s/messy/tidy/ {files}"}
    lint = {"on": "edit", "files": ["*.txt"], "run": "echo line too $((40 + 2)); false"}
    no_npm = {"on": "shell", "command": "npm *", "action": "deny", "message": "Use pnpm here."}
    vault = {"on": "read", "files": ["vault/**"], "action": "deny", "message": "It is sealed."}
    tip = {"on": "shell", "command": "echo *", "action": "tell", "message": "Prefer printf."}
    program.configure({"commands": [tidy, lint], "rules": [no_npm, vault, tip]})
    kept = program.write(".git/kept", "kept")
    turns = [
        host.write(program.project / "notes.txt", "a messy line\n"),
        host.shell("touch ran; npm --version"),
        host.read(program.write("vault/plan.txt", "the secret plan")),
        host.shell("echo hello"),
        host.shell("rm -r .git"),
    ]
    result = host.run("go", turns)
    assert (program.project / "notes.txt").read_text() == "a tidy line\n"
    said = ["line too 42", "Use pnpm here", "It is sealed", "Prefer printf"]
    for request, words in enumerate(said):
        assert (result.times_in(words, request), result.times_in(words, request + 1)) == (0, 1)
    assert not result.model_saw("the secret plan")
    assert (kept.exists(), (program.project / "ran").exists()) == (True, False)
    assert done_by(program, "command-guard") == ["Deny"]
    assert result.times_in("command-guard") == 1


@pytest.mark.parametrize("damage", ["missing", "crashes"])
def test_work_goes_on_without_the_program(host, program, damage):
    installed = program.home / ".local/bin/tenterhook"
    installed.unlink()
    if damage == "crashes":
        program.write(installed, "#!/bin/sh\necho broken >&2; exit 2\n").chmod(0o755)
    result = host.run("go", [host.shell("touch ran"), host.say("done")])
    assert (result.returncode, len(result.bodies())) == (0, 2)
    assert (program.project / "ran").exists()
