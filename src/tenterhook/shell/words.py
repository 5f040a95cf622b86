"""Splitting a POSIX or Bash command line into its simple commands. Any text is accepted."""

from __future__ import annotations

from tenterhook.base.patterns import Pattern
from tenterhook.base.record import Record
from tenterhook.shell import scope

UNKNOWN = "\0"  # Stands for a part of a word that only running the line would tell.
_DEEPEST = 20

_TOKEN = Pattern(
    r"(?s)(?P<blank>[ \t\r]++|\\\n|#[^\n]*+)"
    r"|(?P<test>\[\[\s(?:[^\]]++|\](?!\]))*+(?:\]\])?|\(\((?:[^)]++|\)(?!\)))*+(?:\)\))?)"
    r"|(?P<redirect>\d{0,3}(?:<<<|<<-|<<|<&|<>|<(?!\()|>>|>&|>\||>(?!\())|&>>?)"
    r"|(?P<operator>;;&?|;&|&&|\|\||\|&|\([ \t]*+\)|[;&|()\n])"
)
_EXPANSIONS = (
    r"|\$(?P<name>[A-Za-z_]\w*+|\d)|\$\{(?P<name>\w++)(?::?[?-][^}$`]*+)?\}"
    r"|(?P<unknown>\$\{[^}]*+\}?|\$\(\((?:[^)]++|\)(?!\)))*+\)*+|\$[?!@#*$-])"
    r"|`(?P<backticks>(?:[^`\\]++|\\.)*+)`?"
)
_BARE_PART = Pattern(
    r"""(?s)(?P<array>=\([^)]*+\)?)|(?P<bare>[^ \t\r\n;&|()<>'"\\$`=]++|=)|'(?P<text>[^']*+)'?"""
    r"""|\$'(?P<escaped>(?:[^'\\]++|\\.)*+)'?|\\\n(?P<text>)|\\(?P<text>.?)|(?P<quote>")"""
    rf"{_EXPANSIONS}|(?P<nested>[$<>]\()|(?P<text>\$)"
)
_QUOTED_PART = Pattern(
    r"""(?s)(?P<text>[^"\\$`]++)|\\\n(?P<text>)|\\(?P<text>["\\$`])|(?P<quote>")"""
    rf"{_EXPANSIONS}|(?P<nested>\$\()|(?P<text>[$\\])"
)
_OPENERS = frozenset(("if", "then", "else", "elif", "while", "until", "do", "!", "{"))
_CLOSERS = frozenset(("fi", "done", "}"))
_BRANCHING = frozenset(("if", "while", "until", "for", "select", "case"))
_MOST_LOOP_ITEMS = 30
_WILD = frozenset("*?[{")
_QUOTES = frozenset("'\"\\")
_ESCAPE = {ord(letter): f"\\{letter}" for letter in "\\*?[]{},(|)"}


class Glob(str):
    """A word that the shell expands. In its `pattern`, what was quoted has a backslash."""

    pattern: str
    only_files = False  # It matches no folder.


class Redirect(Record):
    """A file that the shell opens for a command."""

    target: str
    writes: bool
    folder: str
    takes_output: bool = False  # It gets the standard output.


class Command(Record):
    """A simple command. One that only redirects has the word `:`."""

    words: list[str]  # Without their quotes.
    fed: bool  # It is given standard input.
    redirects: list[Redirect]
    substituted: list[Command]  # The last command of each `$(...)` or `<(...)` in it.
    input: str = ""  # Its here-document or here-string.
    source: Command | None = None  # The command that is piped into it.
    known: dict[str, str] | None = None  # The variables, as they are when it starts.
    is_captured: bool = False  # It stands in a substitution.


class Limits:
    """Keeps the work on a line in proportion to its length, and records if any was left out."""

    def __init__(self, line: str, variables: dict[str, str] | None) -> None:
        self.is_exceeded = False
        self.is_at_start = True  # No command comes before, so the disk is still as it is now.
        self._left = 4 * len(line) + 100 * sum(map(len, (variables or {}).values()))

    def allow(self, size: int) -> bool:
        """Tell whether so many more characters may be made by expansion, or read again."""
        self._left -= size
        self.is_exceeded |= self._left < 0
        return self._left >= 0


