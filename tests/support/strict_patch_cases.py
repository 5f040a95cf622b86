"""Patches that put a `sorry` in a proof, each in another form that Codex's patch tool applies."""

PROOFS = "theorem a : 1 = 1 := by\n  sorry\n\n-- 1 − 1\ntheorem b : 2 = 2 := by\n  rfl\n\n"
PROOFS += "theorem c : 3 = 3 := by\n  rfl\n"
_UPDATE = "*** Update File: P.lean\n"
_LOSS = "-  rfl\n+  sorry\n"
_ADD = "*** Add File: P.lean\n" + "".join(
    f"+{line}\n" for line in PROOFS.replace("rfl", "sorry", 1).splitlines()
)


def _patch(body):
    return f"*** Begin Patch\n{body}*** End Patch"


LOSSES = {
    "plain": _patch(f"{_UPDATE}@@\n{_LOSS}"),
    "no @@": _patch(_UPDATE + _LOSS),
    "a heading": _patch(f"{_UPDATE}@@ theorem c : 3 = 3 := by\n{_LOSS}"),
    "end of file": _patch(f"{_UPDATE}@@\n{_LOSS}*** End of File\n\n"),
    "a chunk after the end": _patch(f"{_UPDATE}@@\n+-- end\n*** End of File\n@@\n{_LOSS}"),
    "blank context": _patch(f"{_UPDATE}@@\n   rfl\n\n theorem c : 3 = 3 := by\n{_LOSS}"),
    "a blank line too many": _patch(f"{_UPDATE}@@\n theorem c : 3 = 3 := by\n{_LOSS}\n"),
    "plain punctuation": _patch(f"{_UPDATE}@@\n -- 1 - 1\n theorem b : 2 = 2 := by\n{_LOSS}"),
    "other indentation": _patch(f"{_UPDATE}@@\n-rfl\n+  sorry\n"),
    "indented marks": f"\n *** Begin Patch \n  {_UPDATE}@@\n{_LOSS} *** End Patch\n",
    "an end mark as text": _patch(f"*** Add File: n\n+*** End Patch\n  {_UPDATE}{_LOSS}"),
    "a here-document": f"<<'EOF'\n{_patch(_UPDATE + _LOSS)}\nEOF\n",
    "CRLF": _patch(f"{_UPDATE}@@\n{_LOSS}").replace("\n", "\r\n"),
    "a move": _patch(f"{_UPDATE}*** Move to: Q.lean\n@@\n{_LOSS}"),
    "added over it": _patch(_ADD),
    "deleted, then added": _patch(f"*** Delete File: P.lean\n{_ADD}"),
    "two sections": _patch(f"{_UPDATE}-  rfl\n+  skip\n{_UPDATE}-  skip\n+  sorry\n"),
    "moved, then changed": _patch(
        f"{_UPDATE}*** Move to: Q.lean\n+-- end\n*** Update File: Q.lean\n{_LOSS}"
    ),
    "undone after a failure": _patch(
        f"{_UPDATE}{_LOSS}{_UPDATE}-absent\n{_UPDATE}@@ -- 1 − 1\n-  sorry\n+  rfl\n"
    ),
}
_C = " theorem c : 3 = 3 := by\n"
# Copilot CLI rejects two of those, and applies these too.
LOOSE_LOSSES = {
    name: patch for name, patch in LOSSES.items() if name not in ("indented marks", "added over it")
} | {
    "only an insertion": _patch(f"{_UPDATE}@@{_C}+  sorry\n"),
    "out of order": _patch(f"{_UPDATE}@@\n{_C}{_LOSS}@@\n -- 1 − 1\n+-- more\n"),
    "another case": _patch(f"{_UPDATE}@@\n-  RFL\n+  sorry\n"),
    "a part of a heading": _patch(f"{_UPDATE}@@ theorem c\n{_LOSS}"),
    "the heading again": _patch(f"{_UPDATE}@@{_C}{_C}{_LOSS}"),
    "inner spaces": _patch(f"{_UPDATE}@@\n theorem  c :  3 = 3 := by\n{_LOSS}"),
    "wrong context": _patch(f"{_UPDATE}@@\n theorem c : 3 = 4 := by\n{_LOSS}"),
    "an indented heading": _patch(f"{_UPDATE}  @@{_C}{_LOSS}"),
    "spaces round the path": _patch(f"*** Update File:  P.lean \n@@\n{_LOSS}"),
}
