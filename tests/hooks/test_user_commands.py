import json
import os
import signal
from pathlib import Path

import pytest

from tests.support import flow, git
from tests.support.opencode_server import Server

ONLY = "user-commands,session-notification,ralph-loop"

NOTE = "echo run >> ../runs"  # Outside the project, so that it is no change.
ARGUMENTS = "printf '%s\\0' {files} >> ../names"


def given(program, *commands, **settings):
    program.configure({"commands": list(commands), **settings})


def runs(program):
    path = program.project.with_name("runs")
    return len(path.read_text().split()) if path.exists() else 0


def names(program):
    return program.project.with_name("names").read_text().split("\0")[:-1]


def write(program, name, content="x", **fields):
    return program.after("Write", {"file_path": program.write(name, content)}, **fields)


def shell(program, command="make"):
    return program.after("Bash", {"command": command})


def is_alive(pid):
    try:
        return "Z" not in Path(f"/proc/{pid}/stat").read_text().split()[2]
    except OSError:
        return False


def child(program):
    path = program.project / "pid"
    flow.wait_for(lambda: path.exists() and path.read_text().endswith("\n"))
    return int(path.read_text())


def test_text_comes_in_order_from_the_root_without_errors_or_colours(program):
    first = {"on": "start", "run": "pwd; echo noise >&2"}
    given(program, first, {"on": "start", "run": r"printf '\033[1mbold\033[0m'"})
    inner = program.write("src/a").parent
    assert flow.start(program, "startup", cwd=inner).model == f"{program.project}\n\nbold"


def test_a_prompt_command_reads_only_the_users_prompts_as_text(program):
    given(program, {"on": "prompt", "run": "cat"})
    assert program.prompt("$(touch made) é").model == "$(touch made) é"
    assert program.prompt(flow.MACHINE_TURN).silent
    assert not (program.project / "made").exists()


def test_long_text_is_cut(program):
    given(program, {"on": "start", "run": "seq 1000000"})
    told = flow.start(program, "startup").model
    assert told.startswith("1\n2\n")
    assert len(told) <= 3000


def test_a_failed_prompt_command_is_shown_to_the_user_once(program):
    given(program, {"on": "prompt", "run": "echo half; echo no network >&2; exit 3"})
    answer = program.prompt("go")
    assert (answer.model, answer.blocked) == ("", "")
    assert "failed with exit code 3: no network." in answer.user
    assert program.prompt("go").silent


@pytest.mark.parametrize("spelling", ["{files}", '"{files}"', "'{files}'"])
def test_names_stay_names(program, spelling):
    given(program, {"on": "edit", "run": ARGUMENTS.replace("{files}", spelling)})
    odd = [
        "a b.py",
        "it's.py",
        '"q".py',
        "$(touch made).py",
        "a\nb.py",
        "*.py",
        "é;ü.py",
        "{files}",
    ]
    for name in ["-rf", "@list", *odd]:
        assert write(program, name).silent
    assert flow.step(program).silent
    assert [name.removeprefix("./") for name in names(program)] == ["-rf", "@list", *odd]
    assert names(program)[:3] == ["./-rf", "./@list", "a b.py"]
    assert not (program.project / "made").exists()


def test_an_edit_command_runs_once_a_batch_for_its_own_files(program):
    given(program, {"on": "edit", "files": ["**/*.py", "!vendor"], "run": f"{NOTE}; {ARGUMENTS}"})
    for name in ("a.py", "src/b.py", "a.py", "c.txt", "vendor/d.py", "gone.py", "../outside.py"):
        write(program, name)
    write(program, "other.py", agent_id="a1")
    (program.project / "gone.py").unlink()
    flow.step(program)
    flow.step(program)
    assert (runs(program), names(program)) == (1, ["a.py", "src/b.py"])
    flow.step(program, agent_id="a1")
    assert names(program)[2:] == ["other.py"]


def test_the_end_of_each_failure_goes_to_the_model(program):
    lint = {"name": "lint", "on": "edit", "run": "seq 100000; echo bad >&2; exit 1"}
    given(program, lint, {"on": "edit", "run": "exit 4"})
    write(program, "a.py")
    told = flow.step(program).model
    assert "lint (`seq" in told
    assert "100000\nbad" in told
    assert "`exit 4` failed with exit code 4." in told
    assert len(told) < 3500


