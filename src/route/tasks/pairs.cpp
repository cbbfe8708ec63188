#include <algorithm>
#include <array>
#include <bit>

#include "route/tasks/digits.hpp"
#include "route/tasks/split.hpp"

namespace rbar {

using namespace route;

namespace {

constexpr int train_pairs = 50000, test_pairs = 2000;
constexpr double test_share_of_digits = 0.25;

using Pair = std::array<int, 2>;
/// The class that stands for the digit which the rule picks.
using Label = int (*)(int);

bool is_held_out(int a, int b) {
    constexpr std::array<Pair, 15> held_out{{{0, 1},
                                             {0, 3},
                                             {0, 6},
                                             {0, 7},
                                             {0, 8},
                                             {0, 9},
                                             {1, 8},
                                             {1, 9},
                                             {2, 3},
                                             {2, 7},
                                             {4, 5},
                                             {4, 6},
                                             {4, 7},
                                             {4, 9},
                                             {5, 6}}};
    return std::ranges::count(held_out, Pair{std::min(a, b), std::max(a, b)}) > 0;
}

std::vector<Pair> ordered_pairs(bool held_out) {
    std::vector<Pair> pairs;
    for (int a = 0; a < digit_count; ++a) {
        for (int b = 0; b < digit_count; ++b) {
            if (is_held_out(a, b) == held_out) pairs.push_back({a, b});
        }
    }
    return pairs;
}

Split split_images(const Digits& digits, Random& random) {
    if (!digits.first_test) return stratified_split(digits.labels, test_share_of_digits, random);
    Split split;
    for (int image = 0; image < std::ssize(digits.labels); ++image)
        (image < *digits.first_test ? split.train : split.test).push_back(image);
    return split;
}

struct PairDrawer {
    std::shared_ptr<const Digits> digits;
    Label label;

    Examples draw(const std::vector<int>& images, const std::vector<Pair>& kinds, int count, Random& random) const {
        std::array<std::vector<int>, digit_count> showing;
        for (const int image : images) showing[digits->labels[image]].push_back(image);
        Examples examples{.inputs{digits, &digits->pixels}};
        for (int i = 0; i < count; ++i) {
            const auto [a, b] = kinds[random.below(static_cast<int>(kinds.size()))];
            for (const int digit : {a, b}) {
                examples.members.push_back(showing[digit][random.below(static_cast<int>(showing[digit].size()))]);
                examples.digits.push_back(digit);
            }
            const bool takes_smaller = a + b >= 10;
            examples.groups.push_back(takes_smaller ? 1 : 0);
            examples.labels.push_back(label(takes_smaller ? std::min(a, b) : std::max(a, b)));
        }
        return examples;
    }

    TaskData operator()(Random& random) const {
        const Split split = split_images(*digits, random);
        const std::vector<Pair> seen = ordered_pairs(false), held_out = ordered_pairs(true);
        return {draw(split.train, seen, train_pairs, random), draw(split.test, seen, test_pairs, random),
                draw(split.test, held_out, test_pairs, random)};
    }
};

Task pair_task(const std::string& name, int classes, const PairDrawer& drawer) {
    return {.kind = Task::Kind::digits,
            .name = name,
            .parts = 2,
            .width = drawer.digits->width,
            .classifies = true,
            .outputs = classes,
            .groups = 2,
            .response = {name},
            .notes = drawer.digits->notes,
            .draw = drawer};
}

}  // namespace

Task minmax_task(std::shared_ptr<const Digits> digits) {
    return pair_task("minmax", digit_count, {std::move(digits), [](int digit) { return digit; }});
}

Task parity_task(std::shared_ptr<const Digits> digits) {
    return pair_task("parity", 2,
                     {std::move(digits), [](int digit) { return std::popcount(static_cast<unsigned>(digit)) % 2; }});
}

}  // namespace rbar
