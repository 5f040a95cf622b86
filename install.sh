#!/bin/sh
# Downloads a release of tenterhook, verifies it, and runs `tenterhook install`, which puts it in
# ~/.local/bin and registers it.
#
#   sh install.sh [--from URL] [OPTION...]
#
# URL is the folder that holds the release's files. The other options go to `tenterhook install`.
set -eu

# `make release RELEASE_URL=...` fills this in.
DEFAULT_URL=''

USE_PIP='With Python 3.11 or newer, install the wheel with pip instead, then run: tenterhook install'

fail() {
    echo "install.sh: $*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null 2>&1
}

platform() {
    case $(uname -s) in
        Linux) system=linux ;;
        Darwin) system=macos ;;
        *) fail "there is no download for $(uname -s). $USE_PIP" ;;
    esac
    # Under Rosetta, uname reports an Intel processor on Apple silicon.
    if [ "$system" = macos ] && [ "$(sysctl -n sysctl.proc_translated 2>/dev/null)" = 1 ]; then
        echo macos-arm64
        return
    fi
    case $(uname -m) in
        x86_64 | amd64) echo "$system-x86_64" ;;
        aarch64 | arm64) echo "$system-arm64" ;;
        *) fail "there is no download for $(uname -m). $USE_PIP" ;;
    esac
}

download() {
    if has curl; then
        curl --fail --silent --show-error --location --output "$2" "$1"
    elif has wget; then
        wget -q -O "$2" "$1"
    else
        fail "found neither curl nor wget. Install one of them."
    fi || fail "cannot download $1"
}

checksum() {
    if has sha256sum; then
        sha256sum
    elif has shasum; then
        shasum -a 256
    else
        fail "found neither sha256sum nor shasum, so the download cannot be verified."
    fi
}

main() {
    url=$DEFAULT_URL
    case ${1:-} in
        --from)
            [ $# -ge 2 ] || fail "--from needs a URL."
            url=$2
            shift 2
            ;;
        --from=*)
            url=${1#--from=}
            shift
            ;;
    esac
    [ -n "$url" ] || fail "say where the release is: sh install.sh --from URL"
    [ -d "${HOME:-}" ] || fail "HOME is not a folder."
    url=${url%/}
    name=tenterhook-$(platform)

    # Not under /tmp, where some systems let nothing run.
    folder=$(mktemp -d "$HOME/.tenterhook-download.XXXXXX")
    trap 'rm -rf "$folder"' EXIT
    trap 'exit 1' HUP INT TERM

    download "$url/SHA256SUMS" "$folder/SHA256SUMS"
    expected=$(awk -v name="$name" '$2 == name { print $1 }' "$folder/SHA256SUMS")
    if [ -z "$expected" ] && [ "$name" = tenterhook-macos-x86_64 ]; then
        fail "there is no download for an Intel Mac. $USE_PIP"
    fi
    [ -n "$expected" ] || fail "the release at $url has no $name. $USE_PIP"
    download "$url/$name" "$folder/tenterhook"
    actual=$(checksum <"$folder/tenterhook")
    [ "${actual%% *}" = "$expected" ] ||
        fail "$name does not match SHA256SUMS. Nothing was installed."

    chmod 755 "$folder/tenterhook"
    "$folder/tenterhook" install "$@"
}

# On the last line, so that a script cut short by a broken download does nothing.
main "$@"
