"""The hooks that add to prompts and supply files, in the real OpenCode."""

import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tests.support.opencode_host import post, prompt, wait
from tests.support.scripted_model import call, say

pytestmark = pytest.mark.host

DONE = say("Done.")


def write(path):
    return call("write", filePath=path, content="n = 0\n")


def test_agents_injector_covers_only_what_the_host_does_not_load(opencode, program):
    program.write("AGENTS.md", "Root law.")
    program.write("read/AGENTS.md", "Law of reading.")
    program.write("read/a.py", "a = 1\n")
    program.write("written/AGENTS.md", "Law of writing.")
    turns = [call("read", filePath="read/a.py"), write("read/b.py"), write("written/c.py")]
    result = opencode("go", [*turns, write("written/d.py"), DONE])
    whole = json.dumps(result.bodies()[-1])
    assert [whole.count(law) for law in ("Root law.", "of reading.", "of writing.")] == [1, 1, 1]
    assert "Instructions for files under written/" in result.sent(3)


def test_readme_and_rules_injectors_supply_each_file_once(opencode, program):
    program.write("shop/README.md", "# Shop\n\nPrices are in cents.\n")
    program.write(".cursor/rules/py.mdc", "---\nglobs: '**/*.py'\n---\nNo floats.")
    program.write(".claude/rules/py.md", "---\npaths: shop/**\n---\nName things well.")
    program.write(".cursor/rules/ts.mdc", "---\nglobs: '**/*.ts'\n---\nNo any.")
    program.write(".cursor/rules/denied.mdc", "---\nalwaysApply: true\n---\nA secret.")
    result = opencode(
        "go",
        [write("shop/a.py"), write("shop/b.py"), DONE],
        config={"permission": {"read": {"*denied*": "deny"}}},
    )
    texts = ("Prices are in cents.", "No floats.", "Name things well.", "No any.", "A secret.")
    assert [result.sent().count(text) for text in texts] == [1, 1, 1, 0, 0]


def test_keyword_detector_adds_its_mode_after_the_prompt(opencode, program):
    program.configure({"hooks": {"keyword-detector": {"modes": {"tidy": "Sweep as you go."}}}})
    result = opencode(["the `[tidy]` tag", "[tidy] fix it"], [DONE, DONE])
    assert "Sweep as you go." not in result.sent(0)
    assert "Sweep as you go." in result.sent(1).partition("[tidy] fix it")[2]


def test_think_mode_raises_the_variant_for_one_turn(opencode):
    steps = ["Think hard about it.", "I think so.", prompt("Think hard.", variant="max")]
    result = opencode(steps, [call("bash", command="true"), DONE, DONE, DONE])
    budgets = [body.get("thinking", {}).get("budget_tokens") for body in result.bodies()]
    assert budgets == [16_000, 16_000, None, 31_999]


def test_auto_slash_command_expands_a_headless_prompt(opencode, program):
    program.write(".claude/commands/greet.md", "Say hello to $ARGUMENTS.")
    result = opencode("", [DONE], headless=['/greet the "big" world'])
    assert 'Say hello to the "big" world.' in result.sent()
    assert "/greet" not in result.sent()


def test_auto_slash_command_leaves_paths_and_expanded_commands(opencode):
    result = opencode(
        [
            "/home/me/notes.md is new",
            post("command", command="greet", arguments="Ann"),
            "/greet Bo",
        ],
        [DONE] * 3,
        config={"command": {"greet": {"template": "Say hello to $ARGUMENTS."}}},
    )
    texts = ("/home/me/notes.md is new", "Say hello to Ann.", "Say hello to Bo.", "/greet")
    assert [result.sent().count(text) for text in texts] == [1, 1, 1, 0]


def test_auto_update_checker_names_a_newer_release(opencode, program):
    """The cache is filled from a loopback server, outside the host's network."""
    folder = program.write(program.home / "site/latest", "99.0.0").parent
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as site:
        threading.Thread(target=site.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{site.server_port}/latest"
        program.configure({"hooks": {"auto-update-checker": {"release_url": url}}})
        assert program.run("check-update").code == 0
    result = opencode(["go", wait(toast="tenterhook 99.0.0 is available")], [DONE])
    assert "99.0.0" not in result.sent()
