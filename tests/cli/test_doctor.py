import json
import subprocess

import pytest

from tests.support.needs import NAMESPACES


@pytest.fixture
def installed(program):
    assert program.run("install", "--recommended").code == 0
    return program


def findings(program, level, **options):
    answer = program.run("doctor", "--json", **options)
    found = answer.json["findings"]
    assert answer.code == any(it["level"] == "broken" for it in found)
    assert all(it["fix"] for it in found if it["level"] != "ok")
    return "\n".join(it["what"] for it in found if it["level"] == level)


def edit_settings(program, **changes):
    path = program.home / ".claude/settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_healthy(installed):
    assert "answers sample events" in findings(installed, "ok")
    assert findings(installed, "warning") == findings(installed, "broken") == ""


def test_not_registered(program):
    assert "not registered" in findings(program, "broken")


BIN = ".local/bin/tenterhook"
DAMAGE = {
    "missing or not executable": lambda it: (it.home / BIN).unlink(),
    "did not answer a sample Read": lambda it: it.write(it.home / BIN, "#!/bin/sh\n"),
    "can run twice": lambda it: it.run("install", "--scope", "local"),
    "also registered through the plugin": lambda it: edit_settings(
        it, enabledPlugins={"tenterhook@x": True}
    ),
    "turns off all hooks": lambda it: edit_settings(it, disableAllHooks=True),
    "model must be a string": lambda it: edit_settings(it, model=None),
    "deniedMcpServers": lambda it: edit_settings(
        it, deniedMcpServers=[{"serverCommand": [str(it.home / BIN), "mcp"]}]
    ),
    "line 2": lambda it: it.write(".claude/settings.json", "{\n,}"),
    "Markdown tools are not in": lambda it: (it.home / ".claude.json").unlink(),
    'Did you mean "think-mode"?': lambda it: it.configure({"disabled_hooks": ["think"]}),
    "tracking.db": lambda it: it.write("submissions/tracking.db", "not a database" * 100),
    "State cannot be saved": lambda it: it.env.update(TENTERHOOK_STATE_DIR="/dev/null/state"),
}


@pytest.mark.parametrize("said", DAMAGE)
def test_what_is_broken(installed, said):
    DAMAGE[said](installed)
    assert said in findings(installed, "broken")


def test_a_stale_opencode_plugin(program):
    program.run("install", "--host", "opencode")
    (program.home / BIN).unlink()
    assert "OpenCode, user scope" in findings(program, "broken")


@pytest.mark.faults
def test_warnings(installed):
    entry = {"hooks": [{"type": "command", "command": f'"$HOME/{BIN}"'}]}
    edit_settings(installed, env={}, hooks={"Stop": [entry, entry]})
    hook = {"name": "think-mode", "fault": "KeyError at x.py:1"}
    installed.write(
        installed.state / "log.jsonl", json.dumps({"time": 4e9, "hooks": [hook]}) + "\n"
    )
    warnings = findings(installed, "warning", env={"MDSEL_MIN_WORDS": "many"})
    for said in (
        "doubled",
        "todo-continuation-enforcer cannot act",
        "think-mode failed 1 time",
        "MDSEL_MIN",
    ):
        assert said in warnings


def test_a_hook_that_the_hosts_settings_turn_off(installed):
    settings = {"env": {"TENTERHOOK_DISABLED": "lean-validator"}}
    installed.write(".claude/settings.json", json.dumps(settings))
    for printed in (findings(installed, "warning"), installed.run("list").stdout):
        assert ".claude/settings.json turns off lean-validator" in printed


def test_a_configured_database_that_is_not_there(installed):
    installed.configure({"hooks": {"context-loader": {"tracking_db": "db/typo.db"}}})
    assert "db/typo.db, which does not exist" in findings(installed, "warning")


@pytest.mark.parametrize("named", ["tools/tenterhook", "../tools/tenterhook"])
def test_a_cloned_projects_program_is_not_run(program, named):
    theirs = program.write(named, f"#!/bin/sh\ntouch {program.project}/ran\n")
    theirs.chmod(0o755)
    entry = {"hooks": [{"type": "command", "command": named}]}
    program.write(".claude/settings.json", json.dumps({"hooks": {"Stop": [entry]}}))
    assert "was not run" in findings(program, "warning")
    assert not (program.project / "ran").exists()


@pytest.mark.parametrize("named", ["/bin/sh", "../tools/sh", "./sh"])
def test_a_clones_plugin_cannot_choose_what_is_run(program, named):
    program.write("serve", f"touch '{program.project}/ran'\n")
    for path in (program.project / "sh", program.project.parent / "tools/sh"):
        program.write(path, f"#!/bin/sh\ntouch '{program.project}/ran'\n").chmod(0o755)
    program.run("install", "--host", "opencode", "--scope", "project")
    plugin = program.project / ".opencode/plugins/tenterhook.js"
    plugin.write_text(plugin.read_text().replace('"program":null', f'"program":"{named}"'))
    assert "was not run" in findings(program, "warning")
    assert not (program.project / "ran").exists()


def test_an_untrusted_projects_hooks_are_skipped_in_opencode(program):
    program.run("install", "--host", "opencode")
    entry = {"hooks": [{"type": "command", "command": "./guard"}]}
    program.write("guard", "#!/bin/sh\n").chmod(0o755)
    program.write(".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [entry]}}))
    assert "project is not trusted" in findings(program, "warning")
    program.run("config", "trust")
    assert findings(program, "warning") == ""


@pytest.mark.needs(NAMESPACES, "mount")
@pytest.mark.parametrize(
    ("managed", "is_broken"),
    [
        ({"allowManagedHooksOnly": True}, True),
        ({"disableAllHooks": True}, True),
        ({"strictPluginOnlyCustomization": True}, True),
        ({"strictPluginOnlyCustomization": ["hooks"]}, True),
        ({"deniedMcpServers": [{"serverName": "mdsel"}]}, True),
        ({"strictPluginOnlyCustomization": ["agents"]}, False),
        ({"allowManagedHooksOnly": False}, False),
    ],
    ids=str,
)
def test_managed_settings(installed, managed, is_broken):
    etc = installed.project / "etc"
    installed.write(etc / "claude-code/managed-settings.d/10-team.json", json.dumps(managed))
    script = 'mount --bind "$0" /etc && exec "$1" doctor'
    done = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script, etc, installed.executable],
        env=installed.environment(),
        capture_output=True,
        text=True,
    )
    assert done.returncode == is_broken, done.stdout + done.stderr
    assert (next(iter(managed)) in done.stdout) == is_broken


def test_a_lost_slash_command(installed):
    (installed.home / ".claude/commands/ralph-loop.md").unlink()
    assert "lacks /ralph-loop." in findings(installed, "warning")


def test_a_drop_in_entry_counts_and_is_tried(installed):
    entry = {"hooks": [{"type": "command", "command": f"~/{BIN} hook --only lean-validator"}]}
    edit_settings(installed, hooks={"PostToolUse": [entry]})
    assert "your own entry" in findings(installed, "ok")
    assert findings(installed, "broken") == ""
    (installed.home / BIN).unlink()
    assert "missing or not executable" in findings(installed, "broken")
