"""Matching paths against globs as picomatch does with `dot: true`, with no pattern compiler.

A glob is read into steps, which are run from last to first over all positions of the path at
once. A set of positions is an integer whose bit N stands for "N characters are left". Nothing is
ever tried twice, so no glob takes exponential time.
"""

from tenterhook.base.hints import Any

Step = tuple[Any, ...]

# Steps: (TEXT, text), (CLASS, ranges, negated), (STAR,), (ANYTHING,), (EITHER, sequences),
# (REPEAT, steps) for once or more, and (UNLESS, steps, to_the_end), which consumes nothing.
_TEXT, _CLASS, _STAR, _ANYTHING, _EITHER, _REPEAT, _UNLESS = range(7)
_SLASH: Step = (_TEXT, "/")
_END: Step = (_UNLESS, [(_EITHER, [[(_CLASS, [], True)], [_SLASH]])], False)
_MAX_NESTING = 32
_PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_NAMED_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "ascii": "\x00-\x7f",
    "blank": " \t",
    "cntrl": "\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": "!-/:-@[-`{-~",
    "space": " \t-\r",
    "upper": "A-Z",
    "word": "a-zA-Z0-9_",
    "xdigit": "a-fA-F0-9",
}


def matches(glob: str, relative_path: str) -> bool:
    """Tell whether a glob covers the whole of a normalised path. Letter case counts."""
    if not glob or not relative_path:
        return False
    if glob == relative_path:
        return True
    start = 0
    while glob.startswith("!", start) and not glob.startswith("!(", start):
        start += 1
    negated = start % 2 == 1
    while glob.startswith("./", start):
        start += 2
    glob = glob[start:]
    if (verdict := _prefilter(glob, relative_path)) is not None:
        return verdict != negated
    starts = _Path(relative_path).run(_Reader(glob).read(), 1)
    return bool(starts >> len(relative_path)) != negated


def _prefilter(glob: str, path: str) -> bool | None:
    """Decide most globs, such as `src/**/*.{ts,tsx}`, by their literal ends; else return None."""
    rest = glob.lstrip(_PLAIN + "./-")
    head = glob[: len(glob) - len(rest)]
    front, brace, last = rest.rpartition("{")
    choices = [""]
    if brace and last.strip(_PLAIN + ",") == "}" == last[-1] and "," in last and "\\" not in front:
        rest, choices = front, last[:-1].split(",")
    middle = rest.rstrip(_PLAIN + ".")
    endings = tuple(rest[len(middle) :] + choice for choice in choices)
    if not (path.startswith(head.rstrip("/")) and path.endswith(endings)):
        return False
    is_any_depth = middle == "**/*" or glob == f"{head}**"
    return True if is_any_depth and head[-1:] in "/" and path.startswith(head) else None


def wildcard(pattern: str, text: str) -> bool:
    """Match text that is no path: `*` is any run of characters, slashes too, and `?` any one."""
    at = position = 0
    star, resume = -1, 0
    while position < len(text):
        wanted = pattern[at : at + 1]
        if wanted == "*":
            star, resume = at, position
            at += 1
        elif wanted in ("?", text[position]):
            at, position = at + 1, position + 1
        elif star >= 0:
            resume += 1
            at, position = star + 1, resume
        else:
            return False
    return not pattern[at:].strip("*")


def escape(text: str) -> str:
    """Return the glob that matches exactly this text."""
    return "".join(f"\\{letter}" if letter in '\\*?[]{}()!+@|,"' else letter for letter in text)


def ignoring_line(lines: list[str], relative_path: str) -> int | None:
    """Return which line of an ignore file covers a path, if any.

    As in git, the last line that matches decides, and nothing leaves an ignored folder. Unlike
    there, letter case does not count, and neither does a final `/**`.
    """
    parts = relative_path.lower().split("/")
    rules = list(enumerate(_from_ignore_line(line.lower()) for line in lines))
    for depth in range(1, len(parts) + 1):
        for position, (glob, is_exception, folders_only) in reversed(rules):
            if folders_only and depth == len(parts):
                continue
            if matches(glob, "/".join(parts[:depth])):
                if not is_exception:
                    return position
                break
    return None


