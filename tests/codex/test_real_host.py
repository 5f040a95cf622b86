"""Codex's traps, in the real host."""

import json
import mmap
import re
import subprocess

import pytest

from tenterhook.edits import patch_changes
from tenterhook.edits.patch_runs import PatchRun
from tenterhook.hooks.commands import COMMANDS
from tenterhook.hosts.codex import trust
from tests.support.codex_host import CODEX, Driver
from tests.support.codex_payloads import KEYS, update
from tests.support.needs import need
from tests.support.strict_patch_cases import LOSSES, PROOFS

pytestmark = pytest.mark.host


@pytest.fixture
def host(program):
    (program.project / ".git").mkdir()
    return Driver(program)


def said(answer):
    return " ".join((answer.stdout + answer.stderr).split())


def test_our_keys_are_in_the_hosts_schemas():
    need(CODEX)
    with CODEX.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as binary:
        for event, keys in KEYS.items():
            name = re.sub(r"\B(?=[A-Z])", "-", event).lower()
            title = binary.find(f'"title": "{name}.command.output"'.encode())
            text = binary[binary.rfind(b'{\n  "$schema"', 0, title) : title + 200]
            schema, _ = json.JSONDecoder().raw_decode(text.decode(errors="replace"))
            inner = schema.get("definitions", {}).get(f"{event}HookSpecificOutputWire", {})
            assert {"systemMessage", *keys} <= {*schema["properties"], *inner.get("properties", ())}


@pytest.mark.parametrize("patch", LOSSES.values(), ids=LOSSES)
def test_a_patch_gives_the_text_that_the_hosts_tool_gives(tmp_path, patch):
    need(CODEX)
    (tmp_path / "apply_patch").symlink_to(CODEX)
    (tmp_path / "P.lean").write_text(PROOFS)
    run = PatchRun(patch_changes.on_disk, is_done=True)
    run.apply(patch, str(tmp_path))
    argv, env = [tmp_path / "apply_patch", patch], {"HOME": str(tmp_path)}
    done = subprocess.run(argv, cwd=tmp_path, env=env, capture_output=True)
    (proof,) = tmp_path.glob("*.lean")
    assert {change.path: change.content for change in run.changes()}[
        str(proof)
    ] == proof.read_text()
    assert (proof.read_text().count("sorry"), bool(done.returncode)) == (2, bool(run.mismatch))


def test_trust_is_asked_for_exactly_while_it_lacks_and_nobody_loses_it(host, program):
    def statuses():
        return {hook["command"][:7]: hook["trustStatus"] for hook in host.hooks()}

    def own(command):
        return {"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}

    path = host.folder / "hooks.json"
    program.write(path, json.dumps({"hooks": {"PreToolUse": [own("echo 1")]}}))
    host.trust_hooks()
    assert "give your trust" in said(program.run("install", "--host", "codex"))
    assert "give your trust" in said(program.run("doctor"))
    assert statuses() == {"echo 1": "trusted", "[ ! -x ": "untrusted", "~/.loca": "untrusted"}
    content = json.loads(path.read_text())
    content["hooks"]["PreToolUse"].append(own("echo 2"))
    path.write_text(json.dumps(content))
    host.trust_hooks()
    assert "trust" not in said(program.run("install", "--host", "codex", "--recommended")).replace(
        str(program.home), ""
    )
    assert (program.run("doctor").code, set(statuses().values())) == (0, {"trusted"})

    program.run("uninstall", "--host", "codex")
    assert statuses() == {"echo 1": "trusted", "echo 2": "trusted"}
    program.run("install", "--host", "codex")
    assert {hook["trustStatus"] for hook in host.hooks()} == {"trusted"}

    host.set("hooks.state", {f"{path}:stop:0:0": {"enabled": False}})
    path.write_text(path.read_text().replace("3600", "3599", 1))
    report = said(program.run("doctor"))
    assert "for Stop is switched off" in report
    assert "skips our hook for PreToolUse in" in report


def test_our_fingerprints_are_the_hosts(host, program):
    timeouts = ({}, {"timeout": 0}, {"timeout": 30})
    groups = [{"hooks": [{"type": "command", "command": "true", **extra} for extra in timeouts]}]
    content = {"hooks": dict.fromkeys(("Stop", "SessionEnd", "Interrupt"), groups)}
    path = program.write(host.folder / "hooks.json", json.dumps(content))
    ours = {entry.fingerprint() for entry in trust.entries(str(path), {})}
    assert ours == {hook["currentHash"] for hook in host.hooks(may_warn=True)}


def test_a_command_typed_in_the_terminal_and_escape(host, program):
    program.run("install", "--host", "codex", "--scope", "project")
    host.trust_project()
    host.trust_hooks()
    script = [
        {"await": "GPT-"},
        {"type": "$ralph-loop sort the list"},
        {"await": "End it with $cancel-ralph"},
        {"requests": 2},
        {"press": "\x1b"},
        {"await": "interrupted"},
        {"type": "hello"},
        {"await": "your interrupt ended it at ITERATION 2/100"},
        {"requests": 3},
    ]
    result = host.interactive(script, [host.say("More to do."), host.say("Late.", delay=100)])
    assert result.times_in("Work on this until it is finished", 0) == 1
    others = [command.description for command in COMMANDS if command.name != "ralph-loop"]
    assert [description for description in others if result.model_saw(description)] == []


def test_patches_in_the_shell_and_advice_on_one_that_fails(host, program):
    host.install("--recommended")
    proof, loss = program.write("sub/P.lean", PROOFS), update("P.lean", "  rfl", "  sorry")
    turns = [
        host.shell(f"cd sub && apply_patch <<'E'\n{loss}E"),
        host.shell(f"cd sub; apply_patch <<'E'\n{loss}E"),
        host.shell("echo editor=$GIT_EDITOR; cat sub/P.lean"),
        host.edit(proof, "theorem b : 2 = 22 := by", "x"),
        host.write("a.py", "# Added the call\ncall()\n"),
        host.tool("update_plan", {"plan": [{"step": "paint", "status": "pending"}]}),
    ]
    result = host.run("go", turns)
    assert proof.read_text() == PROOFS
    assert result.times_in("blocked by PreToolUse hook") == 2
    for words in ("editor=true", "P.lean did not apply", "narrates the edit", "paint (pending)"):
        assert result.model_saw(words)


def test_an_agent_that_writes_to_its_own_session_starts_no_loop(host, program):
    host.install()
    older = ["--model", "gpt-5.5"]
    session = json.loads(host.run("go", flags=older).output.partition("\n")[0])["thread_id"]
    message = {"target": session, "message": "$ralph-loop work"}
    resumed = host.commands(["go", "go on"], older)[1:]
    result = host.isolated([host.tool("multi_agent_v1.send_input", message)], commands=resumed)
    assert [call["event"] for call in program.log()].count("prompt") == 3
    assert not result.model_saw("ITERATION")


def test_an_imported_hook_of_claude_codes_runs_once(host, program):
    def entry(folder, quote):
        script = program.write(program.home / folder / "hooks/note.sh", f"echo {folder} >> ~/ran")
        command = f"sh '{script}'" if quote else "sh ~/.claude/hooks/note.sh"
        return json.dumps(
            {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}
        )

    program.write(program.home / ".claude/settings.json", entry(".claude", quote=False))
    program.write(host.folder / "hooks.json", entry(".codex", quote=True))
    host.install()
    host.run("go")
    assert (program.home / "ran").read_text() == ".codex\n"
