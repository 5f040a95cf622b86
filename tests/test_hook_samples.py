"""The program says what docs/hooks.md quotes. Each scenario has the name of its hook."""

import json
import re
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from build import hook_reference
from tests.support import flow, forge, workday
from tests.support.instructions import set_options, touch
from tests.support.opencode_server import Server, assistant, part, user
from tests.support.tmux import scratch_tmux

GROUPS = hook_reference.read_groups()
SAMPLES = {name: sample for group in GROUPS for name, sample in group.hooks.items()}
QUOTES = {name: sample.says for name, sample in SAMPLES.items() if sample.says}
SCENARIOS = {}


def scenario(function):
    SCENARIOS[function.__name__.replace("_", "-")] = function
    return function


def is_quoted_from(quote, output):
    """Whether the quote is in the output. `…` stands for any text, and lines may wrap anywhere."""
    pieces = [re.escape(" ".join(piece.split())) for piece in quote.split("…")]
    return any(pieces) and bool(re.search(".*".join(pieces), " ".join(output.split())))


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        ("one\ntwo", True),
        ("one … three", True),
        ("three … one", False),
        ("t.o", False),
        ("…", False),
    ],
)
def test_what_counts_as_a_quote(quote, expected):
    assert is_quoted_from(quote, "one two three") == expected


@pytest.mark.parametrize("name", QUOTES)
def test_a_hook_says_its_sample(program, name):
    program.only = name
    output = SCENARIOS[name](program)
    assert is_quoted_from(QUOTES[name], output), output


def test_every_sample_is_checked():
    assert SCENARIOS.keys() == QUOTES.keys()
    assert SAMPLES.keys() - QUOTES.keys() == CHANGES.keys()
    assert len(SAMPLES) == sum(len(group.hooks) for group in GROUPS), "a hook is in two groups"


def test_a_hook_in_no_group_is_shown_without_a_sample():
    *others, last = GROUPS
    page = hook_reference.render(others)
    rest = page.partition("\n## Other hooks\n")[2]
    assert all(f"\n### {name}\n" in rest for name in last.hooks)
    assert "```" not in rest


# For the hooks that say nothing: the parts of an outgoing message, and what is done to the first.
CHANGES = {
    "thinking-block-validator": ([part("reasoning"), part("text")], {"op": "drop"}),
    "empty-message-sanitizer": ([part("text", blank=True)], {"op": "rewrite", "text": "(empty)"}),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_hook_makes_its_change(program, name):
    program.only = name
    parts, change = CHANGES[name]
    with closing(Server(program)) as server:
        patches = server.patches(user(), assistant(*parts), user())
    assert list(patches) == [parts[0]["id"]]
    assert patches[parts[0]["id"]].items() >= change.items()
    assert change.get("text", "left out") in SAMPLES[name].caption


@scenario
def mdsel_reminder(program):
    return program.before("Read", {"file_path": program.write("guide.md", "word " * 300)}).model


@scenario
def lean_validator(program):
    program.write("Swap.lean", workday.PROOF)
    return program.before("Edit", workday.sorry_edit(program, "Swap.lean")).denied


@scenario
def command_guard(program):
    return program.before("Bash", {"command": "rm -rf build ~/"}).denied


@scenario
def user_rules(program):
    rule = {"name": "pnpm", "on": "shell", "command": "npm *", "action": "deny"}
    program.configure({"rules": [rule | {"message": "This project uses pnpm."}]})
    return program.before("Bash", {"command": "cd web && npm install"}).denied


@scenario
def user_commands(program):
    program.write("Makefile", "test:\n\t@echo 1 test failed; false\n")
    program.configure({"commands": [{"on": "stop", "run": "make test"}]})
    program.prompt("Port the parser.")
    touch(program, "src/parser.py", "Write")
    return flow.stop(program).blocked


@scenario
def context_loader(program):
    jobs = [forge.job("cover.lean", "running"), forge.done("parity.lean")]
    forge.tracking(program.project, jobs)
    return flow.start(program, "startup").model


@scenario
def claude_code_hooks(program):
    handler = {"type": "command", "command": "echo 'Do not push to main.' >&2; exit 2"}
    settings = {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}}
    program.write(program.home / ".claude/settings.json", json.dumps(settings))
    with closing(Server(program)) as server:
        return server.ask("before", tool="bash", args={"command": "git push"})["deny"]


@scenario
def tool_output_truncator(program):
    output = workday.LONG_OUTPUT.replace("line 1499\n", "error: no space left\n")
    answer = program.after("Bash", {"command": "make"}, {"stdout": output})
    return answer.specific["updatedToolOutput"]["stdout"]


