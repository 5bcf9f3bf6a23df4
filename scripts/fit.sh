#!/usr/bin/env bash
# Fits the built-in chips to the published board runs, then brings the accuracy tables and the plot
# of docs/timing.md up to date. Its options are aivsim-fit's; see `./dev fit --help`.
set -euo pipefail

page=docs/timing.md
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Replaces the text of the code block that follows the line `<!-- NAME -->`.
splice() {
    awk -v mark="<!-- $1 -->" -v file="$2" '
        state == 2 && /^```/ { state = 0 }
        state != 2 { print }
        state == 1 { while ((getline line < file) > 0) print line; state = 2 }
        $0 == mark { state = 1 }' "$page" >"$work/page"
    cat "$work/page" >"$page"
}

cmake --build build --target aivsim-fit
case " $* " in
*" --leave-out"* | *" --help"*)
    build/aivsim-fit "$@"
    exit
    ;;
esac
build/aivsim-fit "$@" sim/chip/data/*.ini | tee "$work/fit"

cmake --build build --target aivsim
build/aivsim validate --plot docs/timing.svg >"$work/validate"
grep 'left out' "$work/fit" >"$work/left-out"
sed -n '/^family /,$p' "$work/validate" >"$work/families"
sed -n '/^row /,/^$/{/./p}' "$work/validate" >"$work/rows"
for name in left-out families rows; do
    splice "$name" "$work/$name"
done
