import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenterhook.lean.declaration import declarations_in
from tenterhook.lean.references import find_references
from tenterhook.lean.source import Source
from tests.lean.samples import WITH_HOLE, WITHOUT_HOLE

FRAGMENTS = st.lists(
    st.sampled_from(
        [
            *(
                "/-",
                "-/",
                "--",
                '"',
                "\\",
                "'",
                "r#",
                "#",
                "s!",
                "{",
                "}",
                "«",
                "»",
                "`(",
                "(",
                ")",
            ),
            *("\n", " ", ".", "x", "|", ":=", " by ", "sorry", "stop", "admit", "é", "[", "]"),
            *("\ntheorem a ", "\nlemma b ", "\ninstance ", "\nnamespace N\n", "\nend N\n"),
            *('\n#doc (G) "t" =>', "\n```lean\n", "\n```\n"),
        ]
    ),
    max_size=40,
).map("".join)


def holes(text):
    return [word for declaration in declarations_in(Source(text)) for _, word in declaration.holes]


@pytest.mark.parametrize(("text", "word"), WITH_HOLE.values(), ids=WITH_HOLE)
def test_finds_the_hole(text, word):
    assert holes(text) == [word]


@pytest.mark.parametrize("text", WITHOUT_HOLE.values(), ids=WITHOUT_HOLE)
def test_finds_no_hole(text):
    assert holes(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("theorem t : answer(sorry) ↔ True := by simp", []),
        ("theorem t : answer(sorry) ↔ True := by sorry", ["sorry"]),
        ("theorem t : True := answer(sorry)", ["sorry"]),
        ("theorem t : f ⁻¹' s = f '' t ∧ ∑' n, g n = 0 := λsorry", ["sorry"]),
        ("theorem t : p := by\n  constructor <;> [rfl; admit]", ["admit"]),
        ('def f := throwError "a {sorry}"', ["sorry"]),
        ('def f := throwErrorAt (g x) "a {sorry}"', ["sorry"]),
        ('def f := trace[Meta.debug] "a {sorry}"', ["sorry"]),
        ('def f := panic! "a {sorry}"', []),
        ("theorem t : True := trivial\n#check (sorry : Nat)", []),
        ("  theorem t : True := trivial\n  variable (h : sorry)", []),
        ('theorem t : True := trivial\nnotation "x" => sorry', []),
        ("theorem t : True := trivial /- sorry", []),
        ('def s := "sorry', []),
        ("theorem t : True := trivial\n#count_heartbeats in\n#min_imports (sorry)", []),
        ("theorem t : 0 <\n#s := sorry", ["sorry"]),
        ('#doc (Manual) "a" =>\nThe theorem of "x, sorry /- to say.\n', []),
        ('#doc (Manual) "a" =>\nA def.\n```lean\ndef a := sorry\n```\nSo sorry.', ["sorry"]),
        ('#doc (Manual) "a" =>\n```leanOutput a\ndef a := sorry\n```\n', []),
        ('#docs (G) d "a" :=\n:::::\nA lemma it\'s " sorry\n:::::\ndef a := sorry', ["sorry"]),
    ],
)
def test_holes_in_what_needs_a_library_or_does_not_compile(text, expected):
    assert holes(text) == expected


@pytest.mark.parametrize(
    ("text", "is_empty"),
    [
        *((f"theorem t : p{it}", True) for it in ("", " :=", " := by", " := by\n  -- omega")),
        *((f"def f (n := 1) : T{it}", True) for it in ("", " :=\n\n@[simp] private", " := by?")),
        ("theorem t : p := by\n#check t", True),
        ("theorem t : p := by\n\nopen N in\nvariable (n := 1)", True),
        ("instance : C", True),
        ("theorem t : id = fun x => x", True),
        ("theorem t : p ∧ q where", True),
        *((f"theorem t : p{it}", False) for it in (" := by\nsimp", " :=\nx", "\n| 0 => x")),
        ("theorem t : p := by\n  open N in simp", False),
        ("theorem t : p := by\n  set_option a true in\n  simp", False),
        ("def f :=\n  unsafe g", False),
        *((it, False) for it in ("instance : C where", "opaque f : T", "structure S", "class C")),
    ],
)
def test_a_declaration_with_no_body_is_not_finished(text, is_empty):
    declaration = next(declarations_in(Source(f"{text}\ndef next := 1")))
    assert (declaration.is_empty, declaration.finished) == (is_empty, not is_empty)


