"""`explain`, `list`, `doctor` and `mcp` work for whichever host is asked for."""

import json

import pytest

from tenterhook.hosts.table import HOSTS
from tests.support import workday

every_host = pytest.mark.parametrize("host", HOSTS)


def explained(program, host, *arguments, **options):
    answer = program.run("explain", "--host", host, "--json", *arguments, **options)
    assert (answer.code, answer.stderr) == (0, "")
    return answer.json["events"]


def fired(events):
    hooks = [hook for event in events for hook in event["hooks"]]
    return {(hook["name"], action["action"]) for hook in hooks for action in hook["actions"]}


@every_host
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["Read", "long.md"], ("mdsel-reminder", "TellModel")),
        (["Edit", "A.lean", "--old", "omega", "--new", "sorry"], ("lean-validator", "Deny")),
        (["Write", "a.py", "--new", "# Added a\na()\n"], ("comment-checker", "TellModel")),
        (["Bash", "vim a.py"], ("non-interactive-env", "Deny")),
        (["prompt", "[plan] a cache"], ("keyword-detector", "TellModel")),
        (["SessionStart"], ("non-interactive-env", "SetVariables")),
        (["Stop"], ("session-notification", "Notify")),
    ],
    ids=lambda value: value[0],
)
def test_explain_takes_each_short_form_and_saves_nothing(program, host, arguments, expected):
    program.write("long.md", "word " * 500)
    program.write("A.lean", workday.PROOF)
    if "SetVariables" in expected and host not in ("claude-code", "opencode"):
        program.write(".cursor/rules/a.mdc", "---\nalwaysApply: true\n---\nBe brief.")
        expected = ("rules-injector", "TellModel")  # No hook can set its shell's variables.
    if "Notify" in expected and host == "codex":
        program.configure({"commands": [{"on": "notice", "run": "true"}]})
        expected = ("user-commands", "Ran")  # No hook can reach its terminal.
    assert expected in fired(explained(program, host, *arguments))
    assert not program.state.exists()


def test_explain_shows_what_differs_between_hosts(program):
    prompt = "Think hard about it."
    claude, opencode = (
        explained(program, host, "prompt", prompt) for host in ("claude-code", "opencode")
    )
    assert (fired(claude), claude[0]["event"]) == (
        {("think-mode", "TellModel")},
        "UserPromptSubmit",
    )
    assert (fired(opencode), opencode[0]["event"]) == ({("think-mode", "RaiseEffort")}, "prompt")


def test_explain_reads_a_message_of_opencodes_plugin_and_waits_for_nothing(program):
    failed = {"type": "idle", "session": {"id": "s"}, "error": {"name": "APIError", "status": 429}}
    events = explained(program, "opencode", stdin=json.dumps(failed))
    assert ("session-recovery", "Resume") in fired(events)
    unknown = program.run("explain", "--host", "opencode", stdin='{"type": "hello"}')
    assert (unknown.code, "no hook has a use" in unknown.stderr) == (1, True)


@pytest.mark.parametrize(
    ("host", "roles"),
    [("claude-code", ["advises", "left to the host"]), ("opencode", ["acts", "acts"])],
)
def test_list_shows_one_host(program, host, roles):
    hooks = {
        hook["name"]: hook for hook in program.run("list", "--host", host, "--json").json["hooks"]
    }
    chosen = [hooks[name] for name in ("think-mode", "empty-message-sanitizer")]
    assert [hook["hosts"] for hook in chosen] == [{host: role} for role in roles]
    assert chosen[0]["details"][-1].startswith(f"{HOSTS[host].title}: {roles[0]}. ")


@every_host
def test_doctor_checks_one_host(program, host):
    assert program.run("install", "--host", host).code == 0
    for asked in HOSTS:
        answer = program.run("doctor", "--host", asked)
        is_missing = f"not registered with {HOSTS[asked].title}" in answer.stdout
        lacks_trust = asked == host == "codex"
        assert (answer.code, is_missing) == (asked != host or lacks_trust, asked != host)
        assert ("until you give your trust" in answer.stdout) == lacks_trust


@pytest.mark.parametrize(("host", "is_read"), [("claude-code", False), ("opencode", True)])
def test_mcp_obeys_the_rules_of_the_host_that_it_serves(program, host, is_read):
    program.write(".claude/settings.json", '{"permissions": {"deny": ["Read(a.md)"]}}')
    arguments = {"files": [str(program.write("a.md", "# Hidden title\n"))]}
    call = {
        "id": 1,
        "method": "tools/call",
        "params": {"name": "mdsel_index", "arguments": arguments},
    }
    answer = program.run("mcp", "--host", host, stdin=json.dumps(call) + "\n")
    assert ("Hidden title" in answer.stdout, answer.json["result"]["isError"]) == (
        is_read,
        not is_read,
    )
