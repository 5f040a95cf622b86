"""Any change to JSON with comments gives the wanted content, and keeps every comment."""

import json
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from tenterhook.hosts.setup import json_edit

WORDS = st.sampled_from(["a", "b", "//", "/*", '"]},', "é\\"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 1) | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
OBJECTS = st.dictionaries(WORDS, VALUES, max_size=4)
GAPS = ["", "", " ", "\n  ", "\n\t", ' // {} "],\n', "/* {} }}, */", "\n/* {}\n// */\n"]


def tokens(value):
    if not isinstance(value, dict | list):
        return [json.dumps(value)]
    if isinstance(value, dict):
        ends, members = "{}", [[json.dumps(key), ":", *tokens(value[key])] for key in value]
    else:
        ends, members = "[]", list(map(tokens, value))
    return [ends[0], *[token for member in members for token in (",", *member)][1:], ends[1]]


def content(source):
    return json.dumps(json.loads(json_edit.blank_comments(source)), sort_keys=True)


@settings(max_examples=200)
@given(OBJECTS, OBJECTS, st.integers())
def test_any_change(old, new, seed):
    random = Random(seed)
    parts = [random.choice(GAPS).format(at) + token for at, token in enumerate([*tokens(old), ""])]
    source = "".join(parts)
    assert json_edit.rewrite(source, old) == source
    changed = json_edit.rewrite(source, new)
    for text, value in ((changed, new), (json_edit.rewrite(changed, old), old)):
        assert content(text) == json.dumps(value, sort_keys=True)
        assert sorted(json_edit.all_comments(text)) == sorted(json_edit.all_comments(source))


def test_items_stay_beside_their_comments():
    source = '{"a": [\n  1, // One.\n  2, // Two.\n  3 // Three.\n]}'
    assert json_edit.rewrite(source, {"a": [0, 1, 3, 4]}) == (
        '{"a": [\n  0,\n  1, // One.\n  // Two.\n  3, // Three.\n  4\n]}'
    )
