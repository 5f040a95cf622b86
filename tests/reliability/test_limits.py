"""Input just under and just over each limit. Those of the event itself are in core/."""

import json

import pytest

from tests.support import flow, workday

MIB = 1 << 20


def padded(size):
    """The proof, and a comment that brings the file to this many bytes."""
    return f"{workday.PROOF}-- {'x' * (size - len(workday.PROOF) - 4)}\n"


@pytest.mark.faults
def test_a_source_file_of_32_mib_is_not_refused_for_its_size(program):
    program.write("A.lean", padded(32 * MIB))
    answer = program.before("Edit", workday.sorry_edit(program))
    # The check takes a second or so, which a busy machine can stretch past the time limit.
    assert answer.denied or "could not check this call: it reached the time limit" in answer.model


@pytest.mark.faults
@pytest.mark.parametrize("where", ["on disk", "in the event"])
def test_a_larger_source_file_is_said_to_be_unchecked(program, where):
    large = padded(32 * MIB + 1)
    path = program.write("A.lean", large if where == "on disk" else workday.PROOF)
    answer = program.before("Write", {"file_path": path, "content": large * (where != "on disk")})
    for told in (answer.user, answer.model):
        assert "lean-validator could not check" in told
        assert "limit of 32 MiB" in told
    assert not answer.denied


CONFIG = '{"disabled_hooks": ["keyword-detector"%s]}'
CONFIGS = {
    "1 MiB": (CONFIG % "", MIB, ""),
    "a byte more": (CONFIG % "", MIB + 1, "limit of 1 MiB"),
    "5,000 values": (CONFIG % (', ""' * 4998), 0, ""),
    "a value more": (CONFIG % (', ""' * 4999), 0, "limit of 5,000 values"),
}


@pytest.mark.parametrize(("config", "size", "refusal"), CONFIGS.values(), ids=CONFIGS)
def test_config(program, config, size, refusal):
    program.write(".tenterhook.json", config.ljust(size))
    answer = program.prompt("[plan] it")
    assert refusal in answer.user
    assert bool(answer.user) == bool(answer.model) == bool(refusal)


@pytest.mark.parametrize("excess", [0, 1])
def test_all_hooks_share_10_000_characters(program, excess):
    def told(size):
        mode = {"modes": {"long": "x" * size}}
        program.configure({"hooks": {"keyword-detector": mode}})
        return program.prompt("Think hard about it. [long]").model

    said = told(10_000 - len(told(1)) + 1 + excess)
    assert "long mode" in said
    assert ("careful thought" in said) == (len(said) == 10_000) == (not excess)


def test_the_deepest_event_can_be_written_back(program):
    response = {"stdout": workday.LONG_OUTPUT, "more": "HERE"}
    fields = {"tool_name": "Bash", "tool_input": {"more": "HERE"}, "tool_response": response}
    deep = "[" * 998 + "]" * 998
    payload = json.dumps(program.payload("PostToolUse", **fields)).replace('"HERE"', deep)
    answer = program.run(stdin=payload)
    assert "Output shortened" in answer.stdout
    assert f'"more":{deep}' in answer.stdout


@pytest.mark.parametrize("path", ["/a" * 2000, "/a" * MIB, "/a\0b"], ids=["long", "endless", "NUL"])
def test_odd_paths_cost_no_hook_its_turn(furnished, path):
    edit = workday.sorry_edit(furnished)
    assert furnished.before("Edit", edit, cwd=path, session_id=path, agent_id=path).denied
    assert workday.read(furnished, f"src{path}/a.lean").json["continue"]
    assert flow.start(furnished, "startup", cwd=path, env={"CLAUDE_PROJECT_DIR": None}).silent
