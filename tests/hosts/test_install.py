"""The installer's promises, in each host that keeps our entries in plain settings files."""

import json
import shutil
import subprocess
import tomllib

import pytest

from tenterhook.core.config import Config
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.table import HOSTS
from tenterhook.system.request import Request
from tests.cli.test_doctor import BIN, findings
from tests.cli.test_host_versions import host as stand_in
from tests.cli.test_install import ok, snapshot

THEIRS = {"hooks": [{"type": "command", "command": "their-tool --check"}]}


class Host:
    def __init__(self, name, program):
        self.name, self.program = name, program
        self.layout = HOSTS[name].installer().plan_install.args[0]
        self.event = self.layout.events[0]

    def places(self, scope="user"):
        request = Request(environment=self.program.environment())
        return self.layout.places(scope, Config(REGISTRY, str(self.program.project), request))

    def path(self, part, scope="user"):
        return self.program.project / getattr(self.places(scope), part)

    def load(self, part, scope="user"):
        path = self.path(part, scope)
        return (tomllib.loads if path.suffix == ".toml" else json.loads)(
            path.read_text("utf-8-sig")
        )

    def with_server(self, name, command, scope="user"):
        """Write settings that hold an MCP server and a secret, with CRLF line ends."""
        path, key = self.path("settings", scope), self.layout.servers_key
        server = {"command": command, "env": {"API_KEY": "sk-secret"}}
        text = json.dumps({"zeta": "é", key: {name: server}}, indent="\t", ensure_ascii=False)
        if path.suffix == ".toml":
            text = f"# Mine.\nzeta = 'é'\n\n[{key}.{name}]\ncommand = '{command}'\n"
            text += "env = { API_KEY = 'sk-secret' }\n"
        return self.program.write(path, text.replace("\n", "\r\n"))

    def add_hook(self, group):
        content = self.load("hooks") if self.path("hooks").exists() else {}
        content.setdefault("hooks", {}).setdefault(self.event, []).append(group)
        return self.program.write(self.path("hooks"), json.dumps(content, indent=4))

    def do(self, command, *flags):
        return ok(self.program, command, "--host", self.name, *flags)

    def fails(self, command, *flags):
        before = snapshot(self.program)
        answer = self.program.run(command, "--host", self.name, *flags)
        assert (answer.code, snapshot(self.program)) == (1, before)
        return answer.stderr

    def commands(self, scope="user"):
        groups = self.load("hooks", scope)["hooks"]
        return {event: groups[event][-1]["hooks"][0]["command"] for event in self.layout.events}


@pytest.fixture(params=["codex", "gemini", "copilot"])
def host(request, program):
    return Host(request.param, program)


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_twice_is_once_and_uninstall_undoes_it(host, program, scope):
    before = snapshot(program)
    assert "would create" in host.do("install", "--scope", scope, "--dry-run")
    assert (snapshot(program), program.state.exists()) == (before, False)
    host.do("install", "--scope", scope, "--recommended")
    installed = snapshot(program)
    assert "already installed" in host.do("install", "--scope", scope, "--recommended")
    assert "answers sample events" in findings(program, "ok")
    assert "would remove" in host.do("uninstall", "--scope", scope, "--dry-run")
    assert snapshot(program) == installed
    host.do("uninstall", "--scope", scope)
    assert snapshot(program) == before
    assert "is not installed" in host.do("uninstall", "--scope", scope)


def test_the_users_files_come_back_as_they_were(host, program):
    settings = host.with_server("other", "their-server")
    settings.chmod(0o640)
    settings.rename(dotfile := program.home / f"dotfile{settings.suffix}")
    settings.symlink_to(dotfile)
    before = snapshot(program)
    assert "sk-secret" not in host.do("install", "--recommended", "--dry-run")
    host.do("install", "--recommended")
    assert list(host.load("settings")[host.layout.servers_key]) == ["other", "mdsel"]
    assert (settings.is_symlink(), dotfile.stat().st_mode & 0o777) == (True, 0o640)
    assert dotfile.read_bytes().count(b"\n") == dotfile.read_bytes().count(b"\r\n")
    backups = (program.state / "install/backups").iterdir()
    assert before[dotfile][0] in [backup.read_bytes() for backup in backups]
    host.do("uninstall")
    assert snapshot(program) == before


def test_other_hooks_stay_in_their_places(host):
    host.add_hook(THEIRS)
    host.do("install")
    host.add_hook(later := {"hooks": [{"type": "command", "command": "later-tool"}]})
    installed = host.load("hooks")
    host.do("install")
    assert host.load("hooks") == installed
    host.do("uninstall")
    between = [{"hooks": []}] * host.layout.keeps_positions
    assert host.load("hooks")["hooks"] == {host.event: [THEIRS, *between, later]}


