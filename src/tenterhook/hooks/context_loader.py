"""Starts a session with a briefing on the project's math-forge databases, and provides `mk`.

When: at the start of a session, and again after a compaction, in a project that has a `tracking.db`
or a `knowledge.db`. The model gets about 300 tokens: running jobs, results to fetch, recent proofs,
the best nearly finished one, the newest finding and what to do next. A missing `knowledge.db` is
created. There, and in any Lean project, `mk` is put on the agent's `PATH`.
"""

from tenterhook.core.actions import HIGH, Actions, SetVariables, TellModel, TellUser
from tenterhook.core.context import Context
from tenterhook.core.events import Event
from tenterhook.forge import locations
from tenterhook.forge.locations import Options as Options
from tenterhook.system import files, lean_packages, paths, runtime


def on_session_start(event: Event, options: Options, context: Context) -> Actions:
    """Brief the model, and tell the user too of a database that cannot be read."""
    databases = _databases(options, context)
    if not _uses_math_forge(databases, context):
        return
    from tenterhook.forge import briefing

    for location in (databases.tracking, databases.knowledge):
        location.apply_read_rules(context.host.may_read, context.project)
    summary, problems = briefing.prepare(databases, context.now, create=not context.dry_run)
    yield TellModel(text=summary, priority=HIGH)
    for problem in problems:
        yield TellUser(text=f"tenterhook: {problem}.", once=problem)


def on_shell_setup(event: Event, options: Options, context: Context) -> Actions:
    """Give the agent's shell an `mk` that opens the same databases as the hooks."""
    databases = _databases(options, context)
    uses_math_forge = _uses_math_forge(databases, context)
    if uses_math_forge or lean_packages.is_lean_project(context.project, event.session.cwd):
        variables = {
            locations.KNOWLEDGE_VARIABLE: databases.knowledge.path,
            locations.PROJECT_VARIABLE: context.host.project_folder() or context.project,
        }
        command = runtime.own_command()
        # In place of an old script the plugin is another's, whose scripts must stay in reach.
        plugin = context.host.plugin_folder()
        last = [paths.parent(command[0]), *([f"{plugin}/scripts"] if plugin else [])]
        yield SetVariables(
            variables=variables,
            first_on_path=_folder_of_launchers(command, context),
            add_to_path=":".join(dict.fromkeys(last)),
        )


def _folder_of_launchers(command: list[str], context: Context) -> str:
    """Return a folder that can lead the PATH, as it holds only our commands; or nothing."""
    folder = f"{context.folder()}/bin"
    if not context.folder() or ":" in folder or context.dry_run:
        return ""
    from tenterhook.forge import launchers

    try:
        launchers.write_mk(folder, command)
        if not files.is_file(f"{paths.parent(command[0])}/tenterhook"):
            launchers.write_tenterhook(folder, command)
    except OSError:
        return ""
    return folder


def _databases(options: Options, context: Context) -> locations.Databases:
    plugin = context.host.plugin_folder()
    return locations.Databases(
        context.project, options, context.config.trusted, plugin, context.request
    )


def _uses_math_forge(databases: locations.Databases, context: Context) -> bool:
    asked_for = "context-loader" in context.only
    return asked_for or databases.tracking.exists() or databases.knowledge.exists()
