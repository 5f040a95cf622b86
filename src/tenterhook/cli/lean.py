"""`tenterhook lean check`: the Lean guard outside an agent."""

import argparse
import sys
import time

from tenterhook.base.errors import CommandError
from tenterhook.base.hints import Iterator
from tenterhook.base.text import counted, one_line, suggestion
from tenterhook.cli import output, workspace
from tenterhook.cli.knowledge_base import project_config
from tenterhook.core.config import Config
from tenterhook.forge import false_lemmas
from tenterhook.hooks import lean_validator
from tenterhook.hooks.lean_validator import grants, lemma_databases
from tenterhook.lean import audit, findings, trees
from tenterhook.lean.revision import Revision
from tenterhook.lean.source import Source
from tenterhook.system import files, paths, terminal
from tenterhook.system.plan import real
from tenterhook.system.request import PROCESS

EXAMPLES = """\
  tenterhook lean check                       list the holes and axioms under this folder
  tenterhook lean check Foo/Bar.lean --json   one file, for a program
  tenterhook lean check --base origin/main... exit 1 if this branch has lost a proof
  tenterhook lean check --base HEAD --staged  the same for the next commit
  tenterhook lean check --fail-on hole,axiom  exit 1 unless all is proved"""

_OF_ONE_TREE = (audit.HOLE, audit.FALSE_LEMMA)
_OF_EITHER = (findings.NEW_AXIOM, findings.UNCLOSED)
_RULES = (*findings.RULES, *_OF_ONE_TREE, audit.AXIOM)
_STYLES = dict.fromkeys((audit.HOLE, audit.WARNING, audit.AXIOM), "yellow")
_START, _ERASE = terminal.MARKS["line start"], terminal.MARKS["erase line"]
_REDRAW_SECONDS = 0.1


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the one subcommand and its arguments."""
    summary = "list holes, axioms and false lemmas, or proofs lost since a git revision"
    check = parser.add_subparsers(dest="action", required=True).add_parser(
        "check",
        help=summary,
        description=f"{summary.capitalize()}.",
        epilog=parser.epilog,
        formatter_class=parser.formatter_class,
        allow_abbrev=False,
    )
    check.add_argument("paths", nargs="*", metavar="PATH", help="files and folders (default: .)")
    check.add_argument("--base", metavar="REF", help="report what was lost since this revision")
    check.add_argument("--staged", action="store_true", help="with --base: check git's index")
    for flag, effect in (("--fail-on", "also exit 1 for"), ("--allow", "do not exit 1 for")):
        check.add_argument(
            flag,
            metavar="RULE,...",
            type=_rules,
            action="extend",
            default=[],
            help=f"{effect} these rules",
        )
    output.add_json_flag(check)
    check.set_defaults(usage_error=check.error)


def _rules(written: str) -> list[str]:
    rules = [rule.strip() for rule in written.split(",") if rule.strip()]
    for rule in rules or [""]:
        if rule not in _RULES:
            hint = suggestion(rule, _RULES) or f" The rules are: {', '.join(_RULES)}."
            raise argparse.ArgumentTypeError(f'there is no rule "{one_line(rule, 100)}".{hint}')
    # With no base every axiom is new, so the two names are one rule.
    return [findings.NEW_AXIOM if rule == audit.AXIOM else rule for rule in rules]


def _check_rules(arguments: argparse.Namespace) -> None:
    """Refuse a rule that could never fail, as the user would think that it had passed."""
    for rule in arguments.fail_on:
        if rule in arguments.allow:
            arguments.usage_error(f"{rule} is in both --fail-on and --allow")
        if arguments.base is None and rule not in (*_OF_ONE_TREE, *_OF_EITHER):
            arguments.usage_error(f"--fail-on {rule} needs --base")
        if arguments.base is not None and rule in _OF_ONE_TREE:
            arguments.usage_error(f"--fail-on {rule} is for a check without --base")


def _rule_of(entry: audit.Entry) -> str:
    if entry.kind in _OF_ONE_TREE:
        return entry.kind
    return findings.NEW_AXIOM if entry.kind == audit.AXIOM else entry.rule


def run(arguments: argparse.Namespace) -> int:
    """Report. Exit 1 for a rule that fails, and when anything asked for could not be read."""
    _check_rules(arguments)
    roots = [str(real(path)) for path in arguments.paths or ["."]]
    config = project_config.current_config()
    workspace.warn_of_problems(config)
    errors: list[str] = []
    if arguments.staged and arguments.base is None:
        raise CommandError("--staged needs --base, as in `--base HEAD --staged`.")
    if arguments.base is None:
        scanned, entries = _survey(roots, config, errors)
    else:
        scanned, entries = _compare(roots, arguments.base, arguments.staged, config, errors)
    for error in errors:
        print(f"tenterhook: not checked: {output.unbroken(error)}", file=sys.stderr)
    if not scanned:
        where = ", ".join(arguments.paths) or "this folder"
        raise CommandError(f"nothing was checked: found no Lean file to check in {where}.")
    for entry in entries:
        entry.file = paths.relative(entry.file, PROCESS.working_folder())
    if audit.HOLE in arguments.fail_on:
        arguments.fail_on.append(findings.UNCLOSED)  # It may hide one.
    failing = {
        _rule_of(entry)
        for entry in entries
        if entry.kind == audit.LOST or _rule_of(entry) in arguments.fail_on
    }
    failing -= set(arguments.allow)
    if arguments.json:
        found = [vars(entry) for entry in entries]
        output.print_json(
            {"base": arguments.base, "files": scanned, "findings": found, "errors": errors}
        )
    else:
        _print_report(entries, scanned, arguments.base, errors)
        if failing and (arguments.fail_on or arguments.allow):
            print(f"Failed on: {', '.join(sorted(failing))}.")
    return int(bool(errors or failing))


def _survey(roots: list[str], config: Config, errors: list[str]) -> tuple[int, list[audit.Entry]]:
    _require(roots, [])
    lemmas: set[str] = set()
    for tracking in lemma_databases.find(config):
        try:
            lemmas |= false_lemmas.names(tracking)
        except OSError as error:
            errors.append(f"false lemmas: {error}")
    reports = [
        audit.survey(Source(text, path), lemmas)
        for path, text in _read_each(trees.find_files(roots), errors)
    ]
    return len(reports), [entry for report in reports for entry in report]


def _compare(
    roots: list[str], base: str, staged: bool, config: Config, errors: list[str]
) -> tuple[int, list[audit.Entry]]:
    """The whole checkout is compared, as a theorem may have moved to a file that was not named."""
    repository = trees.Repository(roots[0], PROCESS)
    if outside := [root for root in roots if not paths.is_inside(root, repository.root)]:
        raise CommandError(f"{outside[0]} is not in the repository at {repository.root}.")
    earlier = repository.texts_at(base)
    _require(roots, list(earlier))
    exempt = config.typed("lean-validator", lean_validator.Options).exempt

    def is_wanted(path: str) -> bool:
        named = any(paths.is_inside(path, root) for root in roots)
        return named and not grants.path_matches(exempt, path, config.root)

    index = repository.texts_staged() if staged else {}
    present = set(index) if staged else {*repository.files_now(), *filter(files.status, earlier)}
    revisions = [Revision(path, earlier[path], "") for path in sorted(earlier.keys() - present)]
    unchanged = {}
    current = index.items() if staged else _read_each(sorted(present), errors)
    for path, text in current:
        if text == earlier.get(path):
            unchanged[path] = text
        else:
            revisions.append(Revision(path, earlier.get(path, ""), text))
    scanned = sum(map(is_wanted, [*unchanged, *(revision.after.path for revision in revisions)]))
    return scanned, audit.compare(revisions, unchanged, repository.root, is_wanted)


def _require(roots: list[str], known: list[str]) -> None:
    for root in roots:
        if not files.status(root) and not any(paths.is_inside(path, root) for path in known):
            raise CommandError(f"{root} does not exist.")


def _read_each(found: list[str], errors: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each readable file with its text, and count them off on a terminal."""
    on_terminal = sys.stderr.isatty() and PROCESS.getenv("TERM") != "dumb"
    drawn = 0.0
    try:
        for number, path in enumerate(found, 1):
            if on_terminal and time.monotonic() - drawn > _REDRAW_SECONDS:
                print(
                    f"{_START}Checking {number}/{len(found)}", end="", file=sys.stderr, flush=True
                )
                drawn = time.monotonic()
            try:
                yield path, trees.read(path)
            except OSError as error:
                errors.append(str(error))
    finally:
        if drawn:
            print(_ERASE, end="", file=sys.stderr, flush=True)


