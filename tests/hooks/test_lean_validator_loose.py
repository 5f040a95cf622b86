"""Edits that reach a proof although they do not name it exactly."""

import pytest

from tests.support.lean_session import BLOCKED
from tests.support.opencode_server import Server

ONLY = "lean-validator"
SOURCE = """\
theorem first (a b : Nat) : a + b = b + a := by
  -- it’s “easy”
  have h : a ≤ a := le_refl a
  omega

theorem second (a b : Nat) : a * b = b * a := by
  -- wait for the other lemma
  have k : b < b + 1 := by omega
  sorry
"""
HEAD = "theorem first (a b : Nat) : a + b = b + a := by"
# By the way in which it differs from the file: the old text, and the new.
LOOSE = {
    "straight quotes": ('  -- it\'s "easy"\n  have h : a ≤ a := le_refl a\n  omega', "  sorry"),
    "written-out line ends": ("le_refl a\\n  omega", "le_refl a\n  sorry"),
    "a written-out letter": ("have h : a \\u2264 a := le_refl a\n  omega", "sorry"),
    "spaces inside a line": ("le_refl   a", "sorry"),
    "similar middle lines": (
        f"{HEAD}\n  -- it is easy\n  have h : a <= a := le_refl a\n  omega",
        f"{HEAD}\n  sorry",
    ),
    "a middle line too few": (f"{HEAD}\n  -- it’s “easy”\n  omega", f"{HEAD}\n  sorry"),
}


def edit(program, old, new, **more):
    arguments = {"file_path": program.project / "A.lean", "old_string": old, "new_string": new}
    return program.before("Edit", arguments | more)


@pytest.mark.parametrize("replace_all", [False, True])
@pytest.mark.parametrize(("old", "new"), LOOSE.values(), ids=LOOSE)
def test_a_loose_match_is_judged_like_an_exact_one(program, old, new, replace_all):
    program.write("A.lean", SOURCE)
    assert BLOCKED in edit(program, old, new, replace_all=replace_all).denied
    assert edit(program, old, new.replace("sorry", "simp"), replace_all=replace_all).silent


@pytest.mark.parametrize(
    "old",
    [
        "have k : b < b + 1 := by omega\\n  sorry",
        "nothing like this",
        f"{HEAD}\n  qqq\n  zzz\n  omega",
    ],
    ids=["in an open proof", "nowhere", "only the ends fit"],
)
def test_a_match_that_loses_no_proof_passes(program, old):
    program.write("A.lean", SOURCE)
    assert edit(program, old, "have k : b < b + 1 := by omega\n  simp\n  sorry").silent


def test_the_most_similar_of_two_blocks_counts(program):
    block = "theorem {} : p := by\n  intro x\n  {}\n  done\n"
    program.write(
        "A.lean", block.format("a", "exact long_name x") + block.format("b", "sorry -- 1")
    )
    new = "  intro x\n  sorry -- 3\n  done"
    assert edit(program, "  intro x\n  sorry -- 2\n  done", new).silent
    assert edit(program, "  intro x\n  exact long_name y\n  done", new).denied


def test_every_place_of_a_repeated_text_counts(program):
    program.write("A.lean", "-- by simp\ntheorem a : p := by\n  simp\n")
    assert edit(program, "simp", "sorry").denied


@pytest.mark.parametrize("tool", ["Edit", "Write"])
def test_a_link_of_another_name_is_followed(program, tool):
    program.write("A.lean", SOURCE)
    program.write("plain.txt", SOURCE)
    for name, target in (("m.txt", "A.lean"), ("n.txt", "m.txt"), ("o.txt", "plain.txt")):
        (program.project / name).symlink_to(target)
    edited = {"old_string": "a\n  omega", "new_string": "a\n  sorry"}
    change = edited if tool == "Edit" else {"content": SOURCE.replace(*edited.values())}
    assert "A.lean" in program.before(tool, {"file_path": "n.txt", **change}).denied
    assert program.before(tool, {"file_path": "o.txt", **change}).silent


@pytest.mark.faults
def test_an_unreadable_file_in_a_patch_does_not_hide_a_loss(program):
    program.write("A.lean", SOURCE)
    (program.project / "B.lean").mkdir()
    sections = "*** Add File: B.lean\n+x\n*** Update File: A.lean\n@@\n-  omega\n+  sorry"
    patch = {"patchText": f"*** Begin Patch\n{sections}\n*** End Patch"}
    server = Server(program)
    answer = server.ask("before", tool="apply_patch", args=patch)
    server.close()
    assert BLOCKED in answer["deny"]
    assert "could not check" in answer["user"]


@pytest.mark.parametrize("first", ["wait for the other", "wait  for the other", "lemma"])
def test_a_loose_part_is_found_after_an_earlier_part(program, first):
    path = program.write("A.lean", f"{SOURCE}-- lemma\n")
    parts = [(first, "x"), ("le_refl   a", "sorry")]
    edits = [{"old_string": old, "new_string": new} for old, new in parts]
    assert program.before("MultiEdit", {"file_path": path, "edits": edits}).denied
