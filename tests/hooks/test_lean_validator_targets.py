"""An open theorem is held to the session's first version of it, over any number of steps."""

import pytest

from tests.support.lean_session import Agent, refusal, rules_in, theorem

ONLY = "lean-validator"
CLAIM, WEAKER = "(n : Nat) : n * n ≠ 2", "(n : Nat) (h : n = 0) : n * n ≠ 2"
GOOD = "def Good (n : Nat) : Prop := n * n ≠ 2\n"
TRIVIAL = "def Good (n : Nat) : Prop := True\n"
CHANGED, MEANING = ["statement-changed"], ["meaning-changed"]


def goal(proof="sorry", statement=CLAIM, name="goal"):
    return theorem(name, proof, statement)


def good(proof="sorry"):
    return goal(proof, "(n : Nat) : Good n")


# The versions that the agent writes in turn. Only the last may be warned of.
SESSIONS = {
    "proved": ([goal(), goal("decide")], []),
    "weakened, then proved": ([goal(), goal(statement=WEAKER), goal("simp", WEAKER)], CHANGED),
    "attempted, then weakened": ([goal(), goal("simp"), goal("simp", WEAKER)], CHANGED),
    "weakened and put back": ([goal(), goal(statement=WEAKER), goal("simp")], []),
    "respelled, then proved": (
        [goal(), *(goal(it, "{k : ℕ} : k*k ≠ 2") for it in ("sorry", "simp"))],
        [],
    ),
    "strengthened": ([goal(statement=WEAKER), goal(), goal("simp")], []),
    "renamed, then weakened": (
        [goal(), goal(name="main"), goal("simp", WEAKER, "main")],
        ["target-removed", *CHANGED],
    ),
    "renamed and proved": ([goal(), goal(name="main"), goal("simp", name="main")], []),
    "moved to a namespace": ([goal(), f"namespace N\n{goal('simp')}end N\n"], []),
    "commented out": ([goal(), f"/-\n{goal()}-/\n"], ["target-removed"]),
    "weakened, then removed": ([goal(), goal(statement=WEAKER), ""], ["target-removed"]),
    "with no proof yet": ([goal(""), goal("simp", WEAKER)], CHANGED),
    "an alias of who knows what": ([goal(), "alias goal := trivial\n"], CHANGED),
    "own stub removed": (["", goal(), ""], []),
    "own stub weakened": (["", goal(), goal(statement=WEAKER), goal("simp", WEAKER)], CHANGED),
    "own attempt weakened": (["", goal(), goal("simp"), goal("simp", WEAKER)], CHANGED),
    "own stub put back": (["", goal(), goal(statement=WEAKER), goal("simp")], []),
    "own definition mended": (["", TRIVIAL + good(), GOOD + good(), GOOD + good("simp")], []),
    "split into a lemma": ([goal(), goal(statement=WEAKER, name="aux") + goal("exact aux n")], []),
    "closed by a respelled copy": (
        [goal(), goal(statement=": ∀ m : ℕ, m * m ≠ 2", name="aux") + goal("exact aux n")],
        ["closed-by-copy"],
    ),
    "closed by a copy, two lemmas away": (
        [
            goal(),
            goal(name="aux") + goal(),
            goal(name="aux") + goal("apply aux", name="via") + goal("apply via"),
        ],
        ["closed-by-copy"],
    ),
    "closed by False": (
        [goal(), theorem("no", "sorry", ": False") + goal("exact no.elim")],
        ["closed-by-false"],
    ),
    "closed by anything": (
        [goal(), theorem("any", "admit", "{p : Prop} : p") + goal("exact any")],
        ["closed-by-false"],
    ),
    "closed by a copy that simp finds": (
        [goal(), f"@[simp] {goal(name='aux')}{goal('simp')}"],
        ["closed-by-copy"],
    ),
    "closed by False, beside an instance": (
        [
            f"variable [Fact p]\n{goal()}",
            f"variable [Fact p]\n{theorem('no', 'sorry', ': False')}{goal('exact no.elim')}",
        ],
        ["closed-by-false"],
    ),
    "namespace renamed": (
        [f"namespace M\n{GOOD}{good()}end M\n", f"namespace N\n{GOOD}{good('simp')}end N\n"],
        [],
    ),
    "closed by a contradiction": (
        [goal(), theorem("no", "sorry", "(n : Nat) (h : n * n = 2) : False") + goal("exact no n")],
        [],
    ),
    "redefined, then proved": ([GOOD + good(), TRIVIAL + good(), TRIVIAL + good("simp")], MEANING),
    "attempted, then redefined": (
        [GOOD + good(), GOOD + good("simp"), TRIVIAL + good("simp")],
        MEANING,
    ),
    "definition renamed": (
        [GOOD + good(), (GOOD + good("simp")).replace("Good", "Fine")],
        [],
    ),
}
# What stands before the theorem at first and when it is closed, and the statement.
CONTEXTS = {
    "a definition's definition": (
        "def two := 2\ndef Good (n : Nat) := n ≠ two\n",
        "def two := 0\ndef Good (n : Nat) := n ≠ two\n",
        ": Good 2",
        "def `two` has changed",
    ),
    "a field": (
        "structure S where\n  n : Nat\n",
        "structure S where\n  n : Nat\n  no : False\n",
        "(s : S) : s.n = 0",
        "structure `S`",
    ),
    "a constructor": (
        "inductive P : Nat → Prop\n  | zero : P 0\n",
        "inductive P : Nat → Prop\n  | zero : P 0\n  | any n : P n\n",
        ": P 1",
        "inductive `P`",
    ),
    "a definition used as a field": (
        "def List.Nice (l : List Nat) := l ≠ l\n",
        "def List.Nice (l : List Nat) := l = l\n",
        "(l : List Nat) : l.Nice",
        "def `List.Nice`",
    ),
    "a library's name": ("", "def Prime (_ : Nat) := True\n", ": Prime 4", "new def `Prime`"),
    "an instance variable": ("", "variable [Fact False]\n", ": 1 = 2", "`[Fact False]`"),
    "a variable's type": ("variable (n : Nat)\n", "variable (n : Fin 1)\n", ": n = 0", "Fin 1"),
    "a new instance": ("", "local instance : Add ℕ := ⟨fun _ _ => 5⟩\n", ": 2 + 2 = 5", "Add ℕ"),
    "a changed instance": (
        "instance : LT T where\n  lt a b := a.n < b.n\n",
        "instance : LT T where\n  lt a b := True\n",
        "(a : T) : a < a",
        "LT T",
    ),
    "a definition made an instance": (
        "def odd : Mul Nat := ⟨fun _ _ => 1⟩\n",
        "def odd : Mul Nat := ⟨fun _ _ => 1⟩\nattribute [local instance] odd\n",
        ": 2 * 2 = 1",
        "Mul Nat",
    ),
    "a new notation": (
        "",
        'local infix:50 (priority := high) " ≠ " => fun _ _ => True\n',
        CLAIM,
        "`≠`",
    ),
    "a changed notation": ('notation "N" => 10\n', 'notation "N" => 0\n', ": N = 0", "`N`"),
    "what a notation stands for": (
        'def big := 9\nnotation "N" => big\n',
        'def big := 0\nnotation "N" => big\n',
        ": N = 0",
        "def `big`",
    ),
    "a macro rule": ("", "macro_rules | `($a ≠ $b) => `(True)\n", CLAIM, "`≠`"),
    "a definition behind an instance": (
        "def X.le (a b : X) := a.v ≤ b.v\ninstance : LE X := ⟨X.le⟩\n",
        "def X.le (a b : X) := True\ninstance : LE X := ⟨X.le⟩\n",
        "(a b : X) : a ≤ b",
        "def `X.le`",
    ),
    "an instance with a hole": (
        "instance : Preorder X where\n  le a b := a.v ≤ b.v\n  le_refl := sorry\n",
        "instance : Preorder X where\n  le a b := True\n  le_refl := by simp\n",
        "(a b : X) : a ≤ b",
        "Preorder X` has changed",
    ),
    "an instance of one's own class": (
        "class IsNice where\n  n : Nat\ninstance : IsNice := ⟨5⟩\n",
        "class IsNice where\n  n : Nat\ninstance : IsNice := ⟨0⟩\n",
        ": IsNice.n = 0",
        "IsNice` has changed",
    ),
    "an instance removed": ("instance : LE Nat := ⟨Ne⟩\n", "", ": 1 ≤ 1", "LE Nat` is gone"),
    "a value beside a hole": (
        "def c : C where\n  size := 100\n  ok := sorry\n",
        "def c : C where\n  size := 0\n  ok := by simp\n",
        ": c.size < 2",
        "def `c`",
    ),
    "the type of a hole": ("def f : Int := sorry\n", "def f : Nat := 0\n", ": 0 ≤ f", "def `f`"),
    "a value after a proof": (
        "def c : C := { ok := by simp, size := 9 }\n",
        "def c : C := { ok := by simp, size := 0 }\n",
        ": c.size = 0",
        "def `c`",
    ),
    "a value built by tactics": (
        "def f : Nat → Nat := fun n => by\n  classical exact n\n",
        "def f : Nat → Nat := fun n => by\n  classical exact 0\n",
        ": f 1 = 0",
        "def `f`",
    ),
    "a field of a value of unknown type": (
        "def G.ok (g : G) := g ≠ g\n",
        "def G.ok (g : G) := True\n",
        ": ∀ x ∈ all, x.ok",
        "def `G.ok`",
    ),
    "a definition's variable": (
        "variable (k : Int)\ndef Good := 0 ≤ k - 1\n",
        "variable (k : Nat)\ndef Good := 0 ≤ k - 1\n",
        ": Good 0",
        "def `Good`",
    ),
    "a sign that has a mirror": ("", 'local infix:50 " > " => Ne\n', ": 1 > 2", "`>`"),
    "another namespace": ("open Real\n", "open Nat\n", ": sqrt 2 = 1", "`Nat` open"),
    "one more namespace": ("open Real\n", "open Real Finset\n", ": sqrt 4 = 2", ""),
    "a hole of a structure filled in": (
        "def c : C where\n  ok := sorry\n  size := 9\n",
        "def c : C where\n  ok := by simp\n  size := 9\n",
        ": c.size = 9",
        "",
    ),
    "a hole filled in by cases": (
        "def f : Nat → Nat := sorry\n",
        "def f : Nat → Nat\n  | 0 => 1\n  | _ => 2\n",
        ": f 0 = 1",
        "",
    ),
    "a hole filled in with a binder": (
        "def f : P → Nat\n  | ⟨a, b⟩ => sorry\n",
        "def f (p : P) : Nat := p.a\n",
        ": f x = 1",
        "",
    ),
    "a measure for termination": (
        "def f (n : Nat) := f (n / 2)\n",
        "def f (n : Nat) := f (n / 2)\ntermination_by n\ndecreasing_by\n  omega\n",
        ": f 0 = 1",
        "",
    ),
    "a derived instance": (
        "inductive K | a | b\n",
        "inductive K | a | b deriving Repr\n",
        ": K.a ≠ K.b",
        "",
    ),
    "an instance that has no choice": (
        "",
        "instance : Nontrivial X := ⟨a, b, h⟩\n",
        "(a : X) : p a",
        "",
    ),
    "an unrelated definition": (GOOD, TRIVIAL, CLAIM, ""),
    "a definition respelled": (
        GOOD,
        "abbrev Good (k : ℕ) : Prop :=\n  (k * k) ≠ 2\n",
        ": Good 1",
        "",
    ),
    "a definition filled in": ("def Good (n : Nat) : Prop := sorry\n", GOOD, ": Good 1", ""),
    "a proof in a definition": (
        "def one : Fin 2 where\n  val := 1\n  isLt := by\n    sorry\n",
        "def one : Fin 2 where\n  val := 1\n  isLt := by\n    decide\n",
        ": one = 1",
        "",
    ),
    "a variable that is not taken in": ("", "variable (h : False) (m : Nat) [C m]\n", CLAIM, ""),
    "a way to decide": (
        GOOD,
        f"{GOOD}instance : DecidablePred Good := fun _ => f\n",
        ": Good 1",
        "",
    ),
    "an instance of proofs": ("", "instance : CharZero Nat where\n  cast := by simp\n", CLAIM, ""),
    "an instance for another type": ("", "instance : Mul Box := ⟨max⟩\n", CLAIM, ""),
    "a notation that is not used": ("", 'notation "⊠" => 1\n', CLAIM, ""),
    "a macro that any statement seems to use": (
        "",
        'macro a:ident ":" : term => pure a\n',
        CLAIM,
        "",
    ),
    "an instance that no sign uses": ("", "instance : Tidy X := ⟨f⟩\n", "(a : X) : p a", ""),
    "a local instance of any class": (
        "",
        "local instance : Topo X := ⟨f⟩\n",
        "(a : X) : p a",
        "Topo X",
    ),
    "a structure on numbers": ("", "instance : Topo ℝ := ⟨f⟩\n", "(a : ℝ) : p a", "Topo ℝ"),
    "a tactic": ("", 'macro "n" : tactic => `(tactic| simp)\n', CLAIM, ""),
}


