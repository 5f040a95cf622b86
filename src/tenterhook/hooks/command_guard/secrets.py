"""Telling which files hold keys, credentials or the variables of a `.env`."""

from tenterhook.system import files, paths

_EXAMPLES = frozenset(
    ("example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema")
)
_SOURCE_SUFFIXES = (".js", ".cjs", ".mjs", ".ts", ".py", ".go", ".rs", ".md")
_TEST_FOLDERS = frozenset(("testdata", "fixtures", "__fixtures__"))
_KEY_NAMES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_KEY_STORES = (".p12", ".pfx", ".ppk", ".jks", ".keystore")
_PUBLIC_IN_SSH = ("config", "known_hosts", "authorized_keys", "allowed_signers")
_CREDENTIALS = (
    "/.netrc", "/.git-credentials", "/.pgpass", "/.pypirc", "/.vault-token", "/credentials.json",
    "/.credentials.json", "/.aws/credentials", "/.cargo/credentials", "/.cargo/credentials.toml",
    "/.gem/credentials", "/.docker/config.json", "/.kube/config", "/gh/hosts.yml",
    "/config/master.key", "/etc/shadow", "/oauth_creds.json", "-credentials.json",
    "-oauth-tokens.json",
)  # fmt: skip
_CREDENTIAL_FOLDERS = (
    ".aws", ".azure", ".gnupg", ".kube", ".password-store", ".config/gcloud", "mcp-oauth-config",
)  # fmt: skip
_GITHUB_TOKENS = (b'"gho_', b'"ghu_', b'"github_pat_')
_LOOKED_AT = 16_384


def kind_of(path: str, project: str) -> str:
    """Return what secret a file or a folder holds, in words; nothing if it is not known to."""
    name, inside = paths.name(path).lower(), paths.relative(path, project)
    if inside != path and not _TEST_FOLDERS.isdisjoint(inside.split("/")):
        return ""
    if name.endswith((".pub", *_SOURCE_SUFFIXES)) or _is_example(name):
        return ""
    if is_env_file(path):
        return "the variables"
    in_ssh = "/.ssh/" in f"{path}/" and not name.startswith(_PUBLIC_IN_SSH)
    if in_ssh or (name.startswith(_KEY_NAMES) and "." not in name) or name.endswith(_KEY_STORES):
        return "the private keys"
    # Outside the project, `auth.json` in a hidden folder is where a program keeps its login.
    is_login = name == "auth.json" and inside == path and "/." in path
    if is_login or path.endswith(_CREDENTIALS) or _is_in_credential_folder(path):
        return "the credentials"
    return _by_content(path, name)


def is_env_file(path: str) -> bool:
    """Tell whether a path is named as a `.env` file is. A folder of that name is Python's."""
    name = paths.name(path).lower()
    if name == ".env" or name.startswith((".env.", ".env-", ".env_")):
        return not files.is_folder(path) and not _is_example(name)
    return name.endswith(".env") and files.is_file(path)


def _is_example(name: str) -> bool:
    return not _EXAMPLES.isdisjoint(name.replace("-", ".").replace("_", ".").split("."))


def _is_in_credential_folder(path: str) -> bool:
    return any(f"/{folder}/" in f"{path}/" for folder in _CREDENTIAL_FOLDERS) and not (
        path.endswith(("/.aws/config", ".conf"))
    )


def _by_content(path: str, name: str) -> str:
    """Files with these names are as often public."""
    if name.endswith((".pem", ".key")) or name.startswith(_KEY_NAMES):
        return "the private key" * (b"PRIVATE KEY" in files.read_part(path, 0, _LOOKED_AT))
    if name == "config.json":  # One host keeps its login there if the machine has no keychain.
        content = files.read_part(path, 0, _LOOKED_AT)
        return "the credentials" * any(start in content for start in _GITHUB_TOKENS)
    if name == ".npmrc":
        lines = files.read_part(path, 0, _LOOKED_AT).splitlines()
        # A token that comes from a variable is not in the file.
        return "the credentials" * any(b"_auth" in line and b"${" not in line for line in lines)
    return ""
