"""Real git checkouts."""

import subprocess

from tests.support.needs import need


def run(program, *arguments):
    need("git")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    command = ["git", *identity, *arguments]
    subprocess.run(command, cwd=program.project, env=program.environment(), check=True)


def worktree(program):
    """Make the project a repository, and return a worktree beside it."""
    run(program, "init", "-q")
    run(program, "commit", "-q", "--allow-empty", "-m", "first")
    run(program, "worktree", "add", "-q", "../worktree")
    return program.project.with_name("worktree")
