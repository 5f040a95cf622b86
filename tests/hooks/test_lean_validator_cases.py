"""Each model-written edit case gets its verdict on both events, with no memory of the other."""

import pytest

from tests.support.lean_session import BLOCKED, CASES, TARGET_CASES, WARNING

ONLY = "lean-validator"


@pytest.mark.parametrize("case", CASES + TARGET_CASES, ids=lambda case: case["id"])
def test_verdict(program, case):
    path = program.write("A.lean", case["before"])
    keys = ("old_string", "new_string")
    arguments = {key: case[key] for key in keys} if case["tool"] == "Edit" else {}
    arguments = {"file_path": path, **(arguments or {"content": case["after"]})}

    before = program.before(case["tool"], arguments, session_id="one")
    assert path.read_bytes().decode() == case["before"]
    program.write("A.lean", case["after"])
    after = program.after(
        case["tool"], arguments, {"originalFile": case["before"]}, session_id="two"
    )

    assert case.get("message_contains", "") in (after.blocked or after.model)
    if case["expect"] == "block":
        assert before.denied.startswith(BLOCKED)
        assert after.blocked.startswith(BLOCKED)
    elif case["expect"] == "warn":
        assert before.silent
        assert not after.blocked
        assert after.model.startswith(WARNING)
    else:
        assert before.silent
        assert after.silent
