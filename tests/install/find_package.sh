#!/usr/bin/env bash
# The installed example builds against the installed library, without the packages that are headers alone.
# shellcheck source=tests/install/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_and_move
options=()
for package in Boost CLI11 doctest Eigen3 FastFloat nlohmann_json; do
    options+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done
# A library that was built with a sanitiser links only with the same flags.
for flags in CMAKE_CXX_FLAGS CMAKE_EXE_LINKER_FLAGS; do
    options+=("-D$flags=$(cached "$flags")")
done
# The example calls only the solver. Linking every object shows that no other module lacks a library.
library=$(find "$prefix" -name librbar.a)
options+=("-DCMAKE_EXE_LINKER_FLAGS_DEBUG=-Wl,--whole-archive \"$library\" -Wl,--no-whole-archive")

configure_example "$prefix/share/doc/rbar/examples/library" "${options[@]}" \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=
grep -qF "rbar_DIR:PATH=$prefix/" example/CMakeCache.txt || fail "another rbar was found"
quietly cmake --build example
check_example