@pytest.mark.parametrize(
    ("line", "checked"),
    [
        ("git commit -m x", True),
        ("git add . && GIT_AUTHOR_NAME=a git -c a=b commit -am x && git push", True),
        ("cd src && timeout 9 git commit --amend", True),
        ("sh -c 'git commit'", True),
        ("git commit -m \"$(cat <<'EOF'\nA message\nEOF\n)\"", True),
        ('cd "$(some-program)" && git commit', True),
        ("echo git commit", False),
        ("git log --grep commit", False),
        ("git commit --dry-run", False),
        ("git commit-graph write", False),
        ("git -C ../elsewhere commit", False),
        ("cd ../elsewhere && git commit", False),
        ("cat <<EOF\ngit commit\nEOF", False),
    ],
)
def test_which_lines_commit(program, line, checked):
    program.write(".git/HEAD")
    program.write("src/a")
    given(program, {"on": "commit", "run": "echo too long; exit 1"}, {"on": "commit", "run": NOTE})
    assert ("too long" in program.before("Bash", {"command": line}).denied) == checked
    assert runs(program) == 0


def test_a_commit_command_gets_the_uncommitted_files(program):
    git.run(program, "init", "-q")
    for name in ("same.py", "changed.py", "deleted.py"):
        program.write(name)
    program.write(".gitignore", "ignored.py")
    git.run(program, "add", ".")
    git.run(program, "commit", "-qm", "first")
    given(program, {"on": "commit", "files": ["*.py"], "run": f"{NOTE}; {ARGUMENTS}"})
    for name in ("notes.txt", "ignored.py"):
        program.write(name)
    assert program.before("Bash", {"command": "git commit -a"}).silent
    assert runs(program) == 0
    for name in ("changed.py", "staged é.py", "new.py"):
        program.write(name, "x")
    (program.project / "deleted.py").unlink()
    git.run(program, "add", "staged é.py")
    assert program.before("Bash", {"command": "git add . && git commit"}).silent
    assert names(program) == ["changed.py", "new.py", "staged é.py"]


@pytest.fixture(params=["git", "plain folder"])
def watched(program, request):
    if request.param == "git":
        git.run(program, "init", "-q")
        program.write(".gitignore", "node_modules")
    program.write("src/a.py", "1")
    given(program, {"on": "stop", "files": ["src/**"], "run": f"{NOTE}; touch src/made"})
    flow.start(program, "startup")
    program.prompt("go")
    return program


