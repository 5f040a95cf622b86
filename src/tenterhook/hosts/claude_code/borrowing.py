"""The base of the hosts in which we run Claude Code's hooks and send its rules."""

from tenterhook.core.host import Host


class BorrowingHost(Host):
    """A host that reads neither itself."""

    def hook_settings(self, project: str) -> list[tuple[str, bool]]:
        """Return Claude Code's settings files, lowest precedence first."""
        from tenterhook.hosts.claude_code import settings

        return settings.hook_files(project, self.request)

    def excludes_instructions(self, path: str, project: str) -> bool:
        """Tell whether a rule of Claude Code's is one that its own settings leave out."""
        if "/.claude/rules/" not in path:
            return False
        from tenterhook.hosts.claude_code import instructions

        return instructions.is_excluded(path, project, self.request)
