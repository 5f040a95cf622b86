import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenterhook.base import front_matter

BOTH = ["*.ts", "src/**/*.{js,jsx}"]


@pytest.mark.parametrize(
    "lines",
    [
        "globs: *.ts,src/**/*.{js,jsx}",
        "globs:*.ts , src/**/*.{js,jsx}, ",
        "  GLOBS : *.ts,\tsrc/**/*.{js,jsx}  # why",
        'globs: "*.ts, src/**/*.{js,jsx}"',
        "globs: “*.ts”, ‘src/**/*.{js,jsx}’",
        """"globs": ["*.ts", 'src/**/*.{js,jsx}']""",
        'globs: [\n  "*.ts",\n  # why\n  "src/**/*.{js,jsx}",\n]',
        "globs:\n- *.ts\n\n-   'src/**/*.{js,jsx}' # why\nother: 1",
        "globs: >-\n  *.ts,\n  src/**/*.{js,jsx}",
        "description: |\n  globs: no\n globs: *.ts\nglobs: src/**/*.{js,jsx}",
        "description: It's: odd\n# globs: no\nglobs: *.ts,src/**/*.{js,jsx}",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \n"])
def test_ways_to_write_a_list(lines, ending):
    settings, body = front_matter.split(f"\n---\n{lines}\n---\nBody".replace("\n", ending))
    assert (front_matter.as_list(settings["globs"]), body) == (BOTH, "Body")


@pytest.mark.parametrize(
    ("value", "items"),
    [
        ("", []),
        ("[]", []),
        ("null", []),
        ("[ab]*.c,[a,b].d", ["[ab]*.c", "[a,b].d"]),
        ("[ab]*.[ch]", ["[ab]*.[ch]"]),
        ("[*.[ch], [ab].c]", ["*.[ch]", "[ab].c"]),
        ("'a #1', c#/*", ["a #1", "c#/*"]),
        ("it's/*,b", ["it's/*", "b"]),
        (r'"\\[id\\]/*"', [r"\[id\]/*"]),
    ],
)
def test_items(value, items):
    assert front_matter.as_list(value) == items


@pytest.mark.parametrize(
    ("value", "meaning"),
    [("TRUE", True), ("'yes' # why", True), ("False", False), ("", None), ("maybe", None)],
)
def test_booleans(value, meaning):
    assert front_matter.as_boolean(value) is meaning


@pytest.mark.parametrize("text", ["", "Body", "---\na: 1", "---\nSome prose.\n---\nMore", "x\n---"])
def test_no_front_matter_loses_no_text(text):
    assert front_matter.split(text) == ({}, text)


@given(st.text("-:\n #'\"[],a"))
def test_any_text_is_read(text):
    settings, body = front_matter.split(f"---\n{text}")
    assert f"---\n{text}".endswith(body)
    assert all(all(front_matter.as_list(value)) for value in settings.values())


@given(st.lists(st.text("ab*/.#:!'", min_size=1)), st.sampled_from([None, 2]))
def test_a_json_list_comes_back(items, indent):
    settings, _ = front_matter.split(f"---\nkey: {json.dumps(items, indent=indent)}\n---")
    assert front_matter.as_list(settings["key"]) == items
