"""What is particular to installing for Codex."""

import json
import tomllib

import pytest

CALL = "~/.local/bin/tenterhook hook --host codex"
GUARDED = f"[ ! -x ~/.local/bin/tenterhook ] || {CALL} || true"
WITH_NOTICE = (
    f"""{CALL} || echo '{{"systemMessage":"tenterhook: no hook runs, as ~/.local/bin/tenterhook """
    """cannot be started. Install it again."}'"""
)


def install(program, *flags):
    done = program.run("install", "--host", "codex", *flags)
    assert done.code == 0, done.stderr
    return " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize("scope", ["user", "project"])
def test_our_entries_never_change(program, scope):
    """A change here makes every user's Codex skip that hook until they trust it again."""
    install(program, "--scope", scope)
    usual = {"type": "command", "command": GUARDED, "timeout": 3600}
    with_context = usual | {"additionalContextLimit": 0}
    frozen = {
        "SessionStart": with_context | {"command": WITH_NOTICE if scope == "user" else GUARDED},
        **dict.fromkeys(["UserPromptSubmit", "PreToolUse", "PostToolUse"], with_context),
        "SubagentStart": with_context,
        **dict.fromkeys(["PermissionRequest", "SubagentStop", "PreCompact", "Stop"], usual),
        **dict.fromkeys(["Interrupt", "SessionEnd"], usual | {"timeout": 3}),
    }
    folder = program.home if scope == "user" else program.project
    written = json.loads((folder / ".codex/hooks.json").read_text())
    assert written == {"hooks": {event: [{"hooks": [it]}] for event, it in frozen.items()}}


def test_recommended_takes_only_the_users_variables(program):
    own = {"variables": {"MINE": "1", "PATH": "/x"}, "skip_variables": ["PAGER"]}
    program.configure({"hooks": {"non-interactive-env": own}})
    theirs = {"variables": {"THEIRS": "1"}, "skip_variables": ["EDITOR"]}
    program.write(".tenterhook.json", json.dumps({"hooks": {"non-interactive-env": theirs}}))
    before = '\ufeffshell_environment_policy.set.VISUAL = "ed" # Mine.\r\ntools = { a = 1 }'
    config = program.write(program.home / ".codex/config.toml", before)
    assert "no plan tool" in install(program)
    assert "--recommended" not in install(program, "--recommended")
    content = tomllib.loads(config.read_text("utf-8-sig"))
    variables = content["shell_environment_policy"]["set"]
    expected = {"MINE": "1", "EDITOR": "true", "VISUAL": "ed"}
    assert {
        it: variables.get(it) for it in [*expected, "PATH", "PAGER", "THEIRS"] if it in variables
    } == expected
    assert (content["tools"]["update_plan"], "hooks" in content) == ({"enabled": True}, False)
    program.run("uninstall", "--host", "codex")
    assert config.read_bytes() == before.encode()


def test_what_stands_in_the_way_is_named(program):
    program.write(program.home / "elsewhere/config.toml", "[features]\nhooks = false\n")
    program.env["CODEX_HOME"] = program.home / "elsewhere"
    said = install(program, "--scope", "project")
    for words in ("features.hooks is false", "does not trust this project", "give your trust"):
        assert words in said


def test_doctor_says_when_the_markdown_tools_are_switched_off(program):
    install(program)
    assert "switched off" not in program.run("doctor").stdout
    config, header = program.home / ".codex/config.toml", "[mcp_servers.mdsel]\n"
    config.write_text(config.read_text().replace(header, f"{header}enabled = false\n"))
    assert "mdsel server is switched off" in program.run("doctor").stdout
