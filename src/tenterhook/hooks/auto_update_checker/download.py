"""Fetching the release URL with curl or wget, as the binary has no TLS of its own."""

from tenterhook import __version__
from tenterhook.base.errors import CommandError
from tenterhook.system import process
from tenterhook.system.request import Request

_SECONDS = 10
_MAX_BYTES = 8 << 20
_MAX_REDIRECTS = 10
_USER_AGENT = f"tenterhook/{__version__}"


def fetch(url: str, request: Request) -> bytes:
    """Return the body at a URL, or raise OSError or ValueError."""
    if not url.isprintable():
        raise ValueError("the URL holds a control character")
    argv, given = _command(url, request)
    job = process.Job(argv=argv, seconds=_SECONDS, stdin=given.encode())
    job.limit = job.kill_at = _MAX_BYTES + 1
    done = process.run(job, Request(environment=_environment(request)))
    if len(done.output) > _MAX_BYTES:
        raise ValueError(f"the answer is over the limit of {_MAX_BYTES >> 20} MiB")
    if done.code is None:
        raise TimeoutError(f"the release URL did not answer within {_SECONDS} s.")
    if done.code:
        # The URL may hold a token, and wget repeats it.
        lines = [line for line in done.stderr.splitlines() if line.strip() and "://" not in line]
        raise OSError(" ".join(lines) or f"{argv[0]} ended with status {done.code}")
    return done.output


def _command(url: str, request: Request) -> tuple[list[str], str]:
    """Return curl or wget and its input, which names the URL: an argument would show in `ps`.

    Each reads none of its own config files, and has a time limit in case this process is killed.
    """
    if curl := process.find_program("curl", request):
        quoted = url.replace("\\", "\\\\").replace('"', '\\"')
        return [
            curl,
            "--disable",  # It skips .curlrc only as the first option.
            *("--silent", "--show-error", "--fail", "--globoff"),
            *("--location", "--max-redirs", str(_MAX_REDIRECTS), "--proto", "=http,https"),
            *("--max-time", str(_SECONDS + 1), "--user-agent", _USER_AGENT, "--config", "-"),
        ], f'url = "{quoted}"\n'
    if wget := process.find_program("wget", request):
        # Built with GnuTLS, wget does not read these variables itself.
        trust = {"--ca-certificate": "SSL_CERT_FILE", "--ca-directory": "SSL_CERT_DIR"}
        return [
            wget,
            *("--no-config", "--no-netrc", "--no-hsts", "--no-verbose", "--output-document=-"),
            *("--input-file=-", "--no-iri", "--no-http-keep-alive", "--tries=1"),
            f"--max-redirect={_MAX_REDIRECTS}",
            *(f"--timeout={_SECONDS + 1}", f"--user-agent={_USER_AGENT}"),
            *(f"{flag}={path}" for flag, name in trust.items() if (path := request.getenv(name))),
        ], f"{url}\n"
    raise CommandError("the update check needs curl or wget, and neither is on PATH. Install one.")


def _environment(request: Request) -> dict[str, str]:
    """Return the environment, with the proxy settings in a form that both programs obey."""
    variables = dict(request.environment)
    # curl ignores HTTP_PROXY, and wget all three in upper case.
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        if name.upper() in variables:
            variables.setdefault(name, variables[name.upper()])
    if variables.get("no_proxy") == "*":  # wget has no wildcard.
        variables.pop("http_proxy", None)
        variables.pop("https_proxy", None)
    return variables
