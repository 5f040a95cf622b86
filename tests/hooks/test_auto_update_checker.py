import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tenterhook import __version__
from tests.support.instructions import set_options

ONLY = "auto-update-checker"
NOTICE = f"tenterhook 99.0.0 is available; you have {__version__}."
DAY = 86_400


class Releases(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.may_answer.wait(30)
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.answer.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(program):
    with ThreadingHTTPServer(("127.0.0.1", 0), Releases) as running:
        running.requests, running.status, running.answer = [], 200, "99.0.0\n"
        running.may_answer = threading.Event()
        running.may_answer.set()
        running.url = f"http://127.0.0.1:{running.server_port}/latest"
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        set_options(program, release_url=running.url)
        yield running
        running.shutdown()


def start(program, source="startup", **fields):
    answer = program.send("SessionStart", source=source, **fields)
    assert answer.model == ""
    return answer.user


def cache(program):
    """What is stored. A check is dated before its process starts, so none means no request."""
    lines = [it.read_text().splitlines() for it in program.state.glob("user/releases.*.jsonl")]
    return json.loads(lines[0][-1])["data"] if lines and lines[0] else {}


def age(program, seconds):
    data = {key: it - seconds if key.endswith("_at") else it for key, it in cache(program).items()}
    (path,) = program.state.glob("user/releases.*.jsonl")
    path.write_text(json.dumps({"version": 1, "data": data}) + "\n")


def wait_until(condition):
    give_up = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.02)


def test_a_start_does_not_wait_and_the_next_one_tells(program, server):
    server.may_answer.clear()
    assert start(program) == ""
    wait_until(lambda: server.requests)
    server.may_answer.set()
    wait_until(lambda: "newest" in cache(program))
    assert [start(program), start(program, session_id="other")] == [NOTICE, ""]
    assert server.requests == ["/latest"]


@pytest.mark.parametrize(("seconds", "again"), [(DAY - 99, False), (DAY, True), (-9 * DAY, True)])
def test_at_most_daily(program, server, seconds, again):
    program.run("check-update")
    assert start(program) == NOTICE
    age(program, seconds)
    before, server.answer = cache(program), "100.0.0"
    assert start(program, "resume") == (NOTICE if again else "")
    assert (cache(program) != before) == again
    wait_until(lambda: cache(program)["newest"] == ("100.0.0" if again else "99.0.0"))


def test_many_starts_make_one_request_even_if_it_fails(program, server):
    server.status = 500
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda it: start(program, session_id=it), "abcdef")) == {""}
    wait_until(lambda: server.requests)
    before = cache(program)
    assert (start(program), cache(program), server.requests) == ("", before, ["/latest"])


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ('{"tag_name": "v99.0.0"}', NOTICE),
        ('[{"tag_name": "v100.0.0", "prerelease": true}, {"tag_name": "v99.0.0"}]', NOTICE),
        (__version__, ""),
        ("0.0.1", ""),
        ("99.0.0-beta.1", ""),
    ],
)
def test_only_a_newer_release(program, server, answer, told):
    server.answer = answer
    printed = program.run("check-update").stdout.strip()
    assert printed == (told or f"tenterhook {__version__} is up to date.")
    assert start(program) == told


@pytest.mark.parametrize(
    "fields",
    [{"env": {"CI": "true"}}, {"source": "compact"}, {"source": "clear"}, {"agent_id": "one"}],
)
def test_quiet_starts(program, server, fields):
    assert (start(program, **fields), cache(program), server.requests) == ("", {}, [])


def test_no_request_with_no_url_even_if_a_trusted_project_has_one(program, server):
    program.configure({"trusted_projects": [str(program.project)]})
    program.write(".tenterhook.json", json.dumps({"hooks": {ONLY: {"release_url": server.url}}}))
    assert start(program) == ""
    assert "no http or https release URL is set" in program.run("check-update").stderr
    assert (cache(program), server.requests) == ({}, [])


def test_no_request_with_nowhere_to_keep_the_date(program, server):
    assert start(program, env={"TENTERHOOK_STATE_DIR": program.write("a file")}) == ""
    program.run("check-update")
    assert server.requests == ["/latest"]


def test_another_url_has_its_own_cache(program, server):
    program.run("check-update")
    set_options(program, release_url=f"{server.url}?beta")
    assert start(program) == ""
    wait_until(lambda: server.requests == ["/latest", "/latest?beta"])


@pytest.mark.parametrize(
    ("status", "answer", "complaint"),
    [(404, "", "404"), (200, "<html>", "names no version"), (200, "1" * (9 << 20), "8 MiB")],
    ids=["status", "page", "size"],
)
def test_a_bad_answer_is_named_and_keeps_the_cache(program, server, status, answer, complaint):
    program.run("check-update")
    server.status, server.answer = status, answer
    failed = program.run("check-update")
    assert (failed.code, complaint in failed.stderr) == (1, True)
    assert start(program) == NOTICE


def test_only_web_urls(program):
    set_options(program, release_url=program.write("version", "99.0.0").as_uri())
    assert "no http or https release URL" in program.run("check-update").stderr
