"""The text that starts a session. Every part is bounded, so the whole stays under 500 tokens."""

import time

from tenterhook.base import text
from tenterhook.forge import jobs
from tenterhook.forge.locations import Databases, Location
from tenterhook.system import paths, sqlite

Actions = list[tuple[bool, str]]  # Whether it is about old work, and what to do.

_STALE_HOURS = 6
_FOOTER = (
    "Before you start a proof: `mk search <query>`, `mk find <problem>`, `mk failed <name>`."
    " Afterwards: `mk note <text>`, `mk refute <name> --why <text>`."
)


def prepare(databases: Databases, now: float, *, create: bool) -> tuple[str, list[str]]:
    """Return the briefing, and the error of each database that could not be read."""
    lines = [
        time.strftime("[math-forge] Session briefing (%Y-%m-%dT%H:%M:%SZ)\n", time.gmtime(now))
    ]
    actions: Actions = []
    problems: list[OSError] = []
    try:
        lines += _jobs(databases.tracking, now, actions)
    except OSError as error:
        lines.append(f"QUEUE: unknown, because {_cause('tracking.db', error)}")
        problems.append(error)
    try:
        lines.append(_findings(databases, create, actions))
    except OSError as error:
        lines.append(f"KB: unknown, because {_cause('knowledge.db', error)}")
        problems.append(error)
    ordered = [action for _, action in sorted(actions, key=lambda pair: pair[0])]
    if any(not isinstance(problem, PermissionError) for problem in problems):
        ordered.insert(0, "Try the unreadable database with `mk stats`; tell the user if it fails.")
    numbered = enumerate(ordered or ["Check what is already known with `mk search <query>`."], 1)
    lines += ["\nACTION ITEMS:", *(f"{number}. {action}" for number, action in numbered)]
    return "\n".join([*lines, "", _FOOTER]), list(map(str, problems))


def _jobs(tracking: Location, now: float, actions: Actions) -> list[str]:
    if not tracking.exists():
        return ["QUEUE: not tracked (there is no tracking.db)"]
    with sqlite.Reader(tracking.checked()) as database:
        queue = jobs.read_queue(database, now)
    if queue is None:
        return ["QUEUE: not tracked (tracking.db records no job status)"]
    actions += _actions(queue)
    return _describe(queue)


def _describe(queue: jobs.Queue) -> list[str]:
    lines = [f"QUEUE: {queue.in_flight} in-flight, {queue.open_slots} slots open"]
    if queue.abandoned:
        lines[0] += f" ({queue.abandoned} over {jobs.ABANDONED_HOURS} hours old, holding no slot)"
    unfetched = queue.unfetched
    if unfetched.newest:
        names = ", ".join(map(_label, unfetched.newest))
        more = ", newest first" if unfetched.total > len(unfetched.newest) else ""
        lines.append(f"READY TO FETCH: {names} ({unfetched.total} in total{more})")
    if queue.proven:
        listed = (
            _label(name) + (f" ({text.counted(proven, 'theorem')})" if proven else "")
            for name, proven in queue.proven
        )
        lines.append(f"RECENT PROVEN: {', '.join(listed)}")
    if queue.near_miss:
        name, proven = queue.near_miss
        lines.append(f"TOP NEAR-MISS: {_label(name)} (1 sorry, {proven} proven)")
    if unfetched.old:
        lines.append(
            f"OLD RESULTS: {unfetched.old} never verified; the newest,"
            f" {_label(unfetched.newest_old)}, is {unfetched.newest_old_days} days old"
        )
    if queue.idle_hours and queue.idle_hours > _STALE_HOURS:
        hours = int(queue.idle_hours)
        days = f" ({hours // 24} days)" if hours >= 72 else ""
        lines.append(
            f"NOTE: tracking.db may be stale: its newest activity is {hours} hours{days} old."
            " Refresh the jobs' status before relying on it."
        )
    return lines


def _actions(queue: jobs.Queue) -> Actions:
    actions = []
    if queue.unfetched.newest:
        newest = _label(queue.unfetched.newest[0])
        actions.append((False, f"Fetch and verify the finished results, {newest} first."))
    if queue.near_miss:
        close = f"Close the last sorry in {_label(queue.near_miss[0])} (more: `mk partials`)."
        actions.append((queue.near_miss_is_old, close))
    if queue.abandoned:
        check = (
            f"Check on the {text.counted(queue.abandoned, 'old job')} still marked as in flight."
        )
        actions.append((queue.abandoned_are_old, check))
    if queue.open_slots:
        slots = text.counted(queue.open_slots, "open slot")
        actions.append((False, f"Choose work for {slots} (see `mk resubmittable`)."))
    return actions


def _findings(databases: Databases, create: bool, actions: Actions) -> str:
    total, newest = 0, []
    if create and not databases.knowledge.exists():
        from tenterhook.forge import creation

        creation.ensure_knowledge(databases)
    if databases.knowledge.exists():
        with sqlite.Reader(databases.knowledge.checked()) as database:
            total = database.count("findings")
            # An import gives many findings the same time.
            order = "ORDER BY julianday(created_at) DESC, id DESC LIMIT 1"
            newest = database.records(("id", "title", "created_at"), "findings", order)
    if not total and databases.tracking.exists():
        actions.append((False, "Fill the knowledge base from tracking.db with `mk init`."))
    title = _clip(str(newest[0]["title"] or ""), 120, 20) if newest else ""
    return f"KB: {total} findings" + (title and f'; newest: "{title}"')


def _cause(name: str, error: OSError) -> str:
    if isinstance(error, sqlite.DatabaseError):
        return _clip(f"{name} {error.condition}", 200, 25)
    return _clip(f"{name} cannot be used: {error}", 300, 35)


def _label(filename: str) -> str:
    return _clip(paths.name(filename.rstrip("/")), 70, 4) or "(unnamed)"


def _clip(outside_text: str, letters: int, words: int) -> str:
    split = text.one_line(outside_text, letters).split()
    return " ".join(split[:words]) + ("…" if split[words:] else "")