def _print_report(
    entries: list[audit.Entry], scanned: int, base: str | None, errors: list[str]
) -> None:
    for entry in entries:
        place = output.unbroken(f"{entry.file}:{entry.line}:{entry.column}")
        kind = output.paint(entry.kind, _STYLES.get(entry.kind, "red"))
        rule = "" if base is None else f" [{entry.rule}]"
        print(f"{place}: {kind}: {output.unbroken(entry.message)}{rule}")
    kinds = [entry.kind for entry in entries]
    if base is None:
        holes = counted(kinds.count(audit.HOLE), "hole")
        if hidden := kinds.count(audit.WARNING):
            seen = f"at least {holes}" if audit.HOLE in kinds else "holes unknown"
            holes = (
                f"{seen} (an unclosed comment or string hides code in {counted(hidden, 'file')})"
            )
        counts = f"{holes}, {counted(kinds.count(audit.FALSE_LEMMA), 'false-lemma reference')}"
        if audit.AXIOM in kinds:
            counts += f", {counted(kinds.count(audit.AXIOM), 'axiom')}"
    else:
        counts = (
            f"{counted(kinds.count(audit.LOST), 'proof')} lost since {base},"
            f" {counted(kinds.count(audit.WARNING), 'warning')}"
        )
    unchecked = f" The check is incomplete: {counted(len(errors), 'error')}." if errors else ""
    print(f"Checked {counted(scanned, 'file')}: {counts}.{unchecked}")
