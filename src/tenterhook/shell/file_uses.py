"""Which words of a command name files that it reads or writes, for the common programs."""

from tenterhook.base.hints import Callable, Iterator
from tenterhook.base.record import Record
from tenterhook.shell import find_command, options, programs, scope, words
from tenterhook.shell.programs import Program
from tenterhook.system import files, paths


class Use(Record):
    """A word that names files, and what is done to them."""

    word: str
    folder: str  # What it is relative to; empty if unknown.
    writes: bool  # Or moves, or deletes. Otherwise their content is read.
    added: str = ""  # The text that is written, where the line shows it.


_Found = Iterator[tuple[str, bool, str]]  # The word, whether it is written, and the added text.

PATCHERS = ("apply_patch", "applypatch")
# Programs that read each operand, or write each, with their options that take a value.
_READERS = {
    **dict.fromkeys(("cat", "tac", "rev", "less", "more", "zcat", "wc", "cmp", "comm"), ""),
    **dict.fromkeys(("head", "tail"), "-n -c --lines --bytes"),
    **dict.fromkeys(("bat", "batcat"), "-l -r --language --line-range"),
    **dict.fromkeys(("base64", "base32", "fold", "fmt", "nl"), "-w"),
    **dict.fromkeys(("od", "xxd", "hexdump", "strings"), "-n -l -s -t -A -N"),
    "column": "-s -c",
    "cut": "-d -f -c -b",
    "diff": "-U -x -I --exclude --label",
    "paste": "-d",
    "sort": "-k -t -o -S -T",
    "uniq": "-f -s -w",
}
_WRITERS = {
    **dict.fromkeys(("rm", "rmdir", "unlink", "tee", "sponge"), ""),
    "shred": "-n -s",
    "touch": "-d -r -t",
    "truncate": "-s -r --size",
}
_COPIERS = {
    **dict.fromkeys(("cp", "mv", "ln"), "-t -S --target-directory"),
    "install": "-t -m -o -g --target-directory",
    "rsync": "-e -f --exclude --include --filter --exclude-from --rsh",
    "scp": "-i -o -P -F -J -l -c",
}
_GREP = "-e -f -m -A -B -C -d --regexp --file --include --exclude --exclude-dir --max-count"
_RIPGREP = f"{_GREP} -g -t -T -r -j -M --glob --iglob --type --type-not --context --max-depth"
_CURL_DATA = "-d -F -H --data --data-binary --data-ascii --data-urlencode --json --form --header"
_MOST_FILTERS = 10
_LONGEST_PATCH = 1 << 20
_STREAMS = ("-", "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty")


def of(program: Program) -> list[Use]:
    """Return the uses of files by a program and by its redirections."""
    output = programs.printed(program) if program.redirects else ""
    found = [
        Use(
            word=redirect.target,
            folder=redirect.folder,
            writes=redirect.writes,
            added=output if redirect.writes else "",
        )
        for redirect in program.redirects
    ]
    if rule := _RULES.get(program.name):
        folder = programs.git_folder(program) if program.name == "git" else program.folder
        found += [
            Use(word=word, folder=folder, writes=writes, added=added)
            for word, writes, added in rule(program)
        ]
    return [use for use in found if use.word and use.word not in _STREAMS]


def given_patch(program: Program) -> str:
    """Return the patch that one of the `PATCHERS` gets, from the line or from a file."""
    source = program.source
    piped = _saved_patch(source, source.arguments) if source and source.name == "cat" else ""
    argument = "".join(program.arguments[:1])
    if words.UNKNOWN in argument and program.substituted:
        argument = programs.printed(program.substituted[0]) or argument
    return argument or program.input or _saved_patch(program, []) or piped


def filtered(folder: str, pattern: str) -> str:
    """Return a word for the files that a search's filter names directly in a folder."""
    pattern = pattern.removeprefix("**/")
    return "" if pattern[:1] in "!" else words.below(folder, pattern, only_files=True)


def _read(named: list[str]) -> _Found:
    return ((word, False, "") for word in named)


def _written(named: list[str], added: str = "") -> _Found:
    return ((word, True, added) for word in named)


