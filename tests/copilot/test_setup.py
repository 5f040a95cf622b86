"""What is particular to Copilot CLI in `install` and `doctor`."""

import json

import pytest

from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.copilot.host import Copilot
from tenterhook.hosts.copilot.payload import KINDS
from tenterhook.hosts.copilot.setup import INSTALLER
from tenterhook.hosts.table import DEFAULT

HOST = ("--host", "copilot")


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_the_users_files(program):
    folder = program.env["COPILOT_HOME"] = program.home / "elsewhere"
    assert program.run("install", *HOST).code == 0
    skills = ("allow-sorry", "cancel-ralph", "ralph-loop", "stop-continuation")
    names = [
        "hooks/tenterhook.json",
        "mcp-config.json",
        *(f"skills/{it}/SKILL.md" for it in skills),
    ]
    assert files_in(folder) == names
    for name in names[2:]:
        assert "\ndisable-model-invocation: true\n" in (folder / name).read_text()
    hooks = json.loads((folder / names[0]).read_text())["hooks"]
    slow = [on for hook in REGISTRY for on in hook.on_host(Copilot()) if on.seconds]
    for event, kind in KINDS.items():
        kinds = (kind, "step") if event.startswith("PostToolUse") else (kind,)
        needed = sum(on.seconds for on in slow if on.kind in kinds)
        assert hooks[event][0]["hooks"][0]["timeout"] > needed
    assert program.run("uninstall", *HOST).code == 0
    assert not folder.exists()


def test_a_project_shares_no_file_with_claude_code():
    theirs = DEFAULT.installer().project_places
    assert [ours for ours in INSTALLER.project_places if ours.startswith(theirs)] == []


OBSTACLES = {
    "until you trust that folder": ("../my home/.copilot/config.json", "// None.\n{}"),
    "has disableAllHooks": (".claude/settings.json", '{"disableAllHooks": true}'),
    "in place of .github/mcp.json": (".mcp.json", '{"mcpServers": {}}'),
    "": (".mcp.json", '{"mcpServers": {"mdsel": {}}}'),
}


@pytest.mark.parametrize("words", OBSTACLES)
def test_obstacles(program, words):
    trusted = json.dumps({"trustedFolders": [str(program.project.parent)]})
    program.write(program.home / ".copilot/config.json", f"// Managed.\n{trusted}")
    program.write(*OBSTACLES[words])
    done = program.run("install", *HOST, "--scope", "project", "--dry-run")
    said = " ".join((done.stdout + done.stderr).split())
    assert [known for known in OBSTACLES if known and known in said] == [words] * bool(words)


SWITCHES = {
    "the user's": (True, {"../my home/.copilot/settings.json": True}, False),
    "untrusted": (False, {".claude/settings.json": True}, False),
    "undone": (True, {".claude/settings.json": True, ".claude/settings.local.json": False}, False),
    "last": (True, {".claude/settings.json": False, ".github/copilot/settings.json": True}, True),
}


@pytest.mark.parametrize(("is_trusted", "values", "is_off"), SWITCHES.values(), ids=SWITCHES)
def test_only_a_switch_that_the_host_obeys_is_reported(program, is_trusted, values, is_off):
    trusted = {"trustedFolders": [str(program.project)] * is_trusted}
    program.write(program.home / ".copilot/config.json", json.dumps(trusted))
    for name, value in values.items():
        program.write(name, json.dumps({"disableAllHooks": value}))
    done = program.run("install", *HOST, "--dry-run")
    assert ("disableAllHooks" in done.stdout + done.stderr) == is_off


def test_doctor_advises_where_only_claude_codes_entries_serve(program):
    def findings(*flags):
        report = program.run("doctor", "--json", *flags).json
        return [(it["level"], it["fix"]) for it in report["findings"] if "Copilot" in it["what"]]

    entry = {"hooks": [{"type": "command", "command": '"$HOME/.local/bin/tenterhook"'}]}
    program.write(".claude/settings.local.json", json.dumps({"hooks": {"Stop": [entry]}}))
    advice = "Run `tenterhook install --host copilot`."
    assert findings(*HOST) == [("broken", advice)]  # The host is not on this machine.
    (program.home / ".copilot").mkdir()
    assert findings(*HOST) == [("warning", advice)]
    program.run("install", *HOST)
    assert {level for level, _ in findings(*HOST)} == {"ok"}
