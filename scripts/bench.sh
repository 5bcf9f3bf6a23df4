#!/usr/bin/env bash
# Measures the program beside its baselines, in a scratch folder. docs/speed.md has the method.
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

choose_python
compile build bench
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
ln -s "$root/examples" examples
AIVSIM_CACHE=$folder/cache "$root/build/tests/bench/bench" "$root/build/aivsim" "$@"