def test_uninstall_needs_no_record(host, program):
    host.with_server("other", "their-server")
    before = host.load("settings")
    host.do("install")
    shutil.rmtree(program.state)
    host.do("uninstall")
    assert host.load("settings") == before
    assert not [path for path in host.path("commands").rglob("*") if path.is_file()]
    assert "not registered" in findings(program, "broken")


def test_settings_that_do_not_parse_or_are_read_only_are_left(host, program):
    settings = program.write(host.path("settings"), '\n\n{"a" = [')
    assert "line 3" in host.fails("install")
    assert "is not installed" in host.do("uninstall")
    host.with_server("other", "their-server")
    settings.chmod(0o444)
    assert "read-only" in host.fails("install")


def test_what_is_someone_elses_is_left(host, program):
    host.with_server("mdsel", "their-server")
    server = host.load("settings")[host.layout.servers_key]
    command = host.path("commands") / host.layout.command_files[0].format("ralph-loop")
    program.write(command, "theirs")
    before = snapshot(program)
    said = " ".join(host.do("install", "--recommended").split())
    assert ("another MCP server named mdsel" in said, "is not ours" in said) == (True, True)
    assert host.load("settings")[host.layout.servers_key] == server
    assert command.read_text() == "theirs"
    host.do("uninstall")
    assert snapshot(program) == before


def test_a_users_own_entry_stays_and_keeps_the_program(host, program):
    line = f"~/{BIN} hook --host {host.name} --only lean-validator"
    host.add_hook(own := {"hooks": [{"type": "command", "command": line}]})
    host.do("install")
    assert "The program stays" in host.do("uninstall")
    assert host.load("hooks")["hooks"] == {host.event: [own]}
    assert "your own entry" in findings(program, "ok")


def test_project_files_hold_no_path_of_this_machine(host, program):
    host.do("install", "--scope", "project", "--recommended")
    written = [path.read_text() for path in program.project.rglob("*") if path.is_file()]
    assert len(written) > 4
    assert not [text for text in written if str(program.home.parent) in text]


@pytest.mark.parametrize("scope", ["user", "project"])
def test_no_entry_fails_where_the_program_is_missing(host, program, scope):
    host.do("install", "--scope", scope)
    (program.home / BIN).unlink()
    for event, line in host.commands(scope).items():
        done = subprocess.run(
            ["sh", "-c", line],
            input="{}",
            env=program.environment(),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0
        if (scope, event) == ("user", host.event):
            assert "no hook runs" in str(json.loads(done.stdout))
        else:
            assert done.stdout + done.stderr == ""
    assert "missing or not executable" in findings(program, "broken")


def test_a_clones_link_leads_no_change_out_of_it(host, program):
    outside = program.write(program.home / f"elsewhere{host.path('settings').suffix}", "")
    link = host.path("settings", "project")
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(outside)
    assert "links outside" in host.fails("install", "--scope", "project")


def test_doctor_runs_no_program_of_a_clones(host, program):
    script = program.write("bin/tenterhook", f"#!/bin/sh\ntouch '{program.home}/ran'\n")
    script.chmod(0o755)
    group = {"hooks": [{"type": "command", "command": f"{script} hook --host {host.name}"}]}
    program.write(host.path("hooks", "project"), json.dumps({"hooks": {host.event: [group]}}))
    assert "was not run" in findings(program, "warning")
    assert not (program.home / "ran").exists()


@pytest.mark.needs("git")
def test_the_local_scope_changes_no_file_that_git_tracks(host, program):
    host.with_server("other", "their-server", "project")
    for arguments in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *arguments], cwd=program.project, check=True)
    assert "is in git" in host.fails("install", "--scope", "local")


def test_doctor_finds_what_is_wrong(host, program):
    host.do("install")
    (host.path("commands") / host.layout.command_files[0].format("cancel-ralph")).unlink()
    host.add_hook(host.load("hooks")["hooks"][host.event][0])
    warnings = findings(program, "warning")
    assert ("lacks cancel-ralph" in warnings, "doubled" in warnings) == (True, True)
    host.do("install")
    assert "doubled" not in findings(program, "warning")
    program.write(program.home / BIN, "#!/bin/sh\n")
    assert "did not answer a sample Read" in findings(program, "broken")


def test_all_takes_the_hosts_that_are_found(program):
    assert "no host to install for" in program.run("install", "--host", "all").stderr
    for entry in HOSTS.values():
        command = entry.installer().program.command
        stand_in(program, "0.0.1" if entry.name == "gemini" else "999.0.0", command)
    (program.home / "bin/opencode").unlink()
    before = snapshot(program)
    for scope in ("user", "project"):
        said = " ".join(ok(program, "install", "--host", "all", "--scope", scope).split())
        assert f"Installed for Claude Code, Codex and Copilot CLI ({scope} scope)" in said
        assert "Gemini CLI 0.0.1 is too old" in said
        assert findings(program, "ok").count("answers sample events") == 3
        said = " ".join(ok(program, "uninstall", "--host", "all", "--scope", scope).split())
        assert "Uninstalled from Claude Code, Codex and Copilot CLI" in said
        assert snapshot(program) == before


