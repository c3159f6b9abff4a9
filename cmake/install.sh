# shellcheck shell=sh
# Sourced, from the top of the checkout, by the scripts that set up a machine.

# Installs those of the named Debian packages that are missing.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "No apt-get here; assuming that you have the equivalents of: $*" >&2
        return
    fi
    missing=
    for package; do
        [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing$missing"
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
}

# GCC 16 and CMake 4.4 are newer than Debian's, so they must be on PATH already.
need_build_tools() {
    need_packages libc6-dev make
}

# Installs Python packages in a virtual environment in the folder $1.
need_python() {
    environment=$1
    shift
    need_packages python3 python3-venv
    [ -x "$environment/bin/pip" ] || python3 -m venv "$environment"
    "$environment/bin/pip" install --quiet --disable-pip-version-check "$@"
}
