#!/usr/bin/env bash
# deb.sh BUILD DEB: checks the package's files and dependencies, and uses its programs, all without installing it.
deb=$(readlink -f "${2:?give the package}")
# shellcheck source=tests/install/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

dpkg-deb --extract "$deb" root
same "the top folders" "$(ls root)" usr
same "the version" "rbar $(dpkg-deb --field "$deb" Version)" "$(root/usr/bin/rbar --version)"
same "owners" "$(dpkg-deb --contents "$deb" | awk '{ print $2 }' | sort -u)" root/root
same "files that not all can read, or that others can write" "$(find root/usr ! -perm -444 -o -perm /022)" ""
check_files root/usr
check_programs "$work/root/usr/bin"
[[ -s root/usr/share/doc/rbar/copyright ]] || fail "there is no copyright file"
for program in rbar rbar-verify; do
    same "groff's warnings" "$(gzip -dc "root/usr/share/man/man1/$program.1.gz" | groff -man -ww -z 2>&1)" ""
    [[ $(readelf -d "root/usr/bin/$program") != *PATH* ]] || fail "$program has a run path"
done

depends=$(dpkg-deb --field "$deb" Depends)
quietly apt-get install --simulate "$deb"

# needs FILE: the package that holds the file must be named in Depends.
needs() {
    local owner
    # Some packages record /lib for /usr/lib.
    owner=$(dpkg-query --search "$1" 2>/dev/null || dpkg-query --search "${1#/usr}") || fail "no package holds $1"
    owner=${owner%%:*}
    [[ " $depends," == *" ${owner/#gnuplot-*/gnuplot}"[\ ,]* ]] || fail "Depends lacks $owner, which holds $1"
}

libraries=$(readelf -d root/usr/bin/* | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort -u)
[[ $libraries == *libflint* ]] || fail "the programs' libraries could not be read"
for library in $libraries; do
    [[ $library != ld-* ]] || continue
    file=$(ldd root/usr/bin/* | awk -v name="$library" '$1 == name && !seen++ { print $3 }')
    needs "$(readlink -f "$file")"
done
needs "$(readlink -f /usr/bin/Singular)"
needs "$(readlink -f /usr/bin/gnuplot)"
needs /usr/lib/python3/dist-packages/sklearn/datasets/data/digits.csv.gz

# A program that uses the static library needs the packages of the files that CMake finds for it.
prefix=$work/root/usr
configure_example "$prefix/share/doc/rbar/examples/library"
quietly cmake --build example
check_example
linked=$(ninja -C example -t query bounds | grep -o '/usr/lib/.*\.so.*')
for file in $linked $(sed -n 's|^\w*_DIR:PATH=\(/usr/.*\)|\1|p' example/CMakeCache.txt | grep /cmake/); do
    needs "$file"
done
echo "Depends: $depends"
