#!/usr/bin/env bash
# Brings constraints.txt, the versions that development uses, in line with pyproject.toml.
# Versions stay as they are unless you pass --upgrade or --upgrade-package NAME.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/.venv/bin:$PATH
uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-annotate --quiet \
    --custom-compile-command "bash scripts/lock.sh" --output-file constraints.txt "$@"