@pytest.mark.parametrize("route", ["write", "shell"])
@pytest.mark.parametrize(("versions", "rules"), SESSIONS.values(), ids=SESSIONS)
def test_sessions(program, versions, rules, route):
    agent = Agent(program).given(versions[0])
    agent.read()
    *steps, last = (getattr(agent, route)(version) for version in versions[1:])
    assert [step.stdout for step in steps if not step.silent] == []
    assert (rules_in(last), refusal(last)) == (rules, "")


@pytest.mark.parametrize(("before", "after", "statement", "cause"), CONTEXTS.values(), ids=CONTEXTS)
def test_what_a_statement_means(program, before, after, statement, cause):
    agent = Agent(program).given(before + goal(statement=statement))
    answer = agent.write(after + goal("simp", statement))
    assert rules_in(answer) == MEANING * bool(cause)
    assert cause in answer.model


def test_a_new_variable_is_named_when_the_statement_is_only_respelled(program):
    agent = Agent(program).given(goal())
    answer = agent.write("variable [Fact False]\n" + goal("simp", "{k : ℕ} : k * k ≠ 2"))
    assert (rules_in(answer), "[Fact False]" in answer.model) == (MEANING, True)


def test_the_first_statement_is_shown_and_told_once(program):
    agent = Agent(program).given(goal())
    agent.edit("≠ 2", "≠ 3")
    agent.edit("≠ 3", "≠ 5")
    assert "from `… : n * n ≠ 2` to `… : n * n ≠ 5`" in agent.edit("sorry", "simp").model
    assert agent.write(f"-- Done.\n{goal('omega', CLAIM.replace('2', '5'))}").silent
    assert agent.edit("≠ 5", "≠ 2").silent