def split(
    line: str, variables: dict[str, str] | None = None, limits: Limits | None = None
) -> list[Command]:
    """Return a line's commands, those in substitutions too.

    Given `variables`, those and the ones that the line itself sets are expanded, and so is `~`.
    """
    commands: list[Command] = []
    _Reader(line, variables, limits or Limits(line, variables), commands).read_list(0)
    return commands


def glob(text: str, pattern: str) -> Glob:
    """Return a word that stands for the paths that match a pattern."""
    word = Glob(text)
    word.pattern = pattern
    return word


def below(folder: str, pattern: str, *, only_files: bool) -> Glob:
    """Return a word for what a pattern matches in a folder."""
    word = glob(f"{folder}/{pattern}", f"{pattern_of(folder)}/{pattern}")
    word.only_files = only_files
    return word


def listed_by(words: list[str]) -> Glob | None:
    """Return a word for what a command prints, if it is a plain `ls`."""
    flags = "".join(words[1:])
    if words[:1] != ["ls"] or flags.strip("-1aA") or any(word[:1] != "-" for word in words[1:]):
        return None
    return glob("*", "{*,.*}" if "a" in flags.lower() else "*")


def pattern_of(word: str) -> str:
    """Return the pattern of any word. That of a plain word matches only the word."""
    return word.pattern if isinstance(word, Glob) else word.translate(_ESCAPE)


def unescaped(text: str) -> str:
    """Return text with the common escapes of `printf` and `$'...'` replaced."""
    parts = text.split("\\\\")
    return "\\".join(
        part.replace("\\n", "\n").replace("\\t", "\t").replace("\\'", "'") for part in parts
    )


def _new_command(source: Command | None = None) -> Command:
    return Command(words=[], fed=False, redirects=[], substituted=[], source=source)


