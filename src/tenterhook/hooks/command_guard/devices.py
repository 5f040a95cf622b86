"""Commands that overwrite or format a disk."""

from tenterhook.base.hints import Iterator
from tenterhook.base.patterns import Pattern
from tenterhook.hooks.command_guard import rules
from tenterhook.shell import file_uses, scope
from tenterhook.shell.programs import Program

# Loop devices and RAM disks are left out: they are made to be scribbled on.
_DISK = Pattern(
    r"/dev/(?:(?:[shv]|xv)d[a-z*?\[{\0]|(?:nvme|mmcblk|md|r?disk|dm-)[\d*?\[{\0]"
    r"|(?:mapper|disk|md)/.|(?:k?mem|root)$)"
)
_FORMATTERS = ("mkfs", "mke2fs", "mkswap", "mkdosfs", "mkntfs", "newfs", "blkdiscard")
# Programs that only show a disk, unless they are given one of these words.
_ERASING_WORDS = {
    "cryptsetup": ("luksFormat", "erase", "luksErase"),
    "nvme": ("format", "sanitize"),
    "parted": ("mklabel", "mktable", "rm"),
    "sfdisk": ("--delete",),
    "sgdisk": ("-Z", "-z", "-o", "--zap", "--zap-all", "--clear"),
    "wipefs": ("-a", "-af", "-fa", "--all"),
}
_DISKUTIL_ERASING = ("erasedisk", "zerodisk", "randomdisk", "partitiondisk", "secureerase")


def find(programs: list[Program]) -> Iterator[rules.Finding]:
    """Yield a finding for each disk that is written to."""
    for program in programs:
        action = "".join(program.arguments[:1]).lower()
        if program.name == "diskutil" and action in _DISKUTIL_ERASING:
            yield rules.broken_by(program, rules.RAW_DEVICE, "erase a disk")
        written = [(use.word, use.folder) for use in file_uses.of(program) if use.writes]
        if _erases(program):
            written += [(word, program.folder) for word in program.arguments]
        for word, folder in written:
            if _DISK.match(path := scope.absolute(word, folder) or word):
                effect = f"overwrite the device {rules.shown(path)}"
                yield rules.broken_by(program, rules.RAW_DEVICE, effect, path)


def _erases(program: Program) -> bool:
    if program.name.startswith(_FORMATTERS):
        return True
    given = set(program.arguments)
    is_trial = "-n" in given or "--no-act" in given
    return not is_trial and not given.isdisjoint(_ERASING_WORDS.get(program.name, ()))
