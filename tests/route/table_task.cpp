#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/tasks.hpp"

using namespace rbar;
using namespace rbar::test;

namespace {

std::string rows(int count, const std::function<std::string(int)>& row) {
    std::string text;
    for (int i = 0; i < count; ++i) text += row(i) + "\n";
    return text;
}

/// The row's number, and then the labels in turn.
std::string labelled(const Names& labels, int count = 30) {
    return rows(count, [&](int i) { return fmt::format("{}.5,{}", i, labels[i % labels.size()]); });
}

Task task_of(const std::string& text, const TableOptions& options = {}) {
    return table_task(scratch_file("table.csv", text), options);
}

bool notes(const Task& task, const std::string& part) { return has(join(task.notes), part); }

void check_error(const std::string& text, const std::string& cause, const TableOptions& options = {}) {
    check_refused([&] { task_of(text, options); }, {"table.csv", cause});
}

}  // namespace

TEST_CASE("a regression is standardised, whatever its offsets and units") {
    for (const auto& [offset, unit] : {std::pair{0.0, 1.0}, {1e8, 1.0 / 64}, {0.0, 1e300}, {0.0, 1e-300}}) {
        const auto row = [centre = offset, step = unit](int i) {
            return fmt::format("{},{}", centre + step * i, centre - step * i);
        };
        const Task task = task_of("x,y\n" + rows(50, row));
        const Examples train = drawn(task).train;
        const double deviation = std::sqrt((50.0 * 50 - 1) / 12);
        CHECK((!task.classifies && task.outputs == 1 && !task.deviation));
        CHECK(task.covariates.at(0).scale / unit == doctest::Approx(deviation));
        CHECK((task.response.centre - offset) / unit == doctest::Approx(-24.5));
        for (std::size_t i = 0; i < train.members.size(); ++i) {
            CHECK((*train.inputs)[train.members[i]] == doctest::Approx((train.members[i] - 24.5) / deviation));
            CHECK(train.targets[i] == doctest::Approx((24.5 - train.members[i]) / deviation));
        }
    }
}

TEST_CASE("the split is a partition that keeps the share of each class") {
    const Task task = task_of("x,y\n" + labelled({"common"}, 90) + labelled({"rare"}, 10));
    for (int seed = 0; seed < 20; ++seed) {
        const TaskData data = drawn(task, seed);
        CHECK(std::ranges::count(data.test.labels, 0) == 18);
        CHECK(std::ranges::count(data.test.labels, 1) == 2);
        std::vector<int> used = data.train.members, all(100);
        used.insert(used.end(), data.test.members.begin(), data.test.members.end());
        std::iota(all.begin(), all.end(), 0);
        CHECK(std::ranges::is_permutation(used, all));
        CHECK(data.test.members != drawn(task, seed + 1).test.members);
    }
}

TEST_CASE("a regression tests on every part of the response's range") {
    const Task task = task_of("x,y\n" + rows(50, [](int i) { return fmt::format("{},{}", i % 7, i * i); }));
    std::vector<int> tested = drawn(task).test.members;
    std::ranges::sort(tested);
    REQUIRE(tested.size() == 10);
    for (int band = 0; band < 10; ++band) CHECK(tested[band] / 5 == band);
}

TEST_CASE("words are classified, with or without a header, in any dialect") {
    const std::string body = labelled({"none", "New York", "\"a \"\"b\"\"\""});
    for (const std::string& text :
         {"x,y\n" + body, body, "A title\n\nx,y\n" + body, replace_all("x,y\n" + body, ",", "\t"),
          replace_all(replace_all("x,y\n" + body, ",", ";"), ".", ",")}) {
        const Task task = task_of(text);
        const Examples train = drawn(task).train;
        CHECK(task.classifies);
        CHECK(task.response.name == (text == body ? "column 2" : "y"));
        CHECK(train.inputs->size() == 30);
        CHECK(notes(task, "none, New York, a \"b\""));
        for (std::size_t i = 0; i < train.members.size(); ++i) CHECK(train.labels[i] == train.members[i] % 3);
    }
}

TEST_CASE("a header with numbers for names is not taken for a row of its own class") {
    const std::string text = "450,label\n" + labelled({"cat", "dog"});
    check_error(text, "only the first row has 'label'");
    CHECK(task_of(text, {.csv = {.header = 1}}).outputs == 2);
    CHECK(task_of(text, {.csv = {.header = 0}}).outputs == 3);
}

TEST_CASE("a last class called average is not taken for a row of means") {
    const std::string text =
        "y,x\n" + rows(20, [](int i) { return fmt::format("{},{}", i < 10 ? "good" : "average", i); });
    CHECK(task_of(text, {.response = "y"}).outputs == 2);
}

TEST_CASE("numbers are classes only on request") {
    const std::string text = "x,y\n" + labelled({"-1", "7", "7.0", "None"});
    CHECK_FALSE(task_of(text).classifies);
    CHECK(notes(task_of(text), "--classify"));
    CHECK_FALSE(notes(task_of(text, {.classify = false}), "--classify"));
    CHECK_FALSE(notes(task_of("x,y\n" + labelled({"1", "2.5"})), "--classify"));
    CHECK(task_of(text, {.classify = true}).outputs == 2);
    CHECK(task_of("x,y\n" + labelled({"1", "2", "3+"}), {.classify = true}).outputs == 3);
}

TEST_CASE("a stray word among numbers is quoted in an error") {
    const std::string body = labelled({"1", "2"});
    for (const std::string& text : {"x,y\n3,oops\n" + body, "x,y\n" + body + "3,oops\n"}) {
        check_error(text, "'oops'");
        check_error(text, "'oops'", {.classify = true});
    }
    check_error("x,y\n" + labelled({"cat", "dog"}), "'cat'", {.classify = false});
}

TEST_CASE("groups, constant covariates and incomplete rows stay out of the inputs") {
    const std::string body = rows(20, [](int i) {
        return fmt::format("{},{},{},{}", i % 2 == 0 ? 0.3 : 0.1 + 0.2, i, i * i, i < 5 ? "a" : "b");
    });
    const Task task = task_of("c,x,y,g\n1,NA,2,z\n1,2,3,\n" + body, {.groups = "g"});
    const Examples test = drawn(task).test;
    REQUIRE(task.width == 1);
    CHECK(task.covariates[0].name == "x");
    CHECK(task.response.name == "y");
    CHECK(task.groups == 2);
    CHECK(notes(task, "dropped 2 rows"));
    CHECK(notes(task, "1 constant covariate: 'c'"));
    for (std::size_t i = 0; i < test.members.size(); ++i) CHECK(test.groups[i] == (test.members[i] < 5 ? 0 : 1));
}

TEST_CASE("a table with nothing to learn or to test on is refused") {
    const auto each_its_own = [](int classes) {
        return [classes](int i) { return fmt::format("{},c{}", i, i % classes); };
    };
    check_error("x,y\n" + labelled({"a", "b"}, 9), "too few rows: 9 complete");
    check_error("x,e,y\n" + labelled({",a", ",b"}), "column 'e' has no values");
    check_error("x,y\n" + labelled({"a"}), "only one class, 'a'");
    check_error("x,y\n" + labelled({"0"}), "'y' is constant");
    check_error("x,y\n" + rows(303, each_its_own(101)), "too many classes: 101");
    check_error("x,y\n" + rows(20, each_its_own(20)), "too many classes: 20");
    check_error("x,y\n" + labelled({"4"}), "every covariate is constant", {.response = "x"});
    check_error("x,y\n" + labelled({"a", "b"}), "no column is left", {.groups = "y"});
}
