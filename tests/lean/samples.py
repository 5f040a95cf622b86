"""Small Lean files and the holes that each has. The oracle has the compiler confirm every row."""

T = "theorem t : 1 = 1 := "
AND = "theorem t : 1 = 1 ∧ 2 = 2 := by\n"
OPEN = f"\n{T}sorry"

# Each has exactly one hole, which is this word.
WITH_HOLE = {
    "term": (f"{T}sorry", "sorry"),
    "after a combinator": (f"{AND}  constructor<;>sorry", "sorry"),
    "after a maps-to arrow": ("def f : Nat → Nat := fun _ ↦sorry", "sorry"),
    "projection by number": ("def f : Nat := (sorry : Nat × Nat).1", "sorry"),
    "after an index and a prime": ("def f (a : Array Nat) : Nat := a[0]'sorry", "sorry"),
    "after a bang": ("def f : Bool := !sorry", "sorry"),
    "in the statement": ("theorem t (h : (sorry : Prop)) : True := trivial", "sorry"),
    "axiom": (f"{T}sorryAx _ false", "sorryAx"),
    "axiom in full": (f"{T}@_root_.«sorryAx» _ false", "sorryAx"),
    "admit": (f"{T}by admit", "admit"),
    "admit on its line": (f"{AND}  refine ⟨rfl, ?_⟩\n  admit", "admit"),
    "admit after a bullet": (f"{AND}  constructor\n  · rfl\n  · admit", "admit"),
    "admit after a dot": (f"{AND}  constructor\n  . rfl\n  . admit", "admit"),
    "admit after a semicolon": (f"{AND}  constructor; rfl; admit", "admit"),
    "admit in a continuation": (f"{AND}  constructor\n    <;> admit", "admit"),
    "admit in an arm": (f"{AND}  constructor\n  case left => rfl\n  case right => admit", "admit"),
    "admit in a tuple": (f"{AND}  exact ⟨by admit, rfl⟩", "admit"),
    "admit after first": (f"{T}by first | fail | admit", "admit"),
    "admit in parentheses": (f"{T}by (admit)", "admit"),
    "admit after an inner block": (f"{T}by\n  have h : 2 = 2 := by rfl\n  admit", "admit"),
    "admit beside a variable": (f"{T}by\n  have admit := 1\n  admit", "admit"),
    "admit after by?": (f"{T}by?\n  admit", "admit"),
    "admit after finally": ("def f : Fin 2 := ⟨5, ?_⟩\nwhere finally\n  admit", "admit"),
    "admit after finally, on its line": ("def f : Nat := ?_ where finally admit", "admit"),
    "admit for all cases": ("example (n : Nat) : n = 0 := by\n  cases n with admit", "admit"),
    "admit before the cases": (
        "example (n : Nat) : n = 0 := by\n  induction n using Nat.strongRecOn with admit",
        "admit",
    ),
    "admit after show_term": (f"{T}by show_term admit", "admit"),
    "admit after with_unfolding_none": (f"{T}by with_unfolding_none admit", "admit"),
    "impossible": ("theorem t : 1 = 2 := by\n  impossible by simp", "impossible"),
    "impossible in a branch": (
        "theorem t : 1 = 1 ∧ 1 = 2 := by\n  refine ⟨rfl, ?_⟩\n  · impossible by decide",
        "impossible",
    ),
    "in a coinductive type": ("coinductive Q : Nat → Prop where\n  | mk : Q sorry", "sorry"),
    "stop": (f"{T}by\n  stop\n  rfl", "stop"),
    "stop in a line": (f"{T}by stop rfl", "stop"),
    "stop before a bullet": (f"{AND}  constructor\n  stop\n  · rfl\n  · rfl", "stop"),
    "decreasing_by, unindented": (
        "def f (n : Nat) : Nat := if n = 0 then 0 else f (n / 2)\n"
        "termination_by n\ndecreasing_by all_goals admit",
        "admit",
    ),
    "where, unindented": ("def f : Nat := g\nwhere\n  g : Nat := sorry", "sorry"),
    "after open in": (f"{T}\nopen Nat in\nsorry", "sorry"),
    "after set_option in": (f"{T}by\n  set_option maxRecDepth 99 in\n  sorry", "sorry"),
    "after a #check tactic": (
        f'macro "#check" term : tactic => `(tactic| skip)\n{T}by\n  #check (1)\n  sorry',
        "sorry",
    ),
    "after a variable named lemma": (f"{T}by\n  have lemma := 1\n  sorry", "sorry"),
    "in an interpolation": ('def s : String := s!"a {(sorry : Nat)} b"', "sorry"),
    "in a spaced interpolation": ('def s : String := s! "{(sorry : Nat)}"', "sorry"),
    "in a nested interpolation": ('def s : String := s!"{s!"{"}"}{(sorry : Nat)}"}"', "sorry"),
    "after a brace character": ("def s : String := s!\"{'}'}{(sorry : Nat)}\"", "sorry"),
    "after a comment opener in a string": (f'def s := "/-"{OPEN}', "sorry"),
    "after a quote in a comment": (f'-- "\n/- " -/{OPEN}', "sorry"),
    "after a block opener in a line comment": (f"-- /-{OPEN}", "sorry"),
    "after a swallowed character": (f"/-/- x -/{OPEN}", "sorry"),
    "after an escaped quote character": (f"def c := '\\\"'{OPEN}", "sorry"),
    "after a guillemet character": (f"def c := '«'{OPEN}", "sorry"),
    "after a primed name and a string": (
        f"def f' (_ : String) := 1\ndef g := f' \"'\"{OPEN}",
        "sorry",
    ),
    "after a quote in guillemets": (f'def «a " /- b» := 1{OPEN}', "sorry"),
    "after a name that ends in r": (
        f'macro "fr" s:str : term => pure s\ndef g := fr"\\""{OPEN}',
        "sorry",
    ),
    "after a character that ends an interpolation": (
        f"def s : String := s!\"'{{':'}}' it's\"{OPEN}",
        "sorry",
    ),
    "after constructors named as keywords": (
        f"inductive K where\n  | namespace\n  | theorem | def{OPEN}",
        "sorry",
    ),
    "after a string of two lines": (f'def s := "a\n-- b"{OPEN}', "sorry"),
    "after a quotation": (f"def q : Lean.MacroM Lean.Term := `(f '(' (1)){OPEN}", "sorry"),
}

