#include "rbar/base/random.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace rbar {

namespace {

/// Drawing numbers and deriving keys use different counters, so no key is ever an output.
enum Purpose : std::uint64_t { drawing, deriving };

/// The high and the low word of a product.
std::pair<std::uint64_t, std::uint64_t> multiply(std::uint64_t left, std::uint64_t right) {
    const __uint128_t product = static_cast<__uint128_t>(left) * right;
    return {static_cast<std::uint64_t>(product >> 64), static_cast<std::uint64_t>(product)};
}

/// Philox4x64-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011). It is
/// written out because conda-forge does not have the authors' library, Random123.
std::array<std::uint64_t, 4> philox(std::array<std::uint64_t, 2> key, std::uint64_t counter, Purpose purpose) {
    std::array<std::uint64_t, 4> block{counter, purpose, 0, 0};
    for (int round = 0; round < 10; ++round) {
        const auto [high0, low0] = multiply(0xD2E7470EE14C6C93, block[0]);
        const auto [high2, low2] = multiply(0xCA5A826395121157, block[2]);
        block = {high2 ^ block[1] ^ key[0], low2, high0 ^ block[3] ^ key[1], low0};
        key = {key[0] + 0x9E3779B97F4A7C15, key[1] + 0xBB67AE8584CAA73B};
    }
    return block;
}

}  // namespace

Random::Random(std::uint64_t seed, std::initializer_list<std::uint64_t> keys) : key_{seed, 0} {
    for (const std::uint64_t key : keys) {
        const auto block = philox(key_, key, deriving);
        key_ = {block[0], block[1]};
    }
}

std::uint64_t Random::bits() {
    if (drawn_ % block_.size() == 0) block_ = philox(key_, drawn_ / block_.size(), drawing);
    return block_[drawn_++ % block_.size()];
}

double Random::uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }

double Random::normal() {
    if (spare_normal_) return *std::exchange(spare_normal_, std::nullopt);
    // Box and Muller's method gives two at once.
    const double radius = std::sqrt(-2 * std::log(uniform()));
    const double angle = 2 * std::numbers::pi * uniform();
    spare_normal_ = radius * std::sin(angle);
    return radius * std::cos(angle);
}

}  // namespace rbar
