import pytest

from tests.support import forge
from tests.support.claude_host import say, tool

pytestmark = [pytest.mark.host, pytest.mark.oldest_too]


def test_the_model_is_briefed_and_can_run_mk(program, claude):
    jobs = [forge.job("slot8.lean", "running"), forge.done("slot7_parity.lean")]
    forge.tracking(program.project, jobs, [{"lemma_name": "bad", "why_false": "It fails at zero."}])
    program.write("deep/er/.git/HEAD")
    turns = [tool("Bash", command="cd deep/er"), tool("Bash", command="mk failed bad"), say("done")]
    result = claude("go", turns, allowed_tools=["Bash"])
    first_request = str(result.bodies()[0])
    for expected in (
        "[math-forge] Session briefing",
        "1 in-flight",
        "slot7_parity",
        "ACTION ITEMS",
    ):
        assert expected in first_request
    assert result.model_saw("why: It fails at zero.")


def test_mk_records_in_a_lean_project_without_math_forge(program, claude):
    program.write("lean-toolchain", "leanprover/lean4:stable\n")
    turns = [tool("Bash", command="mk refute bad --why 'It fails at zero.'"), say("done")]
    result = claude("go", turns, allowed_tools=["Bash"])
    assert not result.model_saw("Session briefing")
    assert result.model_saw(f"Recorded bad as false in {program.project / forge.TRACKING}")
