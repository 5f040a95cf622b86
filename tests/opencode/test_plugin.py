"""The plugin's own promises, in the real OpenCode."""

import json
import shlex
import time
from functools import partial
from pathlib import Path

import pytest

from tests.support import opencode_host
from tests.support.opencode_host import post, wait
from tests.support.scripted_model import call, say

pytestmark = pytest.mark.host

DONE = say("Done.")
EDITOR = call("bash", command="git add -p")
REFUSED = "needs a person at a terminal"


def launcher(program, serve, path="launcher"):
    """A stand-in for tenterhook that notes its process id and runs `serve` as the server."""
    script = program.write(
        program.home / path,
        f"#!/bin/sh\nreal={shlex.quote(str(program.executable))}\n"
        f'[ "$1" = serve ] || exec "$real" "$@"\necho $$ >> "$HOME/servers"\n{serve}\n',
    )
    script.chmod(0o755)
    return script


def servers(program):
    return (program.home / "servers").read_text().split()


def has_ended(process):
    for _ in range(300):
        try:
            if ") Z " in Path(f"/proc/{process}/stat").read_text():
                return True
        except OSError:
            return True
        time.sleep(0.1)
    return False


BROKEN = {
    "hung": ("exec sleep 600", "did not answer for 5 s"),
    "crashing": ("exit 1", "the program ended"),
    "babbling": ("echo hello; exec sleep 600", "was not JSON"),
    "other version": ("""echo '{"id":0,"protocol":0}'; exec sleep 600""", "different versions"),
    "missing": (None, "was not found"),
}


@pytest.mark.parametrize(("serve", "complaint"), BROKEN.values(), ids=BROKEN)
def test_a_broken_program_loses_no_prompt(opencode, program, install, serve, complaint):
    install(launcher(program, serve) if serve else program.home / "nothing")
    result = opencode(
        ["First words.", "Later words."], [call("bash", command="echo $((6 * 7))"), DONE, DONE]
    )
    assert all(words in result.sent() for words in ("First words.", "42", "Later words."))
    assert [complaint in toast for toast in result.toasts] == [True]
    if serve:
        (only,) = servers(program)
        assert has_ended(only)


def test_a_dead_server_is_replaced_and_config_is_read_afresh(opencode, program, install):
    install(launcher(program, 'exec "$real" "$@"'))
    kill = 'p=$(cat ~/servers); kill -9 "$p"; while kill -0 "$p"; do sleep 0.1; done; sleep 1'
    settings = json.dumps({"disabled_hooks": ["non-interactive-env"]})
    configure = call("write", filePath=".tenterhook.json", content=settings)
    result = opencode("go", [call("bash", command=kill), EDITOR, configure, EDITOR, DONE])
    assert [result.sent(index).count(REFUSED) for index in (2, 4)] == [1, 1]
    assert [has_ended(process) for process in servers(program)] == [True, True]


def test_two_copies_act_once_and_forward_no_key_or_history(opencode, program, install):
    launcher(program, 'tee "$HOME/requests" | "$real" "$@"', ".local/bin/tenterhook")
    install(None)
    portable = install(None, program.project / ".opencode").read_text()
    result = opencode(["First words.", "Later words."], [EDITOR, DONE, DONE])
    assert str(program.home) not in portable
    assert result.sent().count(REFUSED) == 1
    assert len(servers(program)) == 1
    forwarded = (program.home / "requests").read_text()
    assert "dummy-key" not in forwarded
    assert forwarded.count("First words.") == 1
    assert program.log()[-1]["event"] == "session_end"


def test_a_refused_prompt_is_explained_and_never_sent(opencode):
    refused = post("command", command="ralph-loop", arguments="x --max-iterations many")
    result = opencode([refused, wait(toast="no loop was started"), "go"], [DONE])
    assert len(result.requests) == 1
    assert "max-iterations" not in result.sent()


def test_install_sets_up_a_host_that_resumes_a_session(program):
    assert program.run("install", "--host", "opencode").code == 0
    run = partial(opencode_host.run, program.project, home=program.home)
    run("One.", [DONE], headless=[])
    result = run("Two.", [EDITOR, DONE], headless=["--continue"])
    assert all(words in result.sent() for words in ("One.", "Two.", REFUSED))
