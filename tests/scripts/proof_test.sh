#!/usr/bin/env bash
# verify/proof/check.sh must reject a proof with a gap, and the checker must name theorems that it covers.
set -euo pipefail

verify=$(dirname -- "${BASH_SOURCE[0]}")/../../verify
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$verify/proof/check.sh" "$work"
printf 'From Rbar Require Main.\nPrint Assumptions Main.claim.\n' >"$work/Assumptions.v"

# expect TEXT PROOF: the script says TEXT about this proof, and succeeds only if TEXT is that the claim is closed.
expect() {
    local output status=0 wanted=1
    echo "$2" >"$work/Main.v"
    output=$("$work/check.sh" 2>&1) || status=$?
    if [[ $1 == "Main.claim: closed" ]]; then wanted=0; fi
    if [[ $status != "$wanted" || $output != *"$1"* ]]; then
        printf 'for: %s\nexpected "%s", and got exit %s with:\n%s\n' "$2" "$1" "$status" "$output"
        exit 1
    fi
}

expect "Main.claim: closed" 'Theorem claim : 1 + 1 = 2. Proof. reflexivity. Qed.'
expect "Coq rejects Main.v" 'Theorem claim : 1 + 1 = 3. Proof. reflexivity. Qed.'
expect "only 0 of 1" 'Lemma step : 1 + 1 = 3. Admitted. Theorem claim : 1 + 1 = 3. Proof. exact step. Qed.'
expect "only 0 of 1" 'Axiom step : 1 + 1 = 3. Theorem claim : 1 + 1 = 3. Proof. exact step. Qed.'

named=$(grep -oE '\b[A-Z][A-Za-z]+\.[a-z]+_[a-z_]+\b' "$verify/checker/checker.cpp")
for theorem in $named; do
    if ! grep -qFx "Print Assumptions $theorem." "$verify/proof/Assumptions.v"; then
        echo "the checker names $theorem, and Assumptions.v does not"
        exit 1
    fi
done
