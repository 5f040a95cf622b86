import pytest

from tests.support.gemini_session import Session


@pytest.fixture
def gemini(program):
    (program.project / ".git").mkdir()
    return Session(program)
