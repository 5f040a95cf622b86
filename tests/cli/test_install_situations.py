"""`install` and `uninstall` among the files and habits that people have."""

import json

import pytest

from tests.cli.test_install import ok, snapshot

SETTINGS = ".claude/settings.json"


@pytest.mark.parametrize("command", ["install", "uninstall"])
@pytest.mark.parametrize("scope", ["project", "local"])
def test_the_home_folder_is_no_project(program, command, scope):
    ok(program, "install")
    before = snapshot(program)
    answer = program.run(
        command, "--scope", scope, cwd=program.home, env={"CLAUDE_PROJECT_DIR": None}
    )
    assert (answer.code, snapshot(program)) == (1, before)
    assert "home folder" in answer.stderr


def test_a_read_only_file_is_left(program):
    program.write(program.home / SETTINGS, "{}").chmod(0o444)
    before = snapshot(program)
    answer = program.run("install")
    assert (answer.code, snapshot(program)) == (1, before)
    assert "settings.json is read-only" in answer.stderr
    assert '"SessionStart"' in ok(program, "install", "--dry-run")


def test_lines_written_by_hand_stay_as_they_are(program):
    line = '  "permissions": {"allow": ["Bash(ls)", "Read(caf\\u00e9)"]},\n'
    settings = program.write(program.home / SETTINGS, f'{{\n{line}  "model": "opus"\n}}\n')
    ok(program, "install")
    assert line in settings.read_text()
    settings.write_text(settings.read_text().replace("opus", "haiku"))
    ok(program, "uninstall")
    assert settings.read_text() == f'{{\n{line}  "model": "haiku"\n}}\n'


def test_a_diff_shows_no_secret(program):
    program.write(program.home / ".claude.json", '{\n  "primaryApiKey": "sk-hidden"\n}')
    printed = ok(program, "install", "--dry-run")
    assert "primaryApiKey" in printed
    assert "sk-hidden" not in printed


@pytest.mark.parametrize("spelling", ["~/.local/bin/tenterhook", '"$HOME/.local/bin/tenterhook"'])
def test_a_path_respelled_for_shared_dotfiles_is_kept(program, spelling):
    entry = {"hooks": [{"type": "command", "command": spelling}]}
    settings = program.write(program.home / SETTINGS, json.dumps({"hooks": {"Stop": [entry]}}))
    ok(program, "install", "--recommended")
    assert str(program.home) not in settings.read_text()
    assert "warning" not in ok(program, "doctor")


def test_local_settings_committed_by_mistake_name_no_home(program):
    ok(program, "install", "--scope", "local")
    assert str(program.home) not in (program.project / ".claude/settings.local.json").read_text()


def test_the_program_stays_for_a_drop_in_entry(program):
    command = "~/.local/bin/tenterhook hook --only lean-validator"
    hooks = {"PostToolUse": [{"hooks": [{"type": "command", "command": command}]}]}
    settings = program.write(program.home / SETTINGS, json.dumps({"hooks": hooks}))
    assert "config disable" not in ok(program, "install")
    assert f"still registered in {settings}" in ok(program, "uninstall")
    assert (program.home / ".local/bin/tenterhook").exists()


def test_uninstall_names_the_registrations_that_are_left(program):
    ok(program, "install", "--scope", "project")
    assert str(program.project / SETTINGS) in ok(program, "uninstall")


def test_a_subfolder_is_out_of_the_project_scopes_reach(program):
    below = program.write("packages/web/a.ts").parent
    assert "only when it is started in" in ok(program, "install", "--scope", "project", cwd=below)
    assert "only when it is started in" in ok(program, "doctor", cwd=below)
    assert "only when it is started in" not in ok(program, "doctor")
