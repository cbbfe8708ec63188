#include <fmt/core.h>

#include "limits/shell.hpp"

using namespace rbar::test;

namespace {

// A sanitiser reserves terabytes of address space, so it cannot run under a cap on memory.
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || __has_feature(address_sanitizer) || \
    __has_feature(thread_sanitizer)
constexpr bool is_sanitised = true;
#else
constexpr bool is_sanitised = false;
#endif

struct Case {
    std::string line;
    std::vector<std::string> says;
};

/// The limit on CPU time only keeps a fault from hanging the tests.
void check_all(const Shell& shell, int code, const std::vector<Case>& cases, int mebibytes = 1024) {
    const std::string caps = is_sanitised ? "ulimit -t 600; " : fmt::format("ulimit -t 60 -v {}; ", mebibytes << 10);
    for (const Case& one : cases) {
        const Run result = shell(caps + one.line);
        INFO(one.line, "\n", result.err);
        CHECK(result.code == code);
        for (const std::string& part : one.says) CHECK_MESSAGE(has(result.out + result.err, part), part);
    }
}

void make_inputs(const Shell& shell) {
    shell.must(R"sh(rbar sample mild -n 300 -o data.csv
        { seq -f 'x%g' -s, 23; for i in $(seq 40); do seq -s, $((i * i)) "$i" $((i * i + 22 * i)); done; } > wide.csv
        formula() { printf '[system]\nunknowns = ["x"]\nequations = ["%s"]\n' "$2" > "$1.toml"; }
        formula power 'x^1001'
        formula nested "$(printf '(%.0s' $(seq 101))x$(printf ')%.0s' $(seq 101))"
        formula long "x$(printf ' + x%.0s' $(seq 25000))"
        formula tower '((9^1000)^1000)^1000*x'
        formula decimal '1e10001*x'
        formula slow "$(printf '(x + 3)^1000*(x - 5)^1000 + %.0s' $(seq 3000))1"
        experts=$(printf '{beta0=0, beta1=[0], a=[0], b=%d, sigma2=1},' $(seq 317))
        printf 'model = "softmax"\nexperts = [%s]\n' "$experts" > many.toml
        head -c 4194305 /dev/zero | tr '\0' '#' > large.toml)sh");
}

}  // namespace

TEST_CASE("an option just past its limit is refused with the value and the limit") {
    const std::pair<const char*, long> options[] = {
        {"compute -m", 1000},
        {"compute -m 2 -d", 1000},
        {"compute -m 2 --against", 1000},
        {"compute -m 2 --digits", 10000},
        {"compute -m 2 --threads", 1024},
        {"compute -m 2 --seed", 2147483647},
        {"solve -m 2 -r", 20000},
        {"system -r 2 -m", 1000},
        {"derive -m", 20},
        {"path -m", 20},
        {"fit data.csv -k", 32},
        {"fit data.csv -k 2 --starts", 100000},
        {"fit data.csv -k 2 --max-iterations", 1000000000},
        {"fit data.csv -k 2 --header", 1000000},
        {"select data.csv --max-k", 32},
        {"study quick -o out --replicates", 100000},
        {"route clusters --seeds", 10000},
        {"route clusters --steps", 10000000},
        {"route clusters --batch", 4096},
        {"route clusters -M", 64},
        {"route clusters --layers", 8},
        {"route clusters --width", 1024},
        {"route clusters -T", 64},
        {"route clusters --draws", 1000},
        {"route clusters --clusters", 64},
        {"route clusters -d", 256},
    };
    std::vector<Case> cases;
    for (const auto& [words, most] : options)
        cases.push_back({fmt::format("rbar {} {}", words, most + 1), {std::to_string(most + 1), std::to_string(most)}});
    check_all(Shell(), 2, cases);
}

