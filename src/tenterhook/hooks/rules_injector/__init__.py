"""Gives the agent the project's Cursor, Copilot and Claude rules for the files it works on.

When: as a session or a subagent starts, for the root's rules that always apply; after a file is
read, written or edited, for the rest. Rules are looked for in `.cursor/rules`,
`.github/instructions` and `.claude/rules` of each folder from the file up to the project's root,
and each is matched as its own tool does. Cursor's apply with `alwaysApply: true`, or when `globs`
match as in picomatch, so `*.ts` is for the root alone. Copilot's `applyTo` matches from any folder,
`**` always applies, and `excludeAgent` can keep a rule for reviews. Claude's `paths` are read like
a `.gitignore`, and a rule without them always applies. A `!` glob excludes files, and `(group)` and
`[...slug]` match folders of those names.

The root files `.github/copilot-instructions.md` and `.cursorrules` always apply, but are left out
where the project's root has instructions for the host, unless those only point to them.

Each rule goes to the model, nearest first: once per agent, and again after a compaction or a
change. One that only copies or points to a file that the agent has is left out. Nothing is taken
from outside the project, from a dependency, or from a file that the agent may not read.
"""

from tenterhook.base import text
from tenterhook.base.hints import Iterator
from tenterhook.base.jsonio import JsonObject
from tenterhook.core.actions import LOW, NORMAL, Actions, TellModel, TellUser
from tenterhook.core.context import Context
from tenterhook.core.events import Event, ToolCall
from tenterhook.core.fields import Boolean, Integer, TextList, TextTable
from tenterhook.core.state import PROJECT, State, StateError
from tenterhook.hooks.rules_injector import rules
from tenterhook.session import instruction_files, instruction_places
from tenterhook.system import files, paths

# A file that is younger could change again within one tick of the file system's clock.
_SETTLED_SECONDS = 2
_NAMES_ROOM = 1000  # Characters kept for naming the rules that do not fit into one answer.


class _Sources(TextList):
    """A list of the places that rules can come from."""

    def accepts(self, value: object) -> bool:
        return isinstance(value, list) and all(source in rules.SOURCES for source in value)

    def expected(self) -> str:
        return "a list with any of " + ", ".join(f'"{source}"' for source in rules.SOURCES)

    def schema(self) -> JsonObject:
        return {"type": "array", "items": {"enum": rules.SOURCES}}


class Options:
    """What the config can set."""

    sources = _Sources(list(rules.SOURCES), "The places to take rules from.")
    skip_root_files = Boolean(True, "Leave out other tools' root files where the host has its own.")
    skip_pointers = Boolean(True, "Leave out a rule that only points to a file that the agent has.")
    send_at_start = Boolean(True, "Send the rules that always apply before any file is touched.")
    match_by_tool = Boolean(True, "Match each rule as its own tool does. If false, all as Cursor.")
    match_file_names = Boolean(False, "Let a glob such as `*.ts` match in every folder.")
    max_characters = Integer(8000, "Cut a rule here, and point to the rest.", low=100, high=9000)
    skip_folders = TextList(
        instruction_places.DEPENDENCY_FOLDERS, "Folders that hold other people's code."
    )


class Scopes(State):
    """A cache of each rule's globs, one per line, after a line with the file's version."""

    topic = "rule-scopes"
    scope = PROJECT
    by_rule = TextTable({})


class AtStart(State):
    """What the session's last start found, which spares each subagent the search."""

    topic = "rules-at-start"
    has_none = Boolean(False)  # There are rules, but none that always applies.


def on_session_start(event: Event, options: Options, context: Context) -> Actions:
    """Offer the root's rules that always apply: the agent may never touch a file."""
    if not options.send_at_start:
        return
    found, _ = rules.find(context.project, "", options.sources, options.skip_folders)
    scopes = _scopes("", _not_the_hosts("", found, options, context), options, context)
    reasons = {rule: "this project" for rule, listed in scopes.items() if listed == [rules.ALWAYS]}
    _remember_start(context, has_none=bool(scopes) and not reasons)
    room, left_over = context.host.context_limit - _NAMES_ROOM, []
    # These can still come with the first file, so they give way to what is only said at a start.
    for name, message in _offers(reasons, LOW, event, options, context):
        if len(message.text) <= room:
            room -= len(message.text) + 2
            yield message
        else:
            left_over.append(name)
    if left_over:
        note = f"Read these rules too, which always apply to this project: {', '.join(left_over)}"
        yield TellModel(text=text.one_line(note, _NAMES_ROOM), once=note)


def on_subagent_start(event: Event, options: Options, context: Context) -> Actions:
    """Do the same for a subagent, which has none of its parent's context."""
    if not context.state(AtStart).has_none:
        yield from on_session_start(event, options, context)


