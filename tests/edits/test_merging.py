import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenterhook.edits.merging import merge

TEXTS = st.lists(st.sampled_from("abcde"), max_size=8).map("\n".join)


@pytest.mark.parametrize(
    ("winner", "other", "merged"),
    [
        ("Abcd", "abcD", "AbcD"),
        ("aXcd", "YZcd", "YXcd"),
        ("abd", "aBCd", "aBd"),
        ("aXbcd", "aBcd", "aXBcd"),
        ("abcdX", "", "X"),
    ],
)
def test_both_changes_are_kept_unless_they_meet(winner, other, merged):
    base, winner, other = map("\n".join, ("abcd", winner, other))
    assert merge(base, winner, other).replace("\n", "") == merged


@given(TEXTS, TEXTS)
def test_one_change_alone_is_kept_whole(base, changed):
    assert merge(base, base, changed) == merge(base, changed, base) == changed
