#include "measures.hpp"

namespace rbar::route {

namespace {

constexpr int most_points = 1000, digit_count = 10;

/// For each digit beside each other digit, the module that gets most of its load.
RoutingMap digit_grid(const Lesson& lesson) {
    Matrix load;
    for (const Examples* examples : {&lesson.data.test, &lesson.data.held_out}) {
        const int size = lesson.size(*examples);
        evaluate(lesson, *examples, some_of(size, size), [&](const Pass& pass, Var) {
            const Matrix& shares = pass.routings[0].shares;
            if (load.size() == 0) load.setZero(Eigen::Index{digit_count} * digit_count, shares.cols());
            const auto count = std::ssize(pass.examples);
            for (Eigen::Index row = 0; row < shares.rows(); ++row) {
                const int* pair = &examples->digits[2 * static_cast<std::size_t>(pass.examples[row % count])];
                load.row(pair[row / count] * digit_count + pair[1 - row / count]) += shares.row(row);
            }
        });
    }
    RoutingMap map{"the other digit", "the routed digit", true};
    for (int cell = 0; cell < load.rows(); ++cell) {
        const auto [routed, other] = std::div(cell, digit_count);
        map.x.push_back(other);
        map.y.push_back(routed);
        load.row(cell).maxCoeff(&map.modules.emplace_back());
    }
    return map;
}

/// Takes the direction of most variance out of centred rows, by power iteration, and returns their scores on it.
std::vector<double> take_principal_component(Matrix& rows) {
    constexpr int iterations = 50;
    Random random(0);
    Eigen::VectorXd direction = normal_matrix(rows.cols(), 1, random);
    for (int i = 0; i < iterations; ++i) direction = (rows.transpose() * (rows * direction)).normalized();
    const Eigen::VectorXd scores = rows * direction;
    rows -= scores * direction.transpose();
    return {scores.begin(), scores.end()};
}

std::vector<double> in_units(const Eigen::VectorXd& values, const Task::Column& column) {
    const Eigen::VectorXd scaled = column.centre + column.scale * values.array();
    return {scaled.begin(), scaled.end()};
}

/// One covariate is shown against the response, two against each other, and more by their principal components.
RoutingMap places(const Lesson& lesson, std::span<const int> chosen) {
    const Task& task = lesson.task;
    const Examples& test = lesson.data.test;
    Matrix inputs = lesson.inputs(test, chosen);
    if (task.width > 2) {
        inputs.rowwise() -= inputs.colwise().mean().eval();
        return {"first principal component", "second principal component", false, take_principal_component(inputs),
                take_principal_component(inputs)};
    }
    const Task::Column& across = task.covariates[0];
    const Task::Column& up = task.width == 2 ? task.covariates[1] : task.response;
    Eigen::VectorXd heights = inputs.rightCols(1);
    for (Eigen::Index i = 0; task.width == 1 && i < heights.size(); ++i) {
        heights[i] = task.classifies ? test.labels[chosen[i]] : test.targets[chosen[i]];
    }
    return {across.name, up.name, false, in_units(inputs.col(0), across), in_units(heights, up)};
}

}  // namespace

RoutingMap routing_map(const Lesson& lesson) {
    if (lesson.task.kind == Task::Kind::digits) return digit_grid(lesson);
    const std::vector<int> chosen = some_of(lesson.size(lesson.data.test), most_points);
    RoutingMap map = places(lesson, chosen);
    evaluate(lesson, lesson.data.test, chosen, [&](const Pass& pass, Var) {
        for (const auto row : pass.routings[0].shares.rowwise()) row.maxCoeff(&map.modules.emplace_back());
    });
    return map;
}

}  // namespace rbar::route
