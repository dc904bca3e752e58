# shellcheck shell=bash
# The set-up that the project's scripts share. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${SIGHTLINE_BUILD_DIR:-$root/build}

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Prints the packages of the named lists in deploy/packages.
listed_packages() {
    local list
    for list; do
        grep -v '^#' "$root/deploy/packages/$list.txt"
    done
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Install this system's equivalents of these Debian packages, if you lack them: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        if ! dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get -qq update >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}" >/dev/null
}

install_lists() {
    local packages
    mapfile -t packages < <(listed_packages "$@")
    # Node often comes from elsewhere, and Debian's npm would then conflict with it.
    if command -v npm >/dev/null; then
        mapfile -t packages < <(printf '%s\n' "${packages[@]}" | grep -vx npm)
    fi
    install_packages "${packages[@]}"
}

# The generator is set through the environment, which leaves an existing folder's alone.
configure() {
    CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$build" --log-level=WARNING "$@" >&2
}

# compile TARGET...
compile() {
    cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2
}

# unpack_maps ARCHIVE FOLDER [PATTERN] takes maps out of one of OpenArena's archives.
unpack_maps() {
    unzip -qnj "/usr/share/games/openarena/baseoa/$1" "maps/${3:-*.bsp}" -d "$2" >&2
}
