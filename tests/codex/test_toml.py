"""A config.toml comes through an install and a removal as its user wrote it."""

from pathlib import PurePath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tenterhook.hosts.command import newer_toml
from tenterhook.hosts.setup.toml_file import TomlFile

ADDED = {
    ("mcp_servers", "mdsel"): {"command": "/a b/é", "args": ["mcp"], "tools": {"x": {"y": "z"}}},
    ("tools", "update_plan", "enabled"): True,
    ("shell_environment_policy", "set", "EDITOR"): "true",
    ("shell_environment_policy", "set", "QUOTED"): """eval "$e" '"$@"' # \\""",
}
# For each subject, the ways to write it: what stands at the top, and the tables.
FORMS = [
    [('model = "gpt"  # mine\n', []), ("# Only a comment\n\n", []), ("", [])],
    [('notes = """\n[tools]\n# text\n"""\nlist = [\n  ["a"], # one\n]\n', []), ("", [])],
    [
        ("", []),
        ('mcp_servers.a.command = "a"\n', []),
        ('mcp_servers = { a = { command = "a" } }\n', []),
        ("mcp_servers = {}\n", []),
        ('mcp_servers = {\n  a = {\n    command = "a" # TOML 1.1 }\n  },\n}\n', []),
        ("", ["[mcp_servers]\n"]),
        ("", ['[mcp_servers]\na = {command="a"} # inline\nb.command = "b"\n']),
        (
            "",
            ['# First\n[mcp_servers.a]\ncommand = "a"\n', "[ mcp_servers . 'b' ]\n  command='b'\n"],
        ),
        ("", ['[mcp_servers.a.env]\nA = "1"\n', '[mcp_servers.a]\ncommand = "a"\n']),
    ],
    [
        ("", []),
        ("tools.web_search = true\n", []),
        ("tools = {web_search=true}\n", []),
        ("tools = {\n  # view_image = false,\n  web_search = true # mine\n}\n", []),
        ("", ["[tools]\nweb_search = true\n# view_image = false\n"]),
        ("", ["[tools.web_search]\nsize = 1\n", "[tools]\nview = true\n"]),
    ],
    [
        ("", []),
        ('shell_environment_policy.set.A = "1"\nshell_environment_policy.inherit = "all"\n', []),
        ('shell_environment_policy = { inherit = "all", set = { A = "1" } }\n', []),
        ("", ['[shell_environment_policy]\ninherit = "core"\nset = { A = "1" } # mine\n']),
        ("", ['[shell_environment_policy]\nset.A = "1"\n']),
        ("", ['[shell_environment_policy.set]\nA = "1"\n', "[shell_environment_policy]\n"]),
    ],
    [("", []), ("", ['[[skills.config]]\nname = "a"\n', '[projects."/a.b/#c"]\ntrust = 1\n'])],
]
RECORDS = '\n[hooks.state]\n\n[hooks.state."/h/hooks.json:stop:0:0"]\ntrusted_hash = "sha256:0"\n'


@st.composite
def configs(draw):
    chosen = [draw(st.sampled_from(forms)) for forms in FORMS]
    tops = draw(st.permutations([top for top, _ in chosen]))
    tables = draw(st.permutations([table for _, listed in chosen for table in listed]))
    return draw(st.sampled_from(["", "\n", "\n\n"])).join(["".join(tops), *tables])


def change(path, content, edit):
    path.write_bytes(content.encode())
    file = TomlFile(PurePath(path))
    edit(file)
    result = file.render().decode()
    assert newer_toml.loads(result.lstrip("\ufeff")) == file.content
    return result


def add(file):
    for (*above, key), value in ADDED.items():
        file.at(*above)[key] = value


def removal_from(source):
    def remove(file):
        for *above, key in ADDED:
            del file.at(*above)[key]
            file.drop_if_empty(*above, unless_in=newer_toml.loads(source.lstrip("\ufeff")))

    return remove


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("toml") / "config.toml"


@settings(max_examples=150)
@given(configs(), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]), st.booleans())
def test_any_layout_comes_back(path, source, line_end, mark, has_last_line_end):
    source = source if has_last_line_end else source.rstrip("\n")
    source = mark + source.replace("\n", line_end)
    assert change(path, change(path, source, add), removal_from(source)) == source


@settings(max_examples=100)
@given(configs())
def test_only_the_hosts_own_records_stay(path, source):
    installed = change(path, source, add)
    left = change(path, installed + RECORDS, removal_from(source))
    assert left.lstrip("\n") == (source + RECORDS).lstrip("\n")
