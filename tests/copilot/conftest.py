import pytest

from tests.support.copilot_host import Driver
from tests.support.copilot_session import Session


@pytest.fixture
def session(program):
    return Session(program)


@pytest.fixture
def host(program):
    (program.project / ".git").mkdir()
    return Driver(program)
