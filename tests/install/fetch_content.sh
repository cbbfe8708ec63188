#!/usr/bin/env bash
# fetch_content.sh BUILD [whole]: the example fetches rbar from a git URL, and gets nothing but the library. Compiling
# that takes minutes, so without `whole` only the example's own file is compiled.
# shellcheck source=tests/install/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# The sources may have changes that are not committed, or come from an archive. The test may also run in a git hook.
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null
mkdir origin
for entry in "$repository"/*; do
    [[ ! -f $entry && ! ${entry##*/} =~ ^(cmake|include|src|systems|verify)$ ]] || cp -R "$entry" origin
done
quietly git -C origin init
quietly git -C origin add --all
quietly git -C origin -c user.name=test -c user.email= commit --message sources

configure_example "$repository/examples/library" "-DRBAR_URL=file://$work/origin" \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0 \
    -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON -DCMAKE_DISABLE_FIND_PACKAGE_doctest=ON

same "options" "$(grep -Eo '^(RBAR|CPACK)_\w+' example/CMakeCache.txt | xargs)" "RBAR_TAG RBAR_URL"
same "stray files" "$(find example -name 'CTest*' -o -name 'CPack*' -o -name compile_commands.json)" ""
same "what is linked" "$(ninja -C example -t targets all | sed -n 's/: CXX_.*_LINKER.*//p' | sort | xargs)" \
    "_deps/rbar-build/librbar.a bounds"
quietly cmake --install example --prefix installed
[[ ! -e installed ]] || fail "the parent installs files of rbar"

object=CMakeFiles/bounds.dir/main.cpp.o
quietly ninja -C example -v "$object"
! grep -Eo -- " (-W(all|extra|error|shadow)|-D(RBAR|HWY|TOML|FMT)\w*|-I\S*rbar-src/src)" log || fail "flags leak"

if [[ ${2-} == whole ]]; then
    cmake --build example
    check_example
fi