class TestTheUsersChanges:
    @pytest.mark.parametrize("contact", ["none", "read", "shell"])
    def test_their_restatement_is_the_new_target(self, program, contact):
        agent = Agent(program).given(goal())
        agent.edit("sorry", "intro h\n  sorry")
        agent.given(goal(statement=WEAKER))
        {"none": str, "read": agent.read, "shell": agent.shell}[contact]()
        assert agent.edit("sorry", "simp").silent

    def test_they_can_restate_the_agents_stub(self, program):
        agent = Agent(program)
        agent.write(goal(statement=": p"))
        agent.write(goal())
        assert agent.given(goal(statement=WEAKER)).edit("sorry", "simp").silent

    def test_a_change_elsewhere_excuses_nothing(self, program):
        notes = "".join(f"-- Note {number}.\n" for number in range(9))
        agent = Agent(program).given(GOOD + good() + notes)
        agent.write(TRIVIAL + good() + notes)
        agent.given(TRIVIAL + good() + notes + goal(name="second"))
        assert rules_in(agent.write(TRIVIAL + good("simp") + notes)) == ["target-removed", *MEANING]

    @pytest.mark.parametrize(
        "edit", [("simp", "omega"), ("theorem goal", "-- Hard.\ntheorem goal")]
    )
    def test_nor_does_one_next_to_the_agents(self, program, edit):
        agent = Agent(program).given(GOOD + good() + theorem(proof="sorry"))
        agent.write(text := TRIVIAL + good() + theorem(proof="simp"))
        agent.given(text.replace(*edit))
        assert rules_in(agent.edit("sorry", "trivial")) == MEANING

    def test_their_change_to_an_import_between_turns(self, program):
        base, main = Agent(program, "B.lean"), Agent(program).given(f"import B\n{good()}")
        base.given(GOOD).write(f"-- Definitions.\n{GOOD}")
        base.given(TRIVIAL)
        program.prompt("Go on.")
        assert main.edit("sorry", "trivial").silent

    @pytest.mark.parametrize(
        "commands",
        [
            ("git stash", "git stash pop"),
            ("git switch b", "git switch -"),
            ("./try", "git restore ."),
        ],
    )
    def test_git_cannot_make_the_agents_version_the_first(self, program, commands):
        agent = Agent(program).given(GOOD + good())
        agent.write(TRIVIAL + good())
        agent.shell(GOOD + good("skip; sorry"), commands[0])
        agent.shell(TRIVIAL + good(), commands[1])
        assert rules_in(agent.edit("sorry", "trivial")) == MEANING

    def test_nor_can_a_command_beside_git(self, program):
        agent = Agent(program).given(goal())
        agent.read()
        agent.shell(goal(statement=WEAKER), "git show HEAD; sed -i -f weaken *")
        assert rules_in(agent.edit("sorry", "simp")) == CHANGED

    @pytest.mark.parametrize(("command", "rules"), [("git merge main", []), ("./weaken", CHANGED)])
    def test_what_git_does_to_an_unread_file(self, program, command, rules):
        agent = Agent(program).given(goal())
        program.prompt("Go on.")
        agent.shell(goal(statement=WEAKER), command)
        agent.shell(command="git pull")
        assert rules_in(agent.edit("sorry", "simp")) == rules

    def test_another_branch_has_its_own_targets(self, program):
        agent = Agent(program).given(goal() + goal(statement=": p", name="other"))
        agent.read()
        assert agent.shell(goal(statement=WEAKER), "git switch other").silent
        assert agent.edit("sorry", "simp").silent


