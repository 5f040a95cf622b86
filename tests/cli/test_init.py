"""`tenterhook init`."""

import json
import os
import pty
import subprocess

import pytest

from tenterhook.base import jsonc
from tests.support import flow

MAKEFILE = "lint:\n\t@echo untidy; false\n"


def package(**fields):
    return {"package.json": json.dumps(fields)}


PROJECTS = {
    "nothing": ({"README.md": "pytest and ruff"}, []),
    "uv": (
        {
            "pyproject.toml": '[dependency-groups]\nd = ["ruff>=1", "pytest"]\n[tool.ruff.format]',
            "uv.lock": "",
        },
        [
            "uv run ruff format --force-exclude {files}",
            "uv run ruff check --force-exclude {files}",
            "uv run pytest -q",
        ],
    ),
    "ruff only lints": ({"ruff.toml": "[lint]"}, ["ruff check --force-exclude {files}"]),
    "a plugin is not its tool": ({"requirements.txt": "pytest-cov\n# black\n"}, []),
    "venv": (
        {"requirements-dev.txt": "black==25\nflake8\n", ".venv/bin/black": ""},
        [".venv/bin/black -q {files}", "flake8 {files}"],
    ),
    "pnpm": (
        package(devDependencies={"prettier": "3"}, scripts={"lint": "eslint .", "test": "vitest"})
        | {"pnpm-lock.yaml": ""},
        [
            "node_modules/.bin/prettier --write --ignore-unknown {files}",
            "pnpm run lint",
            "CI=true pnpm run test",
        ],
    ),
    "unfit scripts": (
        package(scripts={"lint": "eslint --fix .", "test": "echo no test specified; exit 1"}),
        [],
    ),
    "a linter with no script": (
        package(devDependencies={"eslint": "9"}) | {"eslint.config.mjs": ""},
        ["node_modules/.bin/eslint --quiet {files}"],
    ),
    "go": ({"go.mod": ""}, ["gofmt -w {files}", "go vet ./...", "go test ./..."]),
    "rust": (
        {"Cargo.toml": "[workspace]", ".github/workflows/ci.yml": "run: cargo fmt; cargo clippy"},
        ["cargo fmt", "cargo clippy --quiet --workspace", "cargo test --quiet --workspace"],
    ),
    "lean": ({"lakefile.toml": 'testDriver = "t"'}, ["lake build && lake test"]),
    "make": ({"Makefile": "fmt lint: x\ntest := 1\n# check:\n"}, ["make fmt", "make lint"]),
    "make over go": (
        {"go.mod": "", "Makefile": "fmt:\ntest:\n"},
        ["gofmt -w {files}", "go vet ./...", "make test"],
    ),
}


def written(program):
    return jsonc.loads_commented((program.project / ".tenterhook.json").read_text())


@pytest.mark.parametrize(("files", "commands"), PROJECTS.values(), ids=PROJECTS)
def test_it_proposes_what_the_project_uses(program, files, commands):
    for name, content in files.items():
        program.write(name, content)
    assert program.run("init", "--yes").code == 0
    assert [command["run"] for command in written(program).get("commands", [])] == commands
    report = program.run("config", "--json").json
    assert (report["problems"], report["trusted"]) == ([], True)
    assert report["values"]["hooks.command-guard.level"]["value"] == "careful"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(program, encoding):
    program.write("pyproject.toml", "[tool.black]\r\n".encode(encoding))
    program.write("package.json", '{"scripts": {"lint": "x"}}\r\n'.encode(encoding))
    program.write("Makefile", "test:\r\n\tx\r\n".encode(encoding))
    program.run("init", "--yes")
    names = [command["name"] for command in written(program)["commands"]]
    assert names == ["black", "npm-lint", "test"]


def test_its_commands_run_at_once(program):
    program.write("Makefile", MAKEFILE)
    program.run("init", "--yes")
    program.prompt("Go.")
    program.after("Write", {"file_path": program.write("a.c")})
    assert "untidy" in flow.stop(program).blocked


def at_a_terminal(program, reply, *arguments):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, reply.encode())
    try:
        return subprocess.run(
            [program.executable, *arguments],
            stdin=terminal,
            cwd=program.project,
            env=program.environment(),
            capture_output=True,
            text=True,
            timeout=60,
        )
    finally:
        os.close(keyboard)
        os.close(terminal)


@pytest.mark.parametrize("reply", ["y\n", "n\n"])
def test_trust_asks_at_a_terminal_too(program, reply):
    program.write(".tenterhook.json", '{"commands": [{"on": "stop", "run": "make lint"}]}')
    done = at_a_terminal(program, reply, "config", "trust")
    assert done.stdout.index("make lint") < done.stdout.index("[y/N]")
    assert program.run("config", "--json").json["trusted"] == (reply == "y\n")


@pytest.mark.parametrize(("reply", "agrees"), [("y\n", True), ("\n", False), ("\x04", False)])
def test_it_asks_at_a_terminal(program, reply, agrees):
    program.write("Makefile", MAKEFILE)
    done = at_a_terminal(program, reply, "init")
    assert done.stdout.index("make lint") < done.stdout.index("[y/N]")
    assert (done.returncode == 0, (program.project / ".tenterhook.json").exists()) == (agrees,) * 2
    assert program.run("config", "--json").json["trusted"] == agrees


def test_a_pipe_cannot_agree(program):
    answer = program.run("init", stdin="y\n")
    assert answer.code == 1 and "init --yes" in answer.stderr
    assert not (program.project / ".tenterhook.json").exists()


@pytest.mark.parametrize("is_link", [False, True])
def test_it_never_overwrites_or_trusts_what_is_there(program, is_link):
    path, target = program.project / ".tenterhook.json", program.home / "elsewhere"
    if is_link:
        path.symlink_to(target)
    else:
        path.write_text("// Mine.\n{}")
    answer = program.run("init", "--yes")
    assert answer.code == 1 and "was not changed" in " ".join(answer.stderr.split())
    assert not target.exists() if is_link else path.read_text() == "// Mine.\n{}"
    assert not program.run("config", "--json").json["trusted"]


def test_nothing_is_left_if_the_trust_cannot_be_saved(program):
    program.write(program.configure({}), "{broken")
    assert program.run("init", "--yes").code == 1
    assert not (program.project / ".tenterhook.json").exists()


def test_it_names_what_is_invalid_or_missing(program):
    program.write("pyproject.toml", "[tool")
    program.write("go.mod")
    answer = program.run("init", "--yes", env={"PATH": program.home})
    shown = " ".join((answer.stdout + answer.stderr).split())
    assert "pyproject.toml was left out" in shown and "`gofmt` is not on your PATH" in shown


def test_it_reads_nothing_outside_the_project(program):
    (program.project / "Makefile").symlink_to(program.write(program.home / "Makefile", MAKEFILE))
    program.run("init", "--yes")
    assert "commands" not in written(program)


def test_the_home_folder_is_no_project(program):
    answer = program.run("init", "--yes", cwd=program.home, env={"CLAUDE_PROJECT_DIR": None})
    assert answer.code == 1 and "is no project" in " ".join(answer.stderr.split())
