# shellcheck shell=bash
# Runs the tests. Debian has every tool that they use, so only a conda environment may leave any out.

has_coq() { have coqc && [[ -d $(coqc -where)/user-contrib/mathcomp/real_closed ]]; }

has_latex() { have pdflatex && have kpsewhich && kpsewhich amsthm.sty >/dev/null; }

# run_tests PRESET [CTEST OPTION...]: says last what it left out, where that is read.
run_tests() {
    local options=() without="" status=0
    if in_conda && ! has_coq; then
        without+=" coq"
        options=(--exclude-regex '^proof/')
    fi
    if in_conda && ! has_latex; then without+=" latex"; fi
    (cd "${root:?}" && RBAR_TESTS_WITHOUT=$without ctest --preset "$1" --parallel "$(job_count)" --output-on-failure \
        --no-tests=error "${options[@]}" "${@:2}") || status=$?
    if [[ $without == *coq* ]]; then say "left out: the Coq proof, because Coq with MathComp is not installed"; fi
    if [[ $without == *latex* ]]; then say "left out: compiling rbar's LaTeX, because LaTeX is not installed"; fi
    return "$status"
}

# An environment's compiler is whichever is newest, so its warnings are not errors.
test_in_conda() {
    local status=0
    install_groups product test
    build release all RBAR_TESTS
    run_tests release "$@" || status=$?
    say "left out: the lint, which needs Debian's clang 16"
    return "$status"
}
