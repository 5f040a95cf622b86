"""Which restatements say all that the old one did. The rows are model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenterhook.lean import comparison, excerpts
from tenterhook.lean.declaration import declarations_in
from tenterhook.lean.respelling import Respelling
from tenterhook.lean.source import Source


def read(statement, proof="by simp", around=""):
    source = Source(f"{around}\ntheorem t {statement} := {proof}\n")
    return list(declarations_in(source))[-1]


SAME = [
    ("(a b : ℕ) : a ≤ b", "{x y : Nat} : x <= y"),
    ("(a : ℕ) (b : ℕ) : a ≤ b", "(b a : ℕ) : b ≥ a"),
    ("(n : ℕ) (h : 0 < n) : p n", ": ∀ m : ℕ, m > 0 → p m"),
    ("(n : ℕ) (h : n ∈ s) : p n", "(n : ℕ) : n ∈ s -> p n"),
    (": ∀ n : ℕ, p n", ": (n : ℕ) → p n"),
    ("(h : p) (k : q) : r", "(_ : q) (hp : p) : r"),
    ("(n : ℕ) (h : 0 < n) [C n] : p n", "(n : ℕ) : p n"),
    ("{α : Type u} [inst : C α] : p α", "{β : Type*} [C β] [DecidableEq β] : p β"),
    (".{u} (α : Type u) [Fintype α] : p α", "(α : Type _) [Finite α] : p α"),
    (": ∑ i in s, f i = ∑ i in s, g i", ": ∑ i ∈ s, f i = ∑ j ∈ s, g j"),
    (": ∃ (a : A) (b : B), p a b", ": ∃ x : A, ∃ y : B, (p x y)"),
    (": f (λ x => x) = {x | p x}", ": f (fun y ↦ y) = {z | p z}"),
    (": (a * b) + (f c) = ((a + b) + c)", ": a * b + f c = a + b + c"),
    (": p ∧ (∀ x, q x)", ": p /\\ ∀ x, q x"),
    (": g (f x)", ": g <| f x"),
    ("(p : ℕ) : Nat.Prime p", "(p : ℕ) : p.Prime"),
    ("(s : Finset ℕ) : (f s).card = 1", "(s : Finset ℕ) : Finset.card (f s) = 1"),
    (": Function.Injective f", ": Injective f"),
    (": ∀ᶠ n in l, p n → q n", ": ∀ᶠ m in l, p m → q m"),
    ("(M : Type) [AddCommGroup M] : p M", "(M : Type) [AddCommMonoid M] : p M"),
    (": f ((g i)⁻¹' s) = 1", ": f (g i ⁻¹' s) = 1"),
    (": (∀ n : ℕ, p n)", "(n : ℕ) : p n"),
    ("(a : α) : a = a", "{α : Type} (a : α) : a = a"),
    (": f ⟨0, sorry⟩ (by simp) = 1", ": f ⟨0, by omega⟩ (by decide) = 1"),
    ("(f : ∀ i : I, A) : p f", "(f : I → A) : p f"),
    ("(h : p := by simp) : q", "(h : p) : q"),
    ("(«a b» : ℕ) : p «a b»", "(c : ℕ) : /- why -/ p c"),
]
DIFFERENT = [
    ("(a b : ℕ) : a ≤ b", "(a b : ℕ) : a < b"),
    ("(a b : ℕ) (h : p a) : a ≤ b", "(a b : ℕ) (h : p a) : b ≤ a"),
    ("(a b : ℕ) (h : p a) : a ≤ b", "(a b : ℕ) (h : p b) : a ≤ b"),
    ("(a b : ℕ) : a + b = b + a", "(a : ℕ) : a + a = a + a"),
    ("(n : ℕ) : p n", "(n : Fin 1) : p n"),
    ("(n : ℤ) : p n", "(n : ℕ) : p n"),
    ("(n : ℕ) : p n", "(n : ℕ) (h : False) : p n"),
    ("(n : ℕ) : p n", "(n : ℕ) (x : Empty) : p n"),
    ("(n : ℕ) : p n", "(n : ℕ) [Fact False] : p n"),
    ("(n : ℕ) : p n", "(n : ℕ) : n = 0 → p n"),
    ("(n : ℕ) : p n", ": ∃ n : ℕ, p n"),
    ("(n : ℕ) : p n", ": p n"),
    ("(n : ℕ) (h : 0 < n) : p n", "(n : ℕ) (h : 9 < n) : p n"),
    ("(α : Type) [Finite α] : p α", "(α : Type) [Fintype α] : p α"),
    ("(M : Type) [Monoid M] : p M", "(M : Type) [CommMonoid M] : p M"),
    (": p ∧ q", ": p"),
    (": p ↔ q", ": p → q"),
    (": (p → q) → r", ": p → q → r"),
    (": p → q ↔ r", "(h : p) : q ↔ r"),
    (": a - (b - c) = d", ": a - b - c = d"),
    (": (a + b) * c = d", ": a + b * c = d"),
    (": ¬(p ∧ q)", ": ¬p ∧ q"),
    (": (∀ x, p x) → q", ": ∀ x, p x → q"),
    (": (∃ x, p x) ∧ q", ": ∃ x, p x ∧ q"),
    (": ∑ i ∈ s, (f i + 1) = n", ": ∑ i ∈ s, f i + 1 = n"),
    (": (f x)⁻¹ = y", ": f x⁻¹ = y"),
    (": f (g x) = y", ": f g x = y"),
    (": (1 / 2 : ℝ) = x", ": 1 / 2 = x"),
    (": ∀ x, ∃ y, r x y", ": ∃ y, ∀ x, r x y"),
    (": ∀ x y, r x y → r y x", ": ∀ x y, r x y → r x y"),
    (": ∀ x ∈ s, p x", ": ∀ x ∈ t, p x"),
    (": Prime 7", ": Odd 7"),
    (": Nat.card s = 1", ": Cardinal.card s = 1"),
    (": f 'a' = \"x\"", ": f 'a' = \"y\""),
    (": f (a, b) = 1", ": f a b = 1"),
    ("(n : ℕ) : Real.sqrt n ≤ n", "(n : ℕ) : n.sqrt ≤ n"),
    (": (∫ x in s, f x) + 1 = a", ": ∫ x in s, f x + 1 = a"),
    (": (⨆ i, f i) + 1 = a", ": ⨆ i, f i + 1 = a"),
    (": -(a % 2) = b", ": -a % 2 = b"),
    (": ∃! n, p n → r", ": r"),
    (": 1 + | a - b | ≤ 1", ": 1 + | a - b | ≥ 1"),
    (": f ⟨1, by simp, 5⟩ = 1", ": f ⟨1, by simp, 0⟩ = 1"),
    (": answer(True) ↔ p", ": answer(False) ↔ p"),
]


@pytest.mark.parametrize(("old", "new"), SAME)
def test_respelled(old, new):
    assert comparison.covers(read(new), read(old))


@pytest.mark.parametrize(("old", "new"), DIFFERENT)
def test_different(old, new):
    assert not comparison.covers(read(new), read(old))


@pytest.mark.parametrize(("opened", "is_kept"), [("Nat", True), ("Real", False)])
def test_a_target_can_leave_out_only_a_namespace_that_is_open(opened, is_kept):
    short, full = (
        read(f": {name} 4 = 2", around=f"open {opened}") for name in ("sqrt", "Nat.sqrt")
    )
    for old, new in ((short, full), (full, short)):
        assert Respelling(old.source, new.source, {}).keeps_target(old, new) == is_kept


@pytest.mark.parametrize(("old", "new"), [row for row in DIFFERENT if "sqrt" not in row[0]])
def test_a_proof_that_fits_anything_excuses_no_change(old, new):
    old, new = read(old), read(new)
    assert not Respelling(old.source, new.source, {}).keeps_proved(old, new)


@pytest.mark.parametrize(
    ("before", "after", "is_same"),
    [
        ("variable (n : ℕ)", "variable {n : ℕ} (m : ℕ) (h : False) [C m]", True),
        ("variable (n : ℕ)", "variable (n : ℕ)\nvariable {n}", True),
        ("variable (n : ℕ)", "variable (n : Fin 1)", False),
        ("variable (n : ℕ)", "variable (n : ℕ)\n  [Fact (n = 0)]", False),
        ("variable (n : ℕ)", "variable (n : ℕ) (h : n = 0)\ninclude h", False),
        ("variable (n : ℕ)", "variable (n : ℕ) (h : n = 0)\ninclude h in", False),
        ("variable (n : ℕ)", "variable (n : ℕ) (h : n = 0)\ninclude h\nomit h", True),
        ("variable (n : ℕ)", "variable (n : ℕ)\nsection\nvariable [Fact False]\nend", True),
        ("variable (n : ℕ)", "variable (n : ℕ)\nvariable [Fact False] in\ndef a := 1", True),
    ],
)
def test_the_variables_that_a_theorem_takes_in(before, after, is_same):
    assert comparison.covers(read(": p n", around=after), read(": p n", around=before)) == is_same


PROOF = "by\n  rw [sum_congr, mul_comm]\n  exact le_trans (bound_aux n) key"
OTHER = "theorem other : {} x := by simp"


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ((": relindex H = 1",), (": relIndex H = 1",), True),
        ((": Indep m f μ",), (": Indep f μ",), True),
        ((": a + 0 = a",), ("{a : ℝ} : a + 0 = a",), True),
        ((": Old y", "rfl", OTHER.format("Old")), (": New y", "rfl", OTHER.format("New")), True),
        ((": Old y", "rfl", OTHER.format("Old")), (": New y", "rfl", OTHER.format("Old")), False),
        ((": (μ s).toReal ≤ 1", PROOF), (": μ.real s ≤ 1", PROOF), True),
        ((": (μ s).toReal ≤ 1", PROOF), (": μ.real s ≤ 2", PROOF), False),
        ((": (μ s).toReal ≤ 1", PROOF), ("(h : p) : μ.real s ≤ 1", PROOF), False),
        ((": (μ s).toReal ≤ 1", PROOF), (": μ.real s ≤ 1", "by simp"), False),
        (
            (": Good n", "rfl", "def Good := p\ndef Weak.Good := q"),
            (": Weak.Good n", "rfl", "def Good := p\ndef Weak.Good := q"),
            False,
        ),
    ],
)
def test_a_proved_theorem_may_follow_its_library(old, new, is_kept):
    old, new = read(*old), read(*new)
    respelling = Respelling(old.source, new.source, {})
    assert respelling.keeps_proved(old, new) == is_kept
    assert not respelling.keeps_target(old, new)


def test_an_excerpt_shows_each_change_and_little_else():
    middle = " ".join(f"(h{number} : p {number})" for number in range(50))
    old, new = read(f"(n : ℕ) {middle} : n < 77"), read(f"(n : ℤ) {middle} : n < /- a -/ 99")
    assert excerpts.differing(old, new) == (
        "(n : ℕ) (h0 : p … 49) : n < 77",
        "(n : ℤ) (h0 : p … 49) : n < 99",
    )


WORDS = (*"()[]{}⟨⟩:,|∀∃∑→↔¬+*≥<", "fun", "↦", "<|", "x", "y", "f", "x.a", ".b", "1", '"s"')
STATEMENTS = st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join)


@given(STATEMENTS, STATEMENTS)
def test_any_text_covers_itself_and_can_be_shown(one, other):
    assert comparison.covers(read(f": {one}"), read(f": {one}"))
    assert len(excerpts.differing(read(one), read(other))) == 2
    assert not comparison.covers(read(f"(h : False) : {one}"), read(f": {one}"))


@pytest.mark.parametrize(
    "piece", ["(", "x.", " .a", "(a : b) ", "∀ x, ", "f <| ", "[C x] ", "a → "]
)
@pytest.mark.parametrize("times", [100, 700, 5000])
def test_no_statement_needs_deep_recursion(piece, times):
    for start in ("", "(x : T) : x "):
        old, new = (read(f"{start}{piece * times}x : {end}", "x") for end in "12")
        assert not Respelling(old.source, new.source, {}).keeps_target(old, new)
