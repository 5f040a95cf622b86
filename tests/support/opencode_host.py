"""Run the real OpenCode offline against a scripted model.

The host runs in a fresh network namespace (loopback only) with an empty environment, a scratch
HOME and a dummy key. Linux only; needs `unshare` and `ip`, and `rg` for the search tools. The
binary is the project's own pinned copy, never one from PATH.

Under `opencode serve` a test takes steps: a string is a prompt, and post() and wait() make the
others. The run ends when the script is used up and every session has been idle for a moment.
"""

import json
import os
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.support.scripted_model import ScriptedModel

ROOT = Path(__file__).resolve().parents[2]
MODULES = ROOT / "tests/node_modules"
OPENCODE = min(
    MODULES.glob("opencode-linux-*/bin/opencode"),
    key=lambda it: len(str(it)),
    default=MODULES / "opencode",
)
ADDRESS = "http://127.0.0.1:4096"  # Fixed, because the network namespace is ours alone.
SWITCHED_OFF = (
    "AUTOUPDATE",
    "MODELS_FETCH",
    "DEFAULT_PLUGINS",
    "LSP_DOWNLOAD",
    "CLAUDE_CODE",
    "EXTERNAL_SKILLS",
)


def post(route, **body):
    """A request to a route of the session, such as "command" or "abort"."""
    return {"route": route, "body": body}


def prompt(text, route="message", **fields):
    """A prompt with an agent or a variant. By the route "prompt_async" it is not waited for."""
    return post(route, parts=[{"type": "text", "text": text}], **fields)


def wait(*, requests=0, toast="", status="", file=".", reply=""):
    """Wait for that many requests, a toast, a status and a file, or to `reply` to a permission."""
    return {"requests": requests, "toast": toast, "status": status, "file": file, "reply": reply}


@dataclass
class Result:
    requests: list  # {"lane", "time", "body"}, in arrival order
    toasts: list
    replies: list  # The host's answer to each post.
    stored: list  # The session's messages as the host keeps them.
    returncode: int | None  # None for a server that ran until we stopped it.
    stdout: str
    stderr: str
    timed_out: bool

    def bodies(self, lane="main"):
        return [request["body"] for request in self.requests if request["lane"] == lane]

    def sent(self, index=-1, lane="main"):
        """Every string in the messages of one request, a line each."""
        return "\n".join(_strings(self.bodies(lane)[index]["messages"]))

    def user_saw(self, text):
        return any(text in shown for shown in [*self.toasts, self.stderr])


def _strings(value):
    if isinstance(value, str):
        return [value]
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [text for item in items for text in _strings(item)]


def run(project, steps, turns=(), *, home, headless=None, config=None, env=None, **options):
    """With `headless` as its extra arguments it is `opencode run`, and `steps` is its input."""
    spec = {
        "project": str(project),
        "home": str(home),
        "steps": [steps] if isinstance(steps, str) else steps,
        "turns": list(turns),
        "headless": headless,
        "config": config or {},
        "env": env or {},
        "model": "claude-sonnet-4-5",
        "settle": 0.7,
        "timeout": 150,
        **options,
    }
    isolate = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
    loopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    inner = subprocess.run(
        [*isolate, *loopback, sys.executable, "-m", __name__],
        input=json.dumps(spec),
        capture_output=True,
        text=True,
        cwd=ROOT,
        env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
    )
    assert inner.returncode == 0, inner.stderr
    result = Result(**json.loads(inner.stdout))
    lanes = [request["lane"] for request in result.requests]
    assert not result.timed_out, (lanes, result.toasts, result.stderr)
    return result


def _environment(spec, port):
    home = Path(spec["home"])
    provider = {
        "options": {"baseURL": f"http://127.0.0.1:{port}/v1", "apiKey": "dummy-key"},
        # A model of this name is given `apply_patch` in place of `edit` and `write`.
        "models": {"gpt-5": {"limit": {"context": 200_000, "output": 32_000}}},
    }
    config = {
        "model": f"anthropic/{spec['model']}",
        "enabled_providers": ["anthropic"],
        "provider": {"anthropic": provider},
        "permission": {"*": "allow"},
        "share": "disabled",
        **dict.fromkeys(("autoupdate", "snapshot", "lsp", "formatter"), False),
        **spec["config"],
    }
    for folder in (".config/opencode", "tmp"):
        (home / folder).mkdir(parents=True, exist_ok=True)
    (home / ".config/opencode/opencode.json").write_text(json.dumps(config))
    return {
        "PATH": "/usr/bin:/bin",
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "PWD": spec["project"],
        "SHELL": "/bin/bash",
        # The host runs an npm install before it loads plugins: make that fail at once.
        "npm_config_offline": "true",
        **{f"OPENCODE_DISABLE_{name}": "1" for name in SWITCHED_OFF},
        **spec["env"],
    }


