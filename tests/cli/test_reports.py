"""explain, log and stats."""

import json

import pytest

from tenterhook.core import history
from tenterhook.core.actions import Action
from tenterhook.core.log import ROTATE_ABOVE

PROOF = "theorem t : 1 = 1 := rfl\n"


def hooks(answer, position=0):
    return {hook["name"]: hook for hook in answer.json["events"][position]["hooks"]}


def test_explain_says_who_sees_what_and_why_others_were_skipped(program):
    program.write("a.md", "word " * 300)
    found = hooks(
        program.run("explain", "Read", "a.md", "--json", env={"TENTERHOOK_DISABLED": "think-mode"})
    )
    assert [it["seen_by"] for it in found["mdsel-reminder"]["actions"]] == ["model", "user"]
    assert found["mdsel-reminder"]["time_ms"] > 0
    assert found["think-mode"]["reason"] == "turned off by TENTERHOOK_DISABLED"
    assert found["ralph-loop"]["reason"] == "not for this event"
    assert found["claude-code-hooks"]["reason"] == "left to Claude Code"
    program.write("a.py", "x = 1")
    assert (
        hooks(program.run("explain", "read", "a.py", "--json"))["mdsel-reminder"]["reason"]
        == "only for .md files"
    )


@pytest.mark.parametrize(
    ("arguments", "fired"),
    [
        (["Edit", "A.lean", "--old", "rfl", "--new", "sorry"], "lean-validator"),
        (["Write", "A.lean", "--new", PROOF.replace("rfl", "sorry")], "lean-validator"),
        (["Bash", "vim notes.txt"], "non-interactive-env"),
        (["prompt", "[plan] add a cache"], "keyword-detector"),
        (["prompt", "/ralph-loop fix it"], "ralph-loop"),
        (["SessionStart"], "context-loader"),
        (["SessionStart"], "non-interactive-env"),
    ],
)
def test_explain_changes_nothing(program, arguments, fired):
    program.write("A.lean", PROOF)
    program.write("submissions/tracking.db")
    before = sorted(program.home.parent.rglob("*"))
    assert f"fired   {fired}" in program.run("explain", *arguments).stdout
    assert sorted(program.home.parent.rglob("*")) == before
    assert (program.project / "A.lean").read_text() == PROOF


def test_explain_takes_a_file_that_does_not_exist(program):
    program.write("src/README.md", "# Sources\n\nKeep them sorted.\n")
    for form in (["Read"], ["Edit", "--old", "a", "--new", "b"]):
        printed = program.run("explain", form[0], "src/new.py", *form[1:]).stdout
        assert "src/new.py does not exist" in printed
        assert "PostToolUse" in printed
    edit = ["Edit", "B.lean", "--old", PROOF, "--new", PROOF.replace("rfl", "sorry")]
    after = hooks(program.run("explain", *edit, "--json"), 1)
    assert after["lean-validator"]["status"] == "fired"
    assert not (program.project / "B.lean").exists()


def test_explain_folds_the_skipped_hooks(program):
    folded = program.run("explain", "Stop").stdout
    statuses = [it["status"] for it in hooks(program.run("explain", "Stop", "--json")).values()]
    assert folded.endswith(f"  skipped {statuses.count('skipped')} hooks; `--all` says why\n")
    assert "think-mode" not in folded
    assert "think-mode" in program.run("explain", "Stop", "--all").stdout


def test_explain_takes_the_session_that_the_log_shows(program):
    program.prompt("/ralph-loop mend it", session_id="ses_0123-first")
    program.prompt("hello", session_id="ses_0123-second")
    shown = program.run("log", "--hook", "ralph-loop").stdout.split("\n")[1].split()[2]
    assert shown == "ses_0123-f"
    assert "mend it" in program.run("explain", "Stop", "--session", shown).stdout
    unclear = program.run("explain", "Stop", "--session", "ses_0123")
    assert (unclear.code, "2 sessions start so" in unclear.stderr) == (1, True)


