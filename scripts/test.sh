#!/usr/bin/env bash
# Sets up what is missing, then lints, type-checks and tests. Arguments go to pytest: `-m slow` is the slow suite.
set -euo pipefail
cd "$(dirname "$0")/.."
bash scripts/setup.sh
.venv/bin/ruff check .
.venv/bin/ruff format --check .
.venv/bin/mypy
.venv/bin/pytest "$@"