@scenario
def comment_checker(program):
    content = "# Added a retry\nfetch()\n"
    arguments = {"file_path": program.write("app.py", content), "content": content}
    return program.after("Write", arguments, {"originalFile": ""}).model


@scenario
def edit_error_recovery(program):
    path = program.write("app.py", "def total():\n\treturn 1\n")
    program.after("Read", {"file_path": path})
    edit = {"file_path": path, "old_string": "def total():\n    return 1", "new_string": "x"}
    error = "<tool_use_error>String to replace not found in file.</tool_use_error>"
    call = {"tool_name": "Edit", "tool_input": edit, "tool_response": error}
    return program.send("PostToolBatch", tool_calls=[call]).model


@scenario
def empty_task_response_detector(program):
    return program.send("SubagentStop", agent_id="a1", agent_type="Explore").blocked


@scenario
def agent_usage_reminder(program):
    set_options(program, searches=1)
    return program.after("Grep", {}, {"filenames": ["a/cart.py", "a/order.py", "a/tax.py"]}).model


@scenario
def non_interactive_env(program):
    return program.before("Bash", {"command": "vim notes.txt"}).denied


@scenario
def interactive_bash_session(program):
    call = {"command": "tmux new -d -s dev"}
    with scratch_tmux(program.home) as tmux:
        program.env["TMUX_TMPDIR"] = tmux.folder
        program.before("Bash", call)
        tmux.shell(call["command"])
        program.after("Bash", call)
        return flow.start(program, "compact").model


@scenario
def directory_agents_injector(program):
    program.write("shop/AGENTS.md", "Run `make check` after each change.")
    return touch(program, "shop/cart.py", "Edit")


@scenario
def directory_readme_injector(program):
    program.write("shop/README.md", "Prices are in cents.")
    return touch(program, "shop/cart.py")


@scenario
def rules_injector(program):
    program.write(".cursor/rules/style.mdc", "---\nglobs: **/*.ts\n---\nPrefer const.\n")
    return touch(program, "shop/cart.ts")


@scenario
def keyword_detector(program):
    return program.prompt("[plan] add a cache").model


@scenario
def think_mode(program):
    return program.prompt("Think hard about the cache.").model


@scenario
def auto_slash_command(program):
    program.write(".claude/commands/review.md", "Look for bugs in $ARGUMENTS.")
    return program.prompt("Fix the total, then:\n/review cart.py").model


@scenario
def auto_update_checker(program):
    folder = program.write("releases/latest", "99.0.0\n").parent
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as releases:
        threading.Thread(target=releases.serve_forever, args=[0.01], daemon=True).start()
        set_options(program, release_url=f"http://127.0.0.1:{releases.server_port}/latest")
        program.run("check-update")
        releases.shutdown()
    return flow.start(program, "startup").user


@scenario
def ralph_loop(program):
    program.prompt("/ralph-loop make the parser tests pass")
    flow.step(program)
    return flow.stop(program).blocked


@scenario
def todo_continuation_enforcer(program):
    statuses = {"Port the parser": "completed", "Update the docs": "pending"}
    todos = [{"content": content, "status": status} for content, status in statuses.items()]
    program.after("TodoWrite", {"todos": todos})
    return flow.stop(program).blocked


@scenario
def session_recovery(program):
    set_options(program, first_delay_seconds=0)
    payload = json.dumps(program.payload("StopFailure", **flow.failure("429")))
    return program.run("hook", "--only", program.only, stdin=payload).stderr


@scenario
def anthropic_context_window_limit_recovery(program):
    program.prompt("Port the parser.")
    program.send("StopFailure", **flow.failure("prompt-too-long"))
    return program.prompt("Go on.").user


@scenario
def context_window_monitor(program):
    return flow.step(program, **flow.usage(program, 160_000)).user


@scenario
def preemptive_compaction(program):
    program.prompt("Port the parser.")
    return flow.stop(program, **flow.usage(program, 180_000)).user


@scenario
def compaction_context_injector(program):
    program.prompt("Port the parser.")
    touch(program, "src/parser.py", "Write")
    return flow.start(program, "compact").model


@scenario
def background_notification(program):
    flow.stop(program, running=[flow.SUBAGENT | {"description": "Survey the tests"}])
    return flow.notice(flow.stop(program, "Three modules have none."))


@scenario
def session_notification(program):
    return flow.notice(flow.stop(program, "All 42 tests pass."))
