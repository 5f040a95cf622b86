import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenterhook.base import jsonc
from tenterhook.cli import config_edit
from tenterhook.hooks.table import REGISTRY


def hook(program, name, **options):
    return program.run("list", name, "--json", **options).json["hooks"][0]


def test_list_says_what_is_off_and_why(program):
    path = program.configure({"disabled_hooks": ["think-mode"]})
    hooks = {it["name"]: it for it in program.run("list", "--json").json["hooks"]}
    assert list(hooks) == REGISTRY.names()
    assert [(name, it["disabled_by"]) for name, it in hooks.items() if not it["enabled"]] == [
        ("think-mode", str(path))
    ]
    for name in ("claude-code-hooks", "empty-message-sanitizer", "thinking-block-validator"):
        roles = hooks[name]["hosts"]
        assert (roles["claude-code"], roles["opencode"]) == ("left to the host", "acts")
    assert f"think-mode is turned off by {path}" in program.run("list").stdout
    assert "min_words" in program.run("list", "mdsel-reminder").stdout


def test_each_value_has_its_source(program):
    path = program.configure({"hooks": {"ralph-loop": {"max_iterations": 20}}})
    program.write(".tenterhook.json", '{"hooks": {"ralph-loop": {"max_iterations": 21}}}')
    shown = program.run("config", "--json", env={"MDSEL_MIN_WORDS": "7"}).json
    assert shown["values"]["hooks.ralph-loop.max_iterations"] == {"value": 20, "source": str(path)}
    assert shown["values"]["hooks.mdsel-reminder.min_words"] == {
        "value": 7,
        "source": "MDSEL_MIN_WORDS",
    }
    assert shown["values"]["log"] == {"value": True, "source": "default"}
    assert "raise this above 20" in shown["problems"][0]
    assert program.run("config", "trust").code == 0
    assert (
        program.run("config", "--json").json["values"]["hooks.ralph-loop.max_iterations"]["value"]
        == 21
    )
    program.run("config", "untrust", program.project)
    assert "not trusted" in program.run("config").stdout


def test_disable_and_enable_keep_comments(program):
    source = '// Mine.\n{\n  "disabled_hooks": [\n    "ralph-loop", // Too eager.\n  ],\n}\n'
    path = program.write(program.configure({}), source)
    assert program.run("config", "disable", "think-mode").code == 0
    assert not hook(program, "think-mode")["enabled"]
    assert program.run("config", "enable", "think-mode").code == 0
    assert path.read_text() == source


def test_enable_outranks_the_project_and_unpacks_all(program):
    program.run("config", "disable", "--project", "think-mode")
    assert hook(program, "think-mode")["disabled_by"].endswith(".tenterhook.json")
    program.configure({"disabled_hooks": ["all"]})
    assert program.run("config", "enable", "think-mode").code == 0
    assert hook(program, "think-mode")["enabled"]
    assert not hook(program, "ralph-loop")["enabled"]
    assert (
        program.run("config", "enable", "think-mode", env={"TENTERHOOK_DISABLED": "all"}).code == 1
    )


def test_a_broken_config_is_not_rewritten(program):
    path = program.write(program.configure({}), "{\n oops }")
    answer = program.run("config", "disable", "think-mode")
    assert (answer.code, path.read_text()) == (1, "{\n oops }")
    assert "line 2" in answer.stderr


def test_the_schema_tells_right_from_wrong(program):
    schema = program.run("config", "schema").json
    jsonschema.validate(
        {"disabled_hooks": ["think-mode"], "hooks": {"ralph-loop": {"max_iterations": 20}}}, schema
    )
    for wrong in ({"disabled_hooks": ["x"]}, {"hooks": {"ralph-loop": {"max_iterations": "20"}}}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, schema)


WORDS = st.sampled_from(["a", "b", '],"', "//"])


@given(
    st.dictionaries(WORDS, st.lists(WORDS, unique=True)), WORDS, WORDS, st.sampled_from([None, 2])
)
def test_an_edit_changes_only_its_list(config, key, item, indent):
    source = json.dumps(config, indent=indent).replace("\n", " // note, ]\n")
    added = config_edit.add(source, key, item)
    assert jsonc.loads_commented(added) == config | {
        key: list(dict.fromkeys([*config.get(key, []), item]))
    }
    removed = config_edit.remove(added, key, item.__eq__)
    assert jsonc.loads_commented(removed) == config | {
        key: [it for it in config.get(key, []) if it != item]
    }
    assert removed.count("note") == source.count("note")