def test_all_changes_nothing_if_one_host_cannot_be_changed(program):
    for command in ("claude", "codex"):
        stand_in(program, "999.0.0", command)
    program.write(program.home / ".codex/config.toml", "[broken")
    before = snapshot(program)
    answer = program.run("install", "--host", "all")
    assert (answer.code, "config.toml" in answer.stderr, snapshot(program)) == (1, True, before)


def test_doctor_runs_none_of_the_users_claude_code_hooks(host, program):
    refusing = {"type": "command", "command": f"touch '{program.home}/ran'; exit 2"}
    settings = {"hooks": {"PreToolUse": [{"hooks": [refusing]}]}}
    program.write(program.home / ".claude/settings.json", json.dumps(settings))
    host.do("install")
    assert "answers sample events" in findings(program, "ok")
    assert not (program.home / "ran").exists()


@pytest.mark.needs("git")
@pytest.mark.parametrize("name", ["codex", "gemini", "copilot", "opencode"])
def test_the_local_scope_removes_nothing_that_git_tracks(program, name):
    ok(program, "install", "--host", name, "--scope", "project")
    for arguments in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *arguments], cwd=program.project, check=True)
    before = snapshot(program)
    said = ok(program, "uninstall", "--host", name, "--scope", "local")
    assert "is in git" in " ".join(said.split())
    assert snapshot(program) == before


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_advice_keeps_to_the_local_scope(program, name):
    said = " ".join(Host(name, program).do("install", "--scope", "local").split())
    assert ("--scope local --recommended" in said, "--scope project" in said) == (True, False)


def test_each_line_keeps_its_own_end(host, program):
    settings = host.with_server("other", "their-server")
    head, rest = settings.read_bytes().split("é".encode())
    settings.write_bytes(head.replace(b"\r", b"") + "é".encode() + rest)
    lines = settings.read_bytes().splitlines(keepends=True)
    host.do("install")
    assert settings.read_bytes().splitlines(keepends=True)[:4] == lines[:4]


def test_recommended_follows_the_users_config(program):
    codex = Host("codex", program)
    codex.do("install", "--recommended")
    settings = codex.path("settings")
    settings.write_text(settings.read_text().replace('\nVISUAL = "true"', '\nVISUAL = "mine"'))
    options = {"skip_variables": ["EDITOR", "VISUAL"], "variables": {"PAGER": "less -F"}}
    config = json.dumps({"hooks": {"non-interactive-env": options}})
    program.write(program.home / ".config/tenterhook/config.json", config)
    codex.do("install", "--recommended")
    found = codex.load("settings")["shell_environment_policy"]["set"]
    assert [found.get(name) for name in ("EDITOR", "VISUAL", "PAGER")] == [None, "mine", "less -F"]
    codex.do("uninstall")
    assert codex.load("settings") == {"shell_environment_policy": {"set": {"VISUAL": "mine"}}}


@pytest.mark.parametrize("order", [("codex", "copilot"), ("copilot", "codex")])
def test_hosts_can_share_one_folder_of_skills(program, order):
    (skills := program.home / "skills").mkdir()
    for name in order:
        stand_in(program, "999.0.0", name)
        (program.home / f".{name}").mkdir()
        (program.home / f".{name}/skills").symlink_to(skills)
    ok(program, "install", "--host", "all")
    assert "already installed" in ok(program, "install", "--host", "all")
    ok(program, "uninstall", "--host", order[0])
    assert (skills / "ralph-loop/SKILL.md").exists()
    ok(program, "uninstall", "--host", order[1])
    assert not [path for path in skills.rglob("*") if path.is_file()]


def test_doctor_names_the_host_to_uninstall_from(host, program):
    host.do("install")
    stand_in(program, "0.0.1", host.name)
    assert f"`tenterhook uninstall --host {host.name}`" in program.run("doctor", "--json").stdout


@pytest.mark.parametrize("command", ["doctor", "list"])
def test_all_can_be_named_where_it_is_the_default(program, command):
    named = program.run(command, "--host", "all")
    assert (named.stdout, named.stderr) == (program.run(command).stdout, "")


def test_all_says_when_two_hosts_have_one_settings_file(program):
    for command in ("claude", "copilot"):
        stand_in(program, "999.0.0", command)
    (program.project / ".github").mkdir()
    (program.project / ".github/mcp.json").symlink_to(shared := program.write(".mcp.json", "{}"))
    answer = program.run("install", "--host", "all", "--scope", "project")
    assert (answer.code, "are one file" in answer.stderr, shared.read_text()) == (1, True, "{}")
