#!/usr/bin/env bash
# Checks the proof beside this script with Coq, in a temporary folder. It fails unless every theorem that Assumptions.v
# names rests on no axiom and no admitted step.
set -euo pipefail

fail() {
    echo "check.sh: $1" >&2
    exit 1
}

command -v coqc >/dev/null ||
    fail "Coq is missing; on Debian 12, install coq, libcoq-mathcomp-algebra and libcoq-mathcomp-real-closed"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$(dirname -- "${BASH_SOURCE[0]}")"/*.v "$work"
cd "$work"

# Loading MathComp gives these three warnings.
compile() { coqc -w -notation-overridden,-ambiguous-paths,-redundant-canonical-projection -Q . Rbar "$1"; }

for file in $(coqdep -sort -Q . Rbar ./*.v); do
    compile "$file" >"$file.out" || fail "Coq rejects ${file#./}"
done

asked=$(grep -c '^Print Assumptions' Assumptions.v) || fail "Assumptions.v names no theorem"
closed=$(grep -cx 'Closed under the global context' Assumptions.v.out) || true
if ((closed != asked)); then
    cat Assumptions.v.out >&2
    fail "only $closed of $asked theorems are closed under the global context"
fi
sed -n 's/^Print Assumptions \(.*\)\.$/\1: closed under the global context/p' Assumptions.v
