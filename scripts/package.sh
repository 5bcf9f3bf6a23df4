#!/usr/bin/env bash
# Makes build/aivsim_VERSION_ARCHITECTURE.deb, and prints its path. `./dev package` builds first.
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

need dpkg-dev file
cd "$root/build"
rm -f aivsim_*.deb
umask 022
quietly cpack || fail "CPack failed"
echo "$PWD"/aivsim_*.deb
