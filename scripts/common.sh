# Installing and building, for `dev` and the scripts beside this file, which source it.
# Everything here talks on standard error, so that standard output is the program's alone.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cores=$(nproc)

say() {
    echo "dev: $*" >&2
}

fail() {
    say "$@"
    exit 3
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    echo "$output" >&2
    return 1
}

has_header() {
    echo "#include <$1>" | "${CC:-cc}" -E -x c -
}

# Whether what a Debian package provides is here, however it was installed.
has_package() {
    case $1 in
    gcc) command -v "${CC:-cc}" ;;
    libc6-dev) has_header stdio.h ;;
    libsqlite3-dev) has_header sqlite3.h ;;
    libinih-dev) pkg-config --exists inih || has_header ini.h ;;
    libcsv-dev) has_header csv.h ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    make) command -v ninja || command -v make ;;
    libclang-rt-dev) compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*" ;;
    python3-numpy) /usr/bin/python3 -c 'import numpy' ;;
    clang-[0-9]*) command -v "clang++-${1#clang-}" ;;
    llvm-*-dev) [[ -f $("llvm-config-${1//[^0-9]/}" --includedir)/llvm-c/Core.h ]] ;;
    parallel) [[ $(parallel --version) == GNU* ]] ;;
    *) command -v "$1" || [[ $(dpkg-query -W -f '${db:Status-Status}' "$1") == installed ]] ;;
    esac >/dev/null 2>&1
}

# need PACKAGE... installs the ones that are missing.
need() {
    local package missing=()
    for package in "$@"; do
        has_package "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    command -v apt-get >/dev/null ||
        fail "there is no apt here; please install your system's equivalents of: ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            fail "there is no sudo here; as root, please run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    say "installing with apt: ${missing[*]}"
    local install=("${apt[@]}" install -y --no-install-recommends "${missing[@]}")
    "${install[@]}" </dev/null >/dev/null 2>&1 && return
    say "updating apt's package lists first"
    quietly "${apt[@]}" update </dev/null || say "some lists could not be updated"
    quietly "${install[@]}" </dev/null || fail "could not install ${missing[*]}"
}

build_packages=(gcc libc6-dev cmake make pkg-config libsqlite3-dev libinih-dev libcsv-dev)

# An LLVM that is here with its Clang, or else the one to install. Scalar times were fitted with 19.
llvm_version() {
    local version
    for version in 19 {30..17}; do
        has_package "clang-$version" && has_package "llvm-$version-dev" && break
        version=19
    done
    echo "$version"
}

# What compiling Ascend C needs. A build folder that was made without it learns of it here.
need_llvm() {
    local version
    version=$(llvm_version)
    need "clang-$version" "llvm-$version-dev"
    llvm_option=-DAIVSIM_LLVM_CONFIG=$(command -v "llvm-config-$version")
    if is_configured build && [[ ! -x $root/build/aivsim-compile-$version ]]; then
        configure build "$llvm_option"
    fi
}

# Goldens run under $PYTHON. Unless the user has set it, it becomes one that has NumPy.
choose_python() {
    [[ -z ${PYTHON:-} ]] || return 0
    if python3 -c 'import importlib.util as u; exit(not u.find_spec("numpy"))' 2>/dev/null; then
        export PYTHON=python3
    else
        need python3-numpy
        export PYTHON=/usr/bin/python3
    fi
}

is_configured() {
    [[ -f $root/$1/build.ninja || -f $root/$1/Makefile ]]
}

# configure FOLDER CMAKE_ARGUMENT...
configure() {
    local folder=$root/$1 generator=()
    shift
    if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    quietly cmake -S "$root" -B "$folder" "${generator[@]}" ${llvm_option:+"$llvm_option"} "$@" ||
        fail "CMake failed"
}

# compile FOLDER TARGET
compile() {
    quietly cmake --build "$root/$1" --parallel "$cores" --target "$2" </dev/null ||
        fail "the build failed"
}

# Makes build/aivsim, with the compiler of Ascend C if an argument is `ascendc`. The lock lets
# several `./dev run` start at once.
build_program() {
    {
        flock 9
        need "${build_packages[@]}"
        [[ ${1:-} != ascendc ]] || need_llvm
        [[ -x $root/build/aivsim ]] || say "building build/aivsim"
        is_configured build || configure build -DAIVSIM_TESTS=OFF
        compile build aivsim
    } 9<"$root"
}
