#!/usr/bin/env bash
# Runs clang-tidy on the C++: the headers for users' source, and the examples and tests that use them.
# Some files are only formatted: *.asc, whose <<<...>>> stock Clang cannot parse, and the trees in
# tests/ascendc that test how source is found, which hold files that must not compile.
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

tidy=clang-tidy-$(llvm_version)
need "$tidy"
cd "$root"

# The vendor's interface decides names, enumerations and public members; its style is to write
# `inline`; addresses are numbers; and a cast to half rounds, whatever the operand's type.
unwanted=(bugprone-reserved-identifier bugprone-branch-clone misc-const-correctness
    misc-include-cleaner misc-non-private-member-variables-in-classes misc-use-anonymous-namespace
    misc-use-internal-linkage performance-enum-size performance-no-int-to-ptr
    performance-unnecessary-value-param readability-redundant-inline-specifier
    readability-redundant-casting)
checks=$(printf -- '-%s,' "${unwanted[@]}")

include=ascendc/include
stand_ins=tests/ascendc/lint.h
common="-std=c++17 -w -Wno-c++11-narrowing -I$include/common -Isim/include -I."
host="$common -I$include/host"
device="$common -I$include/device -I$include/runtime -include kernel_operator.h"
device+=" -DTILING_KEY_VAR=0 -DDTYPE_X=float"
device+=" -D__DAV_VEC__ -DAIVSIM_RESERVED_WORKSPACE=0 -DAIVSIM_TOTAL_UB_KIB=1 -DAIVSIM_TMP_UB_KIB=1"
on_950="$device -D__NPU_ARCH__=3510 -D__CCE_AICORE__=310"
on_910b="$device -D__NPU_ARCH__=2201 -D__CCE_AICORE__=220"

# all_headers FOLDER... makes options that include each header there.
all_headers() {
    find "$@" -name '*.h' -not -path '*/aivsim_*' -not -path '*/library/*' | sort |
        sed 's/^/-include /' | tr '\n' ' '
}

# Each line is a file and its compiler's options.
list_jobs() {
    local file
    echo "$stand_ins -- -x c++ $host $(all_headers $include/host)"
    echo "$stand_ins -- -x c++ $on_950 $(all_headers $include/device $include/runtime)"
    echo "$stand_ins -- -x c++ $on_910b -include aivsim_runtime/prelude.h"
    while read -r file; do
        case $file in
        */op_host/*) echo "$file -- $host" ;;
        */programs/*) echo "$file -- $on_910b -D__CCE_KT_TEST__ -DFACTOR=2 -include tikicpulib.h" ;;
        *) echo "$file -- $on_950 -include $stand_ins" ;;
        esac
    done < <(find examples analysis tests/ascendc/{kernels,programs} -name '*.cpp')
}

list_jobs | sed 's/ *$//' | xargs -L 1 -P "$cores" "$tidy" --quiet --checks="$checks" \
    --extra-arg=-fno-caret-diagnostics
