"""The commands of `mk` that add to the databases, creating what is missing."""

from argparse import Namespace

from tenterhook.base import text
from tenterhook.base.errors import CommandError
from tenterhook.cli import output
from tenterhook.cli.knowledge_base import display
from tenterhook.forge import recording
from tenterhook.forge.locations import Databases

_LONGEST_TITLE = 100


def init(arguments: Namespace, databases: Databases) -> int:
    """Create the knowledge base and import what tracking.db has that it lacks."""
    added, problems = recording.import_tracking(databases)
    path = databases.knowledge.path
    if arguments.json:
        output.print_json({"path": path, "added": added, "problems": problems})
    elif databases.tracking.exists():
        kinds = ", ".join(f"{count} {kind}" for kind, count in added.items())
        also = f" and {text.counted(problems, 'problem')}" if problems else ""
        print(f"Imported {sum(added.values())} new findings ({kinds}){also} into {path}")
    else:
        print(f"{path} is ready. There is no {databases.tracking.path} to import.")
    return 0


def note(arguments: Namespace, databases: Databases) -> int:
    """Record a finding."""
    description = " ".join(arguments.text).strip()
    if not description:
        raise CommandError("the note is empty. Say what was found: `mk note TEXT`.")
    finding = {
        "finding_type": arguments.type,
        "title": arguments.title.strip() or text.one_line(description, _LONGEST_TITLE),
        "description": description,
        "problem_id": arguments.problem,
        "domain_id": arguments.domain.lower(),
        "theorem_name": arguments.theorem,
        "proof_technique": arguments.technique,
        "tags": arguments.tags,
        "confidence": arguments.confidence,
    }
    number = recording.add_finding(databases, finding)
    if arguments.json:
        output.print_json({"path": databases.knowledge.path, "id": number})
    else:
        print(f"Recorded finding {number} in {databases.knowledge.path}")
    return 0


def refute(arguments: Namespace, databases: Databases) -> int:
    """Record a false lemma where the Lean guard looks for it, and as a finding."""
    name = arguments.name.strip()
    if not name or not name.isprintable() or (" " in name and "«" not in name):
        shown = display.line(name, 80)
        raise CommandError(f'"{shown}" is no Lean name. Give the statement itself as --statement.')
    if not arguments.why.strip():
        raise CommandError("--why is empty. Say why the lemma is false.")
    lemma = {
        "lemma_name": name,
        "why_false": arguments.why.strip(),
        "correct_approach": arguments.instead,
        "false_statement": arguments.statement,
        "counterexample": arguments.counterexample,
    }
    is_new = recording.add_false_lemma(databases.tracking, lemma)
    try:
        recording.add_refutation(databases, lemma)
    except OSError as error:
        done = f"{name} is recorded as false in {databases.tracking.path}"
        raise CommandError(f"{done}, but no finding was added: {error}.") from None
    if arguments.json:
        output.print_json({"path": databases.tracking.path, "name": name, "new": is_new})
    elif is_new:
        print(f"Recorded {name} as false in {databases.tracking.path}")
    else:
        print(f"{name} was already recorded as false. `mk failed {name}` shows each reason given.")
    return 0
