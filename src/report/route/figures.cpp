#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "rbar/report/route.hpp"

namespace rbar {

namespace {

using Kind = Series::Kind;
constexpr int palette_size = 8, digit_count = 10;

Series curve_series(const RouteResults& results, std::size_t router, bool of_accuracy) {
    const RouterSettings& settings = results.routers[router].settings;
    const std::vector<CurveSummary>& curve = results.summaries[router].curve;
    Series series{Kind::line, settings.router, static_cast<int>(router)};
    const auto add = [&](double step, const Quartiles& value) {
        series.x.push_back(step);
        series.y.push_back(value.median);
        series.low.push_back(value.lower);
        series.high.push_back(value.upper);
    };
    const Quartiles gap{NAN, NAN, NAN};
    for (std::size_t i = 0; i < curve.size(); ++i) {
        // With growth, the second task starts at the step where the first ended, and the two are not joined.
        if (i > 0 && curve[i].step == curve[i - 1].step) add(NAN, gap);
        add(curve[i].step, of_accuracy ? curve[i].accuracy.value_or(gap) : curve[i].loss);
    }
    return series;
}

Panel curve_panel(const RouteResults& results, bool of_accuracy) {
    const Comparison& comparison = results.comparison;
    const char* loss = results.scored_task().classifies ? "test cross-entropy" : "test squared error";
    Panel panel{.title = comparison.seeds > 1 ? fmt::format("Median and quartiles of {} seeds", comparison.seeds)
                                              : fmt::format("Seed {}", comparison.first_seed),
                .x = {.label = "step", .low = 0},
                .y = {.label = of_accuracy ? "test accuracy" : loss, .logarithmic = !of_accuracy}};
    if (comparison.second) panel.x.label += fmt::format(" (second task after {})", results.routers[0].settings.steps);
    std::vector<Series> lines;
    for (std::size_t i = 0; i < results.routers.size(); ++i) {
        lines.push_back(curve_series(results, i, of_accuracy));
        Series band = lines.back();
        band.kind = Kind::band;
        band.title.clear();
        if (results.summaries[i].finished > 1) panel.series.push_back(band);
    }
    panel.series.insert(panel.series.end(), lines.begin(), lines.end());
    return panel;
}

void add_digit_grid(const RoutingMap& map, Panel& panel) {
    Image image{-0.5, digit_count - 0.5, -0.5, digit_count - 0.5, digit_count};
    image.colours.assign(static_cast<std::size_t>(digit_count) * digit_count, grey);
    for (std::size_t i = 0; i < map.modules.size(); ++i)
        image.colours.at(std::lround(map.y[i] * digit_count + map.x[i])) = map.modules[i];
    for (Axis* axis : {&panel.x, &panel.y}) {
        axis->low = image.left;
        axis->high = image.right;
        for (int digit = 0; digit < digit_count; ++digit) axis->ticks.emplace_back(digit, std::to_string(digit));
    }
    panel.image = std::move(image);
}

Panel map_panel(const RouterRuns& router) {
    const auto run = std::ranges::find_if(router.runs, [](const RouteRun& one) { return one.map.has_value(); });
    if (run == router.runs.end() || !run->map) return {router.settings.router + ": no run finished"};
    const RoutingMap& map = *run->map;
    Panel panel{fmt::format("{}, seed {}", router.settings.router, run->seed), {map.x_label}, {map.y_label}};
    if (map.is_grid) add_digit_grid(map, panel);
    std::map<int, Series> used;
    for (std::size_t i = 0; i < map.modules.size(); ++i) {
        used[map.modules[i]].x.push_back(map.x[i]);
        used[map.modules[i]].y.push_back(map.y[i]);
    }
    const int modules = static_cast<int>(run->usage.load.at(0).size());
    const int frozen = modules - router.settings.added.value_or(0);
    for (auto& [module, series] : used) {
        // Once the colours repeat, only markers tell modules apart, and a key to all would crowd out the panel.
        series.kind = map.is_grid || modules > palette_size ? Kind::points : Kind::cloud;
        series.colour = series.marker = module;
        if (used.size() <= palette_size)
            series.title = fmt::format("{} {}", module < frozen ? "module" : "new", module + 1);
        panel.series.push_back(std::move(series));
    }
    return panel;
}

std::string task_title(const Comparison& comparison) {
    return comparison.task.name + (comparison.second ? ", then " + comparison.second->name : "");
}

/// Up to three panels make one row, and more make a grid that is near a square.
int columns_for(std::size_t panels) {
    return static_cast<int>(panels <= 3 ? static_cast<double>(panels) : std::ceil(std::sqrt(panels)));
}

}  // namespace

Figure learning_figure(const RouteResults& results) {
    Figure figure{"Learning curves: " + task_title(results.comparison), 2, {curve_panel(results, false)}};
    if (results.scored_task().classifies) figure.panels.push_back(curve_panel(results, true));
    return figure;
}

Figure routing_figure(const RouteResults& results) {
    Figure figure{"Each input's module: " + task_title(results.comparison), columns_for(results.routers.size())};
    for (const RouterRuns& router : results.routers) figure.panels.push_back(map_panel(router));
    return figure;
}

Figure route_figure(const RouteResults& results) {
    Figure figure = learning_figure(results);
    for (const RouterRuns& router : results.routers) figure.panels.push_back(map_panel(router));
    figure.title = "Learning curves, and each input's module: " + task_title(results.comparison);
    figure.columns = columns_for(figure.panels.size());
    return figure;
}

}  // namespace rbar
