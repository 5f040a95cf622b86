"""Telling whether a finding is stored already, by this program or by math-forge's scripts."""

from tenterhook.base.hints import Iterable
from tenterhook.forge.findings import Row

COLUMNS = (
    *("finding_type", "title", "problem_id", "why_failed", "theorem_name", "theorem_statement"),
    *("source_slot", "source_submission_uuid", "source_file"),
)
_Key = tuple[str, ...]


class Known:
    """A set of findings."""

    def __init__(self, stored: Iterable[Row]) -> None:
        self._keys: set[_Key] = set()
        for finding in stored:
            self.add(finding)

    def add(self, finding: Row) -> None:
        """Remember a finding. It also stands for the outcome of the job that it came from."""
        self._keys |= {_own_key(finding), _job_key(finding)}
        if finding.get("theorem_name") and finding.get("source_file"):
            self._keys.add(_key(finding, "theorem_name", "source_slot"))  # Read from a result.

    def __contains__(self, finding: Row) -> bool:
        keys = {_own_key(finding)}
        if finding.get("source_file"):
            keys.add(_key(finding, "source_file"))
        if finding.get("theorem_name") and finding.get("source_slot"):
            keys.add(_key(finding, "theorem_name", "source_slot"))
        return not keys.isdisjoint(self._keys)


def _own_key(finding: Row) -> _Key:
    if finding["finding_type"] == "false_lemma":
        return _key(finding, "title")
    if finding.get("theorem_name"):
        if finding.get("source_submission_uuid"):
            return _key(finding, "theorem_name", "source_submission_uuid")
        return _key(finding, "theorem_name", "source_slot", "theorem_statement")
    if finding.get("why_failed") or str(finding["title"]).startswith("FAILED: "):
        return _key(finding, "title", "problem_id", "why_failed")
    return _job_key(finding)


def _job_key(finding: Row) -> _Key:
    # The job's id comes first, because file names are not unique.
    sources = ("source_submission_uuid", "source_file")
    return _key(finding, next(filter(finding.get, sources), "title"))


def _key(finding: Row, *columns: str) -> _Key:
    return (finding["finding_type"], *columns, *(str(finding.get(name) or "") for name in columns))
