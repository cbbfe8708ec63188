#include "rbar/route/summary.hpp"

#include <doctest/doctest.h>

using namespace rbar;
using doctest::Approx;

namespace {

/// A loss below 0 stands for a failed run, and one below 2 for a success.
RouterRuns router_with(const std::string& name, const std::vector<double>& losses) {
    RouterRuns router{{.router = name}};
    for (const double loss : losses) {
        RouteRun run{.score = {loss, 1 / loss}, .usage = {.match = 1, .success = loss < 2}, .curve = {{10, loss}}};
        if (loss >= 0) run.failure.reset();
        router.runs.push_back(run);
    }
    return router;
}

RouteResults summary_of(std::vector<RouterRuns> routers) {
    return summarise_routers({.task = clusters_task(2, 2)}, std::move(routers));
}

void check_interval(const std::optional<SeedMean>& found, double low, double high) {
    const SeedMean value = found.value_or(SeedMean());
    CHECK(value.low.value_or(-99) == Approx(low).epsilon(1e-4));
    CHECK(value.high.value_or(-99) == Approx(high).epsilon(1e-4));
}

double mean_of(const std::optional<SeedMean>& value) { return value.value_or(SeedMean{0, -99}).mean; }

}  // namespace

TEST_CASE("Student's intervals agree with known values") {
    check_interval(student_mean({-1, 1}), -12.7062, 12.7062);
    check_interval(student_mean({1, 2, 3, 4, 5}), 1.036757, 4.963243);
    // Student's own sleep data, as paired differences.
    check_interval(student_mean({1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4}), 0.7001142, 2.4598858);
    check_interval(student_mean({3, 3, 3}), 3, 3);
}

TEST_CASE("Wilson's intervals agree with known values") {
    check_interval(wilson_share(81, 263), 0.2553, 0.3662);
    check_interval(wilson_share(15, 148), 0.0624, 0.1605);
    check_interval(wilson_share(0, 20), 0, 0.1611);
    check_interval(wilson_share(20, 20), 1 - 0.1611, 1);
}

TEST_CASE("one seed has no interval, and none has no mean") {
    CHECK(mean_of(student_mean({7})) == 7);
    CHECK_FALSE(student_mean({7}).value_or(SeedMean()).low);
    CHECK_FALSE(wilson_share(1, 1).low);
    CHECK_FALSE(student_mean({}));
}

TEST_CASE("a failed run is no success, and is in no mean") {
    const RouteResults results = summary_of({router_with("a", {1, -1, 2, 9}), router_with("b", {-1, -1, -1, -1})});
    const RouterSummary &some = results.summaries[0], &none = results.summaries[1];
    CHECK(some.failed == 1);
    CHECK(mean_of(some.score.loss) == 4);
    CHECK(some.median_loss == 2);
    CHECK(mean_of(some.success) == 0.25);
    CHECK_FALSE(some.score.held_out_accuracy);
    CHECK(some.curve.at(0).loss.lower == 1.5);
    CHECK(some.curve.at(0).loss.upper == 5.5);
    CHECK_FALSE(none.score.loss);
    CHECK(mean_of(none.success) == 0);
}

TEST_CASE("differences are paired by seed, against average if it ran") {
    const RouterRuns first = router_with("softmax", {11, -1, 103, 5}),
                     second = router_with("average", {10, 7, 100, -1});
    const RouteResults results = summary_of({first, second});
    CHECK(results.baseline == 1);
    CHECK_FALSE(results.summaries[1].difference);
    check_interval(results.summaries[0].difference.value_or(ScoreSummary()).loss, 2 - 12.7062, 2 + 12.7062);
    CHECK(summary_of({first, router_with("gumbel", {1, 1, 1, 1})}).baseline == 0);
}

TEST_CASE("the load does not depend on the modules' labels, and new modules are ranked apart") {
    RouterRuns router = router_with("softmax", {1, 1});
    router.runs[0].usage.load = {{0.125, 0.25, 0.625, 0}};
    router.runs[1].usage.load = {{0.25, 0.125, 0, 0.625}};
    CHECK(summary_of({router}).summaries[0].load.at(0) == std::vector{0.625, 0.25, 0.125, 0.0});
    router.settings.added = 2;
    CHECK(summary_of({router}).summaries[0].load.at(0) == std::vector{0.25, 0.125, 0.625, 0.0});
}
