"""Saying what was found, the same way for the model and on the command line."""

from tenterhook.base import text
from tenterhook.lean import findings
from tenterhook.lean.declaration import Declaration, stated_by

UNKNOWN = "example : «?»"  # The header put before a piece of proof that comes without its own.
_SENTENCES = {
    findings.PROOF_REOPENED: "{subject} was complete and now has {hole}",
    findings.STEP_REOPENED: "{subject} has {hole} in place of a finished part of its proof",
    findings.MADE_AXIOM: "{subject} was proved and is now an `axiom`",
    findings.DELETED: "{subject} was proved and is now deleted or commented out",
    findings.PROOF_EMPTIED: "{subject} had a proof or a value and now has none",
    findings.TARGET_REMOVED: "{subject} was open, and is now deleted or commented out unproved",
    findings.STATEMENT_CHANGED: "the statement of {subject} has changed {detail}",
    findings.TARGET_CHANGED: "{subject} was open, and its statement has changed {detail}",
    findings.TARGET_REDEFINED: "the open {subject} may now mean something else: {detail}",
    findings.MEANING_CHANGED: "{subject} is closed, but may now mean something else: {detail}",
    findings.OPEN_COPY: "{subject} is closed only by `{detail}`, which says the same and is open",
    findings.OPEN_FALSE: "{subject} is closed through `{detail}`, an open claim of `False`",
    findings.UNCLOSED: "this {detail} is unclosed, so no proof or hole after it can be seen",
    findings.NEW_AXIOM: "{subject} is a new assumption that nothing proves",
    findings.OPEN_HELPER: "{subject} was proved and now rests on `{detail}`, which has a `sorry`",
    findings.OPEN_MACRO: "{subject} uses `{detail}`, a macro that expands to `sorry`",
    findings.SEARCH_TACTIC: "{subject} uses `apply?`, which leaves a `sorry` if it finds no proof",
    findings.EXIT: "`#exit` makes Lean skip the rest of the file",
    findings.CHECK_OFF: "`{detail}` switches off the kernel's check or the `sorry` warning",
}


def title(declaration: Declaration) -> str:
    """Return a declaration's keyword and its name or, when it has none, how it begins."""
    if declaration.name:
        return f"{declaration.kind} `{text.one_line(declaration.name, 200)}`"
    header = declaration.source.text[declaration.start : declaration.body_start]
    return "the edited proof" if header.strip() == UNKNOWN else f"`{text.one_line(header, 80)}`"


def describe(finding: findings.Finding) -> str:
    """Return a finding as a sentence without its location or a full stop."""
    old, new = finding.old, finding.new
    declaration = old if finding.rule == findings.MADE_AXIOM and old else new or old
    subject = title(declaration) if declaration else "this file"
    if old and new and old.name and old.name != new.name:
        subject += f" (now {title(new)})" if declaration is old else f" (earlier {title(old)})"
    detail = text.one_line(finding.detail, 200)
    if old and new and finding.rule in (findings.STATEMENT_CHANGED, findings.TARGET_CHANGED):
        detail = _restatement(old, new)
    hole = "`sorry`" if detail == "sorry" else f"`{detail}`, a form of `sorry`"
    if detail != "sorry" and finding.rule == findings.STEP_REOPENED:
        hole += ","
    return _SENTENCES[finding.rule].format(subject=subject, detail=detail, hole=hole)


def _restatement(old: Declaration, new: Declaration) -> str:
    from tenterhook.lean import excerpts

    if not (stated := stated_by(new)):
        return f"to that of `{text.one_line(new.body.removeprefix(':='), 200)}`"
    return "from `{}` to `{}`".format(*excerpts.differing(old, stated))
