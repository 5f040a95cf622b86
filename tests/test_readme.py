"""The README's sample is what `make demo` shows."""

import re

from build import demo
from tests.support.program import ROOT
from tests.test_hook_samples import is_quoted_from


def test_the_sample_is_real(capsys):
    readme = (ROOT / "README.md").read_text()
    assert f"```json\n{demo.CONFIG}```" in readme
    demo.main()
    shown = capsys.readouterr().out.replace("│", "")
    quotes = re.findall(r"(?m)^\| (?:stops|runs) .*? \| (.*) \|$", readme)
    assert len(quotes) == 4
    assert [quote for quote in quotes if not is_quoted_from(quote, shown)] == []
