"""Whether a rule applies, decided within the rule's own share of the time."""

from tenterhook.base import globs
from tenterhook.core import entries
from tenterhook.core.config import Config
from tenterhook.core.config_file import Problem
from tenterhook.core.context import Context
from tenterhook.core.entries import Entry
from tenterhook.core.events import Event
from tenterhook.hooks.user_rules import patterns, subjects
from tenterhook.hooks.user_rules.config import Rule
from tenterhook.system import checkouts, paths
from tenterhook.system.deadline import Budget, OverBudget, processor_seconds

# Of processor time: for one condition, and for all the rules of one file.
_CONDITION_SECONDS = 0.2
_FILE_SECONDS = 0.7


class Clock:
    """The time left to each config file, so that a project's rules cannot starve the user's."""

    def __init__(self) -> None:
        self._ends: dict[str, float] = {}

    def budget(self, entry: Entry[Rule]) -> Budget:
        """Return the limit for one condition, or raise OverBudget if no time is left."""
        now = processor_seconds()
        left = self._ends.setdefault(entry.source, now + _FILE_SECONDS) - now
        if left < 0.001:
            raise OverBudget
        return Budget(min(left, _CONDITION_SECONDS))


class Matcher:
    """Matches rules against one event."""

    def __init__(self, event: Event, context: Context) -> None:
        self.patterns = patterns.Patterns(context)
        self._context = context
        self._subjects = subjects.Subjects(event, context)
        self._clock = Clock()

    def first_fit(self, entry: Entry[Rule]) -> str:
        """Return the name of the first thing to which a rule applies, or raise OverBudget."""
        rule = entry.value
        found = self._subjects.for_rule(rule)
        if found and (rule.command or rule.files):
            with self._clock.budget(entry):
                found = [each for each in found if _fits(entry, each, self._context)]
        if not (found and rule.matches):
            return found[0].name if found else ""
        # Work that all rules share is done outside this one's budget.
        texts = [(subject.name, subjects.text_of(subject)) for subject in found]
        self.patterns.prepare(rule.matches)
        with self._clock.budget(entry):
            try:
                pattern = self.patterns.get(rule.matches)
            except ValueError as error:
                _note_bad_pattern(entry, str(error), self._context.config)
                return ""
            try:
                return next((name for name, content in texts if pattern.search(content)), "")
            except MemoryError:  # As from a pattern that only ever calls itself.
                raise OverBudget from None


def _roots(context: Context) -> list[tuple[str, str]]:
    """Return the folders at which globs start, each as named and past any links.

    The first two are the project's and its main checkout. The others are for the user's rules,
    whose root a config that appears in a subfolder must not move.
    """
    top = context.config.top
    checkout = checkouts.checkout_root(top)
    folders = (top, checkouts.main_checkout(top) or top, checkout, checkouts.repository_root(top))
    real = {folder: paths.resolve(folder) for folder in set(folders)}
    return [(folder, real[folder]) for folder in folders]


def _covers_file(entry: Entry[Rule], subject: subjects.Subject, context: Context) -> bool:
    rule, roots = entry.value, context.cached(_roots)[: 2 if entry.in_project else None]
    views = {(subject.path, root) for root, _ in roots}
    views |= {(subject.real_path, real) for _, real in roots}
    if subject.takes_folder:
        views |= {
            (inner, root)
            for path, root in views
            for inner in entries.named_inside(rule.files, path, root)
        }
    return any(entries.covers(rule.files, *view, context.request) for view in views)


def _fits(entry: Entry[Rule], subject: subjects.Subject, context: Context) -> bool:
    if entry.value.files:
        return _covers_file(entry, subject, context)
    forms = {glob := " ".join(entry.value.command.split())}
    if "{" in glob:
        from tenterhook.shell import expansion

        forms.update(expansion.choices(glob))
    forms |= {form.removesuffix(" *") for form in forms}  # `npm *` also stands for a plain `npm`.
    return any(globs.wildcard(form, command) for command in subject.commands for form in forms)


def is_valid(entry: Entry[Rule], clock: Clock, config: Config) -> bool:
    """Check a rule's pattern, and note a bad one among the config's problems."""
    if entry.value.matches:
        patterns.load_compiler()
        try:
            with clock.budget(entry):
                patterns.compile_checked(entry.value.matches)
        except (ValueError, OverBudget) as error:
            _note_bad_pattern(entry, str(error) or "compiling it takes too long", config)
            return False
    return True


def _note_bad_pattern(entry: Entry[Rule], cause: str, config: Config) -> None:
    what = f"not a valid pattern ({cause}), so this rule was ignored."
    config.problems.append(Problem(source=entry.source, key=f"{entry.place}.matches", what=what))