def _remember_start(context: Context, *, has_none: bool) -> None:
    if (found := context.state(AtStart)).has_none != has_none:
        try:
            with found:
                found.has_none = has_none
        except StateError:
            pass  # Then each subagent searches.


def on_after_tool(event: ToolCall, options: Options, context: Context) -> Actions:
    """Offer each rule that covers a file that the call touched."""
    reasons: dict[str, str] = {}
    for path in event.touched():
        relative = instruction_places.own_path(path, context.project, options.skip_folders)
        if not relative:
            continue
        for folder in reversed(instruction_places.folders_above(relative)):
            found, too_large = rules.find(
                context.project, folder, options.sources, options.skip_folders
            )
            for source in too_large:
                notice = (
                    f"tenterhook: rules-injector searches only the first {rules.MAX_FOLDERS:,} "
                    f"subfolders of {folder}{source}. Rules in the others are not sent."
                )
                yield TellUser(text=notice, once=notice)
            found = _not_the_hosts(folder, found, options, context)
            # A rule kept in a subfolder may be written from there or from the root.
            names = list(dict.fromkeys([relative.removeprefix(folder), relative]))
            names += [paths.name(relative)] if options.match_file_names else []
            for rule, listed in _scopes(folder, found, options, context).items():
                if f"{folder}{rule}" == relative:
                    reasons[relative] = ""  # Offering it records that the agent has it.
                elif glob := rules.matching_glob(
                    listed, names, rule if options.match_by_tool else ""
                ):
                    reasons.setdefault(folder + rule, _covered(glob, folder))
    for _, message in _offers(reasons, NORMAL, event, options, context):
        yield message


def _offers(
    reasons: dict[str, str], priority: int, event: Event, options: Options, context: Context
) -> Iterator[tuple[str, TellModel]]:
    """Yield the name and text of each rule that the agent lacks, given what each one covers."""
    if not reasons:
        return
    injector = instruction_files.Injector(
        event,
        context,
        limit=options.max_characters,
        skipped=options.skip_folders,
        tidy=_body,
        priority=priority,
        skip_copies=True,
        skip_pointers=options.skip_pointers,
    )
    for name, covered in reasons.items():
        for message in injector.offer(name, f"Rule for {covered}, from {name}"):
            yield name, message


def _not_the_hosts(folder: str, found: list[str], options: Options, context: Context) -> list[str]:
    """Drop the rules that the host loads, or has its own version of, to save reading them."""
    kept = []
    for rule in found:
        path = f"{context.project}/{folder}{rule}"
        if rule in rules.ROOT_FILES:
            is_dropped = options.skip_root_files and _is_replaced(path, context)
        else:
            is_dropped = rule.startswith(rules.CLAUDE_FOLDER) and context.host.loads_instructions(
                path, None, context.project
            )
        kept += [] if is_dropped else [rule]
    return kept


def _is_replaced(root_file: str, context: Context) -> bool:
    """Tell whether the host has root instructions that do more than point to this file."""
    name, project = paths.name(root_file), context.project
    own = {
        path: instruction_files.read_start(path)
        for path in context.host.root_instructions(project)
        if not context.host.excludes_instructions(path, project)
    }
    if not any(name in content for content in own.values()):
        return bool(own)
    return not all(
        instruction_files.defers_to(name, content)
        or instruction_files.pointed_to(path, content, project)
        for path, content in own.items()
    )


def _scopes(
    folder: str, found: list[str], options: Options, context: Context
) -> dict[str, list[str]]:
    """Return the globs of each of a folder's rules."""
    if not found:
        return {}
    cache = context.state(Scopes)
    scopes, learned = {}, {}
    for rule in found:
        path = f"{context.project}/{folder}{rule}"
        if (status := files.status(path)) is None:
            continue
        version = (
            f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {options.match_by_tool}"
        )
        cached, *listed = cache.by_rule.get(path, "").split("\n")
        if cached != version:
            listed = rules.scope(
                rule, instruction_files.read_start(path), by_tool=options.match_by_tool
            )
            if context.now - status.st_mtime > _SETTLED_SECONDS:
                learned[path] = "\n".join([version, *listed])
        scopes[rule] = listed
    if learned:
        try:
            with cache:
                kept = {path: entry for path, entry in cache.by_rule.items() if files.status(path)}
                cache.by_rule = kept | learned
        except StateError:
            pass  # The rules are parsed again next time.
    return scopes


def _covered(glob: str, folder: str) -> str:
    if glob != rules.ALWAYS:
        return f"files that match {glob}"
    return f"files under {folder}" if folder else "this project"


def _body(content: str) -> str:
    from tenterhook.base import front_matter

    return front_matter.split(content)[1].strip()