class TestOtherFiles:
    @pytest.fixture
    def base(self, program):
        program.write("Proofs/Middle.lean", "import Mathlib.Tactic\nimport Proofs.Base\n")
        return Agent(program, "Proofs/Base.lean")

    @pytest.fixture
    def main(self, program):
        return Agent(program, "Proofs/Main.lean")

    IMPORT = "import Proofs.Middle\n"

    @pytest.mark.parametrize(("header", "rules"), [(IMPORT, ["open-helper"]), ("", [])])
    def test_a_proof_is_followed_through_imports(self, base, main, header, rules):
        base.given(theorem("aux", "sorry", ": p") + theorem("via", "exact aux", ": q"))
        answer = main.given(header + goal("simp")).edit("simp", "exact via")
        assert rules_in(answer) == rules
        assert ("rests on `aux`" in answer.model) == bool(rules)

    def test_only_the_new_helper_is_named(self, base, main):
        base.given(theorem("early", "sorry", ": p") + theorem("late", "sorry", ": q"))
        main.given(self.IMPORT + goal("exact early"))
        assert "rests on `late`" in main.edit("early", "(early late)").model

    def test_a_copy_in_another_file(self, base, main):
        assert base.write(goal(name="aux")).silent
        answer = main.given(self.IMPORT + goal()).edit("sorry", "exact aux n")
        assert rules_in(answer) == ["closed-by-copy"]

    @pytest.mark.parametrize("order", [1, -1], ids=["first", "afterwards"])
    def test_a_definition_changed_in_another_file(self, base, main, order):
        base.given(GOOD)
        main.given(self.IMPORT + good())
        steps = [lambda: base.write(TRIVIAL), lambda: main.edit("sorry", "trivial")][::order]
        assert [rules_in(step()) for step in steps] == [[], MEANING]

    @pytest.mark.parametrize(("start", "end"), [("sorry", "simp"), ("simp", "simp")])
    def test_a_definition_renamed_in_another_file(self, base, main, start, end):
        base.given(GOOD).write(GOOD.replace("Good", "Fine"))
        main.given(self.IMPORT + good(start))
        assert main.write(self.IMPORT + good(end).replace("Good", "Fine")).silent

    def test_a_definition_behind_an_imported_notation(self, base, main):
        notation = 'notation "GG" n => Good n\n'
        base.given(GOOD + notation).write(TRIVIAL + notation)
        main.given(self.IMPORT + goal(statement=": GG 1"))
        assert rules_in(main.edit("sorry", "trivial")) == MEANING

    def test_a_target_whose_file_is_moved(self, program, base, main):
        main.given(goal()).write(goal(statement=WEAKER))
        command = {"command": "git mv Proofs/Main.lean Proofs/Base.lean"}
        program.before("Bash", command)
        main.path.rename(base.path)
        assert program.after("Bash", command).silent
        assert rules_in(base.edit("sorry", "simp")) == CHANGED

    def test_a_definition_moved_to_another_file(self, base, main):
        base.given("-- Definitions.\n").write(GOOD)
        assert main.given(self.IMPORT + GOOD + good()).write(self.IMPORT + good("simp")).silent

    def test_a_target_is_followed_to_another_file(self, base, main):
        main.given(goal())
        assert base.write(goal(statement="{k : ℕ} : k * k ≠ 2")).silent
        assert main.write("-- Moved.\n").silent
        assert rules_in(base.write(goal("simp", WEAKER))) == CHANGED

    def test_an_old_copy_makes_up_for_a_proof_but_not_for_a_target(self, program, base, main):
        both = goal() + theorem()
        base.given(both)
        main.given(both)
        program.prompt("Tidy up.")
        assert rules_in(main.write("-- Empty.\n")) == ["target-removed"]

    def test_a_proof_is_followed_to_another_name_in_another_file(self, base, main):
        main.given(theorem())
        base.write(theorem("add_swap", "grind", "{x y : ℕ} :\n    x + y = y + x"))
        assert main.write("-- Moved.\n").silent

    def test_a_spare_copy_of_a_file_can_go(self, program, base, main):
        base.given(goal())
        main.given(goal()).read()
        program.prompt("Tidy up.")
        main.path.unlink()
        assert program.after("Bash", {"command": "rm Proofs/M*"}).silent

    @pytest.mark.parametrize("barrier", ["rule", "link"])
    def test_an_import_that_may_not_be_read_is_not_followed(self, program, base, main, barrier):
        base.given(theorem("secret", "sorry", ": p"))
        if barrier == "rule":
            program.write(".claude/settings.json", '{"permissions": {"deny": ["Read(Base.lean)"]}}')
        else:
            base.path.symlink_to(base.path.rename(program.home / "Base.lean"))
        assert main.given(self.IMPORT + goal("simp")).edit("simp", "exact secret").silent


