#!/usr/bin/env bash
# Sets up what is missing, then runs `roomsmith demo`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
bash "$root/scripts/setup.sh"
exec "$root/.venv/bin/roomsmith" demo "$@"