@pytest.mark.parametrize(
    ("text", "offset"),
    [
        *((f"a {it}", 2) for it in ("/- b", "/- /- b -/", "/--/", '"b', '"b\\"', "«b")),
        *((f"a {it}", -1) for it in ("/- b -/", "-- /-", '"b"', "«b»", "'\"'", "/-/- b -/")),
    ],
)
def test_what_is_never_closed(text, offset):
    assert Source(text).unclosed == offset


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/-- d -/ @[simp] private noncomputable def a := 1", ["a"]),
        ("@[simp] lemma a : p := x\n  protected lemma b.{u} : p := x", ["a", "b"]),
        ("namespace A.B\ndef a := 1\nend B\ndef b := 1\nend A\ndef c := 1", ["A.B.a", "A.b", "c"]),
        ("namespace A\nsection\nend\nsection S.T\nend S.T\ndef a := 1", ["A.a"]),
        ("namespace A\nmutual\ndef a := 1\nend\ndef b := 1", ["A.a", "A.b"]),
        ("namespace A\ndef _root_.a := 1\ndef «b».«c d» := 1", ["a", "A.b.«c d»"]),
        ("namespace A.«1.2»\ndef «a.b» := 1\nend «1.2»\ndef b := 1", ["A.«1.2».«a.b»", "A.b"]),
        ("alias a := b\ndef c := by\n  have alias := 1\n  exact alias x", ["a", "c"]),
        ("inductive K\n  | namespace\n  | theorem | def\ndef a := 1", ["K", "a"]),
        ("instance : C := x\ninstance (priority := 9) a : C := x\nexample : p := x", ["", "a", ""]),
        ("attribute [local instance] a\n@[instance] def b := 1\nderiving instance C for T", ["b"]),
        (
            "class inductive A\nclass abbrev B := C\nstructure C\nopaque d : T\naxiom e : p",
            [*"ABCde"],
        ),
        ("def a := by\n  have lemma := b.theorem\n  exact lemma x", ["a"]),
    ],
)
def test_names(text, expected):
    assert [it.name for it in declarations_in(Source(text))] == expected


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("(n : Nat := 1) : p", ":= x"),
        (": let a := 1; a = 1", ":= rfl"),
        (": |a| = |b|", ":= x"),
        (": match a with | 0 => p | _ => q", ":= x"),
        (": ∀ n, p n", "| 0 => by have := 1\n| _ => x"),
        (": C", "where\n  a := 1"),
    ],
)
def test_statement_and_body(header, body):
    [theorem] = declarations_in(
        Source(f"theorem t {header}\n{body}\n\nopen N in\n@[simp]\nprivate ")
    )
    assert (theorem.statement, theorem.body) == ("".join(header.split()), body)


@pytest.mark.parametrize("padding", [0, 10_000], ids=["few lemmas", "10,000 lemmas"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((f"def a := {it}", [("foo", False)]) for it in ("foo", "N.foo", "foo.mp", "h.foo")),
        *((f"def a := {it}", [("foo", False)]) for it in ("@foo", "«foo»", "(h).foo", "[←foo]")),
        *((f"def a := {it}", []) for it in ("foo'", "foo_v2", "αfoo", '"foo"', "`foo", "1 -- foo")),
        ("@[simp] lemma foo : p := x\ndef a := foo", [("foo", True), ("foo", False)]),
        ("theorem foo.helper : p := x", []),
        ("def a := Box.bar", [("Box.bar", False)]),
        ("open Box\ndef a := bar", [("Box.bar", False)]),
        ("namespace Box\ntheorem bar : p := x", [("Box.bar", True)]),
        ("def a := bar + Other.bar + _root_.bar", []),
    ],
)
def test_references(text, expected, padding):
    lemmas = {"foo", "Box.bar", *map("lemma_{}".format, range(padding))}
    assert [(it.lemma, it.declares) for it in find_references(Source(text), lemmas)] == expected


def test_references_to_very_many_lemmas():
    lemmas = [f"lemma_{number}" for number in range(10_000)]
    source = Source("def a := " + " ".join(lemmas))
    assert [it.lemma for it in find_references(source, lemmas)] == lemmas


@given(FRAGMENTS)
def test_any_text_keeps_its_offsets(text):
    source = Source(text)
    assert len(source.code) == len(text)
    for declaration in declarations_in(source):
        for offset, word in declaration.holes:
            line, column = source.position(offset)
            assert text.split("\n")[line - 1][column - 1 :].startswith(word)


@given(FRAGMENTS, FRAGMENTS)
def test_lexing_only_the_edited_part_gives_the_same_code(old, new):
    head, tail = "namespace M\ndef first := 1\n", '\ndef last := "a" /- b -/ sorry\nend M\n'
    before, after = Source(f"{head}def d := {old}{tail}"), f"{head}def d := {new}{tail}"
    end = before.command_from(len(before.text) - len(tail))
    if edited := before.edited(after, len(head), end):
        assert (edited.code, edited.unclosed) == (Source(after).code, Source(after).unclosed)
        assert edited.namespace_at(len(after)) == Source(after).namespace_at(len(after))