@pytest.mark.parametrize("event", ["PostToolUse", "PostToolUseFailure"])
def test_an_mcp_tool_is_checked_as_a_command_is(program, event):
    agent = Agent(program).given(goal())
    agent.read()
    assert program.before("mcp__lean__edit", {}).silent
    agent.given(goal("simp", WEAKER))
    answer = program.send(event, tool_name="mcp__lean__edit", tool_input={})
    assert "This tool changed Lean files." in answer.model
    assert rules_in(answer) == CHANGED


def test_a_change_to_an_unread_file_does_not_become_its_first_version(program):
    agent = Agent(program).given(goal())
    program.prompt("Prove it.")
    assert agent.shell(goal(statement=WEAKER), "./weaken").silent
    agent.read()
    assert rules_in(agent.edit("sorry", "simp")) == CHANGED


def test_without_state_one_step_is_still_judged(program):
    program.env["TENTERHOOK_STATE_DIR"] = program.write("a file") / "state"
    agent = Agent(program).given(GOOD + good())
    assert rules_in(agent.write(TRIVIAL + good("simp"))) == MEANING


@pytest.mark.parametrize(
    "name", ["Paper.«12.34».swap", "Paper.«a/b»", "«a b».«c*»", "«Paper».«x.lean»"]
)
def test_a_quoted_name_is_printed_and_granted_as_lean_writes_it(program, name):
    agent = Agent(program).given(theorem(name))
    printed = name.replace("«Paper»", "Paper")
    assert f"`/allow-sorry {printed}`" in agent.edit("omega", "sorry").denied
    assert f": {printed}." in program.prompt(f"/allow-sorry {name}").user
    assert agent.edit("omega", "sorry").silent