TEST_CASE("a file past a limit, and legal values that are huge together, are refused and leave nothing") {
    const Shell shell;
    make_inputs(shell);
    check_all(shell, 2,
              {
                  {"rbar solve power.toml", {"1001", "1000"}},
                  {"rbar solve nested.toml", {"limit of 100"}},
                  {"rbar solve long.toml", {"100001", "100000"}},
                  {"rbar solve tower.toml", {"bits", "limit of 10000000"}},
                  {"rbar solve decimal.toml", {"10001", "10000"}},
                  {"rbar solve large.toml", {"limit of 4194304 bytes"}},
                  {"rbar solve /dev/zero", {"limit of 4194304 bytes"}},
                  {"rbar system -m 1000 -r 20000 -d 1000", {"terms", "limit of"}},
                  {"rbar system -m 2 -r 20000", {"terms", "limit of 1000000"}},
                  {"rbar derive -m 20 -d 21", {"44 parameters", "limit of 42"}},
                  {"rbar sample mild -n 100000001", {"100000001 rows", "limit of 200000000"}},
                  {"rbar fit wide.csv -k 32", {"1504 parameters", "limit of 1500"}},
                  {"rbar loss many.toml many.toml", {"100489 pairs", "limit of 100000"}},
                  {"rbar select wide.csv --max-k 32", {"1504 parameters", "limit of 1500"}},
                  {"rbar study quick -o out --sizes 100,100000001", {"100000001", "100000000"}},
                  {"rbar study quick -o out --sizes 100,200,300,400,500,600 --replicates 100000",
                   {"1200000 fits", "limit of 1000000"}},
                  {"rbar study quick -o out --shard 1/100001", {"100001", "limit of 100000"}},
                  {"rbar route clusters -o out -M 64 --layers 8 --width 1024 --batch 4096", {"GB", "limit is 2 GB"}},
                  {"rbar route clusters -o out --clusters 33 --then clusters", {"66 clusters", "1 to 64"}},
                  {"rbar route clusters -o out --router none", {"unknown router"}},
              });
    CHECK(!std::filesystem::exists(shell.path("out")));
}

TEST_CASE("a legal job that is far too long ends at its time limit") {
    const Shell shell;
    make_inputs(shell);
    std::vector<Case> cases = {
        {"rbar solve -m 1000 -r 20000 -d 1000 --no-theorems", {"time limit"}},
        {"rbar compute gaussian -m 1000 --against 1000", {"time limit"}},
        {"rbar solve slow.toml", {"time limit"}},
        {"rbar path -m 20 -d 19", {"time limit"}},
        {"rbar fit data.csv -k 32 --starts 100000", {"time limit"}},
        {"rbar study quick -o out --sizes 100,200,300,400,500 --replicates 100000", {"time limit"}},
        {"rbar route clusters --seeds 10000 --steps 10000000", {"80000 runs failed"}},
        {"rbar route clusters --router softmax --clusters 64 -d 256", {"time limit"}},
        {"rbar route clusters --router viterbi --draws 1000 --batch 4096 -M 64", {"time limit"}},
    };
    for (Case& one : cases) one.line += " --time-limit 0.2";
    check_all(shell, 3, cases);
}

TEST_CASE("small jobs work under a tight cap, however many threads are asked for") {
    const Shell shell;
    make_inputs(shell);
    check_all(shell, 0,
              {
                  {"rbar compute -m 2..4 --threads 1024 --certificates proofs && rbar-verify proofs/*", {"holds"}},
                  {"rbar fit data.csv -k 2 --threads 1024", {"converged"}},
                  {"rbar route clusters --router softmax --seeds 4 --steps 20 --threads 1024", {"softmax"}},
              },
              512);
}

TEST_CASE("running out of memory is said, whether in our code or in FLINT's") {
    if (is_sanitised) return;
    const Shell shell;
    shell.must(R"sh(printf '[system]\nunknowns = [%s]\nequations = ["(%s)^3"]\n' \
        "$(seq -f '"x%g"' -s, 150)" "$(seq -f x%g -s+ 150)" > big.toml)sh");
    // The least cap under which the program starts depends on its libraries.
    int mebibytes = 32;
    while (mebibytes < 1024 && shell(fmt::format("ulimit -v {}; rbar list", mebibytes << 10)).code != 0)
        mebibytes += 16;
    check_all(shell, 3,
              {
                  {"rbar sample mild -n 1e8 -o sample.csv", {"out of memory", "ulimit -v"}},
                  {"rbar system big.toml", {"out of memory", "ulimit -v"}},
                  {"rbar study quick -o out --sizes 9e7,1e8", {"out of memory"}},
              },
              mebibytes + 16);
    CHECK(shell("ls").out == "big.toml\nout\n");
    CHECK(read(shell.path("out/fits/all.jsonl")).empty());
}
