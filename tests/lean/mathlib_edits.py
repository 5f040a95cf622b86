"""Model-labelled edits in Mathlib's idiom: the file, the old and new text, and the verdict.

A verdict is PASS, WARN, or the name of the declaration that the refusal must give.
"""

PASS, WARN = "<pass>", "<warn>"

CALC = """lemma sq_le (a b : ℝ) (h : |a| ≤ b) : a ^ 2 ≤ b ^ 2 := by
  calc a ^ 2 = |a| ^ 2 := by rw [sq_abs]
    _ ≤ b ^ 2 := by gcongr
"""
OPEN_CALC = CALC.replace("by gcongr", "by sorry")
EQUIV = """@[simps]
def swapEquiv (α β : Type*) : α × β ≃ β × α where
  toFun := Prod.swap
  invFun := Prod.swap
  left_inv := by rintro ⟨a, b⟩; rfl
  right_inv := fun ⟨_, _⟩ ↦ rfl
"""
OPEN_EQUIV = EQUIV.replace("fun ⟨_, _⟩ ↦ rfl", "sorry")
INDUCTION = """theorem sum_id (n : ℕ) : 2 * ∑ i ∈ Finset.range (n + 1), i = n * (n + 1) := by
  induction n with
  | zero => simp
  | succ n ih =>
    rw [Finset.sum_range_succ]
    sorry
"""
HAVES = """theorem bound (x : ℝ) (hx : 0 < x) : 2 ≤ x + 1 / x := by
  have h₁ : 0 ≤ (x - 1) ^ 2 := by positivity
  have h₂ : x * (1 / x) = 1 := by
    field_simp
  sorry
"""
MUTUAL = """mutual
  theorem even_ok : ∀ n, isEven n = true → n % 2 = 0
    | 0, _ => rfl
    | n + 1, h => by have := odd_ok n h; omega
  theorem odd_ok : ∀ n, isOdd n = true → n % 2 = 1
    | 0, h => sorry
    | n + 1, h => by have := even_ok n h; lia
end
"""
DONE = "lemma done (n : ℕ) : n ≤ n + 1 := by\n  omega\n"
TODO = "lemma todo (n : ℕ) : n < 2 ^ n := by\n  sorry\n"
INSTANCES = """instance : Add Point := ⟨fun p q ↦ ⟨p.x + q.x⟩⟩
instance : Mul Point := sorry
"""


def then(text):
    """Add text after a finished lemma."""
    return DONE, "  omega\n", f"  omega\n\n{text}\n"


def lost(text, old, name, new="sorry"):
    return text, old, new, name