WITHOUT_HOLE = {
    "nested comment": f"/- /- -/ sorry -/ {T}rfl",
    "comment that does not close at once": f"{T}/-/ sorry -/ rfl",
    "doc comment that does not close at once": f"/--/ sorry -/ {T}rfl",
    "lone carriage return in a comment": f"{T}rfl -- a\rsorry",
    "string of two lines": 'def s := "a\nsorry"',
    "escaped brace": 'def s : String := s!"\\{sorry}"',
    "text of an interpolation": 'def s : String := s!"sorry {1} sorry {"sorry"} sorry"',
    "comment in an interpolation": 'def s : String := s!"{1 /- } sorry -/}"',
    "raw string": 'def s := r#"a " sorry"#',
    "guillemets": "def «sorry» := 1\ndef f := «sorry»",
    "spaces in guillemets": "def «a sorry b» := 1",
    "longer names": "def sorry' := 1\ndef sorry! := 1\ndef sorry? := 1\ndef h'sorry := 1",
    "letter-like characters": "def ℕsorry := 1\ndef sorryé := 1\ndef sorryᵢ := 1",
    "first part of a name": "def «sorry».a := 1\ndef f := sorry.a",
    "field": "def Nat.sorry (n : Nat) := n\ndef f := (1).sorry",
    "another sorryAx": "def My.sorryAx := 1\ndef f := My.sorryAx\ndef sorryAxis := 1",
    "name literals": "def a := `sorry\ndef b := ``sorryAx",
    "quotation": "def q : Lean.MacroM Lean.Syntax := `(tactic| (skip; sorry))",
    "quoted command": 'macro "stub" : command => `(theorem x : True := sorry)',
    "stop in a term of a tactic": "def f (stop : Nat) : Nat := by\n  exact (stop)",
    "stop on a continuation line": "def f (stop : Nat) : Nat := by\n  exact Nat.succ\n    stop",
    "stop in an arm of a term": "def f (stop : Nat) : Nat → Nat := by\n  exact fun _ => stop",
    "stop after a closed block": (
        "def f (stop : Nat) : Nat :=\n  have _ : 1 = 1 := by rfl\n  stop"
    ),
    "stop as a field beside a block": (
        "structure S where\n  ok : True\n  stop : Nat\ndef s : S where"
        "\n  ok := by trivial\n  stop := 1"
    ),
    "admit as a hypothesis": "theorem t (p : Prop) : p → p := by\n  intro admit\n  exact admit",
    "impossible as a hypothesis": (
        "theorem t (impossible : ∀ _ : 1 = 1, False) : 1 = 2 := by\n"
        "  exact False.elim <| impossible <| by rfl"
    ),
    "admit as a pattern": "example (h : True) : True := by\n  rcases h with admit\n  trivial",
    "stop in the finally of a program": (
        "def stop (_ : Nat) : IO Unit := pure ()\n"
        "def f : IO Unit := do\n  try pure ()\n  finally stop 1"
    ),
    "under a timed command": f"{T}rfl\n#time #check (sorry : Nat)",
    "under a command that expects failure": f"{T}rfl\n#check_failure (sorry + nowhere : Nat)",
    "exact?": f"{T}by exact?",
    "native_decide": f"{T}by native_decide",
}
