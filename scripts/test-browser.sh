#!/usr/bin/env bash
# Opens reports in headless Chromium. Each gets a script from tests/browser/ added to its end, which
# uses the page as a reader would. With --screenshot, makes docs/report.png instead.
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

chromium=${CHROMIUM:-chromium}
command -v "$chromium" >/dev/null || need chromium
need sqlite3
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# aivsim STATUS ARGUMENT... insists on that exit status.
aivsim() {
    local status=0
    "$root/build/aivsim" "${@:2}" >aivsim.log 2>&1 || status=$?
    ((status == $1)) || fail "aivsim ${*:2} exited with $status: $(<aivsim.log)"
}

# browse CHROMIUM_ARGUMENT... opens report.html, and prints what the page logs.
browse() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --enable-logging=stderr
        --user-data-dir="$folder/profile" --hide-scrollbars)
    ((EUID != 0)) || flags+=(--no-sandbox) # it will not start as root with one
    timeout 120 "$chromium" "${flags[@]}" "$@" "file://$folder/report.html" \
        >/dev/null 2>chromium.log || fail "Chromium failed: $(tail -n 5 chromium.log)"
    sed -n 's/^\[[^]]*:CONSOLE[^]]*\] "\?//; T; s/", source: .*//; p' chromium.log
}

# check SUITE reports on the latest run or sweep. The page may log nothing but the suite's success.
check() {
    local logged
    aivsim 0 report
    {
        echo '<script>'
        cat "$root"/tests/browser/{actions,suites}.js
        echo "runSuite('$1');</script>"
    } >>report.html
    logged=$(browse --window-size=1200,900 --dump-dom)
    if [[ $logged != passed* || $logged == *$'\n'* ]]; then
        say "$1 failed: ${logged:-the page logged nothing}"
        exit 1
    fi
    say "$1 $logged"
}

if [[ ${1-} == --screenshot ]]; then
    need pngquant
    aivsim 0 run abs --shape 3000000 --tile 4096
    aivsim 0 report
    browse --window-size=1200,1104 --screenshot=page.png
    pngquant --force --nofs --strip --output "$root/docs/report.png" 128 page.png
    exit
fi

cp "$root/tests/browser/faulty.aiv" '<script>.aiv'
aivsim 1 run '<script>.aiv'
sqlite3 aivsim.db "UPDATE buffers SET name = '</script><img src=x>' WHERE name = 'source'"
check faultyRun
aivsim 0 run abs --shape 100000 --trace tiles
check tilesOnly
aivsim 1 run diag_flat --shape 4096 --tile 60000 --trace none
check noTrace
printf 'local_memory 1000000\nbarrier all\n' >refused.aiv
aivsim 1 run refused.aiv
check neverStarted
aivsim 0 run abs --shape 25000000 --tile 256 --timing-only
check longRun
aivsim 0 sweep diag_flat --shape 128,256 --tile 1024,4096,60000 --cores 1,8 --variant simt,fill
check sweep
aivsim 1 sweep diag_flat --shape 100 --variant scatter --cores 1,2
check sweepWithNoWinner