CHANGES = {
    "an edit": (lambda folder: (folder / "src/a.py").write_text("2"), 1),
    "a new file": (lambda folder: (folder / "src/b.py").touch(), 1),
    "a deletion": (lambda folder: (folder / "src/a.py").unlink(), 1),
    "a renaming": (lambda folder: (folder / "src/a.py").rename(folder / "src/c.py"), 1),
    "another file": (lambda folder: (folder / "README").touch(), 0),
    "a link to the root": (lambda folder: (folder / "src/all").symlink_to("/"), 0),
    "nothing": (lambda _: None, 0),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_stop_command_runs_once_for_a_change(watched, change):
    make, expected = CHANGES[change]
    make(watched.project)
    watched.write("src/node_modules/x/index.js")
    for _ in range(2):
        shell(watched)
        assert not flow.stop(watched).blocked
        assert runs(watched) == expected


def test_a_change_in_a_nested_repository_counts(watched):
    git.run(watched, "init", "-q", "src/inner")
    shell(watched)
    flow.stop(watched)
    watched.write("src/inner/a.py")
    flow.stop(watched)
    assert runs(watched) == 1


def test_the_users_own_change_waits_for_a_turn_with_work(watched):
    watched.write("src/a.py", "half done")
    watched.after("Read", {"file_path": "src/a.py"})
    flow.stop(watched)
    assert runs(watched) == 0
    watched.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": "x"}, error="1")
    flow.stop(watched)
    assert runs(watched) == 1


def test_a_stop_command_gets_the_files_that_changed(program):
    program.write("old.py")
    given(program, {"on": "stop", "run": ARGUMENTS})
    program.prompt("go")
    write(program, "new file.py")
    flow.stop(program)
    assert names(program) == ["new file.py"]


@pytest.fixture
def failing(program):
    given(
        program, {"name": "tests", "on": "stop", "run": f"{NOTE}; cat verdict; test ! -s verdict"}
    )
    program.prompt("go")
    write(program, "verdict", "2 failed")
    return program


def test_a_dev_server_does_not_excuse_the_check(failing):
    server = {"id": "1", "type": "shell", "status": "running", "command": "npm run dev"}
    assert flow.stop(failing, running=[server]).blocked


def test_an_agent_that_answers_with_a_question_may_stop(failing):
    assert flow.stop(failing, "Shall I go on?").blocked
    shell(failing)
    assert flow.stop(failing, "Shall I go on?").blocked
    answer = flow.stop(failing, "It failed before my change. Shall I fix it?")
    assert not answer.blocked and "still fails" in answer.user
    assert runs(failing) == 2


def test_files_that_failed_are_checked_again_with_the_next_change(program):
    given(program, {"on": "stop", "run": "! grep -l BAD {files}"})
    for name, content in (("a.py", "BAD"), ("b.py", "good")):
        program.prompt("go")
        write(program, name, content)
        answers = [flow.stop(program).blocked for _ in range(4)]
        assert ["a.py" in answer for answer in answers] == [True, True, True, False]


@pytest.fixture
def worktree(program):
    git.run(program, "init", "-q")
    program.write("old.py")
    git.run(program, "add", ".")
    git.run(program, "commit", "-qm", "first")
    return lambda: (git.run(program, "worktree", "add", "-q", "w"), program.project / "w")[1]


@pytest.mark.parametrize("folder", ["w", "."])
def test_a_new_worktrees_files_are_no_change(program, worktree, folder):
    given(program, {"on": "stop", "run": "echo got {files}.; false"})
    program.prompt("go")
    worktree()
    write(program, f"{folder}/new.py")
    assert "got new.py.\n" in flow.stop(program, cwd=program.project / folder).blocked


def test_a_commit_in_a_worktree_is_checked_there(program, worktree):
    given(program, {"on": "commit", "run": "pwd; false"})
    folder = worktree()
    assert f"{folder}" in program.before("Bash", {"command": "git -C w commit -am x"}).denied


@pytest.mark.parametrize(
    "run",
    [
        'sh -c "wc {files}"',
        "sh -c 'wc {files}'",
        "sh <<E\n{files}\nE",
        "eval wc {files}",
        "sh -c wc\\ {files}",
        "echo wc {files} | sh",
    ],
)
def test_names_are_never_put_into_another_shells_script(program, run):
    given(program, {"on": "edit", "run": run})
    assert "as a word of its own" in write(program, "x$(touch made).py").user
    flow.step(program)
    assert not (program.project / "made").exists()


def test_names_may_be_the_arguments_of_another_shell(program):
    given(program, {"on": "edit", "run": """sh -c 'printf "%s\\0" "$@" > ../names' sh {files}"""})
    write(program, "a; b.py")
    flow.step(program)
    assert names(program) == ["a; b.py"]


def test_a_failure_sends_the_agent_back_until_it_passes(failing):
    answer = flow.stop(failing)
    assert "2 failed" in answer.blocked
    assert not flow.notice(answer)
    write(failing, "verdict", "")
    assert flow.notice(flow.stop(failing))


def test_it_gives_up_until_the_next_prompt_and_change(failing):
    assert [bool(flow.stop(failing).blocked) for _ in range(3)] == [True] * 3
    answer = flow.stop(failing)
    assert not answer.blocked
    assert "still fails after 3 attempts" in answer.user
    write(failing, "verdict", "3 failed")
    assert not flow.stop(failing).blocked
    failing.prompt("something else")
    shell(failing)
    assert not flow.stop(failing).blocked
    write(failing, "verdict", "4 failed")
    assert "attempt 1 of 3" in flow.stop(failing).blocked
    assert runs(failing) == 5


BRAKES = {
    "a stop word": lambda it: it.prompt("stop") and shell(it) and {},
    "/stop-continuation": lambda it: it.prompt("/stop-continuation") and shell(it) and {},
    "tenterhook stop": lambda it: it.run("stop") and {},
    "an interrupt": lambda it: it.send("Interrupt") and {},
    "a failed request": lambda it: it.send("StopFailure", **flow.failure("429")) and {},
    "a question answered": lambda it: it.prompt("why does it fail?") and {},
    "plan mode": lambda _: {"permission_mode": "plan"},
    "a subagent": lambda _: {"running": [flow.SUBAGENT]},
    "a background command": lambda _: {"running": [flow.SERVER]},
}


@pytest.mark.parametrize("brake", BRAKES)
def test_a_brake_holds_until_the_agent_works_again(failing, brake):
    failing.only = "user-commands"
    assert not flow.stop(failing, **BRAKES[brake](failing)).blocked
    assert runs(failing) == 0
    failing.prompt("go on")
    shell(failing)
    assert "2 failed" in flow.stop(failing).blocked


def test_a_halt_while_the_command_runs_holds(program):
    given(program, {"on": "stop", "run": f"'{program.executable}' stop; exit 1"})
    write(program, "a")
    assert not flow.stop(program).blocked
    assert "failed" in program.run("log").stdout


def test_a_loop_does_not_end_on_a_failing_check(failing):
    failing.prompt("/ralph-loop mend it")
    shell(failing)
    flow.step(failing)
    assert "2 failed" in flow.stop(failing, "<promise>DONE</promise>").blocked
    write(failing, "verdict", "")
    assert "finished" in flow.stop(failing, "<promise>DONE</promise>").user


def trigger(program, on):
    if on == "commit":
        return program.before("Bash", {"command": "git commit"})
    write(program, "a", os.urandom(4).hex())
    return flow.step(program) if on == "edit" else flow.stop(program)


@pytest.mark.parametrize("on", ["edit", "commit", "stop", "notice"])
@pytest.mark.parametrize(
    ("run", "said"),
    [("no-such-linter .", "could not be started"), ("sleep 60", "was stopped after 1 s")],
)
def test_a_missing_or_slow_program_is_reported_once_and_traps_nobody(program, on, run, said):
    given(program, {"on": on, "run": run, "seconds": 1})
    first, second = trigger(program, on), trigger(program, on)
    assert first.user.count(said) == 1
    assert not second.user
    assert not any(it.denied or it.blocked or it.model for it in (first, second))


def test_endless_output_is_stopped(program):
    given(program, {"on": "commit", "run": "yes"})
    assert "after 64 MiB of output" in trigger(program, "commit").user


@pytest.mark.parametrize("rest", ["wait", "true"])
def test_children_end_with_their_group(program, rest):
    given(program, {"on": "commit", "run": f"sleep 600 & echo $! > pid; {rest}", "seconds": 1})
    trigger(program, "commit")
    flow.wait_for(lambda: not is_alive(child(program)))


def test_children_end_when_the_host_kills_the_hook(program):
    given(program, {"on": "start", "run": "sleep 600 & sleep 0.5; echo $! > pid; wait"})
    with flow.send_in_background(program, "SessionStart") as hook:
        pid = child(program)
        assert is_alive(pid)
        hook.send_signal(signal.SIGKILL)
    flow.wait_for(lambda: not is_alive(pid))


def test_each_notice_is_passed_on_whichever_hooks_were_called(program):
    given(program, {"on": "notice", "run": "cat >> ../notices"})
    flow.stop(program, "It's `$(done)`.")
    program.only = "session-notification"
    program.send("StopFailure", **flow.failure("401"))
    first, second = program.project.with_name("notices").read_text().splitlines()
    assert first == "project: The agent is waiting for you — It's $(done)."
    assert second.startswith("project: The agent has stopped after")


def test_trouble_at_an_event_that_shows_no_message_waits_for_the_prompt(program):
    given(program, {"on": "notice", "run": "no-such-notifier"})
    assert not program.send("Notification", notification_type="permission_prompt").user
    assert "no-such-notifier" in program.prompt("go").user
    assert not program.prompt("go").user


def test_a_failed_notice_command_is_reported(program):
    given(program, {"on": "notice", "run": "echo offline; exit 3"})
    assert "failed with exit code 3: offline" in flow.stop(program).user


def test_an_empty_output_supplies_nothing(program):
    given(program, {"on": "prompt", "run": NOTE})
    assert program.prompt("go").silent
    assert runs(program) == 1


def test_text_is_supplied_with_nowhere_to_keep_state(program):
    given(program, {"on": "prompt", "run": "echo hello"}, {"on": "stop", "run": "false"})
    assert "hello" in program.prompt("go", env={"TENTERHOOK_STATE_DIR": program.write("f")}).model


def project_has(program, run, folder="."):
    commands = [{"name": "hello", "on": "prompt", "run": run}]
    program.write(f"{folder}/.tenterhook.json", json.dumps({"commands": commands}))


def test_a_projects_commands_run_only_as_they_were_trusted(program):
    given(program, {"on": "prompt", "run": "echo mine"})
    project_has(program, "echo first")
    answer = program.prompt("go")
    assert (answer.model, "config trust" in answer.user) == ("mine", True)
    assert not program.prompt("go").user
    assert "echo first" in program.run("config", "trust").stdout
    assert program.prompt("go").model == "mine\n\nfirst"
    project_has(program, "echo second")
    answer = program.prompt("go")
    assert (answer.model, "config trust" in answer.user) == ("mine", True)
    assert "echo second" in program.run("config", "trust").stdout
    assert program.prompt("go").model == "mine\n\nsecond"
    program.run("config", "untrust")
    assert program.prompt("go").model == "mine"


def test_comments_and_other_settings_may_change(program):
    project_has(program, "echo first")
    program.run("config", "trust")
    path = program.project / ".tenterhook.json"
    changed = json.dumps(
        {"disabled_hooks": ["think-mode"], **json.loads(path.read_text())}, indent=4
    )
    path.write_text(f"// Ours.\n{changed}")
    assert program.prompt("go").model == "first"


def test_trust_from_before_there_were_commands_covers_none(program):
    program.configure({"trusted_projects": [str(program.project)]})
    project_has(program, "echo first")
    assert not program.prompt("go").model


def test_a_project_cannot_trust_itself_or_turn_off_the_users_commands(program):
    project_has(program, "echo first")
    program.run("config", "trust")
    granted = json.loads((program.home / ".config/tenterhook/config.json").read_text())
    given(program, {"name": "scan", "on": "prompt", "run": "echo mine"})
    path = program.project / ".tenterhook.json"
    off = {"disabled_hooks": ["user-commands", "user-commands:scan"]}
    path.write_text(json.dumps(json.loads(path.read_text()) | granted | off))
    assert program.prompt("go").model == "mine"


def test_a_worktree_shares_the_trust_while_its_commands_are_the_same(program):
    worktree = git.worktree(program)
    project_has(program, "pwd")
    program.run("config", "trust")
    project_has(program, "pwd", worktree)
    assert program.prompt("go", cwd=worktree).model == str(worktree)
    project_has(program, "echo other", worktree)
    assert not program.prompt("go", cwd=worktree).model


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"on": "save", "run": "x"}, 'commands[0].on: must be "start" or'),
        ({"on": "edit"}, "commands[0].run: must be a string"),
        ({"on": "edit", "run": " "}, "commands[0].run: must be a shell command"),
        ({"on": "edit", "run": "x", "files": "*.py"}, "commands[0].files: must be a list"),
        ({"on": "edit", "run": "x", "seconds": 901}, "from 0 to 900"),
        ({"on": "start", "run": "cat {files}"}, "for a command that takes files"),
        ({"on": "edit", "run": "x", "timeout": 3}, "no keys but name, on, run, files, seconds"),
        ("make test", "commands[0]: must be an object"),
    ],
)
def test_a_bad_entry_is_named_and_the_others_run(program, entry, said):
    given(program, entry, {"on": "prompt", "run": "echo fine"})
    answer = program.prompt("go")
    assert said in answer.user
    assert answer.model == "fine"


def test_one_entry_can_be_turned_off(program):
    commands = [{"name": "One", "on": "prompt", "run": "echo 1"}, {"on": "prompt", "run": "echo 2"}]
    given(program, *commands, disabled_hooks=["user-commands:one"])
    assert program.prompt("go").model == "2"
    assert program.prompt("go", env={"TENTERHOOK_DISABLED": "user-commands:user-2"}).silent


def test_a_slow_command_delays_no_other_session_of_the_server(program):
    given(program, {"on": "prompt", "run": "until test -f go; do sleep 0.05; done; echo late"})
    server = Server(program)
    slow = server.send("prompt", text="go")
    assert server.ask("before", tool="bash", args={"command": "ls"}, session={"id": "s2"}) == {}
    program.write("go")
    assert server.receive(slow)["model"] == "late"
    server.close()