class _Reader:
    def __init__(
        self, line: str, known: dict[str, str] | None, limits: Limits, commands: list[Command]
    ) -> None:
        self._line = line
        self._at = 0
        self._known = known
        self._limits = limits
        self._commands = commands
        self._heredocs: list[tuple[str, bool, Command]] = []  # Delimiter, if quoted, and reader.
        # Each open `{`, function or branch, and the variables before it.
        self._blocks: list[tuple[str, dict[str, str] | None]] = []

    def read_list(self, depth: int, *, fed: bool = False, source: Command | None = None) -> None:
        """Read commands up to the parenthesis that closes this list, or to the end."""
        if depth > _DEEPEST:
            self._at, self._limits.is_exceeded = len(self._line), True
        outside, command = self._known, _new_command(source)
        redirect, piped, in_pattern, brace = "", False, False, "group"
        while self._at < len(self._line):
            token, words = _TOKEN.match(self._line, self._at), command.words
            if token is None:
                start = self._at
                word = self._read_word(depth, command)
                if not (redirect or words or (in_pattern and word != "esac")):
                    self._follow_keyword(word)
                if redirect:
                    self._redirect(command, redirect, word, self._line[start : self._at])
                elif word == "esac" and not words:
                    in_pattern = False
                elif word == "in" and words[:1] == ["case"]:
                    command.words, in_pattern = [], True
                elif word == "{" and (not words or words[0] == "function"):
                    self._open("function" if words else brace)
                    command.words, fed, brace = [], fed or piped or bool(words), "group"
                elif word in ("while", "until") and piped and not words:
                    fed = True
                elif not in_pattern and (words or word not in _OPENERS):
                    is_split = " " in word and self._line[start + 1 : self._at].isidentifier()
                    words += word.split() if is_split and self._line[start] == "$" else [word]
                redirect = ""
                continue
            self._at, found = token.end(), token[0]
            if token.lastgroup == "redirect":
                redirect = found
                piped = piped or found.lstrip("0").startswith("<")
            elif token.lastgroup == "test":
                self._look_into(found[2:], depth, command)
                self._forget_loop_items()
            elif token.lastgroup != "operator":
                continue
            elif in_pattern:
                in_pattern = found != ")"
            elif found == "(":
                self.read_list(depth + 1, fed=fed or piped, source=command.source)
                brace = "group"
            elif found[0] == "(":
                command.words, brace = [], "function"  # They were the name of a function.
            elif found == "\n" and not (words or command.redirects):
                self._read_heredocs(depth)
            else:
                piped_on = found in ("|", "|&")
                self._add(command, fed=fed or piped, before=found)
                brace = "branch" if found in ("&&", "||") else "group"
                if found == "\n":
                    self._read_heredocs(depth)
                elif found == ")" and depth:
                    self._known = outside
                    return
                command = _new_command(
                    self._commands[-1] if piped_on and self._commands else source
                )
                piped, in_pattern = piped_on, found.startswith((";;", ";&"))
                if in_pattern:
                    self._follow_keyword("else")
        self._add(command, fed=fed or piped, before="")

    def _follow_keyword(self, word: str) -> None:
        """Keep what a branch sets from counting as known outside it."""
        if word in _BRANCHING:
            self._open("branch")
            if word != "for":
                self._forget_loop_items()
        elif (word in _CLOSERS or word in ("else", "elif", "esac")) and self._blocks:
            kind, outside = self._blocks[-1] if word in ("else", "elif") else self._blocks.pop()
            if kind != "group" and outside is not None and self._known is not None:
                merge = scope.after_function if kind == "function" else scope.common
                self._known = merge(outside, self._known)

    def _open(self, kind: str) -> None:
        self._blocks.append((kind, self._known))
        if kind == "function" and self._known:
            # It may be called from any folder, and after any variable has changed.
            self._known = {"HOME": self._known.get("HOME", UNKNOWN)}

    def _forget_loop_items(self) -> None:
        """After a test, a loop's variable may stand for only some of its items."""
        if self._blocks and self._known:
            looped = [name for name, value in self._known.items() if isinstance(value, Glob)]
            self._known = scope.without(self._known, looped) if looped else self._known

    def _add(self, command: Command, *, fed: bool, before: str) -> None:
        """Take in a command, which stands `before` an operator."""
        if command.words and command.words[0] in _CLOSERS:
            command.words = []
        if not command.words:
            if not command.redirects:
                return
            command.words = [":"]
        command.fed, command.known = fed, self._known
        self._commands.append(command)
        is_first, self._limits.is_at_start = self._limits.is_at_start, False
        if self._known is None or before in ("|", "|&", "&"):
            return
        is_tested = before in ("&&", "||")
        goes_on = is_first and not (is_tested or self._blocks)
        if goes_on and scope.cannot_enter(command.words, self._known):
            return
        self._known = scope.after(command.words, self._known)
        if command.words[:3:2] == ["for", "in"]:
            self._bind(command.words[1], command.words[3:], self._known)
        elif is_tested and command.words[0] not in ("echo", "printf"):
            self._forget_loop_items()

    def _bind(self, name: str, items: list[str], known: dict[str, str]) -> None:
        """Let a loop's variable stand for all of its items at once."""
        if 0 < len(items) <= _MOST_LOOP_ITEMS and not any(UNKNOWN in item for item in items):
            form = "{%s}" if items[1:] else "%s"
            every = glob(form % ",".join(items), form % ",".join(map(pattern_of, items)))
            self._known = scope.updated(known, {name: every})

    def _redirect(self, command: Command, operator: str, word: str, as_written: str) -> None:
        takes_output = operator.lstrip("1&").startswith(">")
        operator = operator.lstrip("0123456789")
        if operator == "<<<":
            command.input = f"{word}\n"
        elif operator in ("<<", "<<-"):
            self._heredocs.append((word, not _QUOTES.isdisjoint(as_written), command))
        elif operator[-1] != "&" or not (word.isdigit() or word in ("-", UNKNOWN)):
            folder = (self._known or {}).get("PWD", "")
            writes = ">" in operator
            command.redirects.append(
                Redirect(target=word, writes=writes, folder=folder, takes_output=takes_output)
            )

    def _read_word(self, depth: int, command: Command, *, is_text: bool = False) -> str:
        """Read one word or, if `is_text`, all that is left, in which quotes mean nothing."""
        parts: list[str] = []
        unquoted: set[int] = set()
        quoted, is_glob = is_text, False
        while part := (_QUOTED_PART if quoted else _BARE_PART).match(self._line, self._at):
            self._at, kind = part.end(), part.lastgroup
            text = part[kind or 0]
            if kind == "quote" and not is_text:
                quoted, text = not quoted, ""
            elif kind == "bare" and text[0] == "~" and self._is_home(text, parts):
                parts.append(self._value((self._known or {}).get("HOME")))
                text = text[1:]
            elif kind == "name":
                text = self._value((self._known or {}).get(text))
            elif kind == "escaped":
                text = unescaped(text)
            elif kind in ("nested", "backticks"):
                text = self._substitute(part[0], text, depth, command)
            elif kind in ("array", "unknown"):
                self._look_into(text[2:], depth, command)
                text = f"={UNKNOWN}" if kind == "array" else UNKNOWN
            if isinstance(text, Glob):
                is_glob = True
            elif not quoted and kind in ("bare", "name"):
                unquoted.add(len(parts))
                is_glob = is_glob or not _WILD.isdisjoint(text)
            parts.append(text)
        if not is_glob:
            return "".join(parts)
        escaped = (text if at in unquoted else pattern_of(text) for at, text in enumerate(parts))
        return glob("".join(parts), "".join(escaped))

    def _is_home(self, text: str, before: list[str]) -> bool:
        """Tell whether the `~` that starts some unquoted text stands for the home folder."""
        if self._known is None or (before and before[1:3] != ["="]):
            return False
        is_alone = text == "~" and self._line[self._at : self._at + 1] in " \t\r\n;&|()<>"
        return is_alone or text.startswith("~/")

    def _value(self, value: str | None) -> str:
        return value if value is not None and self._limits.allow(len(value)) else UNKNOWN

    def _substitute(self, as_written: str, text: str, depth: int, command: Command) -> str:
        """Read the commands of a substitution, and return what it is replaced with."""
        count = len(self._commands)
        if as_written[0] == "`":
            script = text.replace("\\`", "`").replace("\\$", "$")
            _Reader(script, self._known, self._limits, self._commands).read_list(depth + 1)
        else:
            self.read_list(depth + 1, fed=text == ">(")
        if len(self._commands) == count:
            return UNKNOWN
        for inner in self._commands[count:]:
            inner.is_captured = True
        command.substituted.append(last := self._commands[-1])
        is_here = last.known and last.known.get("PWD") == (self._known or {}).get("PWD")
        listed = listed_by(last.words) if is_here and not last.redirects else None
        return self._value(listed or scope.output_of(last.words, last.known or {}))

    def _look_into(self, text: str, depth: int, command: Command) -> None:
        """Read the substitutions in a construct whose own value is not worked out."""
        if "$(" in text or "`" in text:
            self._expanded(text, depth, command)

    def _expanded(self, text: str, depth: int, command: Command) -> str:
        if depth >= _DEEPEST:
            self._limits.is_exceeded = True
            return UNKNOWN
        reader = _Reader(text, self._known, self._limits, self._commands)
        return reader._read_word(depth + 1, command, is_text=True)

    def _read_heredocs(self, depth: int) -> None:
        for delimiter, is_quoted, command in self._heredocs:
            start = last = self._at
            while self._at < len(self._line):
                end = self._line.find("\n", self._at) + 1 or len(self._line)
                text, self._at = self._line[self._at : end], end
                if text.lstrip("\t").rstrip("\r\n") == delimiter:
                    break
                last = end
            body = self._line[start:last]
            command.input = body if is_quoted else self._expanded(body, depth, command)
        self._heredocs.clear()
