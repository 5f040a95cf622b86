import json
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tenterhook.core import expiry
from tenterhook.forge import launchers
from tests.support import forge
from tests.support.forge import KNOWLEDGE, TRACKING
from tests.support.program import BINARY

# No ONLY here: `--only context-loader` asks for a briefing in any project.


def start(program, **env):
    return program.send("SessionStart", source="startup", env=env)


def exports(program, **env):
    """The lines that a start leaves in the environment file."""
    path = program.home / "env file"
    start(program, CLAUDE_ENV_FILE=path, **env)
    return path.read_text().splitlines() if path.exists() else []


def shell(program, command, cwd=None):
    """Run a command as the agent's shell does: with that file, without the host's variables."""
    env = program.environment({"CLAUDE_PROJECT_DIR": None})
    script = f'. "$HOME/env file"; {command}'
    return subprocess.check_output(
        ["sh", "-c", script], env=env, cwd=cwd or program.project, text=True
    )


class TestWithTheOldestSchema:
    """A table with no `verified` column, read by a caller that sends no input at all."""

    @pytest.fixture
    def answer(self, program):
        columns = "id, filename, status, submitted_at, completed_at, sorry_count, proven_count"
        finished = {"filename": "slot622_erdos364.lean", "status": "completed"}
        finished |= {"completed_at": "2026-02-13 11:00:00", "sorry_count": 0, "proven_count": 3}
        running = {"filename": "slot623.lean", "status": "running", "submitted_at": "2026-02-13"}
        forge.table(program.project / TRACKING, "submissions", columns, [finished, running])
        forge.table(program.project / KNOWLEDGE, "findings", "title", [{"title": "Parity"}])
        return program.run("--only", "context-loader")

    def test_the_answer_is_json_with_context(self, answer):
        assert answer.specific["hookEventName"] == "SessionStart"
        assert answer.model.startswith("[math-forge] Session briefing (")
        assert 'KB: 1 findings; newest: "Parity"' in answer.model
        assert "\nACTION ITEMS:\n1. " in answer.model

    def test_it_counts_the_running_job(self, answer):
        assert "1 in-flight" in answer.model

    def test_it_names_the_unfetched_result(self, answer):
        assert "OLD RESULTS: 1 never verified; the newest, slot622" in answer.model

    def test_it_finishes_before_its_deadline(self, answer):
        # The deadline, half of the host's 5 s, would replace the briefing with a notice.
        assert (answer.code, answer.user) == (0, "")
        assert "mk search" in answer.model.splitlines()[-1]

    def test_it_is_under_500_tokens(self, answer):
        assert 0 < len(answer.model.split()) * 4 / 3 < 500

    def test_a_deleted_knowledge_base_comes_back(self, answer, program):
        (program.project / KNOWLEDGE).unlink()
        assert "KB: 0 findings" in program.run("--only", "context-loader").model
        assert forge.query(program.project / KNOWLEDGE, "SELECT count(*) FROM domains") == [(4,)]


def test_other_projects_get_nothing(program):
    (program.project / "submissions").mkdir()
    assert "[math-forge]" not in start(program).model
    assert not [line for line in exports(program) if "MATH_FORGE" in line or " PATH=" in line]
    assert list(program.project.rglob("*")) == [program.project / "submissions"]


def test_asking_for_the_hook_creates_only_the_knowledge_base(program):
    (program.project / "submissions").mkdir()
    answer = program.run("--only", "context-loader")
    assert "there is no tracking.db" in answer.model and "in-flight" not in answer.model
    assert list(program.project.rglob("*.db*")) == [program.project / KNOWLEDGE]


def test_explaining_creates_nothing(program):
    forge.tracking(program.project)
    before = forge.snapshot(program.project)
    assert "0 in-flight" in program.run("explain", "SessionStart").stdout
    assert forge.snapshot(program.project) == before


def test_the_briefing_returns_after_a_compaction(program):
    forge.tracking(program.project)
    start(program)
    assert "0 in-flight" in program.send("SessionStart", source="compact").model


def test_every_command_in_the_briefing_answers(program):
    forge.tracking(program.project, [forge.done("a", sorry_count=1, proven_count=9)])
    commands = set(re.findall(r"`(mk [^`]+)`", start(program).model))
    assert len(commands) == 8
    for command in commands:
        answer = program.run(*re.sub("[<>]", "", command).split())
        assert (answer.code, answer.stderr) == (0, "") and answer.stdout


def test_a_locked_database_is_no_empty_queue(program):
    with forge.locked(forge.tracking(program.project)):
        answer = start(program)
    assert "QUEUE: unknown, because tracking.db is locked" in answer.model
    assert "KB: 0 findings" in answer.model and "in-flight" not in answer.model
    assert "tracking.db is locked" in answer.user


