from hypothesis import given
from hypothesis import strategies as st

from tenterhook.lean.names import likely_in

WORDS = st.lists(st.text("ab_1'α₁", min_size=1, max_size=4), min_size=8, max_size=12)


@given(WORDS, st.text("ab_1'α₁ .\n", max_size=40))
def test_no_word_that_occurs_is_filtered_out(words, code):
    kept = likely_in(code + " " * 10_000, [*words, "absent"])
    assert {word for word in words if word in code} <= set(kept)
    assert "absent" not in kept
