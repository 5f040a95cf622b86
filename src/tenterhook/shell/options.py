"""Telling a program's options from its operands, as `getopt_long` does."""

from tenterhook.base.record import Record


class Arguments(Record):
    """A program's arguments, sorted."""

    options: list[tuple[str, str]]  # Each as `-x` or `--name`, with its value.
    operands: list[str]

    def has(self, *names: str) -> bool:
        """Tell whether any of some options is given."""
        return any(name in names for name, _ in self.options)

    def values(self, *names: str) -> list[str]:
        """Return the values of some options, in order."""
        return [value for name, value in self.options if name in names]


def parse(arguments: list[str], valued: str = "", *, in_order: bool = False) -> Arguments:
    """Sort arguments. `valued` lists the options that take a value, as in `-n -o --output`.

    With `in_order`, options end at the first operand.
    """
    takes_value = valued.split()
    options: list[tuple[str, str]] = []
    operands: list[str] = []
    rest = iter(arguments)
    for word in rest:
        if word == "--":
            operands += rest
        elif word == "-" or not word.startswith("-"):
            operands += [word, *rest] if in_order else [word]
        elif word.startswith("--"):
            name, equals, value = word.partition("=")
            options.append((name, next(rest, "") if name in takes_value and not equals else value))
        else:
            for end, letter in enumerate(word[1:], 2):
                if f"-{letter}" in takes_value:
                    options.append((f"-{letter}", word[end:] or next(rest, "")))
                    break
                options.append((f"-{letter}", ""))
    return Arguments(options=options, operands=operands)