def _from_ignore_line(line: str) -> tuple[str, bool, bool]:
    """Return a line's glob, whether it makes an exception, and whether it is for folders."""
    is_exception = line.startswith("!")
    line = line.removeprefix("!").rstrip(" ").removesuffix("/**") or "/**"
    glob = line.removesuffix("/").replace("\\(", "(").replace("\\)", ")")
    glob = "".join(f"\\{letter}" if letter in "{}()!" else letter for letter in glob)
    glob = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
    return glob, is_exception, line.endswith("/")


class _Group:
    """Braces or parentheses that are still open."""

    def __init__(self, opener: str, start: int) -> None:
        self.opener = opener
        self.start = start
        self.choices: list[list[Step]] = [[]]

    def as_text(self) -> list[Step]:
        steps: list[Step] = [(_TEXT, self.opener), *self.choices[0]]
        for choice in self.choices[1:]:
            steps += [(_TEXT, "," if self.opener == "{" else "|"), *choice]
        return steps


class _Reader:
    """Turns a glob into steps. An unclosed bracket is literal text."""

    def __init__(self, glob: str) -> None:
        self.glob = glob
        self.groups = [_Group("", 0)]
        self.last_bracket = glob.rfind("]")
        self.last_mark = max(map(glob.rfind, "./\\"))
        self.closers_from = len(glob.rstrip(")"))

    @property
    def steps(self) -> list[Step]:
        return self.groups[-1].choices[-1]

    def read(self) -> list[Step]:
        position = 0
        while position < len(self.glob):
            position = self._read_one(position)
        while len(self.groups) > 1:
            unclosed = self.groups.pop().as_text()
            self.steps.extend(unclosed)
        return self.steps

    def _read_one(self, at: int) -> int:
        glob, letter, group = self.glob, self.glob[at], self.groups[-1]
        opener = glob[at : at + 2] if letter in "?*+@!" else letter
        if opener[-1] in "({" and opener[1:] != "{" and len(self.groups) <= _MAX_NESTING:
            self.groups.append(_Group(opener, at + len(opener)))
            return at + len(opener)
        if letter == "*":
            return self._read_stars(at)
        if letter == "[" and at + 1 < self.last_bracket:
            return self._read_class(at)
        if group.opener and letter == ("," if group.opener == "{" else "|"):
            group.choices.append([])
        elif group.opener and letter == ("}" if group.opener == "{" else ")"):
            self.groups.pop()
            closed = self._braces(group, at) if letter == "}" else self._parentheses(group, at)
            self.steps.extend(closed)
        elif letter == "?":
            self.steps.append((_CLASS, [], True))
        elif letter == "\\" and at + 1 < len(glob):
            self.steps.append((_TEXT, glob[at + 1]))
            return at + 2
        else:
            self.steps.append((_TEXT, letter))
        return at + 1

    def _read_stars(self, at: int) -> int:
        glob, end = self.glob, at + 1
        while glob[end : end + 1] == "*" and (end > at + 1 or glob[end + 1 : end + 2] != "("):
            end += 1
        before = glob[at - 1] if at else "/"
        in_braces = self.groups[-1].opener == "{"
        if end - at != 2 or before not in ("/(){,}" if in_braces else "/()"):
            self.steps.append((_STAR,))
            return end
        while glob[end : end + 4] in ("/**", "/**/"):
            end += 3
        after = glob[end : end + 1]
        if after == "/" and before == "/":
            folders: Step = (_EITHER, [[], [(_ANYTHING,), _SLASH]])
            if at > 1 and self.steps[-1:] == [_SLASH] and glob[end + 1 : end + 2] not in "*":
                folders = (_EITHER, [[self.steps.pop(), folders], [_END]])
            self.steps.append(folders)
            return end + 1
        if not after and at > 1 and self.steps[-1:] == [_SLASH] and glob[at - 2] != "*":
            self.steps[-1] = (_EITHER, [[], [_SLASH, (_ANYTHING,)]])
        elif (
            after in ("/(){,}" if in_braces else "/(){")
            or glob.startswith("@(", end)
            or (not at and _is_suffix(glob[end:]))
        ):
            self.steps.append((_ANYTHING,))
        else:
            self.steps.append((_STAR,))
        return end

    def _read_class(self, at: int) -> int:
        glob = self.glob
        negated = glob[at + 1] == "^"
        first = end = at + 1 + negated
        members: list[str] = []
        while end <= self.last_bracket and (end == first or glob[end] != "]"):
            name = glob[end + 2 : end + 10].partition(":]")[0]
            if glob.startswith("[:", end) and name in _NAMED_CLASSES:
                members += _NAMED_CLASSES[name]
                end += len(name) + 4
            else:
                members.append(glob[end : end + 2] if glob[end] == "\\" else glob[end])
                end += len(members[-1])
        if end > self.last_bracket:
            self.last_bracket = -1
            self.steps.append((_TEXT, "["))
            return at + 1
        step: Step = (_CLASS, _ranges(members), negated)
        if not any(letter in "-*+?.^${}(|)[]" for letter in glob[at + 1 : end]):
            # `[id]` is also the name of a folder in several web frameworks.
            step = (_EITHER, [[step], [(_TEXT, glob[at : end + 1])]])
        self.steps.append(step)
        return end + 1

    def _braces(self, group: _Group, end: int) -> list[Step]:
        if len(group.choices) > 1:
            return [(_EITHER, group.choices)]
        if len(bounds := self.glob[group.start : end].split("..")) > 1:
            return [(_CLASS, _ranges(list("-".join(sorted(bounds)))), False)]
        return [*group.as_text(), (_TEXT, "}")]

    def _parentheses(self, group: _Group, end: int) -> list[Step]:
        either: Step = (_EITHER, group.choices)
        if group.opener == "!(":
            inner, after = self.glob[group.start : end], end + 1
            if "/" in inner:
                return [(_UNLESS, [either], True), (_ANYTHING,)]
            is_extension = after == self.last_mark and self.glob[after] == "."
            extension = _Reader(self.glob[after:]).read() if "*" in inner and is_extension else []
            return [(_UNLESS, [either, *extension], after >= self.closers_from), (_STAR,)]
        step = (_REPEAT, [either]) if group.opener in ("+(", "*(") else either
        return [(_EITHER, [[], [step]]) if group.opener in ("?(", "*(") else step]


