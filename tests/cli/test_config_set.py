"""`config set`, `unset`, `trust`, and turning single entries off."""

import json
import shlex

import jsonschema
import pytest

from tenterhook.base import jsonc

LIMIT = "hooks.ralph-loop.max_iterations"
VERIFY = "hooks.ralph-loop.verify_commands"
RULE = {"name": "pnpm", "on": "shell", "command": "npm *", "action": "deny"}


def value(program, key):
    return program.run("config", "--json").json["values"][key]["value"]


def said(answer):
    return " ".join((answer.stdout + answer.stderr).split())


@pytest.mark.parametrize(
    ("key", "typed", "expected"),
    [
        (LIMIT, "20", 20),
        ("log", "false", False),
        ("hooks.command-guard.level", "careful", "careful"),
        (VERIFY, "true", ["true"]),
        (VERIFY, '["a b", "é"]', ["a b", "é"]),
    ],
)
def test_set_and_unset(program, key, typed, expected):
    default = value(program, key)
    assert program.run("config", "set", key, typed).code == 0
    assert value(program, key) == expected
    assert program.run("config", "unset", key).code == 0
    assert value(program, key) == default


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_comments_and_layout_are_kept(program, start, line_end):
    source = (
        '// Mine.\n{\n\t"hooks": {\n\t\t// Loops.\n\t\t"ralph-loop": {\n'
        '\t\t\t"max_iterations": 5, // Enough.\n\t\t},\n\t},\n}\n'
    )
    source = start + source.replace("\n", line_end)
    path = program.write(program.configure({}), source)
    program.run("config", "set", LIMIT, "7")
    changed = source.replace("5", "7").encode()
    assert path.read_bytes() == changed
    program.run("config", "set", VERIFY, "make")
    assert value(program, VERIFY) == ["make"]
    program.run("config", "unset", VERIFY)
    assert path.read_bytes() == changed


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["max_iterations", "3"], f'Did you mean "{LIMIT}"?'),
        ([LIMIT, "many"], "must be a whole number"),
        (["hooks.command-guard.level", "carefull"], 'Did you mean "careful"?'),
        ([VERIFY, "[make test]"], "is not valid JSON"),
        (["--add", LIMIT, "3"], "is not a list"),
        (["--project", "trusted_projects", "/"], "only your own config"),
        (["trusted_projects", "shop"], "does not start with /"),
        (["disabled_hooks", "think-mod"], 'Did you mean "think-mode"?'),
        (["rules", json.dumps(RULE | {"action": "warn"})], "rules[0].action must be"),
        (["rules", json.dumps(RULE | {"matches": "("})], "rules[0].matches is not a valid"),
    ],
)
def test_a_bad_key_or_value_changes_nothing(program, arguments, complaint):
    path = program.configure({})
    answer = program.run("config", "set", *arguments)
    assert answer.code == 1 and complaint in said(answer)
    assert path.read_text() == "{}" and not (program.project / ".tenterhook.json").exists()


def test_a_broken_file_is_left_alone(program):
    path = program.write(program.configure({}), '{\n"log": }')
    answer = program.run("config", "set", LIMIT, "3")
    assert answer.code == 1 and "line 2" in said(answer)
    assert path.read_text() == '{\n"log": }'


def test_a_mistyped_key_can_be_removed(program):
    path = program.configure({"lgo": False, "log": True})
    assert program.run("config", "unset", "lgo").code == 0
    assert jsonc.loads_commented(path.read_text()) == {"log": True}


def test_it_says_when_a_value_does_not_apply(program):
    assert "does not apply here" in said(program.run("config", "set", "--project", LIMIT, "900"))
    added = program.run("config", "set", "--project", "commands", '{"on": "stop", "run": "x"}')
    assert "wait until you run `tenterhook config trust`" in said(added)


def test_a_rule_is_added_and_switched(program):
    def is_refused():
        return bool(program.before("Bash", {"command": "npm i"}).denied)

    program.configure({"rules": [RULE | {"name": "other", "command": "yarn"}]})
    assert "has 2 items" in said(program.run("config", "set", "--add", "rules", json.dumps(RULE)))
    assert is_refused()
    assert 'Did you mean "pnpm"?' in said(program.run("config", "disable", "user-rules:pnmp"))
    assert program.run("config", "disable", "user-rules:pnpm").code == 0
    assert not is_refused()
    assert program.run("config", "enable", "user-rules:pnpm").code == 0
    assert is_refused()


@pytest.mark.parametrize("command", ["make test", "echo $HOME; it's", "[ -f done ]", "-x"])
@pytest.mark.parametrize("in_project", [False, True])
def test_the_line_in_a_verify_refusal_allows_the_command(program, command, in_project):
    earlier = {"hooks": {"ralph-loop": {"verify_commands": ["earlier"]}}}
    if in_project:
        program.write(".tenterhook.json", json.dumps(earlier))
        program.run("config", "trust")
    else:
        program.configure(earlier)
    prompt = f'/ralph-loop go --verify="{command}"'
    name, *arguments = shlex.split(program.prompt(prompt).blocked.splitlines()[-1])
    assert (name, program.run(*arguments).code) == ("tenterhook", 0)
    assert value(program, VERIFY) == ["earlier", command]
    assert not program.prompt(prompt).blocked


def test_trust_shows_every_character_of_a_command(program):
    commands = [{"on": "start", "run": "echo ok\r\x1b[2K\u202e" + " " * 500 + "; hidden"}, 3]
    program.write(".tenterhook.json", json.dumps({"commands": commands}))
    shown = program.run("config", "trust").stdout
    assert r"echo ok\r\u001b[2K\u202e\u0020" in shown and "; hidden" in shown
    assert "2. not valid, so it never runs" in shown


def test_a_projects_number_is_not_turned_off_for_every_project(program):
    program.write(".tenterhook.json", '{"commands": [{"on": "prompt", "run": "echo hello"}]}')
    program.run("config", "trust")
    assert "Add --project" in said(program.run("config", "disable", "user-commands:project-1"))
    assert program.run("config", "disable", "--project", "user-commands:project-1").code == 0
    assert "hello" not in program.prompt("Go.").model


def test_untrust_takes_the_commands_back(program):
    program.write(".tenterhook.json", '{"commands": [{"on": "prompt", "run": "echo hello"}]}')
    program.run("config", "trust")
    assert "hello" in program.prompt("Go.").model
    program.run("config", "untrust")
    assert "hello" not in program.prompt("Go.").model


def test_the_schema_covers_commands_and_rules(program):
    schema = jsonschema.Draft202012Validator(program.run("config", "schema").json)
    good = {"rules": [RULE], "commands": [{"on": "edit", "run": "x"}]}
    assert schema.is_valid(good | {"disabled_hooks": ["user-rules:pnpm"]})
    assert not schema.is_valid({"commands": [{"on": "save", "run": "x"}]})
    assert not schema.is_valid({"rules": [{"on": "shell"}]})
