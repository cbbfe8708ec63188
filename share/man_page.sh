#!/usr/bin/env bash
# man_page.sh PROGRAM: prints the man page of rbar or rbar-verify, which is made from the program's --help.
set -euo pipefail

program=$1
name=${program##*/}
help=$("$program" --help)
version=$("$program" --version)

# convert PART [COMMAND]: turns the help on standard input into one part of the page.
convert() { awk -v part="$1" -v name="$name" -v command="${2-}" -f "$(dirname "${BASH_SOURCE[0]}")/man_page.awk"; }

if [[ $name == rbar ]]; then other=rbar-verify; else other=rbar; fi
mapfile -t commands < <(sed -n '/^Subcommands:/,/^$/s/^  \([a-z-]*\) .*/\1/p' <<<"$help")

printf '.TH %s 1 "" "%s" "User Commands"\n.nh\n.ad l\n' "${name^^}" "$version"
convert head <<<"$help"
for command in "${commands[@]}"; do
    "$program" "$command" --help | convert command "$command"
done
cat <<END
.SH FILES
These are under the prefix of the installation, such as /usr or /usr/local.
.TP
.I share/doc/rbar
The manual, which starts at README.md, and CITATION.cff.
.TP
.I share/rbar/verify
Files of claims, the Coq proof, and the sources of the checker.
.SH SEE ALSO
.BR ${other//-/\\-} (1)
END
