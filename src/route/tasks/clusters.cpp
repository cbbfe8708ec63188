#include <fmt/core.h>

#include <Eigen/LU>

#include "rbar/base/deadline.hpp"
#include "rbar/base/error.hpp"
#include "rbar/route/task.hpp"

namespace rbar {

namespace {

constexpr double spacing = 8, likelihood_deviation = 0.1;
constexpr int train_per_cluster = 500, test_per_cluster = 500;

struct Cluster {
    Eigen::VectorXd mean;
    Eigen::MatrixXd map;
};

Eigen::VectorXd normal_vector(int size, Random& random) {
    Eigen::VectorXd drawn(size);
    for (double& entry : drawn) entry = random.normal();
    return drawn;
}

/// Gram-Schmidt on normal columns gives a uniform orthogonal matrix, and a uniform rotation once its sign is fixed.
Eigen::MatrixXd rotation(int size, Random& random) {
    Eigen::MatrixXd turned(size, size);
    for (int j = 0; j < size; ++j) {
        Eigen::VectorXd column = normal_vector(size, random);
        column -= turned.leftCols(j) * (turned.leftCols(j).transpose() * column);
        turned.col(j) = column.normalized();
    }
    if (turned.determinant() < 0) turned.col(0) *= -1;
    return turned;
}

/// The corners of a regular simplex if the dimensions allow it, and otherwise the first points of a cubic lattice.
Eigen::MatrixXd centred_means(int clusters, int dimensions) {
    Eigen::MatrixXd means = Eigen::MatrixXd::Zero(dimensions, clusters);
    if (clusters <= dimensions + 1) {
        for (int c = 1; c < clusters; ++c) {
            means.col(c) = means.leftCols(c).rowwise().mean();
            means(c - 1, c) = std::sqrt((c + 1.0) / (2 * c));
        }
    } else {
        int side = 2;
        while (std::pow(side, dimensions) < clusters) ++side;
        for (int c = 0; c < clusters; ++c) {
            for (int i = 0, rest = c; rest > 0; ++i, rest /= side) means(i, c) = rest % side;
        }
    }
    return spacing * (means.colwise() - means.rowwise().mean());
}

std::vector<Cluster> draw_clusters(int count, int dimensions, Random& random) {
    const Eigen::MatrixXd means = rotation(dimensions, random) * centred_means(count, dimensions);
    std::vector<Cluster> clusters;
    for (int c = 0; c < count; ++c) {
        check_deadline();
        Eigen::MatrixXd map = Eigen::MatrixXd::Zero(dimensions, dimensions);
        if (c % 2 == 0 && dimensions > 1) {
            map = rotation(dimensions, random);
        } else {
            for (int i = 0; i < dimensions; ++i) map(i, i) = random.uniform(0.5, 2);
        }
        clusters.push_back({means.col(c), map});
    }
    return clusters;
}

Examples draw_examples(std::span<const Cluster> clusters, int each, Random& random) {
    Examples examples;
    std::vector<float> inputs;
    const int count = static_cast<int>(clusters.size());
    for (int i = 0; i < each * count; ++i) {
        check_deadline();
        const Cluster& cluster = clusters[i % count];
        const Eigen::VectorXf x =
            (cluster.mean + normal_vector(static_cast<int>(cluster.mean.size()), random)).cast<float>();
        const Eigen::VectorXd y = cluster.map * x.cast<double>();
        inputs.insert(inputs.end(), x.begin(), x.end());
        examples.targets.insert(examples.targets.end(), y.begin(), y.end());
        examples.members.push_back(i);
        examples.groups.push_back(i % count);
    }
    examples.inputs = std::make_shared<const std::vector<float>>(std::move(inputs));
    return examples;
}

}  // namespace

Task clusters_task(int clusters, int dimensions, int skipped, int unused) {
    const int total = skipped + clusters + unused;
    if (clusters < 1 || skipped < 0 || unused < 0 || total > max_clusters) {
        throw LimitError(fmt::format("{} clusters in all; there may be 1 to {}", total, max_clusters));
    }
    if (dimensions < 1 || dimensions > max_cluster_dimensions) {
        throw LimitError(fmt::format("{} dimensions; there may be 1 to {}", dimensions, max_cluster_dimensions));
    }
    Task task{.name = "clusters", .width = dimensions, .outputs = dimensions, .groups = clusters};
    task.deviation = likelihood_deviation;
    for (int i = 1; i <= dimensions; ++i) task.covariates.push_back({fmt::format("x{}", i)});
    task.response = {"y"};
    task.draw = [=](Random& random) {
        const std::vector<Cluster> all = draw_clusters(total, dimensions, random);
        const auto shown = std::span(all).subspan(skipped, clusters);
        return TaskData{draw_examples(shown, train_per_cluster, random),
                        draw_examples(shown, test_per_cluster, random)};
    };
    return task;
}

}  // namespace rbar
