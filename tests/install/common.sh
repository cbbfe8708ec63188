# shellcheck shell=bash
# Shared by the tests of this folder. Each takes a build folder as its first argument, and runs in a temporary folder.
set -euo pipefail

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
build=$(cd "${1:?give the build folder}" && pwd -P)
work=$(cd "$(mktemp -d)" && pwd -P)
prefix="$work/moved prefix"
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    printf 'FAILED: %s\n' "$*" >&2
    exit 1
}

# same WHAT FOUND EXPECTED
same() { [[ $2 == "$3" ]] || fail "$1: expected '$3', found '$2'"; }

# Shows the command's output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || {
        cat "$work/log" >&2
        fail "$*"
    }
}

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

# Naming the component leaves alone the install_manifest.txt of the user's own installation.
install_and_move() {
    quietly cmake --install "$build" --prefix "$work/first" --component Unspecified
    mv "$work/first" "$prefix"
}

# configure_example SOURCE [OPTION...]: into ./example, with the compiler and the libraries of the build.
configure_example() {
    quietly cmake -S "$1" -B example -G Ninja "-DCMAKE_CXX_COMPILER=$(cached CMAKE_CXX_COMPILER)" \
        "-DCMAKE_PREFIX_PATH=$prefix;$(cached CMAKE_PREFIX_PATH)" "${@:2}"
}

# Ho and Nguyen give r(2) = 4 and r(3) = 6 for Gaussian mixtures. The checker confirms all three answers.
check_example() {
    same "the example's output" "$(example/bounds gaussian example-proofs)" $'r(2) = 4\nr(3) = 6\nr(4) = 8'
    same "certificates that hold" "$("$build/bin/rbar-verify" example-proofs/*.json | grep -c ': holds$')" 6
}

# check_programs FOLDER: uses the two programs of that folder.
check_programs() {
    quietly "$1/rbar" compute -m 2..8 --certificates proofs
    same "proved values" "$(awk '$3 == "proved" { printf "%s ", $2 }' log)" "4 6 8 10 12 14 16 "
    same "certificates that hold" "$("$1/rbar-verify" proofs/*.json | grep -c ': holds$')" 14
    quietly "$1/rbar" lemma "$1/../share/rbar/verify/lemmas/conjecture.toml" -m 2..3
    quietly "$1/rbar" study quick --sizes 200,400,800 --replicates 3 -o study
    grep -qr '<svg' study/figures || fail "the study drew no figure"
}

# check_files PREFIX: the sources that belong there are installed whole, and no text names the checkout.
check_files() {
    local pair
    for pair in include:include docs:share/doc/rbar/docs LICENSE:share/doc/rbar/LICENSE verify:share/rbar/verify \
        CITATION.cff:share/doc/rbar/CITATION.cff share/completion.bash:share/bash-completion/completions/rbar \
        share/completion.bash:share/bash-completion/completions/rbar-verify; do
        quietly diff -r -x build -x 'build-*' "$repository/${pair%:*}" "$1/${pair#*:}"
    done
    [[ -x $1/share/rbar/verify/proof/check.sh ]] || fail "the proof's check.sh is not executable"
    same "files that name a folder of the build" \
        "$(grep -rIlwF -e "$repository" -e "$build" -e "$work" "$1" || true)" ""
}
