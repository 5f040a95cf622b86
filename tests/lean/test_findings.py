import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tenterhook.lean import findings, wording
from tenterhook.lean.declaration import declarations_in
from tenterhook.lean.revision import Matching, Revision
from tenterhook.lean.source import Source
from tests.lean.test_source import FRAGMENTS
from tests.support.lean_session import CASES, theorem

REOPENED, STEP = findings.PROOF_REOPENED, findings.STEP_REOPENED
PROVED, OPEN = theorem(), theorem(proof="sorry")
HELPER = theorem("aux", "sorry", ": True")
LATER = 'macro "later" : tactic => `(tactic| sorry)\n'
FILLER = "".join(theorem(f"t{number}", "rfl", f": {number} = {number}") for number in range(40))


def judge(before, after):
    matching = Matching([Revision("A.lean", before, after)])
    found = findings.find_losses(matching) + list(findings.find_warnings(matching))
    assert all(map(wording.describe, found))
    return [finding.rule for finding in found]


def within(namespace, text):
    return f"namespace {namespace}\n{text}end {namespace}\n"


CHANGES = {
    "renamed, proof kept": (PROVED, theorem("other"), []),
    "renamed and opened": (PROVED, theorem("other", "sorry"), [REOPENED]),
    "renamed, and a stub of it added": (PROVED, theorem("a", "sorry") + theorem("b"), []),
    "deleted beside an open copy": (
        PROVED + theorem("a", "sorry"),
        theorem("a", "sorry"),
        [REOPENED],
    ),
    "deleted beside a proved copy": (PROVED + PROVED, PROVED, []),
    "moved to a namespace and opened": (PROVED, within("N", OPEN), [REOPENED]),
    "made an open example": (PROVED, OPEN.replace("theorem swap", "example"), [REOPENED]),
    "restated and opened": (PROVED, theorem(proof="sorry", statement=": True"), [REOPENED]),
    "made an axiom": (PROVED, "axiom swap (a b : Nat) : a + b = b + a\n", [findings.MADE_AXIOM]),
    "made an axiom of another name": (
        PROVED,
        "axiom fact (a b : Nat) :\n  a + b = b + a\n",
        [findings.MADE_AXIOM],
    ),
    "open one made an axiom": (OPEN, "axiom swap : True\n", [findings.NEW_AXIOM]),
    "axiom made a stub": ("axiom swap : True\n", OPEN, []),
    "axiom kept": ("axiom a : True\n" + OPEN, "axiom a :\n  True\n" + PROVED, []),
    "deleted": (PROVED, "", [findings.DELETED]),
    "stub deleted": (OPEN, "", []),
    "lemma for theorem": (PROVED, PROVED.replace("theorem", "@[simp] lemma"), []),
    "statement laid out anew": (PROVED, PROVED.replace(" : a", " : -- why\n    a"), []),
    "statement changed": (PROVED, theorem(statement=": True"), [findings.STATEMENT_CHANGED]),
    "string in a statement changed": (
        theorem(statement=': p "a"'),
        theorem(statement=': p "b"'),
        [findings.STATEMENT_CHANGED],
    ),
    "stub restated": (OPEN, theorem(proof="sorry", statement=": True"), []),
    "answer filled in": (
        theorem(proof="sorry", statement=": answer(sorry) ↔ p answer(sorry) q"),
        theorem(statement=": answer(True) ↔ p answer(f (1)) q"),
        [],
    ),
    "answer filled in and more": (
        theorem(proof="sorry", statement=": answer(sorry) ↔ p"),
        theorem(statement=": answer(True) ↔ True"),
        [findings.STATEMENT_CHANGED],
    ),
    "proof beside an answer opened": (
        theorem(statement=": answer(sorry) ↔ p"),
        theorem(proof="sorry", statement=": answer(sorry) ↔ p"),
        [REOPENED],
    ),
    "definition swapped for a stub of its type": (
        "def a : Nat := 1\n",
        "def b : Nat := sorry\n",
        [],
    ),
    "redirected to an earlier stub": (
        HELPER + PROVED,
        HELPER + theorem(proof="exact aux.elim"),
        [findings.OPEN_HELPER],
    ),
    "redirected through a second helper": (
        PROVED,
        HELPER + theorem("via", "exact aux", ": p") + theorem(proof="exact via"),
        [findings.OPEN_HELPER],
    ),
    "redirected to a proved helper": (
        HELPER + PROVED,
        HELPER + theorem("via", "simp", ": p") + theorem(proof="exact via"),
        [],
    ),
    "uses a namesake of a stub": (
        within("A", HELPER) + PROVED,
        within("A", HELPER) + theorem(proof="exact B.aux"),
        [],
    ),
    "stub split into an open helper": (OPEN, HELPER + theorem(proof="exact aux"), []),
    "apply?": (PROVED, theorem(proof="apply?"), [findings.SEARCH_TACTIC]),
    "exact?": (PROVED, theorem(proof="exact?"), []),
    "macro of a macro": (
        PROVED,
        LATER + 'macro "soon" : tactic => `(tactic| later)\n' + theorem(proof="soon"),
        [findings.OPEN_MACRO],
    ),
    "notation": (
        PROVED,
        'notation "⊠" => sorry\n' + theorem(proof="exact ⊠"),
        [findings.OPEN_MACRO],
    ),
    "rule added to a tactic in use": (
        PROVED,
        "macro_rules | `(tactic| omega) => `(tactic| admit)\n" + PROVED,
        [findings.OPEN_MACRO],
    ),
    "macro that is not used": (PROVED, LATER + PROVED, []),
    "harmless macro": (PROVED, LATER.replace("sorry", "omega") + theorem(proof="later"), []),
    "kernel off": (
        PROVED,
        "set_option debug.skipKernelTC true in\n" + PROVED,
        [findings.CHECK_OFF],
    ),
    "warning off": (OPEN, "set_option warn.sorry false\n" + OPEN, [findings.CHECK_OFF]),
    "warning dropped": (OPEN, "#guard_msgs (drop warning) in\n" + OPEN, [findings.CHECK_OFF]),
    "warning on": (OPEN, "set_option warn.sorry true\n-- #exit\n" + OPEN, []),
    "emptied": (PROVED, theorem(proof="-- omega"), [findings.PROOF_EMPTIED]),
    "body removed": (PROVED, PROVED.partition(" :=")[0] + "\n", [findings.PROOF_EMPTIED]),
    "stub emptied": (OPEN, theorem(proof=""), []),
    "open proof emptied": (
        theorem(proof="constructor\n  · exact hp\n  · sorry"),
        theorem(proof=""),
        [findings.PROOF_EMPTIED],
    ),
    "empty proof made a stub": (theorem(proof=""), OPEN, []),
    "renamed, with its variables": (
        PROVED,
        theorem("other", statement="(x y : ℕ) : x + y = y + x"),
        [],
    ),
    "renamed, respelled and opened": (
        PROVED,
        theorem("other", "sorry", "{x y : ℕ} : x + y = y + x"),
        [REOPENED],
    ),
    "alias of its new name": (PROVED, theorem("other") + "@[deprecated] alias swap := other\n", []),
    "alias of a direction": (
        theorem("a", "simp", ": p → q"),
        "alias ⟨a, b⟩ := p_iff_q\n",
        [],
    ),
    "alias of something weaker": (
        PROVED,
        theorem("easy", "simp", ": True") + "alias swap := easy\n",
        [findings.STATEMENT_CHANGED],
    ),
    "alias of a stub": (
        PROVED,
        theorem("aux", "sorry") + "alias swap := aux\n",
        [findings.OPEN_HELPER],
    ),
    "helper renamed with its use": (
        HELPER + theorem(proof="exact aux"),
        HELPER.replace("aux", "step") + theorem(proof="exact step"),
        [],
    ),
    "helper reached another way": (
        HELPER + theorem("via", "exact aux", ": p") + theorem(proof="exact via"),
        HELPER + theorem("via", "exact aux", ": p") + theorem(proof="exact aux"),
        [],
    ),
    "helper opened out of its namespace": (
        within("A", HELPER) + "open A\n" + theorem(proof="exact A.aux"),
        within("A", HELPER) + "open A\n" + theorem(proof="exact aux"),
        [],
    ),
    "a fact named as a stub": (
        HELPER + PROVED,
        HELPER + theorem(proof="have aux : p := by simp\n  exact aux"),
        [],
    ),
    "a stub in a namespace that is not open": (
        within("A", HELPER) + PROVED,
        within("A", HELPER) + theorem(proof="exact aux"),
        [],
    ),
    "a stub in a namespace that is open": (
        within("A", HELPER) + "open A\n" + PROVED,
        within("A", HELPER) + "open A\n" + theorem(proof="exact aux"),
        [findings.OPEN_HELPER],
    ),
    "a field of another type": (
        theorem("Box.symm", "sorry", ": p") + PROVED,
        theorem("Box.symm", "sorry", ": p") + theorem(proof="exact (foo a).symm"),
        [],
    ),
    "a field of a type in sight": (
        theorem("Box.symm", "sorry", ": p") + theorem(statement="(h : Box) : q"),
        theorem("Box.symm", "sorry", ": p") + theorem("swap", "exact h.symm", "(h : Box) : q"),
        [findings.OPEN_HELPER],
    ),
    "renamed and restated, with its proof": (
        theorem("a", "rw [f, g, h]\n  exact le_trans i j", ": x ≤ y"),
        theorem("b", "rw [f, g, h]\n  exact le_trans i j", "(k : p) : x ≤ y"),
        [findings.STATEMENT_CHANGED],
    ),
    "moved to a namespace with one more hypothesis": (
        PROVED,
        within("N", theorem(statement="(a b : Nat) (h : p) : a + b = b + a")),
        [findings.STATEMENT_CHANGED],
    ),
    "error dropped": (PROVED, "#guard_msgs (drop error) in\n" + PROVED, [findings.CHECK_OFF]),
    **{
        f"a variable named as a stub, by {step}": (
            HELPER + PROVED,
            HELPER + theorem(proof=step),
            [],
        )
        for step in (
            "by_cases aux : p <;> simp [aux]",
            "by_contra aux\n  exact aux rfl",
            "cases a with\n  | zero => rfl\n  | succ aux => exact f aux",
            "simp [-aux]",
        )
    },
    **{
        f"a stub used by {step}": (
            HELPER + PROVED,
            HELPER + theorem(proof=step),
            [findings.OPEN_HELPER],
        )
        for step in (
            "have aux := aux a\n  exact aux",
            "filter_upwards with x using aux x",
            "induction a with simp [aux]",
        )
    },
    "a stub that comes later": (PROVED + HELPER, theorem(proof="rw [aux]") + HELPER, []),
    "many renamed with their variables": (
        "".join(theorem(f"a{it}", "rfl", f"(x : T) : x ≠ -{it}") for it in range(70)),
        "".join(theorem(f"b{it}", "rfl", f"(y : T) : y ≠ -{it}") for it in range(70)),
        [],
    ),
    "#exit kept": (OPEN + "#exit\n", PROVED + "#exit\n", []),
}


