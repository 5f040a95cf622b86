"""Sends Codex's captured payloads, moved to the scratch project."""

import json

import pytest

from tests.support.codex_payloads import Session


@pytest.fixture
def codex(program):
    (program.project / ".git").mkdir()
    program.env["CLAUDE_PROJECT_DIR"] = None
    return Session(program)


@pytest.fixture
def notices(program):
    """Returns the text of all notices so far."""
    path = program.home / "notices"
    program.configure({"commands": [{"on": "notice", "run": f"cat >> {json.dumps(str(path))}"}]})
    return lambda: path.read_text() if path.exists() else ""