def test_explain_takes_a_payload(program):
    payload = json.dumps(program.payload("UserPromptSubmit", prompt="[search] the bug"))
    assert (
        hooks(program.run("explain", "--json", stdin=payload))["keyword-detector"]["status"]
        == "fired"
    )


@pytest.mark.parametrize(
    ("arguments", "stdin", "said"),
    [
        ([], "", "give an event"),
        ([], "{oops", "not valid JSON"),
        (["Read", "no.md", "--must-exist"], "", "not a file"),
        (["Read", "."], "", "not a file"),
        (["Edit", __file__, "--new", "x"], "", "needs --old"),
    ],
)
def test_explain_names_bad_input(program, arguments, stdin, said):
    answer = program.run("explain", *arguments, stdin=stdin)
    assert answer.code == 1
    assert said in answer.stderr


@pytest.fixture
def worked(program):
    program.before("Read", {"file_path": program.write("secret.md", "secret " * 300)})
    edit = {
        "file_path": program.write("secret.lean", PROOF),
        "old_string": "rfl",
        "new_string": "sorry",
    }
    program.before("Edit", edit)
    program.prompt("my secret plan", env={"ANTHROPIC_API_KEY": "secret"})
    return program


def test_log(worked):
    assert "secret" not in (worked.state / "log.jsonl").read_text()
    entries = worked.run("log", "--json").json["entries"]
    assert [it["hook"] for it in entries] == ["mdsel-reminder", "lean-validator"]
    keys = "time host session event tool hook time_ms actions tokens fault entries"
    assert " ".join(entries[0]) == keys
    assert "blocked" in worked.run("log", "-n", "1", "--since", "1h").stdout
    assert "keyword-detector" in worked.run("log", "--all", "--hook", "keyword-detector").stdout
    assert "Nothing to show" in worked.run("log", "--session", "other").stdout


def test_a_notice_that_is_shown_once_is_counted_once(program):
    hook = {"name": "think-mode", "characters": 0}
    calls = [{"actions": ["TellUser"]}, {"undelivered": ["TellUser"]}, {"actions": ["TellModel"]}]
    lines = [json.dumps({"time": 1, "hooks": [hook | call]}) for call in calls]
    program.write(program.state / "log.jsonl", "\n".join(lines))
    for flags, count in (([], 1), (["--as-asked"], 3)):
        assert program.run("stats", "--json", *flags).json["hooks"][0]["acted"] == count
        assert len(program.run("log", "--json", *flags).json["entries"]) == count


def test_the_names_of_actions_stay_as_released():
    released = (
        "Compact Deny KeepGoing Notify Patch RaiseEffort ReplaceOutput ReplacePrompt Resume"
        " SetVariables TellModel TellUser"
    )
    assert issubclass(history.Patch, Action)
    assert {it.__name__ for it in Action.__subclasses__()} >= set(released.split())


def test_stats(worked):
    with (worked.state / "log.jsonl").open("a") as log:
        log.write('[1]\n{"torn\n')
    totals = {it["name"]: it for it in worked.run("stats", "--json").json["hooks"]}
    assert (totals["lean-validator"]["calls"], totals["lean-validator"]["blocks"]) == (2, 1)
    assert totals["mdsel-reminder"]["tokens"] == 28
    assert "█" in worked.run("stats").stdout


def test_the_log_is_bounded_and_can_be_turned_off(program):
    for _ in range(2):
        program.write(program.state / "log.jsonl", "\n" * ROTATE_ABOVE)
        program.prompt("hello")
    assert [path.name for path in program.state.glob("log*")] == ["log.1.jsonl"]
    program.configure({"log": False})
    program.prompt("hello")
    assert program.log() == []


@pytest.mark.parametrize("command", ["log", "stats"])
def test_an_empty_log_is_explained(program, command):
    assert "Nothing is logged" in program.run(command).stdout
