#!/usr/bin/env bash
# Opens reports in headless Chromium, 1280 pixels wide. Each gets the scripts of tests/browser/ added
# to its end, which use the page as a reader would and then go on to the next. With --screenshot,
# makes docs/report.png instead.
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

chromium=${CHROMIUM:-chromium}
command -v "$chromium" >/dev/null || need chromium
need sqlite3
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync --hide-scrollbars
    --disable-background-networking --disable-component-update --enable-logging=stderr
    --user-data-dir="$folder/profile")
((EUID != 0)) || flags+=(--no-sandbox) # it will not start as root with one

# aivsim STATUS ARGUMENT... insists on that exit status.
aivsim() {
    local status=0
    "$root/build/aivsim" "${@:2}" >aivsim.log 2>&1 || status=$?
    ((status == $1)) || fail "aivsim ${*:2} exited with $status: $(<aivsim.log)"
}

if [[ ${1-} == --screenshot ]]; then
    need pngquant
    aivsim 0 run abs --shape 3000000 --tile 4096
    aivsim 0 report
    timeout 120 "$chromium" "${flags[@]}" --window-size=1200,1212 --screenshot=page.png \
        "file://$folder/report.html" >chromium.log 2>&1 || fail "$(tail -n 5 chromium.log)"
    pngquant --force --nofs --strip --output "$root/docs/report.png" 128 page.png
    exit
fi

suites=()

# page SUITE reports on the latest run or sweep.
page() {
    suites+=("$1")
    aivsim 0 report --output "$1.html"
    {
        echo '<script>'
        cat "$root"/tests/browser/{actions,looks,run-suites,sweep-suites}.js
        echo "runSuite('$1');</script>"
    } >>"$1.html"
}

# What the pages have logged.
logged() {
    sed -n 's/^\[[^]]*:CONSOLE[^]]*\] "\?//; T; s/", source: .*//; p' chromium.log
}

# check light|dark SUITE... runs them in one browser. Each may log nothing but its success.
check() {
    local browser scheme=1 list="${*:3}"
    [[ $1 == light ]] || scheme=0
    : >chromium.log
    timeout 600 "$chromium" "${flags[@]}" --window-size=1280,900 \
        --blink-settings=preferredColorScheme="$scheme" \
        "file://$folder/$2.html?theme=$1&next=${list// /,}" >/dev/null 2>>chromium.log &
    browser=$!
    while kill -0 "$browser" 2>/dev/null && ! grep -q ':CONSOLE.*"finished"' chromium.log; do
        sleep 0.2
    done
    kill "$browser" 2>/dev/null || fail "Chromium stopped: $(logged; tail -n 5 chromium.log)"
    wait "$browser" || true
    logged | sed "/^finished$/d; s/^/dev: $1: /" >&2
    [[ $(logged | grep -c '^[A-Za-z]* passed') == $(($# - 1)) && $(logged | wc -l) == "$#" ]] || exit 1
}

cp "$root"/tests/browser/*.aiv .
echo '<script>onload = () => setTimeout(() => history.back(), 50)</script>' >elsewhere.html

mv faulty.aiv '<script>.aiv'
aivsim 1 run '<script>.aiv'
sqlite3 aivsim.db "UPDATE buffers SET name = '</script><img src=x>' WHERE name = 'source'"
page faultyRun
aivsim 0 run abs --shape 100000 --trace tiles
page tilesOnly
aivsim 1 run diag_flat --shape 4096 --tile 60000 --trace none
page noTrace
printf 'local_memory 1000000\nbarrier all\n' >refused.aiv
aivsim 1 run refused.aiv
page neverStarted
aivsim 0 run abs --shape 25000000 --tile 256 --timing-only
page longRun
aivsim 0 run abs --shape 100000 --cores 1
page oneCore
aivsim 1 run races.aiv
page races
aivsim 0 run far-wait.aiv
page farWait
aivsim 1 run functions.aiv
page functions
aivsim 0 run functions.aiv --waive buffer_overrun --waive race
page waived
cp -r "$root/examples/ascendc/add" add
aivsim 0 run add --shape 20000
page folder
{
    echo 'gm x 32 dtype=float32'
    printf '# %s\n' {2..999}
    echo 'copy_in ub=0 gm=x bytes=32'
} >long.aiv
aivsim 0 run long.aiv
page longFile
sqlite3 aivsim.db 'DELETE FROM source_file_rows'
page noText

aivsim 0 sweep diag_flat --shape 128,256 --tile 1024,4096,60000 --cores 1,32 --variant simt,fill \
    --first-launch
page sweep
page comeBack
aivsim 1 sweep diag_flat --shape 100 --variant scatter --cores 1,2
page sweepWithNoWinner
aivsim 0 sweep diag_flat --shape 512,1024 --tile 2048,32768 --cores 16,32
page defaultIsTheBestRule
aivsim 0 sweep diag_flat --shape 1024 --variant fill --tile 8192,16384
page fixedVariant
aivsim 0 sweep abs --shape 1000000 --cores auto,8,16
page autoWins
aivsim 0 sweep abs --shape 1000,2000 --cores 1,2,4 --shard 1/2
page shard

check light "${suites[@]}"
check dark faultyRun races sweep
