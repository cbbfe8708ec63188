#include "rbar/base/random.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>
#include <vector>

#include "support/tools.hpp"

using namespace rbar;

namespace {

constexpr int draws = 20000;

/// Kolmogorov's statistic. For a true sample it is above 1.95 once in a thousand times.
template <class Draw>
double distance_from_uniform(Draw draw) {
    std::vector<double> sample(draws);
    std::generate(sample.begin(), sample.end(), draw);
    std::sort(sample.begin(), sample.end());
    double largest = 0;
    for (int i = 0; i < draws; ++i) largest = std::max(largest, std::abs(sample[i] - (i + 0.5) / draws));
    return largest * std::sqrt(draws);
}

double normal_cdf(double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; }

}  // namespace

TEST_CASE("the stream of seed 0 starts with the known answer of Philox4x64-10") {
    Random random(0);
    CHECK(random.bits() == 0x16554d9eca36314cU);
    CHECK(random.bits() == 0xdb20fe9d672d0fdcU);
}

TEST_CASE("a stream with keys equals NumPy's Philox") {
    // NumPy adds 1 to the counter before each block.
    const std::string script = R"(
import numpy
def words(key, counter, count):
    return [int(word) for word in numpy.random.Philox(key=key, counter=(counter - 1) % 2**256).random_raw(count)]
key = 2**64 - 59
for part in (7, 2**63 + 1):
    low, high = words(key, part + 2**64, 2)
    key = low + 2**64 * high
print(*words(key, 0, 100))
)";
    const test::Run numpy = test::run({test::python(), "-c", script});
    REQUIRE_MESSAGE(numpy.code == 0, numpy.err);
    std::istringstream words(numpy.out);
    Random random(0xffffffffffffffc5U, {7, 0x8000000000000001U});
    for (int i = 0; i < 100; ++i) {
        std::uint64_t word = 0;
        words >> word;
        CHECK(random.bits() == word);
    }
}

TEST_CASE("a stream depends on its seed and on each key, in order") {
    std::set<std::uint64_t> seen;
    for (Random random :
         {Random(1), Random(2), Random(1, {0}), Random(1, {0, 0}), Random(1, {1, 2}), Random(1, {2, 1})}) {
        for (int i = 0; i < 100; ++i) seen.insert(random.bits());
    }
    CHECK(seen.size() == 600);
    CHECK(seen.contains(Random(1, {2, 1}).bits()));
}

TEST_CASE("draws have the stated distributions") {
    Random random(1);
    CHECK(distance_from_uniform([&] { return random.uniform(); }) < 1.95);
    CHECK(distance_from_uniform([&] { return (random.uniform(-3, 5) + 3) / 8; }) < 1.95);
    CHECK(distance_from_uniform([&] { return (random.below(7) + random.uniform()) / 7; }) < 1.95);
    CHECK(distance_from_uniform([&] { return normal_cdf(random.normal()); }) < 1.95);
    // This sum has variance 2 only if successive draws are uncorrelated.
    CHECK(distance_from_uniform([&] { return normal_cdf((random.normal() + random.normal()) / std::sqrt(2.0)); }) <
          1.95);
    std::uint64_t key = 0;
    CHECK(distance_from_uniform([&] { return Random(1, {key++}).uniform(); }) < 1.95);
}
