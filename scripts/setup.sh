#!/usr/bin/env bash
# Makes .venv with Roomsmith and its development tools, at the versions in constraints.txt, and installs the
# system libraries that bpy needs. Safe to run again: it does only what is missing.
set -euo pipefail
cd "$(dirname "$0")/.."

apt_install() {
    command -v apt-get >/dev/null || return 0
    local absent=() package as_root=()
    for package in "$@"; do
        dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || absent+=("$package")
    done
    [ ${#absent[@]} -gt 0 ] || return 0
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${absent[@]}"
}

# bpy exists for these two Pythons alone.
find_python() {
    local name
    for name in python3.11 python3.13 python3; do
        if "$name" -c 'import sys, ensurepip; sys.exit(sys.version_info[:2] not in ((3, 11), (3, 13)))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    return 1
}

make_environment() {
    local python
    find_python >/dev/null || apt_install python3 python3-venv ca-certificates
    if python=$(find_python); then
        "$python" -m venv --clear .venv
    else
        python3 -m venv --clear build/uv
        build/uv/bin/python -m pip install --quiet uv
        build/uv/bin/uv venv --clear --seed --python 3.11 .venv
    fi
}

apt_install libxrender1 libxxf86vm1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1 libegl1
[ -x .venv/bin/pip ] || make_environment
if ! cat pyproject.toml constraints.txt | cmp -s - .venv/installed.txt; then
    echo "Installing Roomsmith into .venv. With PyTorch and Blender this takes some minutes and about 7 GB." >&2
    .venv/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
    cat pyproject.toml constraints.txt >.venv/installed.txt
fi