def test_corrupt_databases_are_reported_and_kept(program):
    damaged = [program.write(name, "rubbish" * 99) for name in (TRACKING, KNOWLEDGE)]
    text = start(program).model
    assert "tracking.db is corrupt" in text and "knowledge.db is corrupt" in text
    assert [path.read_text() for path in damaged] == ["rubbish" * 99] * 2


def test_endless_views_are_not_run(program):
    forge.script(program.project / TRACKING, f"CREATE VIEW submissions (status) AS {forge.ENDLESS}")
    forge.script(program.project / KNOWLEDGE, f"CREATE VIEW findings (title) AS {forge.ENDLESS}")
    assert start(program).model.count("is no ordinary table") == 2


def test_sessions_that_start_together_share_one_new_database(program):
    forge.tracking(program.project)
    with ThreadPoolExecutor(4) as pool:
        assert all("KB: 0 findings" in it.model for it in pool.map(start, [program] * 4))
    assert os.listdir((program.project / KNOWLEDGE).parent) == ["knowledge.db"]


def test_where_the_knowledge_base_goes(program):
    forge.tracking(program.project)
    plugin = program.home / "plugin"
    plugin.mkdir()
    start(program, CLAUDE_PLUGIN_ROOT=plugin)
    assert (program.project / KNOWLEDGE).exists() and not os.listdir(plugin)

    schema = "PRAGMA journal_mode = WAL; CREATE TABLE findings AS SELECT 'Own' AS title"
    program.write(plugin / "data/schema.sql", schema)
    assert 'newest: "Own"' in start(program, CLAUDE_PLUGIN_ROOT=plugin).model
    assert (plugin / "data/knowledge.db").exists()

    program.configure({"hooks": {"context-loader": {"knowledge_db": "~/configured.db"}}})
    start(program, CLAUDE_PLUGIN_ROOT=plugin, MATH_FORGE_DB=program.home / "named.db")
    assert [path.name for path in program.home.glob("*.db")] == ["named.db"]
    start(program, CLAUDE_PLUGIN_ROOT=plugin)
    assert (program.home / "configured.db").exists()


def test_a_schema_cannot_attach(program):
    forge.tracking(program.project)
    program.write(
        "plugin/data/schema.sql", f"ATTACH '{program.home}/x.db' AS x; CREATE TABLE x.t (a)"
    )
    answer = start(program, CLAUDE_PLUGIN_ROOT=program.project / "plugin")
    assert "knowledge.db cannot be made from its schema" in answer.model
    assert "0 in-flight" in answer.model
    assert not (program.home / "x.db").exists()
    assert os.listdir(program.project / "plugin/data") == ["schema.sql"]


def test_a_project_may_name_only_its_own_paths(program):
    forge.tracking(program.project / "lab", [forge.job("a", "running")])
    options = {"tracking_db": f"lab/{TRACKING}", "knowledge_db": "../outside.db"}
    program.write(".tenterhook.json", json.dumps({"hooks": {"context-loader": options}}))
    answer = start(program)
    assert "1 in-flight" in answer.model and "outside the project" in answer.user
    assert not (program.project.parent / "outside.db").exists()
    program.configure({"trusted_projects": [str(program.project)]})
    start(program)
    assert (program.project.parent / "outside.db").exists()


@pytest.mark.parametrize("links", [("submissions", "math-forge"), (TRACKING, KNOWLEDGE)])
def test_links_lead_outside_only_with_trust(program, links):
    outside = program.home / "other"
    forge.tracking(outside, [forge.done("private.lean")])
    for name in links:
        (program.project / name).parent.mkdir(parents=True, exist_ok=True)
        (program.project / name).symlink_to(outside / name)
    before = forge.snapshot(outside)
    answer = start(program)
    assert "private" not in answer.model and "tenterhook config trust" in answer.user
    assert (
        program.run("mk", "note", "x").code
        == program.run("mk", "refute", "x", "--why", "y").code
        == 1
    )
    assert forge.snapshot(outside) == before
    program.configure({"trusted_projects": [str(program.project)]})
    assert "private.lean" in start(program).model
    assert (outside / KNOWLEDGE).exists()


def test_exports_are_added_once_and_quoted(program):
    forge.tracking(program.project)
    plugin = program.home / "it's $(touch x) `y`"
    env = {"CLAUDE_PLUGIN_ROOT": plugin, "MATH_FORGE_DB": '$HOME "a".db'}
    assert exports(program, **env) == exports(program, **env)
    path, database = shell(program, 'printf "%s\\n" "$PATH" "$MATH_FORGE_DB"').splitlines()
    first, *others = path.split(":")
    assert os.listdir(first) == ["mk"]
    assert others == ["/usr/bin", "/bin", str(program.executable.parent), f"{plugin}/scripts"]
    assert database == f'{program.project}/$HOME "a".db'


