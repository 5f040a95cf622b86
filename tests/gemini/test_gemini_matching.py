"""What `replace` makes of an old text that is not in the file. The results are the real host's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenterhook.core.events import Replacement
from tenterhook.hosts.gemini import matching

SOURCE = "def first():\n    return compute(1, 2)\n\ndef second():\n\treturn compute(1, 2)\n"


@pytest.mark.parametrize(
    ("old", "new", "everywhere", "result"),
    [
        (
            "def first(): \nreturn compute(1, 2)",
            "a\n  b",
            False,
            "a\n  b\n\ndef second():\n\treturn compute(1, 2)\n",
        ),
        (
            "return compute(1, 2) ",
            "a\n b",
            True,
            "def first():\n    a\n     b\n\ndef second():\n\ta\n\t b\n",
        ),
        ("return compute(1, 2) ", "a", False, None),
        ("def second ( )", "def third()", False, SOURCE.replace("second", "third")),
        ("def secund():", "def third():", False, SOURCE.replace("second", "third")),
        ("def sekunt():", "def third():", False, None),
    ],
)
def test_table(old, new, everywhere, result):
    assert matching.outcome(SOURCE, Replacement(old=old, new=new, everywhere=everywhere)) == result


@given(st.text("ab", min_size=20, max_size=29), st.text("c", max_size=4), st.integers(0, 15))
def test_a_tenth_of_a_line_may_differ(line, typos, position):
    old = line[:position] + typos + line[position + len(typos) :]
    result = matching.outcome(f"{line}\n", Replacement(old=old, new="new"))
    assert result == ("new\n" if len(typos) <= 2 else None)
