#include "support/tasks.hpp"

#include <algorithm>
#include <set>

using namespace rbar;
using namespace rbar::test;

namespace {

std::set<int> images_of(const Examples& examples) { return {examples.members.begin(), examples.members.end()}; }

std::set<std::string> kinds_of(const Examples& examples) {
    std::set<std::string> kinds;
    for (std::size_t i = 0; i < examples.digits.size(); i += 2)
        kinds.insert(std::to_string(examples.digits[i]) + std::to_string(examples.digits[i + 1]));
    return kinds;
}

/// The mean of one pixel over the images of a digit.
double mean_ink(const Examples& examples, int width, int digit, int pixel) {
    double total = 0, count = 0;
    for (std::size_t i = 0; i < examples.members.size(); ++i) {
        if (examples.digits[i] != digit) continue;
        total += (*examples.inputs)[examples.members[i] * width + pixel];
        ++count;
    }
    return total / count;
}

}  // namespace

TEST_CASE("the UCI digits are found, scaled and matched with their labels") {
    const Task task = minmax_task(read_digits());
    const Examples train = drawn(task).train;
    REQUIRE(task.width == 64);
    CHECK(train.inputs->size() == 1797 * 64);
    CHECK(std::ranges::min(*train.inputs) == 0);
    CHECK(std::ranges::max(*train.inputs) == 1);
    // The middle of a 0 is empty, and that of a 1 is inked.
    constexpr int middle = 4 * 8 + 4;
    CHECK(mean_ink(train, 64, 0, middle) < 0.05);
    CHECK(mean_ink(train, 64, 1, middle) > 0.7);
}

TEST_CASE("no test image is trained on, and each seed has its own split") {
    const Task task = minmax_task(read_digits());
    const TaskData data = drawn(task);
    const std::set<int> trained = images_of(data.train);
    CHECK(trained.size() == doctest::Approx(0.75 * 1797).epsilon(0.005));
    for (const Examples* tested : {&data.test, &data.held_out}) {
        CHECK(tested->labels.size() == 2000);
        CHECK(std::ranges::none_of(tested->members, [&](int image) { return trained.contains(image); }));
    }
    CHECK(drawn(task).train.members == data.train.members);
    CHECK(images_of(drawn(task, 2).train) != trained);
}

TEST_CASE("fifteen pairs are held out in both orders, and all others are seen") {
    const TaskData data = drawn(minmax_task(read_digits()));
    std::set<std::string> expected;
    for (const std::string& pair : split("01 03 06 07 08 09 18 19 23 27 45 46 47 49 56", ' '))
        expected.insert({pair, std::string(pair.rbegin(), pair.rend())});
    CHECK(kinds_of(data.held_out) == expected);
    std::set<std::string> seen = kinds_of(data.train);
    CHECK(seen == kinds_of(data.test));
    CHECK(seen.size() == 70);
    seen.merge(expected);
    CHECK(seen.size() == 100);
}

TEST_CASE("minmax and parity label the same pairs by their rules") {
    const auto digits = read_digits();
    const TaskData minmax = drawn(minmax_task(digits)), parity = drawn(parity_task(digits));
    const std::string answers =
        "0123456789"
        "1123456781"
        "2223456722"
        "3333456333"
        "4444454444"
        "5555555555"
        "6666456666"
        "7773456777"
        "8823456788"
        "9123456789";
    const std::string odd_bits = "0110100110";
    for (const auto side : {&TaskData::train, &TaskData::test, &TaskData::held_out}) {
        const Examples& examples = minmax.*side;
        std::vector<int> labels, parities, groups;
        for (std::size_t i = 0; i < examples.digits.size(); i += 2) {
            labels.push_back(answers[10 * examples.digits[i] + examples.digits[i + 1]] - '0');
            parities.push_back(odd_bits[labels.back()] - '0');
            groups.push_back((examples.digits[i] + examples.digits[i + 1]) / 10);
        }
        CHECK(examples.labels == labels);
        CHECK(examples.groups == groups);
        CHECK((parity.*side).members == examples.members);
        CHECK((parity.*side).labels == parities);
    }
}
