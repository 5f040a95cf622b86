from hypothesis import given
from hypothesis import strategies as st

from tenterhook.edits import loose

ANY_TEXT = st.text("ab \n\t\\nu0’'≤", max_size=40)
WORDS = st.lists(st.text("ab≤", min_size=1, max_size=4), min_size=1, max_size=6)
GAPS = st.sampled_from([" ", "  ", "\n", "\n  ", "\t"])


@given(ANY_TEXT.filter(bool), ANY_TEXT)
def test_every_place_lies_in_the_text(old, text):
    assert all(0 <= start <= end <= len(text) for start, end in loose.spans(old, text))


@given(WORDS, GAPS, GAPS | st.just("\\n"), st.integers(1, 4))
def test_each_copy_of_a_passage_is_found_however_it_is_spaced(words, gap, typed_gap, copies):
    passage = gap.join(words)
    text = "x  y\n" + f"{passage} ;\n" * copies
    found = [text[start:end] for start, end in loose.spans(typed_gap.join(words), text)]
    assert found == [passage] * copies


def test_a_passage_is_found_in_another_case():
    assert list(loose.spans("BY OMEGA", "İ := by omega")) == [(5, 13)]
