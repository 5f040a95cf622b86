import json
import os
from dataclasses import replace

import pytest

from tenterhook.hooks.commands import COMMANDS

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "their-tool --check"}]}
SETTINGS = {
    "model": "opus",
    "hooks": {"PreToolUse": [THEIRS], "Stop": []},
    "zeta": "é",
    "alpha": 1.0,
}
CASES = [
    (host, scope) for host in ("claude-code", "opencode") for scope in ("user", "project", "local")
]


def ok(program, *arguments, **options):
    answer = program.run(*arguments, **options)
    assert (answer.code, answer.stderr) == (0, ""), answer.stdout
    return answer.stdout


def snapshot(program):
    """Every file and folder but our own state, with its content and mode."""
    return {
        path: (
            os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes(),
            path.lstat().st_mode,
        )
        for root in (program.home, program.project)
        for path in root.rglob("*")
        if not path.is_relative_to(program.state) and not program.state.is_relative_to(path)
    }


@pytest.fixture
def settings(program):
    return program.write(program.home / ".claude/settings.json", json.dumps(SETTINGS, indent=4))


def load(path):
    return json.loads(path.read_text("utf-8-sig"))


@pytest.mark.parametrize(("host", "scope"), CASES)
def test_twice_is_once_and_uninstall_undoes_it(program, settings, host, scope):
    flags, before = ["--host", host, "--scope", scope], snapshot(program)
    assert "would create" in ok(program, "install", *flags, "--dry-run")
    assert snapshot(program) == before
    assert not program.state.exists()
    ok(program, "install", *flags, "--recommended")
    installed = snapshot(program)
    assert "already installed" in ok(program, "install", *flags, "--recommended")
    assert "would remove" in ok(program, "uninstall", *flags, "--dry-run")
    assert snapshot(program) == installed
    assert "answers" in ok(program, "doctor")
    ok(program, "uninstall", *flags)
    assert snapshot(program) == before
    assert "not installed" in ok(program, "uninstall", *flags)


def test_the_program_and_its_links_work_from_their_place(program):
    ok(program, "install")
    folder = program.home / ".local/bin"
    assert "h1.0 Title" in ok(
        replace(program, executable=folder / "mdsel"), program.write("a.md", "# Title")
    )
    assert "search" in ok(replace(program, executable=folder / "mk"), "--help")
    assert "already installed" in ok(replace(program, executable=folder / "tenterhook"), "install")
    assert len(list((program.home / ".claude/commands").iterdir())) == len(COMMANDS)
    assert load(program.home / ".claude.json")["mcpServers"]["mdsel"]["command"] == str(
        folder / "tenterhook"
    )


def test_other_entries_order_mode_links_and_look_are_kept(program, settings):
    target = program.write(
        program.home / "dotfiles/claude.json", "\ufeff" + settings.read_text().replace("\n", "\r\n")
    )
    target.chmod(0o640)
    settings.unlink()
    settings.symlink_to(target)
    original = target.read_bytes()
    ok(program, "install")
    assert settings.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o640
    assert target.read_bytes().startswith(b'\xef\xbb\xbf{\r\n    "model"')
    assert list(load(target)) == list(SETTINGS)
    assert load(target)["hooks"]["PreToolUse"][0] == THEIRS
    assert original in [it.read_bytes() for it in (program.state / "install/backups").iterdir()]
    ok(program, "uninstall")
    assert (settings.is_symlink(), target.read_bytes()) == (True, original)


def test_uninstall_keeps_what_the_user_changed_meanwhile(program, settings):
    ok(program, "install", "--recommended")
    changed = load(settings)
    assert changed["env"] == {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}
    assert changed["permissions"]["allow"] == [
        "mcp__mdsel__mdsel_index",
        "mcp__mdsel__mdsel_select",
    ]
    changed["permissions"]["allow"].append("Bash(ls)")
    changed["hooks"]["Stop"][0]["hooks"].append(THEIRS["hooks"][0])
    settings.write_text(json.dumps(changed))
    ok(program, "uninstall")
    hooks = {"PreToolUse": [THEIRS], "Stop": [{"hooks": THEIRS["hooks"]}]}
    assert load(settings) == {**SETTINGS, "hooks": hooks, "permissions": {"allow": ["Bash(ls)"]}}


def test_recommended_settings_do_not_rest_on_the_installing_shell(program, settings):
    wanted = {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}
    ok(program, "install", "--recommended", env=wanted)
    assert load(settings)["env"] == wanted


def test_the_local_scope_says_which_files_git_would_see(program):
    note = ".git/info/exclude"
    assert note not in ok(program, "install", "--scope", "project", "--dry-run")
    assert note in ok(program, "install", "--scope", "local")


def test_uninstall_needs_no_record(program, settings):
    ok(program, "install")
    (program.state / "install/receipt.json").write_text("[damaged")
    ok(program, "uninstall")
    assert load(settings) == {**SETTINGS, "hooks": {"PreToolUse": [THEIRS]}}


