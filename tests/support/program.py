"""Runs tenterhook as a host or a user would, in a scratch home and project."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
BINARY = ROOT / "dist/tenterhook"
# Lets `coverage` follow the package into the processes that the tests start.
COVERAGE = {name: value for name, value in os.environ.items() if name.startswith("COVERAGE_")}


def captured(name):
    """A payload that the real Claude Code sent, such as "Stop.plain"."""
    return json.loads((DATA / f"payloads/claude-code/{name}.json").read_text())


@dataclass
class Answer:
    code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout) if self.stdout else {}

    @property
    def specific(self):
        return self.json.get("hookSpecificOutput", {})

    @property
    def model(self):
        """What the model is told."""
        return self.specific.get("additionalContext", "")

    @property
    def user(self):
        """What the user is told."""
        return self.json.get("systemMessage", "")

    @property
    def denied(self):
        """Why a tool call is refused before it runs."""
        assert self.specific.get("permissionDecision", "deny") == "deny"
        return self.specific.get("permissionDecisionReason", "")

    @property
    def blocked(self):
        """The reason of a block after a tool call, or the prompt that continues a stopped agent."""
        return self.json["reason"] if self.json.get("decision") == "block" else ""

    @property
    def silent(self):
        return self.json in ({}, {"continue": True})


@dataclass
class Program:
    executable: Path
    home: Path
    project: Path
    env: dict = field(default_factory=dict)
    only: str = ""  # Comma-separated hooks that `send` runs; all of them when empty.

    @property
    def state(self):
        return self.home / ".local/state/tenterhook"

    def environment(self, extra=None):
        """A clean environment. A variable given as None is left out."""
        base = {"HOME": self.home, "PATH": "/usr/bin:/bin", "CLAUDE_PROJECT_DIR": self.project}
        merged = {**COVERAGE, **base, **self.env, **(extra or {})}
        return {name: str(value) for name, value in merged.items() if value is not None}

    def write(self, name, content=""):
        """Put a file in the project and return its path."""
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def configure(self, settings):
        """Write the user's config."""
        return self.write(self.home / ".config/tenterhook/config.json", json.dumps(settings))

    def run(self, *arguments, stdin=b"", env=None, cwd=None):
        done = subprocess.run(
            [self.executable, *map(str, arguments)],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            env=self.environment(env),
            cwd=cwd or self.project,
            capture_output=True,
            timeout=120,
        )
        return Answer(done.returncode, done.stdout.decode(), done.stderr.decode())

    def payload(self, event, **fields):
        common = {"session_id": "session-1", "cwd": str(self.project)}
        return {**common, "hook_event_name": event, **fields}

    def send(self, event, /, *, env=None, **fields):
        """Send a Claude Code event. The hook path must exit 0 and keep quiet on stderr."""
        flags = ["--only", self.only] if self.only else []
        payload = json.dumps(self.payload(event, **fields), default=str)
        answer = self.run("hook", *flags, stdin=payload, env=env)
        assert (answer.code, answer.stderr) == (0, "")
        return answer

    def send_with_file_limit(self, size, event, /, **fields):
        """Send an event to a process that can write no file beyond `size` bytes."""
        from tests.support.needs import need  # That module imports this one.

        need("prlimit")
        # Python would store cut-off bytecode, and coverage a cut-off record, for all later tests.
        own_files_only = {"PYTHONDONTWRITEBYTECODE": 1, **dict.fromkeys(COVERAGE)}
        done = subprocess.run(
            [shutil.which("prlimit"), f"--fsize={size}", self.executable],
            input=json.dumps(self.payload(event, **fields)),
            env=self.environment(own_files_only),
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return Answer(done.returncode, done.stdout, done.stderr)

    def before(self, tool, tool_input, **fields):
        return self.send("PreToolUse", tool_name=tool, tool_input=tool_input, **fields)

    def after(self, tool, tool_input, response=None, **fields):
        fields |= {"tool_name": tool, "tool_input": tool_input, "tool_response": response or {}}
        return self.send("PostToolUse", **fields)

    def prompt(self, text, **fields):
        return self.send("UserPromptSubmit", prompt=text, **fields)

    def log(self):
        path = self.state / "log.jsonl"
        lines = path.read_text(errors="replace").splitlines() if path.is_file() else []
        return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("}")]

    def faults(self):
        return [hook for entry in self.log() for hook in entry["hooks"] if "fault" in hook]
