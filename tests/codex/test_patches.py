"""The hooks that judge edits, given Codex's patches."""

import json

import pytest

from tests.support.codex_payloads import patch_text, update
from tests.support.strict_patch_cases import LOSSES, PROOFS

LOSS = update("P.lean", "  rfl", "  sorry")


@pytest.mark.parametrize("patch", LOSSES.values(), ids=LOSSES)
def test_no_form_gets_a_sorry_past_the_guard(codex, program, patch):
    program.write("P.lean", PROOFS)
    assert "$allow-sorry" in codex.before_patch(patch).denied


def test_nor_would_stacked_headings_which_this_version_rejects(codex, program):
    program.write("P.lean", PROOFS)
    stacked = LOSS.replace("@@", "@@ -- 1 − 1\n@@ theorem c : 3 = 3 := by")
    assert "$allow-sorry c" in codex.before_patch(stacked).denied


@pytest.mark.parametrize(
    "line",
    [
        f"cd 'a b'; apply_patch <<'E'\n{LOSS}E",
        f"cd 'a b' && cat <<E | applypatch && lake build\n{LOSS}E",
        f"cd 'a b' && apply_patch '{LOSS}'",
        f"cd 'a b' && apply_patch \"$(cat <<'E'\n{LOSS}E\n)\"",
        "cd 'a b' && apply_patch < ../saved",
        "cat saved | (cd 'a b'; apply_patch)",
    ],
    ids=range(6),
)
def test_nor_does_a_patch_in_the_shell(codex, program, line):
    program.write("a b/P.lean", PROOFS)
    program.write("saved", LOSS)
    assert "$allow-sorry" in codex.before_shell(line).denied


def test_a_line_that_the_host_reports_twice_is_one_attempt(codex, program):
    program.write("P.lean", PROOFS)
    attempt = update("P.lean", "  sorry", "  simp")
    codex.before_patch(attempt)
    program.write("P.lean", PROOFS.replace("sorry", "simp"))
    codex.after_patch(attempt)
    back = update("P.lean", "  simp", "  sorry")
    line = {"command": f"apply_patch <<'E'\n{back}E"}
    assert codex.send("PreToolUse.Bash-with-patch", tool_input=line).denied
    assert codex.send("PreToolUse.Bash-with-patch", tool_input=line).silent
    assert codex.send("PreToolUse.apply_patch-via-shell", tool_input={"command": back}).silent
    assert len(list(program.state.rglob("patch.*"))) == 1


def test_a_proof_may_be_finished_and_the_user_may_allow_a_loss(codex, program):
    program.write("P.lean", PROOFS)
    assert codex.before_patch(update("P.lean", "  sorry", "  rfl")).silent
    assert "b." in codex.prompt("$allow-sorry b").user
    assert codex.before_patch(LOSS).silent


def test_a_warning_compares_with_the_text_before_the_patch(codex, program):
    program.write("P.lean", PROOFS)
    patch = patch_text("*** Add File: P.lean", "+theorem a : 1 = 1 := by", "+  sorry")
    assert not codex.before_patch(patch).denied
    program.write("P.lean", "theorem a : 1 = 1 := by\n  sorry\n")
    assert "`c`" in codex.after_patch(patch).model
    assert list(program.state.rglob("patch.*")) == []


def test_a_loss_that_got_through_is_context_and_no_block(codex, program):
    program.write("P.lean", PROOFS.replace("2 := by\n  rfl", "2 := by\n  sorry"))
    patch = patch_text("*** Update File: P.lean", " theorem b : 2 = 2 := by", "-  rfl", "+  sorry")
    answer = codex.after_patch(patch)
    assert ("`b`" in answer.model, answer.blocked) == (True, "")
    assert "Deny" in codex.logged("lean-validator")["actions"]