def test_an_upgrade_replaces_our_entries(program, settings):
    old = {"hooks": [{"type": "command", "command": "/old/place/tenterhook hook"}]}
    settings.write_text(
        json.dumps({"hooks": {"PreToolUse": [old, THEIRS, old], "CwdChanged": [old]}})
    )
    ok(program, "install")
    assert "/old/place" not in settings.read_text()
    assert "CwdChanged" not in load(settings)["hooks"]
    assert load(settings)["hooks"]["PreToolUse"][-1] == THEIRS


OUR_FILES = {
    "claude-code": ".claude/commands/ralph-loop.md",
    "opencode": ".config/opencode/plugins/tenterhook.js",
}


@pytest.mark.parametrize("host", OUR_FILES)
def test_an_upgrade_keeps_the_link_to_a_file_of_ours_and_backs_it_up(program, host):
    ok(program, "install", "--host", host)
    link = program.home / OUR_FILES[host]
    current = link.read_bytes()
    target = program.write(program.home / "dotfiles" / link.name, current + b"older")
    target.chmod(0o640)
    link.unlink()
    link.symlink_to(target)
    ok(program, "install", "--host", host)
    assert (link.is_symlink(), target.read_bytes()) == (True, current)
    assert target.stat().st_mode & 0o777 == 0o640
    backups = (program.state / "install/backups").iterdir()
    assert current + b"older" in [it.read_bytes() for it in backups]
    ok(program, "uninstall", "--host", host)
    assert (os.path.lexists(link), target.read_bytes()) == (False, current)


def test_a_cloned_projects_link_does_not_lead_a_command_into_another_kind_of_file(program):
    ok(program, "install")
    ours = (program.home / OUR_FILES["claude-code"]).read_bytes()
    victim = program.write(program.home / "notes.txt", ours + b"and my notes")
    link = program.write(OUR_FILES["claude-code"])
    link.unlink()
    link.symlink_to(victim)
    ok(program, "install", "--scope", "project")
    assert (link.read_bytes(), victim.read_bytes()) == (ours, ours + b"and my notes")


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ('{\n  "a": 1,\n  "b": oops\n}', "line 3"),
        ('{\n  // mine\n  "a": 1\n}', "line 2"),
        ('{"a": 1, "a": 2}', '"a" stands twice'),
        ('{"hooks": []}', '"hooks" is not an object'),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_settings_that_do_not_parse_are_left(program, settings, content, named):
    program.write(settings, content)
    before = snapshot(program)
    answer = program.run("install")
    assert answer.code == 1
    assert named in answer.stderr
    assert snapshot(program) == before


def test_a_failure_half_way_is_undone(program, settings):
    program.write(program.home / ".claude/commands", "a file where the folder should be")
    before = settings.read_bytes()
    assert program.run("install").code == 1
    assert settings.read_bytes() == before
    assert not (program.home / ".local/bin/tenterhook").exists()


def test_the_config_folder_is_honoured(program):
    folder = program.home / "elsewhere"
    ok(program, "install", env={"CLAUDE_CONFIG_DIR": folder})
    assert sorted(os.listdir(folder)) == [".claude.json", "commands", "settings.json"]
    assert not (program.home / ".claude").exists()


@pytest.mark.parametrize("host", ["claude-code", "opencode"])
def test_project_files_hold_no_path_of_this_machine(program, host):
    ok(program, "install", "--host", host, "--scope", "project", "--recommended")
    written = [path.read_text() for path in program.project.rglob("*") if path.is_file()]
    assert written
    assert not [text for text in written if str(program.home.parent) in text]


def test_what_is_someone_elses_is_left(program):
    theirs = [
        program.write(program.home / ".local/bin/mk", "another program"),
        program.write(program.home / ".claude/commands/ralph-loop.md", "my own command"),
        program.write(
            program.home / ".claude.json", '{"mcpServers": {"mdsel": {"command": "npx"}}}'
        ),
    ]
    before = [path.read_bytes() for path in theirs]
    printed = ok(program, "install")
    assert all(str(path) in printed for path in theirs)
    ok(program, "uninstall")
    assert [path.read_bytes() for path in theirs] == before


def test_the_program_stays_while_a_registration_does(program):
    ok(program, "install")
    ok(program, "install", "--host", "opencode")
    ok(program, "uninstall")
    assert "OpenCode, user scope" in ok(program, "doctor")


def test_it_points_out_what_is_in_the_way(program, settings):
    old = {"hooks": [{"type": "command", "command": "bash math-forge/hooks/lean-validator.sh"}]}
    settings.write_text(
        json.dumps({"hooks": {"PostToolUse": [old]}, "enabledPlugins": {"tenterhook@x": True}})
    )
    program.configure({"hooks": {"todo-continuation-enforcer": {"max_nudges": 12}}})
    printed = ok(program, "install")
    assert "lean-validator.sh" in printed
    assert "through the plugin tenterhook@x" in printed
    assert "CLAUDE_CODE_ENABLE_TODO_TOOLS" in printed
    assert (
        "--recommended`, which sets CLAUDE_CODE_STOP_HOOK_BLOCK_CAP=12" in printed.splitlines()[-1]
    )
    assert "cannot act" not in ok(program, "install", "--recommended")


def test_a_dry_run_shows_the_diff(program, settings):
    assert '+        "SessionStart": [' in ok(program, "install", "--dry-run")
