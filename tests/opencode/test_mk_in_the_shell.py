"""`mk` in the shell of the real OpenCode."""

import pytest

from tests.support import forge
from tests.support.scripted_model import call, say

pytestmark = pytest.mark.host


def test_an_old_mk_on_the_path_gets_only_its_own_commands(opencode, program):
    tracking = forge.tracking(program.project)
    plugin = forge.old_plugin(program.home / "old plugin")
    commands = ["mk refute bad --why 'It fails at zero.'", "mk submit a.lean"]
    turns = [*(call("bash", command=command) for command in commands), say("done")]
    result = opencode(["go"], turns, env={"PATH": f"{plugin}/scripts:/usr/bin:/bin"})
    assert forge.query(tracking, "SELECT lemma_name FROM false_lemmas") == [("bad",)]
    assert "old mk: <submit> <a.lean>" in result.sent(2)