def _reader(program: Program) -> _Found:
    given = options.parse(program.arguments, _READERS[program.name])
    yield from _read(given.operands)
    if program.name == "sort":
        yield from _written(given.values("-o"))


def _writer(program: Program) -> _Found:
    operands = options.parse(program.arguments, _WRITERS[program.name]).operands
    return _written(operands, program.input)


def _copier(program: Program) -> _Found:
    given = options.parse(program.arguments, _COPIERS[program.name])
    into = given.values("-t", "--target-directory") if program.name != "rsync" else []
    operands = given.operands + [folder for folder in into if folder][-1:]
    if len(operands) < 2:
        return
    *sources, target = operands
    if program.name in ("scp", "rsync"):
        sources = [word for word in sources if not _is_remote(word)]
    if program.name != "ln":
        yield from _read(sources)
    if program.name == "mv":
        yield from _written(sources)
    if program.name in ("scp", "rsync") and _is_remote(target):
        return
    is_folder = target.endswith("/") or files.is_folder(scope.absolute(target, program.folder))
    if is_folder and not given.has("-T") and paths.is_possible(target):
        yield from _written([f"{target}/{paths.name(word.rstrip('/'))}" for word in sources])
    else:
        yield from _written([target])


def _is_remote(word: str) -> bool:
    return ":" in word.partition("/")[0]


def _searcher(program: Program) -> _Found:
    is_grep = program.name.endswith("grep")
    given = options.parse(program.arguments, _GREP if is_grep else _RIPGREP)
    if given.has("--files"):
        return
    named = given.operands[not given.has("-e", "-f", "--regexp", "--file") :]
    searches_here = given.has("-r", "-R", "--recursive") if is_grep else not program.fed
    named = named or ["."] * (searches_here and "xargs" not in program.wrappers)
    yield from _read(named)
    for pattern in given.values("--include", "--glob", "--iglob", "-g")[:_MOST_FILTERS]:
        yield from _read([filtered(folder, pattern) for folder in named[:_MOST_FILTERS]])
    yield from _read(given.values("-f", "--file"))


def _sed(program: Program) -> _Found:
    # The suffix of `-i` is attached to it, or on macOS is an empty word after it.
    arguments = ["-i" if word.startswith("-i") else word for word in program.arguments if word]
    given = options.parse(arguments, "-e -f -l --expression --file")
    scripts = given.values("-e", "--expression")
    has_script = bool(scripts) or given.has("-f", "--file")
    named = given.operands[not has_script :]
    if not given.has("-i", "--in-place"):
        return _read(named)
    return _written(named, _replacements(scripts if has_script else given.operands[:1]))


def _perl(program: Program) -> _Found:
    given = options.parse(program.arguments, "-e -E -M -I")
    scripts = given.values("-e", "-E")
    if not scripts or not given.has("-p", "-n"):
        return _read([])
    if given.has("-i"):
        return _written(given.operands, _replacements(scripts))
    return _read(given.operands)


def _replacements(scripts: list[str]) -> str:
    from tenterhook.shell import sed_scripts

    return "\n".join(text for script in scripts for text in sed_scripts.added_by(script))


def _filter(program: Program) -> _Found:
    """`awk` and `jq` take a script, unless that is in a file, and then the files to read."""
    given = options.parse(program.arguments, "-f -F -v --from-file --arg --argjson --indent")
    # Of the two values of `--arg`, the second is left among the operands.
    skipped = (not given.has("-f", "--from-file")) + len(given.values("--arg", "--argjson"))
    named = [word for word in given.operands[skipped:] if not scope.assignment(word)]
    in_place = program.name == "yq" and given.has("-i", "--inplace")
    return _written(named) if in_place else _read(named)


def _source(program: Program) -> _Found:
    return _read(program.arguments[:1])


def _dd(program: Program) -> _Found:
    for name, value in filter(None, map(scope.assignment, program.arguments)):
        if name in ("if", "of"):
            yield value, name == "of", program.input if name == "of" else ""


def _curl(program: Program) -> _Found:
    given = options.parse(program.arguments, f"{_CURL_DATA} -T -o -X -u --upload-file --output")
    for value in given.values(*_CURL_DATA.split()):
        field = value if value.startswith("@") else value.partition("=")[2]
        if field.startswith(("@", "<")):
            yield field[1:].partition(";")[0], False, ""
    yield from _read(given.values("-T", "--upload-file"))
    yield from _written(given.values("-o", "--output"))