def _is_suffix(text: str) -> bool:
    first, *parts = text.split(".")
    return not first and all(part and not part.strip(_PLAIN) for part in parts)


def _ranges(members: list[str]) -> list[str]:
    """Return a class's members, some of them escaped, as pairs of a first and last character."""
    pairs, at = [], 0
    while at < len(members):
        is_range = members[at + 1 : at + 2] == ["-"] and at + 2 < len(members)
        pairs.append(members[at][-1] + members[at + 2 * is_range][-1])
        at += 3 if is_range else 1
    return pairs


class _Path:
    """One path being matched."""

    def __init__(self, path: str) -> None:
        self.everywhere = (2 << len(path)) - 1
        self.after: dict[str, int] = {}  # The positions that follow each character.
        for left, letter in enumerate(reversed(path)):
            self.after[letter] = self.after.get(letter, 0) | 1 << left
        self.in_name = self.everywhere >> 1 & ~self.after.get("/", 0)
        self.known: dict[int, int] = {}  # What each REPEAT has reached and each UNLESS forbids.

    def run(self, steps: list[Step], ends: int) -> int:
        """Return the positions from which the steps lead to one of `ends`."""
        for step in reversed(steps):
            if not ends:
                break
            ends = self._run_one(step, ends)
        return ends

    def _run_one(self, step: Step, ends: int) -> int:
        kind, found = step[0], 0
        if kind == _TEXT:
            for letter in reversed(step[1]):
                ends = (ends & self.after.get(letter, 0)) << 1
            return ends
        if kind == _STAR:
            # The carry of an addition runs along a name and stops at its slash.
            return ((ends & self.in_name) + self.in_name) ^ self.in_name | ends
        if kind == _ANYTHING:
            return -(ends & -ends) & self.everywhere
        if kind == _CLASS:
            for letter, positions in self.after.items():
                if any(pair[0] <= letter <= pair[1] for pair in step[1]):
                    found |= positions
            return (ends & (self.in_name & ~found if step[2] else found)) << 1
        if kind == _EITHER:
            for choice in step[1]:
                found |= self.run(choice, ends)
            return found
        if kind == _REPEAT:
            while ends := self.run(step[1], ends) & ~self.known.get(id(step), 0):
                self.known[id(step)] = self.known.get(id(step), 0) | ends
                found |= ends
            return found
        if id(step) not in self.known:
            self.known[id(step)] = self.run(step[1], 1 if step[2] else self.everywhere)
        return ends & ~self.known[id(step)]
