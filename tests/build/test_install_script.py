"""install.sh, against a release on a loopback server."""

import shutil
import subprocess

import pytest

from build import release
from tests.build.serving import serve
from tests.support.needs import need
from tests.support.program import BINARY, ROOT

NAME = f"tenterhook-{release.platform_name()}"


@pytest.fixture
def files(tmp_path):
    folder = tmp_path / "release"
    folder.mkdir()
    shutil.copy(BINARY, folder / NAME)
    release.write_checksums(folder)
    return folder


@pytest.fixture
def url(files):
    need("curl")
    with serve(files) as address:
        yield address


@pytest.fixture
def home(tmp_path):
    (tmp_path / "my home").mkdir()
    return tmp_path / "my home"


def install(home, *arguments, script=None, path="/usr/bin:/bin"):
    """Run the script as `curl ... | sh -s -- ARGUMENTS` would."""
    return subprocess.run(
        ["/bin/sh", "-s", "--", *arguments],
        input=script or (ROOT / "install.sh").read_text(),
        env={"HOME": str(home), "PATH": path},
        cwd=home,
        capture_output=True,
        text=True,
    )


def test_it_installs_and_registers_a_verified_download(home, url):
    done = install(home, "--from", f"{url}/")
    assert (done.returncode, done.stderr) == (0, "")
    assert (home / ".local/bin/tenterhook").read_bytes() == BINARY.read_bytes()
    assert ".local/bin/tenterhook" in (home / ".claude/settings.json").read_text()
    assert not list(home.glob(".tenterhook-download*"))


def test_a_released_script_knows_its_address_and_passes_options_on(home, url):
    done = install(home, "--dry-run", script=release.install_script(url))
    assert (done.returncode, done.stderr) == (0, "")
    assert "settings.json" in done.stdout
    assert not (home / ".claude").exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda files: (files / NAME).write_text("#!/bin/sh\ntouch ran\n"), "does not match"),
        (lambda files: (files / NAME).unlink(), "cannot download"),
        (lambda files: (files / "SHA256SUMS").unlink(), "cannot download"),
        (lambda files: (files / "SHA256SUMS").write_text(f"0  {NAME}.old\n"), f"has no {NAME}"),
    ],
    ids=["changed", "no binary", "no sums", "not listed"],
)
def test_a_bad_release_changes_nothing(home, files, url, damage, message):
    damage(files)
    done = install(home, f"--from={url}")
    assert done.returncode == 1
    assert message in done.stderr
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "message"), [((), "--from URL"), (("--from",), "needs a URL")]
)
def test_it_asks_for_an_address(home, arguments, message):
    done = install(home, *arguments)
    assert done.returncode == 1
    assert message in done.stderr


@pytest.mark.parametrize(
    ("tools", "message"),
    [(("sha256sum",), "neither curl nor wget"), (("curl",), "cannot be verified")],
)
def test_it_names_a_missing_tool(home, url, tmp_path, tools, message):
    (tmp_path / "bin").mkdir()
    for name in ("uname", "mktemp", "rm", "awk", "chmod", *tools):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    done = install(home, "--from", url, path=str(tmp_path / "bin"))
    assert done.returncode == 1
    assert message in done.stderr
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("translated", "message"),
    [(0, "an Intel Mac. With Python 3.11"), (1, "no tenterhook-macos-arm64")],
)
def test_a_mac_that_reports_an_intel_processor(home, files, url, tmp_path, translated, message):
    (files / "SHA256SUMS").write_text("0  tenterhook-linux-x86_64\n")
    uname = '[ "$1" = -s ] && echo Darwin || echo x86_64'
    for name, script in {"uname": uname, "sysctl": f"echo {translated}"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    done = install(home, "--from", url, path=f"{tmp_path}:/usr/bin:/bin")
    assert done.returncode == 1
    assert message in done.stderr