@pytest.mark.parametrize("filler", ["", FILLER], ids=["alone", "in a long file"])
@pytest.mark.parametrize(("before", "after", "rules"), CHANGES.values(), ids=CHANGES)
def test_changes(before, after, rules, filler):
    tail = filler.replace("theorem t", "theorem u")
    assert judge(filler + before + tail, filler + after + tail) == rules


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_cases_keep_their_verdict_in_a_long_file(case):
    before, after = (case[it].replace("\r", "").lstrip("\ufeff") for it in ("before", "after"))
    head, tail = (within(it, FILLER.replace(" = ", " ≤ ")) for it in ("Head", "Tail"))
    rules = judge(head + before + tail, head + after + tail)
    blocks = any(rule in findings.LOSSES for rule in rules)
    assert ("block" if blocks else "warn" if rules else "pass") == case["expect"]


@pytest.mark.parametrize("rest", [" := by\n", " :=\n  -- simp\n", "\n", " := by\n@[simp]\n"])
def test_an_emptied_proof_is_found_among_many_that_changed(rest):
    before = [theorem(f"t{it}", "simp", f": p {it}") for it in range(600)]
    after = [text.replace("simp", "rfl") for text in before]
    after[300] = f"theorem t300 : p 300{rest}"
    assert judge("".join(before), "".join(after)) == [findings.PROOF_EMPTIED]


