# shellcheck shell=bash
# Configures and builds the presets of CMakePresets.json.

build_directory() {
    if [[ $1 == release ]]; then echo "${root:?}/build"; else echo "$root/build-$1"; fi
}

options_are_on() {
    local cache=$1 option
    for option in "${@:2}"; do
        grep -q "^$option:BOOL=ON$" "$cache" || return 1
    done
}

# The stamp exists only after a configure that finished, and says where and how it ran. Without a matching stamp the
# cache may be half-written or belong to another checkout or toolchain, so it is thrown away.
configure_unlocked() {
    local preset=$1 directory stamp identity launcher="" option arguments=()
    shift
    directory=$(build_directory "$preset")
    stamp=$directory/.configured
    if have ccache; then launcher=ccache; fi
    identity="$root:$launcher$(conda_identity)"

    if [[ $(cat "$stamp" 2>/dev/null) != "$identity" || ! -f $directory/CMakeCache.txt ]]; then
        arguments+=(--fresh)
        # Without its log, Ninja trusts none of the files that it made.
        rm -rf "${directory:?}"/{.ninja_log,bin}
        if in_conda; then check_conda_groups optional || say "building without them"; fi
    elif [[ -f $directory/build.ninja && ! $root/CMakePresets.json -nt $stamp ]] &&
        options_are_on "$directory/CMakeCache.txt" "$@"; then
        return
    fi
    for option; do
        arguments+=("-D$option:BOOL=ON")
    done

    need_tools cmake
    say "configuring $directory${conda_prefix:+ with the conda environment $conda_prefix}"
    rm -f "$stamp"
    cmake -S "$root" --preset "$preset" --log-level=WARNING "-DCMAKE_CXX_COMPILER_LAUNCHER=$launcher" \
        "${arguments[@]}" || die "CMake could not configure the build"
    echo "$identity" >"$stamp"
}

# Ninja prints these two lines even when everything is up to date.
drop_idle_lines() {
    grep --text --line-buffered -v -e 'Re-checking globbed directories' -e '^ninja: no work to do' || true
}

build_unlocked() {
    local preset=$1 targets
    read -ra targets <<<"$2"
    configure_unlocked "$preset" "${@:3}"
    cmake --build "$(build_directory "$preset")" --parallel "$(job_count)" --target "${targets[@]}" |
        drop_idle_lines || die "the build failed"
}

# configure PRESET [OPTION...]: turns the options on, and leaves all others as they are.
configure() { set_up "$(build_directory "$1")/.build.lock" configure_unlocked "$@"; }

# build PRESET "TARGET..." [OPTION...]: configures if need be, and is silent if there is nothing to do.
build() { set_up "$(build_directory "$1")/.build.lock" build_unlocked "$@"; }

build_product() {
    install_product_packages
    build release "rbar-cli rbar-verify"
    record_unneeded_packages
}
