"""The Lean files under some paths, on disk and in a git revision. No hook loads this."""

from tenterhook.base import text
from tenterhook.system import files, git, paths, process
from tenterhook.system.lean_packages import is_source
from tenterhook.system.request import Request

_FILE_MODES = (b"100644", b"100755")


class GitError(OSError):
    """Git is missing, or could not answer."""


def find_files(roots: list[str]) -> list[str]:
    """Return the Lean files that absolute paths name or hold, except hidden ones and packages."""
    found = []
    for root in roots:
        if not files.is_folder(root):
            found.append(root)
            continue
        for folder, below, names in files.walk(root):
            below[:] = sorted(sub for sub in below if is_source(sub))
            found += [paths.join(folder, name) for name in sorted(names) if name[0] != "."]
    return [path for path in dict.fromkeys(found) if paths.suffix(path) == ".lean"]


def read(path: str) -> str:
    """Return a file's text with LF line ends, or raise OSError."""
    return files.read_text(path).replace("\r\n", "\n")


class Repository:
    """The git checkout around a path."""

    def __init__(self, path: str, request: Request) -> None:
        self._request = request
        self._program = process.find_program("git", request)
        if not self._program:
            raise GitError("--base needs git, which is not on PATH")
        self.root = next(folder for folder in paths.ancestors(path) if files.is_folder(folder))
        self.root = _name(self._git("rev-parse", "--show-toplevel").removesuffix(b"\n"))

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        argv = [self._program, *arguments]
        done = process.run_in_foreground(argv, self.root, stdin, self._request)
        if done.code:
            raise GitError(f"git: {text.one_line(done.stderr, 300)}")
        return done.output

    def files_now(self) -> list[str]:
        """Return the Lean files in the working tree that are tracked, or new and not ignored."""
        listed = self._git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        names = {paths.join(self.root, _name(name)) for name in listed.split(b"\0")}
        return sorted(
            path for path in names if paths.suffix(path) == ".lean" and files.status(path)
        )

    def texts_staged(self) -> dict[str, str]:
        """Return the text of each Lean file as the next commit would have it."""
        return self.texts_at(self._git("write-tree").decode().strip())

    def texts_at(self, revision: str) -> dict[str, str]:
        """Return the text of each Lean file in a revision; for `REF...`, where HEAD left REF."""
        try:
            if revision.endswith("..."):
                fork = self._git("merge-base", "--end-of-options", revision[:-3], "HEAD")
                revision = fork.decode().strip()
            tree = self._git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
        except GitError:
            raise GitError(
                f'git knows no revision "{text.one_line(revision, 100)}" in {self.root}.'
                " In a shallow clone, fetch it first."
            ) from None
        blobs = {}
        for entry in self._git("ls-tree", "-r", "-z", tree.decode().strip()).split(b"\0"):
            about, _, name = entry.partition(b"\t")
            if about.startswith(_FILE_MODES) and paths.suffix(_name(name)) == ".lean":
                blobs[paths.join(self.root, _name(name))] = about.split()[2].decode()
        asked = "\n".join([*blobs.values(), ""]).encode()
        stored = git.split_batch(self._git("cat-file", "--batch", stdin=asked))
        texts = {}
        for path, blob in blobs.items():
            if blob not in stored:
                raise GitError(f"git does not have {path} as it was in {revision}")
            texts[path] = text.decode(stored[blob]).replace("\r\n", "\n")
        return texts


def _name(raw: bytes) -> str:
    return raw.decode("utf-8", "surrogateescape")