class _Client:
    def __init__(self, spec, host, model, result):
        self.spec, self.host, self.model, self.result = spec, host, model, result
        self.deadline = time.monotonic() + spec["timeout"]
        self.asked = []

    def api(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(ADDRESS + path, data, {"content-type": "application/json"})
        try:
            with urllib.request.urlopen(request, timeout=self.spec["timeout"]) as response:
                return json.loads(response.read() or "null")
        except urllib.error.HTTPError as error:
            return {"http_error": error.code}

    def wait_until(self, condition, steady=0.0):
        since = time.monotonic()
        while not (met := condition()) or time.monotonic() - since < steady:
            if time.monotonic() > self.deadline or self.host.poll() is not None:
                raise TimeoutError
            time.sleep(0.1)
            since = since if met else time.monotonic()

    def listen(self, stream):
        with suppress(Exception):  # The stream breaks off when the host is stopped.
            for line in stream:
                event = json.loads(line[5:]) if line.startswith(b"data:") else {"type": ""}
                if event["type"] == "tui.toast.show":
                    self.result["toasts"].append(event["properties"]["message"])
                elif event["type"] == "permission.asked":
                    self.asked.append(event["properties"]["id"])

    def is_idle(self):
        return not self.api("/session/status")

    def drive(self, output):
        self.wait_until(lambda: "listening" in output.read_text())
        session = f"/session/{self.api('/session', {'title': 'test'})['id']}"
        stream = urllib.request.urlopen(f"{ADDRESS}/event")
        stream.readline()
        listener = threading.Thread(target=self.listen, args=[stream], daemon=True)
        listener.start()
        for step in self.spec["steps"]:
            self.take(prompt(step) if isinstance(step, str) else step, session)
        self.wait_until(lambda: not self.model.turns and self.is_idle(), self.spec["settle"])
        self.result["stored"] = self.api(f"{session}/message")
        self.api("/instance/dispose", {})
        listener.join(30)  # The stream ends once the plugins have been shut down.

    def take(self, step, session):
        if "route" in step:
            self.result["replies"].append(self.api(f"{session}/{step['route']}", step["body"]))
        elif step["reply"]:
            self.wait_until(lambda: self.asked)
            self.api(f"{session}/permissions/{self.asked.pop()}", {"response": step["reply"]})
        else:
            self.wait_until(
                lambda: (
                    len(self.model.requests) >= step["requests"]
                    and step["toast"] in "\n".join(self.result["toasts"])
                    and step["status"] in (json.dumps(self.api("/session/status") or "idle"))
                    and Path(self.spec["project"], step["file"]).exists()
                )
            )


def _run_isolated(spec):
    model = ScriptedModel(spec["turns"])
    result = {"requests": model.requests, "toasts": [], "replies": [], "stored": []}
    environment = _environment(spec, model.server_port)
    serves = spec["headless"] is None
    words = ["serve", "--port", "4096"] if serves else ["run", "--title", "t", *spec["headless"]]
    stdin, stdout, stderr = (Path(spec["home"], "tmp", name) for name in ("in", "out", "err"))
    stdin.write_text("" if serves else spec["steps"][0])
    with stdin.open() as given, stdout.open("w") as output, stderr.open("w") as errors:
        streams = {"stdin": given, "stdout": output, "stderr": errors}
        host = subprocess.Popen([OPENCODE, *words], cwd=spec["project"], env=environment, **streams)
    timed_out = False
    try:
        if serves:
            _Client(spec, host, model, result).drive(stdout)
        else:
            host.wait(spec["timeout"])
    except (TimeoutError, subprocess.TimeoutExpired):
        timed_out = True
    finally:
        result["returncode"] = host.poll()
        host.kill()
        host.wait()
    texts = {"stdout": stdout.read_text(), "stderr": stderr.read_text()}
    return {**result, **texts, "timed_out": timed_out}


if __name__ == "__main__":
    print(json.dumps(_run_isolated(json.load(sys.stdin))))
