import shlex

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


@pytest.mark.parametrize("old_mk_is_first", [False, True])
def test_in_place_of_the_old_plugins_script(program, claude, old_mk_is_first):
    tracking = forge.tracking(program.project)
    program.write("A.lean", "theorem t : True := sorry\n")
    hook = f"{shlex.quote(str(program.executable))} hook --only context-loader"
    plugin = forge.old_plugin(program.home / "old plugin", hook)
    env = {}
    if old_mk_is_first:
        env["PATH"] = f"{plugin}/scripts:/usr/bin:/bin"
        program.write(program.home / ".bashrc", f'export PATH="{plugin}/scripts:$PATH"\n')
    commands = ["mk refute bad --why 'It fails at zero.'", "mk failed bad", "mk submit a.lean"]
    commands += ["old-script", "tenterhook lean check A.lean"]
    turns = [*(tool("Bash", command=command) for command in commands), say("done")]
    result = claude("go", turns, plugin_dir=plugin, env=env, allowed_tools=["Bash"])
    assert forge.query(tracking, "SELECT lemma_name FROM false_lemmas") == [("bad",)]
    for expected in (
        "Session briefing",
        "why: It fails at zero.",
        "old mk: <submit> <a.lean>",
        "the old script ran",
        "A.lean:1",
    ):
        assert result.model_saw(expected)