def _wget(program: Program) -> _Found:
    given = options.parse(program.arguments, "-O --output-document --post-file --body-file")
    yield from _read(given.values("--post-file", "--body-file"))
    yield from _written(given.values("-O", "--output-document"))


def _tar(program: Program) -> _Found:
    first, *rest = program.arguments or [""]
    arguments = [first if first.startswith("-") else f"-{first}", *rest]
    given = options.parse(arguments, "-f -C -T -X --file --directory --exclude")
    archives = given.values("-f", "--file")
    if not given.has("-c", "-r", "-u", "--create", "--append"):
        yield from _read(archives)
        return
    yield from _written(archives)
    below = "".join(given.values("-C", "--directory")[-1:])
    if paths.is_possible(below):
        yield from _read([paths.join(below, word) if below else word for word in given.operands])


def _zip(program: Program) -> _Found:
    arguments = program.arguments
    listed = arguments[: arguments.index("-x")] if "-x" in arguments else arguments
    operands = options.parse(listed, "-P").operands
    yield from _written(operands[:1])
    yield from _read(operands[1:])


def _find(program: Program) -> _Found:
    find = find_command.parse(program.arguments)
    return _written(find.selected if find.deletes else [])


def _git(program: Program) -> _Found:
    action, *arguments = programs.git_subcommand(program) or [""]
    given = options.parse(arguments, "-s -L --source")
    if action == "apply" and not given.has("--check", "--stat", "--numstat", "--cached"):
        yield from _patched(program, given.operands)
    elif action == "restore" and (given.has("-W", "--worktree") or not given.has("-S", "--staged")):
        yield from _written(given.operands)
    elif action == "checkout" and "--" in arguments:
        yield from _written(arguments[arguments.index("--") + 1 :])
    elif action in ("rm", "mv") and not given.has("--cached"):
        yield from _written(given.operands)
    elif action in ("add", "diff", "blame"):
        # The other operands are revisions, or whole folders of which git picks some files.
        folder = programs.git_folder(program)
        yield from _read(
            [word for word in given.operands if files.is_file(scope.absolute(word, folder))]
        )
    elif action == "show":
        yield from _read([word.partition(":")[2] for word in given.operands])


def _patch(program: Program) -> _Found:
    given = options.parse(program.arguments, "-i -p -o -r -B -F --input")
    if not given.has("--dry-run"):
        yield from _written(given.operands[:1])
        yield from _patched(program, given.operands[1:] + given.values("-i", "--input"))


def _apply_patch(program: Program) -> _Found:
    return _changed_by(given_patch(program))


def _patched(program: Program, named: list[str]) -> _Found:
    """Yield the files of a patch that is in the line, or in the first file that it names."""
    return _changed_by(_saved_patch(program, named) or program.input)


def _saved_patch(program: Program, named: list[str]) -> str:
    named = named + [redirect.target for redirect in program.redirects if not redirect.writes]
    path = scope.absolute(named[0], program.folder) if named else ""
    return files.read_part(path, 0, _LONGEST_PATCH).decode("utf-8", "replace") if path else ""


def _changed_by(text: str) -> _Found:
    from tenterhook.shell import patch_texts

    return ((path, True, added) for path, added in patch_texts.added_by(text).items())


_RULES: dict[str, Callable[[Program], _Found]] = {
    **dict.fromkeys(_READERS, _reader),
    **dict.fromkeys(_WRITERS, _writer),
    **dict.fromkeys(_COPIERS, _copier),
    **dict.fromkeys(("grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack"), _searcher),
    **dict.fromkeys(("sed", "gsed"), _sed),
    **dict.fromkeys(("awk", "gawk", "mawk", "jq", "yq"), _filter),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(PATCHERS, _apply_patch),
    "curl": _curl,
    "dd": _dd,
    "find": _find,
    "git": _git,
    "patch": _patch,
    "perl": _perl,
    "tar": _tar,
    "wget": _wget,
    "zip": _zip,
}
