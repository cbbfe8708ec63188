#include <doctest/doctest.h>

#include <numeric>

#include "route/network.hpp"

using namespace rbar;
using namespace rbar::route;

namespace {

// The method, written again for one example with plain loops.
using Vector = std::vector<double>;

double dot(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Vector affine(const Vector& x, const Parameter* weight, const Parameter* bias = nullptr) {
    Vector y(weight->value.cols());
    for (int o = 0; o < std::ssize(y); ++o) {
        y[o] = bias != nullptr ? bias->value(0, o) : 0;
        for (int i = 0; i < std::ssize(x); ++i) y[o] += x[i] * weight->value(i, o);
    }
    return y;
}

Vector normalised(Vector x) {
    const auto size = static_cast<double>(x.size());
    const double mean = std::accumulate(x.begin(), x.end(), 0.0) / size;
    for (double& entry : x) entry -= mean;
    const double deviation = std::sqrt(dot(x, x) / size);
    for (double& entry : x) entry /= deviation;
    return x;
}

struct Transcription {
    /// In the order in which a network makes them.
    enum { encoder_1 = 0, encoder_2 = 2, w = 4, wc = 6, first_code = 7 };
    std::vector<Parameter*> p;
    int modules, iterations;
    std::vector<Vector> c;

    Vector layer(const Vector& x, int at) const { return affine(x, p[at], p[at + 1]); }

    Vector encode(const Vector& x) const {
        Vector hidden = layer(x, encoder_1);
        for (double& entry : hidden) entry = std::max(entry, 0.0);
        return layer(hidden, encoder_2);
    }

    Vector vote(Vector u, int j) const {
        const Matrix& code = p[first_code + j]->value;
        const Vector gain = normalised(affine({code.data(), code.data() + code.size()}, p[wc]));
        for (std::size_t d = 0; d < u.size(); ++d) u[d] *= gain[d];
        return layer(u, w);
    }

    Vector state(const std::vector<Vector>& u, int j) const {
        Vector s(p[w]->value.cols());
        double total = 0;
        for (const Vector& row : c) total += row[j];
        for (std::size_t i = 0; i < u.size(); ++i) {
            const Vector u_ij = vote(u[i], j);
            for (std::size_t d = 0; d < s.size(); ++d) s[d] += c[i][j] * u_ij[d] / total;
        }
        return s;
    }

    Vector logits(std::vector<Vector> u) {
        const int wa = first_code + modules, output = wa + 2;
        for (Vector& input : u) input = encode(input);
        std::vector<Vector> b(u.size(), Vector(modules)), first;
        c.assign(u.size(), Vector(modules, 1.0 / modules));
        for (int j = 0; j < modules; ++j) first.push_back(state(u, j));
        std::vector<Vector> s = first;
        for (int t = 0; t < iterations; ++t) {
            for (std::size_t i = 0; i < u.size(); ++i) {
                const Vector key = layer(u[i], wa);
                double total = 0;
                for (int j = 0; j < modules; ++j) {
                    b[i][j] += dot(key, s[j]) / std::sqrt(dot(key, key) * dot(s[j], s[j]));
                    total += std::exp(b[i][j]);
                }
                for (int j = 0; j < modules; ++j) c[i][j] = std::exp(b[i][j]) / total;
            }
            for (int j = 0; j < modules; ++j) s[j] = state(u, j);
        }
        Vector v(s[0].size());
        for (int j = 0; j < modules; ++j) {
            for (std::size_t d = 0; d < v.size(); ++d) v[d] += std::max(first[j][d] + s[j][d], 0.0) / modules;
        }
        return layer(v, output);
    }
};

double variance_over_squared_mean(const Vector& totals) {
    const auto size = static_cast<double>(totals.size());
    const double mean = std::accumulate(totals.begin(), totals.end(), 0.0) / size;
    return (dot(totals, totals) / size - mean * mean) / (mean * mean);
}

void compare(int modules, int parts, int iterations) {
    constexpr int examples = 3;
    const Task task{.parts = parts, .width = 6, .classifies = true, .outputs = 4};
    const RouterSettings settings{
        .module = "coded", .modules = modules, .layers = 1, .width = 9, .iterations = iterations};
    Network network(task, settings, agreement_router(settings), 5);
    const Network::Head head = network.add_head(task);
    Random random(6);
    const Matrix inputs = 5 * normal_matrix(Eigen::Index{examples} * parts, task.width, random);
    Pass pass({}, nullptr, false);
    const Matrix logits = network.forward(pass, inputs, head).value();

    Transcription plain{network.weights().all(), modules, iterations};
    Vector totals(modules);
    for (int example = 0; example < examples; ++example) {
        std::vector<Vector> u;
        for (int i = 0; i < parts; ++i)
            u.emplace_back(inputs.row(i * examples + example).begin(), inputs.row(i * examples + example).end());
        const Vector expected = plain.logits(u);
        for (int o = 0; o < task.outputs; ++o) CHECK(std::abs(logits(example, o) - expected[o]) < 1e-8);
        for (int i = 0; i < parts; ++i) {
            for (int j = 0; j < modules; ++j) {
                CHECK(std::abs(pass.routings[0].shares(i * examples + example, j) - plain.c[i][j]) < 1e-8);
                totals[j] += plain.c[i][j];
            }
        }
    }
    CHECK(std::abs(importance_loss(pass).value()(0, 0) - variance_over_squared_mean(totals)) < 1e-8);
}

}  // namespace

TEST_CASE("agreement gives the logits, couplings and importance loss of a scalar transcription") {
    for (const int iterations : {0, 1, 4}) {
        CAPTURE(iterations);
        compare(2, 2, iterations);
        compare(3, 4, iterations);
    }
}
