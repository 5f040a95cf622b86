"""What the drivers of Codex, Gemini CLI and Copilot CLI share.

The project's own copy of a host runs against a scripted model, in fresh network and process
namespaces (loopback only, and nothing outlives the run), with an empty environment, a scratch HOME
and a dummy key.

A turn is a dict made by one of a driver's methods. Optional keys: "usage" (merged over the default
numbers), "delay" (seconds), "before" (a command that is run before the answer, as if by the user)
and "lane". Each lane is its own queue: "main" (the default), "sub" (subagents), "compact" (summary
requests) and "side" (no tools offered). An empty queue answers with a short text.

A script for the terminal is a list of steps: {"type": text} sends a prompt, {"press": keys} sends
raw keys, {"await": text} waits until the screen has shown a text since the last keys, white space
aside, and {"requests": n} waits until the model has had that many in the main lane.
"""

import fcntl
import importlib
import json
import os
import pty
import re
import select
import struct
import subprocess
import sys
import tempfile
import termios
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.program import ROOT

MODULES = ROOT / "tests/node_modules"
PORT = 18080  # Free, as the network is new.
URL = f"http://127.0.0.1:{PORT}"

_SECONDS = 120
_CONTROL_OR_SPACE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\s")
# A host waits for the terminal to answer these.
_QUERIES = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[c": b"\x1b[?1;2c"}


def driver(name):
    return importlib.import_module(f"tests.support.{name}_host").Driver


@dataclass
class Result:
    returncode: int
    requests: list  # {"lane", "time", "body"}, in the order of arrival.
    output: str  # What the host printed, or wrote to the terminal.
    stderr: str

    def bodies(self, lane="main"):
        return [request["body"] for request in self.requests if request["lane"] == lane]

    def times_in(self, text, request=-1, lane="main"):
        """How often one request holds a text. The last holds the whole conversation."""
        return json.dumps(self.bodies(lane)[request]).count(json.dumps(text)[1:-1])

    def model_saw(self, text, lane="main"):
        return any(self.times_in(text, at, lane) for at in range(len(self.bodies(lane))))


class OfflineHost:
    """The base of a driver, which is the class `Driver` in tests/support/NAME_host.py."""

    name = ""
    sign = "/"  # What a command starts with.

    def __init__(self, program):
        self.program = program
        (program.home / "tmp").mkdir(exist_ok=True)

    # Turns in the host's own tools.

    @staticmethod
    def say(text, **extra):
        return {"content": [{"text": text}], **extra}

    def read(self, path):
        raise NotImplementedError

    def write(self, path, content):
        raise NotImplementedError

    def edit(self, path, old, new):
        """`old` and `new` are whole lines."""
        raise NotImplementedError

    def shell(self, command):
        raise NotImplementedError

    def markdown_tool(self, name, **arguments):
        raise NotImplementedError

    # The model's side, which runs inside the namespace.

    @staticmethod
    def lane(path, headers, body):
        raise NotImplementedError

    @staticmethod
    def answer(turn, request):
        """Return the status, content type and text for a turn, which is None if none is left."""
        raise NotImplementedError

    # The user's side.

    def install(self, *flags):
        """Install, and consent to whatever the host asks of a user before it runs hooks."""
        done = self.program.run("install", "--host", self.name, *flags)
        assert done.code == 0, done.stderr
        return done

    def environment(self):
        home = self.program.home
        return {
            "HOME": str(home),
            "TMPDIR": f"{home}/tmp",
            "PATH": "/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
        }

    def commands(self, prompts, **options):
        """Return a command line for each prompt. Each later one resumes the session."""
        raise NotImplementedError

    def run(self, prompts, turns=(), *, env=None, **options):
        """Run the host headless, with one prompt or a list of them."""
        prompts = [prompts] if isinstance(prompts, str) else list(prompts)
        return self.isolated(turns, env, commands=self.commands(prompts, **options))

    def in_terminal(self, argv, script, turns=(), *, env=None):
        env = {"TERM": "xterm-256color", **(env or {})}
        return self.isolated(turns, env, commands=[argv], script=script)

    def isolated(self, turns=(), env=None, **spec):
        spec |= {"name": self.name, "cwd": self.program.project, "turns": list(turns)}
        spec["env"] = self.environment() | (env or {})
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        isolate = ["unshare", *as_root, "--net", "--pid", "--mount-proc", "--kill-child"]
        # The shell stays, as the process that collects orphans.
        loopback = ["sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh"]
        inner = subprocess.run(
            [*isolate, *loopback, sys.executable, "-m", __name__],
            input=json.dumps(spec, default=str),
            capture_output=True,
            text=True,
            cwd=ROOT,
            env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
        )
        assert inner.returncode == 0, inner.stderr
        return Result(**json.loads(inner.stdout))


class _Api(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        lane = server.host.lane(self.path, headers, body)
        with server.lock:
            server.requests.append({"lane": lane, "time": time.time(), "body": body})
            serial = f"{time.time_ns()}_{len(server.requests)}"
            queue = [at for at, turn in enumerate(server.turns) if turn.get("lane", "main") == lane]
            turn = server.turns.pop(queue[0]) if queue else None
        if turn and "before" in turn:
            subprocess.run(turn["before"], check=True, capture_output=True, **server.options)
        time.sleep(turn.get("delay", 0) if turn else 0)
        request = {"lane": lane, "path": self.path, "body": body, "serial": serial}
        status, kind, content = server.host.answer(turn, request)
        with suppress(ConnectionError):  # The host hangs up when a turn is interrupted.
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(content.encode())))
            self.end_headers()
            self.wfile.write(content.encode())

    def log_message(self, *_):
        pass


def _serve(spec):
    server = ThreadingHTTPServer(("127.0.0.1", PORT), _Api)
    server.host, server.turns, server.requests = driver(spec["name"]), spec["turns"], []
    server.lock, server.options = threading.Lock(), {"cwd": spec["cwd"], "env": spec["env"]}
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def _headless(spec, server):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": errors}
        for argv in spec["commands"]:
            done = subprocess.run(
                argv, timeout=_SECONDS, start_new_session=True, **streams, **server.options
            )
        output.seek(0)
        errors.seek(0)
        return {"returncode": done.returncode, "output": output.read(), "stderr": errors.read()}


class _Terminal:
    def __init__(self, argv, options):
        self.descriptor, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        subprocess.Popen(["setsid", "--ctty", *argv], **streams, **options)
        self.written, self.since = b"", 0

    def shows(self, text):
        shown = _CONTROL_OR_SPACE.sub("", self.written[self.since :].decode(errors="replace"))
        return "".join(text.split()) in shown

    def wait_until(self, is_done, step):
        give_up = time.monotonic() + _SECONDS / 2
        while not is_done():
            shown = _CONTROL_OR_SPACE.sub(" ", self.written[-8000:].decode(errors="replace"))
            assert time.monotonic() < give_up, f"stuck at {step}: {' '.join(shown.split())}"
            if select.select([self.descriptor], [], [], 0.05)[0]:
                self.written += (chunk := os.read(self.descriptor, 1 << 16))
                for query, reply in _QUERIES.items():
                    os.write(self.descriptor, reply * chunk.count(query))

    def take(self, step, server):
        if "await" in step:
            self.wait_until(lambda: self.shows(step["await"]), step)
        elif "requests" in step:
            lanes = lambda: [request["lane"] for request in server.requests]  # noqa: E731
            self.wait_until(lambda: lanes().count("main") >= step["requests"], step)
        else:
            self.since = len(self.written)
            os.write(self.descriptor, step.get("type", step.get("press")).encode())
        if "type" in step:
            # Too soon after the text, Return would count as part of a paste.
            # A busy host draws other things between the letters, so their echo may never be seen.
            late = time.monotonic() + 10
            self.wait_until(lambda: self.shows(step["type"][-3:]) or time.monotonic() > late, step)
            settled = time.monotonic() + 0.3
            self.wait_until(lambda: time.monotonic() > settled, step)
            os.write(self.descriptor, b"\r")


def _interactive(spec, server):
    terminal = _Terminal(spec["commands"][0], server.options)
    for step in spec["script"]:
        terminal.take(step, server)
    return {"returncode": 0, "output": terminal.written.decode(errors="replace"), "stderr": ""}


if __name__ == "__main__":
    given = json.load(sys.stdin)
    model = _serve(given)
    result = (_interactive if "script" in given else _headless)(given, model)
    json.dump({**result, "requests": model.requests}, sys.stdout)