@pytest.mark.parametrize("mark", ["lean-toolchain", "lakefile.toml", "proofs/lakefile.lean"])
def test_a_lean_project_gets_mk_but_no_briefing(program, mark):
    program.write(mark)
    exports(program)
    assert "[math-forge]" not in start(program).model
    assert not list(program.project.rglob("*.db"))
    nested = program.write("vendor/lib/.git/HEAD").parent.parent
    shell(program, "mk refute bad --why 'fails at 0'", cwd=nested)
    assert set(program.project.rglob("*.db")) == {
        program.project / TRACKING,
        program.project / KNOWLEDGE,
    }
    assert 'newest: "FALSE: bad"' in start(program).model


def test_the_programs_folder_is_put_on_the_path(program):
    forge.tracking(program.project)
    if program.executable == BINARY:
        program.executable = shutil.copy(BINARY, program.home / "tenterhook")
        (program.home / "mk").symlink_to("tenterhook")
    exports(program)
    assert shell(program, 'echo "$PATH"').endswith(f":{program.executable.parent}\n")
    assert str(program.project / TRACKING) in shell(program, "mk stats", cwd="/")


@pytest.mark.parametrize("old_mk", ["in the plugin", "first on the PATH"])
def test_our_commands_reach_our_mk_and_the_others_the_old_one(program, old_mk):
    forge.tracking(program.project, [forge.done("a", sorry_count=1, proven_count=9)])
    plugin = forge.old_plugin(program.home / "old plugin")
    links = program.home / "links"
    links.mkdir()
    if old_mk == "in the plugin":
        (links / "mk").symlink_to(program.executable)  # As `install` leaves it.
        exports(program, CLAUDE_PLUGIN_ROOT=plugin)
        assert shell(program, "old-script") == "the old script ran\n"
    else:
        (links / "mk").symlink_to(plugin / "scripts/mk")
        exports(program)
    program.env["PATH"] = f"{links}:/usr/bin:/bin"
    for command in set(re.findall(r"`(mk [^`]+)`", start(program).model)) | {"mk stats"}:
        assert "old mk" not in shell(program, re.sub("[<>]", "", command))
    assert forge.query(program.project / TRACKING, "SELECT lemma_name FROM false_lemmas") == [
        ("name",)
    ]
    assert shell(program, "mk submit 'a b' '*'") == "old mk: <submit> <a b> <*>\n"
    assert shell(program, "mk codex-best") == "old mk: <codex-best>\n"
    assert "usage: tenterhook lean check" in shell(program, "tenterhook lean check --help")


def test_with_no_other_mk_an_unknown_command_fails(program):
    forge.tracking(program.project)
    exports(program)
    # A second session in the same shell, whose `mk` must not hand the command back.
    program.send(
        "SessionStart", session_id="next", env={"CLAUDE_ENV_FILE": program.home / "env file"}
    )
    assert shell(program, 'echo "$PATH"').count("/sessions/") == 2
    assert shell(program, "mk submit a 2>&1; echo $?").endswith("own scripts.\n1\n")
    assert shell(program, "mk refut a 2>&1; echo $?").endswith("\n2\n")


def test_a_session_that_left_only_launchers_expires(tmp_path):
    folder = tmp_path / "sessions/monday"
    launchers.write_mk(f"{folder}/bin", ["/renamed"])
    launchers.write_tenterhook(f"{folder}/bin", ["/renamed"])
    expiry.sweep_daily(str(tmp_path), time.time() + (expiry.KEEP_DAYS + 1) * 86400)
    assert not folder.exists()


def test_the_launcher_knows_every_command(program):
    listed = re.findall(r"^    (\w+)(?:  |$)", program.run("mk", "--help").stdout, re.MULTILINE)
    assert {*listed, "-h", "--help"} == set(launchers.MK_COMMANDS)


def test_a_program_without_links_still_provides_mk(program):
    forge.tracking(program.project)
    if program.executable == BINARY:
        program.executable = shutil.copy(BINARY, program.home / "renamed")
        command = [program.executable]
    else:
        python = program.write(
            program.home / "python", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'
        )
        python.chmod(0o755)
        code = "import sys, tenterhook.entry as it; sys.executable = sys.argv.pop(); it.main()"
        command = [python, "-c", code, python]

    def set_up_shell(**env):
        env = program.environment({"CLAUDE_ENV_FILE": program.home / "env file", **env})
        event = json.dumps(program.payload("SessionStart")).encode()
        subprocess.run(command, input=event, env=env, check=True, capture_output=True)

    set_up_shell(TENTERHOOK_STATE_DIR=program.write("no folder"))
    assert shell(program, 'echo "$PATH"') == f"/usr/bin:/bin:{program.home}\n"
    set_up_shell()
    set_up_shell()
    assert str(program.project / TRACKING) in shell(program, "mk stats", cwd="/")
    assert "usage: tenterhook lean check" in shell(program, "tenterhook lean check --help")
