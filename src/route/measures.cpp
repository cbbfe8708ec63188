#include "measures.hpp"

#include <algorithm>
#include <map>

#include "matching.hpp"

namespace rbar::route {

namespace {

constexpr double least_match = 0.98;

int strongest(const Eigen::RowVectorXd& row) { return static_cast<int>(std::ranges::max_element(row) - row.begin()); }

/// Summed over the rows.
double entropy(const Matrix& probabilities) {
    return probabilities.unaryExpr([](double p) { return p > 0 ? -p * std::log(p) : 0; }).sum();
}

/// What the test inputs have chosen so far in one layer.
struct Tally {
    double inputs = 0, entropy = 0;
    Matrix probabilities;  ///< Their sums, with a row for each controller.
    Eigen::RowVectorXd load;

    void add(const Routing& routing) {
        if (inputs == 0) {
            probabilities.setZero(std::ssize(routing.probabilities), routing.shares.cols());
            load.setZero(routing.shares.cols());
        }
        inputs += static_cast<double>(routing.shares.rows());
        load += routing.shares.colwise().sum();
        for (Eigen::Index k = 0; k < probabilities.rows(); ++k) {
            entropy += route::entropy(routing.probabilities[k].value());
            probabilities.row(k) += routing.probabilities[k].value().colwise().sum();
        }
    }
};

/// Each example's likeliest modules in every layer. A layer sums its choices, so their order does not count.
std::vector<std::vector<int>> paths(const Pass& pass) {
    std::vector<std::vector<int>> all(pass.examples.size());
    for (const Routing& routing : pass.routings) {
        for (const Var probabilities : routing.probabilities) {
            const Matrix pooled = pool(probabilities, static_cast<int>(probabilities.rows() / std::ssize(all))).value();
            for (Eigen::Index i = 0; i < pooled.rows(); ++i) all[i].push_back(strongest(pooled.row(i)));
        }
        for (std::vector<int>& path : all) std::sort(path.end() - std::ssize(routing.probabilities), path.end());
    }
    return all;
}

}  // namespace

void evaluate(const Lesson& lesson, const Examples& examples, std::span<const int> chosen,
              const std::function<void(const Pass&, Var outputs)>& look) {
    for (std::size_t start = 0; start < chosen.size(); start += evaluation_batch) {
        check_deadline();
        Pass pass(chosen.subspan(start, std::min<std::size_t>(evaluation_batch, chosen.size() - start)), nullptr,
                  false);
        look(pass, lesson.outputs(pass, examples));
    }
}

Score score_on(const Lesson& lesson, const Examples& examples, int most) {
    const std::vector<int> chosen = some_of(lesson.size(examples), most);
    double error = 0, right = 0;
    evaluate(lesson, examples, chosen, [&](const Pass& pass, Var outputs) {
        error += lesson.errors(pass, examples, outputs).value().sum();
        for (Eigen::Index i = 0; lesson.task.classifies && i < outputs.rows(); ++i) {
            if (strongest(outputs.value().row(i)) == examples.labels[pass.examples[i]]) ++right;
        }
    });
    const auto count = static_cast<double>(chosen.size());
    if (lesson.task.classifies) return {error / count, right / count};
    return {error / count * lesson.task.response.scale * lesson.task.response.scale};
}

Score score(const Lesson& lesson) {
    Score result = score_on(lesson, lesson.data.test);
    if (!lesson.data.held_out.members.empty())
        result.held_out_accuracy = score_on(lesson, lesson.data.held_out).accuracy;
    return result;
}

Usage usage(const Lesson& lesson) {
    const Examples& test = lesson.data.test;
    std::vector<Tally> layers;
    std::map<std::vector<int>, std::vector<int>> groups_on_path;
    evaluate(lesson, test, some_of(lesson.size(test), lesson.size(test)), [&](const Pass& pass, Var) {
        layers.resize(pass.routings.size());
        for (std::size_t l = 0; l < layers.size(); ++l) layers[l].add(pass.routings[l]);
        if (test.groups.empty()) return;
        const int* example = pass.examples.data();
        for (const std::vector<int>& path : paths(pass)) {
            ++groups_on_path.try_emplace(path, lesson.task.groups).first->second[test.groups[*example++]];
        }
    });
    Usage result;
    for (const Tally& layer : layers) {
        const auto controllers = static_cast<double>(layer.probabilities.rows() * std::ssize(layers));
        result.selection_entropy += layer.entropy / layer.inputs / controllers;
        result.batch_entropy += entropy(layer.probabilities / layer.inputs) / controllers;
        const Eigen::RowVectorXd load = layer.load / layer.inputs;
        result.load.emplace_back(load.begin(), load.end());
    }
    if (test.groups.empty()) return result;
    std::vector<std::vector<int>> counts;
    for (auto& [path, groups] : groups_on_path) counts.push_back(std::move(groups));
    result.match = static_cast<double>(best_matching(counts)) / lesson.size(test);
    result.success = *result.match >= least_match;
    return result;
}

}  // namespace rbar::route
