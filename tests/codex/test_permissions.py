"""What Codex's permission profiles keep from the agent, we do not hand it."""

import pytest

from tenterhook.hosts.codex.host import Codex
from tenterhook.hosts.command import newer_toml
from tenterhook.system.request import Request

OPEN = '[permissions.w]\nextends = ":workspace"\n'
IN_ROOTS = '[permissions.w.filesystem.":workspace_roots"]\n'
NARROW = f'default_permissions = "w"\n[permissions.w.filesystem]\n":minimal" = "read"\n{IN_ROOTS}'
NARROW += '"." = "write"\n'
NEWER_TOML = 'filesystem = { # Mine.\r\n  "~/out.md" = "deny", # Sealed }\r\n}\r\n'


@pytest.mark.parametrize(
    ("user", "project", "denied"),
    [
        ("", "", ""),
        (OPEN, "", ""),
        (f'{OPEN}{IN_ROOTS}vault = "deny"', "", "p/vault/a.md p/link.md"),
        (f'{OPEN}{IN_ROOTS}"**/*.md" = "none"', "", "p/vault/a.md p/link.md p/a.md"),
        (f'{OPEN}[permissions.w.filesystem]\n"~" = "deny"\n"~/p" = "write"', "", "out.md"),
        (NARROW, "", "out.md"),
        (f'{NARROW}[permissions.w.workspace_roots]\n"~" = true', "", ""),
        ('[permissions.filesystem]\ndeny_read = ["~/out.md"]', "", "out.md"),
        (NARROW, f'{IN_ROOTS}"a.md" = "deny"', "out.md p/a.md"),
        (NARROW, f'{OPEN}[permissions.w.filesystem]\n"~/out.md" = "read"', "out.md"),
        (OPEN + NEWER_TOML, "", "out.md"),
        ("", 'permissions = 1\ndefault_permissions = ["w"]', ""),
    ],
)
def test_profiles(tmp_path, user, project, denied):
    home = tmp_path.resolve()
    names = ["out.md", "p/a.md", "p/vault/a.md"]
    texts = {".codex/config.toml": user, "p/.codex/config.toml": project} | dict.fromkeys(names, "")
    for name, content in texts.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(content)
    (home / "p/link.md").symlink_to("vault/a.md")
    host = Codex(Request(environment={"HOME": str(home)}, folder=str(home / "p")))
    found = {name for name in [*names, "p/link.md"] if not host.mcp_may_read(str(home / name))}
    assert found == set(denied.split())


def test_an_injector_keeps_to_them(codex, program):
    program.write(program.home / ".codex/config.toml", f'{OPEN}{IN_ROOTS}"a/AGENTS.md" = "deny"')
    for folder in "ab":
        program.write(f"{folder}/AGENTS.md", f"Text of {folder}!")
        program.write(f"{folder}/x.py")
    told = codex.after_shell("cat */x.py").model
    assert ("Text of a!" in told, "Text of b!" in told) == (False, True)


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("{\n b = [\n1, # ]\n],\n c = {d = 1,},\n}", {"b": [1], "c": {"d": 1}}),
        ('{ b = \'{#,}\', c = "\\",}",\n}', {"b": "{#,}", "c": '",}'}),
        ('{ b = """\n#",\n}"""",\nc = ' + "'''\n,}\n''',}", {"b": '#",\n}"', "c": ",}\n"}),
        (r"""["\e\x41\\e", '\e']""", ["\x1bA\\e", "\\e"]),
    ],
)
def test_newer_toml(source, value):
    assert newer_toml.loads(f"# It's {{\na = {source}\n[z]\n") == {"a": value, "z": {}}