@pytest.mark.parametrize("way", ["tool", "tool, with nothing kept", "shell"])
def test_only_new_comments_are_checked(codex, program, way):
    old = "# Added the first call\nfirst()\nsecond()\n"
    program.write("a.py", old)
    patch = patch_text("*** Update File: a.py", "+# Added the second call", " second()")
    line, same = f"ls; apply_patch <<'E'\n{patch}E", {"tool_use_id": "exec-2"}
    if way != "tool, with nothing kept":
        assert (
            codex.before_patch(patch) if way == "tool" else codex.before_shell(line, **same)
        ).silent
    program.write("a.py", old.replace("second", "# Added the second call\nsecond"))
    output = "Success. Updated the following files:\nM a.py\n"
    answer = codex.after_shell(line, output, **same) if way == "shell" else codex.after_patch(patch)
    assert answer.model.split("\n")[1:] == ["a.py:3 (narrates the edit): Added the second call"]


@pytest.mark.parametrize("applies", [True, False])
def test_a_patch_whose_report_is_not_shown(codex, program, applies):
    program.configure({"commands": [{"on": "edit", "run": "echo formats {files}; false"}]})
    program.write("a.py", "a\n")
    patch = patch_text("*** Update File: a.py", "-a", "+b", "*** Update File: gone.py", "-a", "+b")
    line, same = f"apply_patch <<'E' >/dev/null\n{patch}E", {"tool_use_id": "exec-2"}
    codex.before_shell(line, **same)
    program.write("a.py", "b\n" if applies else "a\n")
    assert ("formats a.py" in codex.after_shell(line, **same).model) == applies


def test_a_move_that_has_failed_is_no_edit(codex, program):
    program.write("P.lean", PROOFS)
    patch = patch_text("*** Update File: P.lean", "*** Move to: Q.lean", "-  sorry", "+  rfl")
    line, same = f"false && apply_patch <<'E'\n{patch}E", {"tool_use_id": "exec-2"}
    codex.before_shell(line, **same)
    assert codex.after_shell(line, **same).silent
    assert program.log()[-1]["tool"] == "shell"


def test_a_patch_that_will_fail_is_explained(codex, program):
    program.write("a.py", "first = 1\nsecond = 2\n")
    wrong = update("a.py", "second = 3", "x")
    assert codex.before_patch(wrong).silent  # The agent has not seen the file.
    codex.after_shell("sed -n 1,9p a.py")
    answer = codex.before_patch(wrong)
    assert answer.model.startswith("The edit of a.py did not apply.")
    assert (answer.model.endswith("\n2\tsecond = 2"), answer.denied) == (True, "")
    assert codex.before_patch(wrong, tool_target_is_remote=True).silent
    assert codex.before_patch(update("a.py", "  second = 2 ", "x")).silent


def test_a_rule_sees_each_patch_once(codex, program):
    rule = {"on": "write", "files": ["*.js"], "matches": "log", "action": "deny", "message": "No!"}
    program.configure({"rules": [rule]})
    patch = patch_text("*** Add File: a.txt", "+a", " *** Add File: a.js", "+log()")
    assert codex.before_patch(patch).denied.count("No!") == 1
    assert codex.before_shell(f"ls; apply_patch <<'E'\n{patch}E").denied.count("No!") == 1
    assert codex.before_patch(patch.replace("log", "go")).silent


@pytest.mark.parametrize(
    ("form", "hook"),
    [
        (["Edit", "P.lean", "--old", "rfl\n\ntheorem c", "--new", "sorry\n\ntheorem c"], "lean"),
        (["Edit", "a.py", "--old", "b()", "--new", "b()  # Added the call"], "comment"),
        (["Write", "new.py", "--new", "# Added the call\nb()\n"], "comment"),
        (["Read", "long.md"], "mdsel"),
    ],
)
def test_explain(codex, program, form, hook):
    program.write("P.lean", PROOFS)
    program.write("a.py", "a()\nb()\n")
    program.write("long.md", "word " * 300)
    shown = program.run("explain", "--host", "codex", "--json", *form).stdout
    reports = json.loads(shown)["events"]
    fired = [it["name"] for report in reports for it in report["hooks"] if it["status"] == "fired"]
    assert {name.split("-")[0] for name in fired} == {hook}


def test_a_huge_patch_leaves_the_guard_its_time(codex, program):
    program.write("big.txt", "line\n" * 300_000)
    patch = patch_text(*["*** Update File: big.txt", "-line", "+line"] * 1000)
    assert "command-guard" in codex.before_shell(f"apply_patch <<'E'\n{patch}E\nrm -r .git").denied