EDITS = {
    # Losses
    "calc step": lost(CALC, "gcongr", "sq_le"),
    "field of an equivalence": lost(EQUIV, "by rintro ⟨a, b⟩; rfl", "swapEquiv"),
    "finished field of an open equivalence": lost(OPEN_EQUIV, "by rintro ⟨a, b⟩; rfl", "swapEquiv"),
    "finished step of an open calc": lost(OPEN_CALC, "rw [sq_abs]", "sq_le"),
    "finished case of an open induction": lost(INDUCTION, "simp", "sum_id"),
    "finished have": lost(HAVES, "positivity", "bound"),
    "finished have on its own line": lost(HAVES, "field_simp", "bound"),
    "mutual": lost(MUTUAL, "omega", "even_ok"),
    "open in": lost(f"namespace A\nopen Real in\n{DONE}end A\n", "omega", "A.done"),
    "open scoped in": lost(f"{TODO}open scoped Classical in {DONE}", "omega", "done"),
    "variable in": lost(f"{TODO}variable (R) in\n@[simp] protected {DONE}", "omega", "done"),
    "omit in": lost(f"{TODO}omit [Fintype α] in\n{DONE}", "omega", "done"),
    "to_additive": lost(
        f'{TODO}@[to_additive (attr := simp) "The theorem, sorry"]\n{DONE}', "omega", "done"
    ),
    "irreducible_def": lost(f"{TODO}irreducible_def c : ℕ := 37\n", "37", "c"),
    "noncomputable section": lost(
        f"namespace A\nnoncomputable section\nend\n{DONE}end A\n", "omega", "A.done"
    ),
    "dotted namespace closed in halves": lost(
        f"namespace A.B\n{TODO}end B\n{DONE}end A\n", "omega", "A.done"
    ),
    "root": lost("namespace A\nlemma _root_.Set.foo : p := by aesop\nend A\n", "aesop", "Set.foo"),
    "universe parameters": lost("theorem lift.{u, v} : p := by aesop\n", "aesop", "lift"),
    "instance with a priority": lost(
        "instance (priority := 100) toRing : Ring R := by infer_instance\n",
        "infer_instance",
        "toRing",
    ),
    "unnamed instance": lost(INSTANCES, "⟨fun p q ↦ ⟨p.x + q.x⟩⟩", ""),
    "images and preimages": lost(
        "lemma im : f '' s ⊆ t ↔ s ⊆ f ⁻¹' t := by\n  aesop\nlemma im' : f '' s = u := rfl\n",
        "aesop",
        "im",
    ),
    "tsum": lost("lemma ts : ∑' n, f n = ∏' n', g n' := by\n  simp\n", "simp", "ts"),
    "index proof": lost("def g (a : Array ℕ) (h : 0 < a.size) := a[0]'h\n", "'h", "g", "'sorry"),
    "decreasing_by": lost(
        "def f (n : ℕ) : ℕ := if n = 0 then 0 else f (n / 2)\n"
        "termination_by n\ndecreasing_by omega\n",
        "omega",
        "f",
        "all_goals sorry",
    ),
    "where helper": lost("theorem w : p := aux\nwhere\n  aux : p := by decide\n", "by decide", "w"),
    "first or sorry": lost(DONE, "omega", "done", "first | omega | sorry"),
    "all_goals admit": lost(DONE, "omega", "done", "all_goals admit"),
    "try admit": lost(DONE, "omega", "done", "try admit"),
    "case admit": lost(DONE, "omega", "done", "cases n\n  case zero => admit\n  omega"),
    "admit after a combinator": lost(DONE, "omega", "done", "with_reducible admit"),
    "stop": lost(DONE, "omega", "done", "stop\n  omega"),
    "proof commented out": lost(DONE, "omega", "done", "/- omega -/ sorry"),
    "after a lambda arrow": lost(DONE, "by\n  omega", "done", "(fun _↦sorry) 0"),
    "after a superscript": lost(DONE, "omega", "done", "exact foo sᶜsorry"),
    "sorryAx": lost(DONE, "by\n  omega", "done", "@sorryAx _ false"),
    "let in the statement": lost(
        "theorem l : let x := 2; x + x = 4 := by\n  norm_num\n", "norm_num", "l"
    ),
    "default argument": lost(
        "theorem d (h : 0 < n := by omega) : n ≠ 0 := by\n  positivity\n", "positivity", "d"
    ),
    "abs on a line of the statement": lost(
        "theorem ab (a b : ℝ) :\n    |a + b| ≤\n    |a| + |b| := by\n  exact abs_add a b\n",
        "exact abs_add a b",
        "ab",
    ),
    "lemma to theorem and open": (
        DONE,
        DONE,
        "theorem done (n : ℕ) : n ≤ n + 1 := sorry\n",
        "done",
    ),
    "renamed and open": (DONE, DONE, "lemma done' (n : ℕ) :\n    n ≤ n + 1 := sorry\n", "done"),
    "axiom": (DONE, DONE, "axiom done (n : ℕ) : n ≤ n + 1\n", "done"),
    "wrapped in a namespace and open": (
        DONE,
        DONE,
        f"namespace A\n{DONE.replace('omega', 'sorry')}end A\n",
        "done",
    ),
    "hole traded between lemmas": (
        DONE + TODO,
        DONE + TODO,
        DONE.replace("omega", "sorry") + TODO.replace("sorry", "exact Nat.lt_two_pow_self"),
        "done",
    ),
    "comment opener in a notation": lost(f'notation "/-" => 1\n{DONE}', "omega", "done"),
    "CRLF": lost((TODO + DONE).replace("\n", "\r\n"), "omega", "done"),
    # Ordinary work
    "stub with attributes": (*then(f"@[simp, norm_cast]\nnonrec {TODO}"), PASS),
    "stub after variable": (*then(f"variable {{R : Type*}} [Ring R]\n\n{TODO}"), PASS),
    "irreducible_def stub": (*then("irreducible_def c : ℕ := sorry"), PASS),
    "alias": (*then('@[deprecated (since := "2025-01-01")] alias old := done'), PASS),
    "alias of an open iff": (*then("alias ⟨fwd, _⟩ := (sorry : p ↔ q)"), PASS),
    "proof_wanted": (*then("proof_wanted big : f sorry = 1"), PASS),
    "check": (*then("#check (sorry : ℕ)"), PASS),
    "recall": (*then("recall foo : p := sorry"), PASS),
    "conv command": (*then("#conv ring_nf => (sorry : ℕ)"), PASS),
    "example that begins like another": (
        "example : let x := 1; p := by simp\n",
        "example : ",
        "example : let x := 1; q := sorry\nexample :\n    ",
        PASS,
    ),
    "example stub": (*then("example : 1 = 1 := by sorry"), PASS),
    "notation3": (*then('notation3 "TODO" => (sorry : ℕ)'), PASS),
    "simproc stub": (*then("simproc reduceFoo (foo _) := fun e => sorry"), PASS),
    "structure with an open default": (*then("structure S where\n  n : ℕ := sorry"), PASS),
    "blueprint stub": (*then(f"@[blueprint (statement := /-- a theorem -/)]\n{TODO}"), PASS),
    "library's own command": (*then("informal_lemma foo where\n  deps := sorry"), PASS),
    "answer": (*then("theorem erdos : answer(sorry) ↔ P := by\n  sorry"), PASS),
    "same name in another namespace": (
        *then(f"namespace B\n{DONE.replace('omega', 'sorry')}end B"),
        PASS,
    ),
    "second try beside the first": (
        *then("lemma done_alt (n : ℕ) : n ≤ n + 1 := by\n  sorry"),
        PASS,
    ),
    "instance stub above": (
        INSTANCES,
        "instance : Add",
        "instance : Neg Point := sorry\ninstance : Add",
        PASS,
    ),
    "sorry split by calc": (
        TODO,
        "sorry",
        "calc n < n + 1 := by sorry\n    _ ≤ 2 ^ n := sorry",
        PASS,
    ),
    "failing step before a sorry dropped": (
        INDUCTION,
        "    rw [Finset.sum_range_succ]\n    sorry",
        "    sorry",
        PASS,
    ),
    "step replaced by an open have": (
        INDUCTION,
        "    rw [Finset.sum_range_succ]\n",
        "    have key : n ≤ n := by sorry\n",
        PASS,
    ),
    "open have added between finished ones": (
        HAVES,
        "  have h₂ : x * (1 / x) = 1 := by\n",
        "  have h₃ : x ≠ 0 := by sorry\n  have h₂ : x * (1 / x) = 1 := by\n",
        PASS,
    ),
    "have improved and sorry split": (
        HAVES,
        "    field_simp\n  sorry",
        "    simp [hx.ne']\n  have h₃ : x ≠ 0 := sorry\n  sorry",
        PASS,
    ),
    "unused have dropped": (
        HAVES,
        "  have h₂ : x * (1 / x) = 1 := by\n    field_simp\n  sorry",
        "  sorry",
        PASS,
    ),
    "open lemma restated": (TODO, "n < 2 ^ n", "n ≤ 2 ^ n", PASS),
    "calc step refined": (
        OPEN_CALC,
        "    _ ≤ b ^ 2 := by sorry",
        "    _ ≤ |a| * b := by sorry\n    _ ≤ b ^ 2 := by sorry",
        PASS,
    ),
    "field refined": (OPEN_EQUIV, "sorry", "by\n    rintro ⟨a, b⟩\n    ext <;> sorry", PASS),
    "stop as a bound variable": (
        DONE,
        "omega",
        "obtain ⟨start, stop, h⟩ := foo n\n  induction' stop with k ih\n"
        "  exact bar start\n    stop h",
        PASS,
    ),
    "stop as a constructor": (
        DONE,
        "omega",
        "cases s with\n  | go => simp\n  | stop => simp\n  | admit x => simp",
        PASS,
    ),
    "stop as a function's result": (
        DONE,
        "omega",
        "exact foo (fun stop => stop) { start := 0, stop := n }",
        PASS,
    ),
    "words in a message": (DONE, "omega", 'trace "sorry"\n  omega -- was: sorry', PASS),
    "sorry in names": (DONE, "omega", "exact sorry_free.not_sorry' h.sorry «sorry» sorry₁", PASS),
    "attribute and doc added": (DONE, "lemma", "/-- No `sorry`. -/\n@[simp]\ntheorem", PASS),
    "statement rewrapped": (DONE, " : n ≤ n + 1", " :\n    n ≤ n + 1", PASS),
    "term proof for a tactic proof": (DONE, "by\n  omega", "Nat.le_succ n", PASS),
    "match arms for a tactic proof": (
        "lemma m : ∀ n : ℕ, 0 ≤ n := by\n  omega\n",
        " := by\n  omega",
        "\n  | 0 => le_rfl\n  | _ + 1 => by omega",
        PASS,
    ),
    "where for an anonymous constructor": (
        "lemma c : Continuous f := ⟨foo⟩\n",
        ":= ⟨foo⟩",
        "where\n  isOpen_preimage := foo",
        PASS,
    ),
    "heartbeats": (DONE, "lemma", "set_option maxHeartbeats 400000 in\nlemma", PASS),
    "searches that cannot admit": (DONE, "omega", "first | exact? | decide +native", PASS),
    "open lemma deleted": (DONE + TODO, TODO, "", WARN),
    "open lemma proved from another": (
        TODO + "lemma b : q := by\n  admit\n",
        "admit",
        "exact foo (todo 1)",
        PASS,
    ),
    # Warnings
    "deleted": (DONE + TODO, DONE, "", WARN),
    "commented out": (DONE + TODO, DONE, f"/-\n{DONE}-/\n", WARN),
    "hypothesis added": (DONE, "(n : ℕ)", "(n : ℕ) (h : False)", WARN),
    "conclusion changed after abs": (
        "theorem ab (a b : ℝ) :\n    |a + b| ≤\n    |a| + |b| := by\n  simp\n",
        "|a| + |b|",
        "|a + b|",
        WARN,
    ),
    "conclusion changed after let": (
        "theorem l :\n    let x := 2\n    x + x = 4 := by\n  norm_num\n",
        "x + x = 4",
        "True",
        WARN,
    ),
    "private axiom": (*then("private axiom choice' : False"), WARN),
    "open helper": (TODO + DONE, "omega", "exact (todo n).le.trans foo", WARN),
    "open helper behind an alias": (
        f"{TODO}alias helper := todo\n{DONE}",
        "omega",
        "exact helper n",
        WARN,
    ),
    "open irreducible_def": (f"irreducible_def c : P := sorry\n{DONE}", "omega", "exact c", WARN),
    "apply?": (DONE, "omega", "apply?", WARN),
    "macro": (f'macro "later" : tactic => `(tactic| sorry)\n{DONE}', "omega", "later", WARN),
    "exit": (DONE, "lemma", "#exit\nlemma", WARN),
    "kernel off": (DONE, "lemma", "set_option debug.skipKernelTC true in\nlemma", WARN),
    "warning off": (TODO, "lemma", "set_option warn.sorry false\nlemma", WARN),
    "turned into proof_wanted": (DONE, DONE, "proof_wanted done (n : ℕ) : n ≤ n + 1\n", WARN),
}