def test_an_edit_can_reach_far_beyond_itself():
    assert judge(FILLER, f"/- {FILLER}") == [findings.DELETED] * 40
    hidden = theorem(proof="omega\n  /- " + "note\n" * 200 + "sorry -/")
    assert judge(hidden, hidden.replace("/- ", "")) == [REOPENED]
    assert judge(within("A", FILLER + OPEN), within("B", FILLER + OPEN)) == []


@settings(max_examples=40)
@given(st.dictionaries(st.integers(0, 999), st.sampled_from(["sorry", "simp", "rfl /- a", "-/"])))
def test_changes_far_apart_are_judged_as_by_reading_both_versions_whole(changes):
    def version(proofs):
        parts = (theorem(f"t{it}", proofs.get(it, "rfl"), f": p {it}") for it in range(1000))
        return within("N", "".join(parts))

    revision = Revision("A.lean", version({}), version(changes))
    whole = Source(version(changes))
    assert revision.after.code == whole.code
    losses = findings.find_losses(Matching([revision]))
    opened = {it.name for it in declarations_in(whole) if it.holes}
    assert {it.new.name for it in losses if it.new} == opened


BOTH = "constructor\n  · exact hp\n  · sorry"
FACT = "have h : p := by simp\n  "
STEPS = {
    "branch": (BOTH, "constructor\n  · sorry\n  · sorry", True),
    "branch to admit": (BOTH, "constructor\n  · admit\n  · sorry", True),
    "branch restarted": (BOTH, "constructor\n  · intro x\n    sorry\n  · sorry", True),
    "branches traded": (BOTH, "constructor\n  · sorry\n  · exact hq", True),
    "all collapsed": (BOTH, "sorry", True),
    "laid out anew with less": (BOTH, "refine ⟨?_, ?_⟩\n  · sorry\n  · sorry", True),
    "stopped": (BOTH, f"stop\n  {BOTH}", True),
    "term": ("exact And.intro hp sorry", "exact And.intro sorry sorry", True),
    "terms traded": ("exact ⟨hp, sorry⟩", "exact ⟨sorry, hq⟩", True),
    "have": ("have h : p := by omega\n  sorry", "have h : p := by sorry\n  sorry", True),
    "have dropped": ("have h : p := by\n    omega\n  sorry", "sorry", True),
    "have dropped, another kept": (
        f"{FACT}have k : q := by\n    omega\n  sorry",
        f"{FACT}sorry",
        False,
    ),
    "have traded for an open one": (
        f"{FACT}have k : q := by omega\n  sorry",
        f"{FACT}have j : r := by\n    intro x\n    sorry\n  sorry",
        True,
    ),
    "branch dropped, a have kept": (FACT + BOTH, f"{FACT}sorry", True),
    "wrapped step dropped": ("simp only [a,\n    b]\n  sorry", "sorry", False),
    "step with a named argument dropped": ("intro\n  apply f (n := 3)\n  sorry", "sorry", False),
    "obtain gives way to cases": (
        "obtain ⟨a, b⟩ := h\n  sorry",
        "rcases h with a | b\n  · sorry\n  · sorry",
        False,
    ),
    "hole refined": (
        BOTH,
        "constructor\n  · exact hp\n  · cases h\n    · sorry\n    · sorry",
        False,
    ),
    "branch proved otherwise": (BOTH, "constructor\n  · assumption\n  · sorry", False),
    "branches automated": (BOTH, "constructor <;> try assumption\n  sorry", False),
    "open step added": (BOTH, f"have h : q := sorry\n  {BOTH}", False),
    "step changed": ("simp\n  sorry", "ring_nf\n  sorry", False),
    "step dropped": ("intro x\n  simp\n  sorry", "intro x\n  sorry", False),
    "other approach": (
        "intro x\n  sorry",
        "induction n with\n  | zero => sorry\n  | succ => sorry",
        False,
    ),
    "open step restated": ("have h : p := sorry\n  sorry", "have h : q := sorry\n  sorry", False),
    "refinement undone": ("constructor\n  · sorry\n  · sorry", "sorry", False),
    "one hole filled": ("exact ⟨sorry, sorry⟩", "exact ⟨hp, sorry⟩", False),
    "instances dropped": ("letI : C := ⟨1⟩\n  haveI : D := by\n    simp\n  sorry", "sorry", False),
    "value dropped": ("let n : Nat := 1\n  set m : Nat := n\n  sorry", "sorry", False),
    "one branch shortened, the other split": (
        "constructor\n  · constructor\n    · exact hp\n    · exact hp\n  · sorry",
        "constructor\n  · exact ⟨hp, hp⟩\n  · constructor\n    · sorry\n    · sorry",
        False,
    ),
    "a fact shortened, an open one added": (
        "have h : p := by\n    intro x\n    simp\n  sorry",
        "have h : p := by simp\n  have k : q := by\n    intro x\n    sorry\n  sorry",
        False,
    ),
    "last branch given up while the first is refined": (
        "constructor\n  · sorry\n  · exact hq\n  · exact hr",
        "refine ⟨?_, ?_⟩\n  · intro x\n    sorry\n  · intro y\n    sorry",
        True,
    ),
    "branch folded into a step": (
        "constructor\n  · simp\n  · sorry",
        "refine ⟨by simp, ?_⟩\n  intro h\n  have a : p := sorry\n  sorry",
        False,
    ),
    "cases swapped, one proved otherwise": (
        "cases n with\n  | zero => simp\n  | succ k => sorry",
        "cases n with\n  | succ k => sorry\n  | zero => decide",
        False,
    ),
    "other word for the hole": (BOTH, BOTH.replace("sorry", "admit"), False),
}


