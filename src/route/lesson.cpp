#include "lesson.hpp"

#include <numeric>
#include <set>

namespace rbar::route {

Matrix Lesson::inputs(const Examples& examples, std::span<const int> chosen) const {
    const auto count = std::ssize(chosen);
    Matrix rows(count * task.parts, task.width);
    for (int part = 0; part < task.parts; ++part) {
        for (Eigen::Index i = 0; i < count; ++i) {
            const std::size_t input = examples.members[static_cast<std::size_t>(chosen[i]) * task.parts + part];
            const Eigen::Map<const Eigen::RowVectorXf> row(&(*examples.inputs)[input * task.width], task.width);
            rows.row(part * count + i) = row.cast<double>();
        }
    }
    return rows;
}

Var Lesson::outputs(Pass& pass, const Examples& examples) const {
    return network.forward(pass, inputs(examples, pass.examples), head);
}

Var Lesson::errors(const Pass& pass, const Examples& examples, Var outputs) const {
    Matrix wanted = Matrix::Zero(outputs.rows(), outputs.cols());
    for (Eigen::Index i = 0; i < wanted.rows(); ++i) {
        const std::size_t example = pass.examples[i];
        if (task.classifies) {
            wanted(i, examples.labels[example]) = 1;
        } else {
            wanted.row(i) =
                Eigen::Map<const Eigen::RowVectorXd>(&examples.targets[example * task.outputs], task.outputs);
        }
    }
    const Var opposite = outputs.tape().constant(-wanted);
    if (task.classifies) return row_dots(log_softmax(outputs), opposite);
    const Var residuals = outputs + opposite;
    return 1.0 / task.outputs * row_dots(residuals, residuals);
}

Var Lesson::losses(Pass& pass) const {
    const Var error = errors(pass, data.train, outputs(pass, data.train));
    if (task.classifies) return error;
    const Var log_deviation = pass.tape.leaf(*head.log_deviation);
    return task.outputs * (0.5 * error * exp(-2.0 * log_deviation) + log_deviation);
}

std::vector<int> some_of(int examples, int most) {
    if (examples <= most) {
        std::vector<int> all(examples);
        std::iota(all.begin(), all.end(), 0);
        return all;
    }
    // Floyd's sampling. An even stride would favour some of several alternating groups.
    Random random(0);
    std::set<int> chosen;
    for (int last = examples - most; last < examples; ++last) {
        if (!chosen.insert(random.below(last + 1)).second) chosen.insert(last);
    }
    return {chosen.begin(), chosen.end()};
}

}  // namespace rbar::route