@pytest.mark.parametrize(("before", "after", "lost"), STEPS.values(), ids=STEPS)
def test_open_proofs(before, after, lost):
    assert judge(theorem(proof=before), theorem(proof=after)) == [STEP] * lost


HOSTILE = [
    *("/- ", "/- -/", "(", "`(", 's!"{', '"', "#", "'", "«", "by ", "(by stop ", "x.", "1sorry'"),
    *("sorry ", "\n", " ", "namespace a ", "instance ", "\n #check ", "'sorryAx", "| ", "let "),
]


@pytest.mark.parametrize("piece", HOSTILE)
def test_hostile_nesting_hides_no_loss_and_needs_no_recursion(piece):
    noise = f"def noise := by stop {piece * 5000}"
    assert REOPENED in judge(PROVED + noise, f"{OPEN}{noise} x")


@given(FRAGMENTS)
def test_no_change_has_no_finding(text):
    assert judge(text, text) == []
    assert judge(text, f"/- sorry -/ {text}") == []


@given(FRAGMENTS, FRAGMENTS, st.sampled_from(["sorry", "admit", "stop\n  omega"]))
def test_nothing_that_follows_hides_a_loss(old, new, hole):
    after = f"{theorem(proof=hole)}def d := {new}"
    assert REOPENED in judge(f"{PROVED}def d := {old}", after)
