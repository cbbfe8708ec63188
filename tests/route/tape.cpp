#include <numeric>

#include "gradients.hpp"
#include "route/matching.hpp"

using namespace rbar;
using namespace rbar::route;

namespace {

using Shape = std::pair<int, int>;
using Vars = const std::vector<Var>&;

struct Operation {
    std::string name;
    std::vector<Shape> operands;
    std::function<Var(Vars)> apply;
};

/// 54 rows have whole vectors and a remainder on every processor, and so have their halves.
std::vector<Operation> operations() {
    const Shape whole{54, 5}, half{27, 5};
    std::vector<Operation> all = {
        {"product", {whole, {5, 7}}, [](Vars v) { return product(v[0], v[1]); }},
        {"an operand used twice", {{6, 6}}, [](Vars v) { return product(v[0], v[0]) * v[0]; }},
        {"numbers", {whole}, [](Vars v) { return 3.0 * v[0] + 2.0; }},
        {"relu", {whole}, [](Vars v) { return relu(v[0]); }},
        {"tanh", {whole}, [](Vars v) { return tanh(v[0]); }},
        {"exp", {whole}, [](Vars v) { return exp(v[0]); }},
        {"softplus", {whole}, [](Vars v) { return softplus(v[0]); }},
        {"reciprocal", {whole}, [](Vars v) { return reciprocal(v[0] + 6.0); }},
        {"row_sums", {whole}, [](Vars v) { return row_sums(v[0]); }},
        {"column_means", {whole}, [](Vars v) { return column_means(v[0]); }},
        {"mean", {whole}, [](Vars v) { return mean(v[0]); }},
        {"row_dots", {whole, whole}, [](Vars v) { return row_dots(v[0], v[1]); }},
        {"row_dots of parts", {whole, half}, [](Vars v) { return row_dots(v[0], v[1]); }},
        {"log_softmax", {whole}, [](Vars v) { return log_softmax(v[0]); }},
        {"softmax", {whole}, [](Vars v) { return softmax(v[0]); }},
        {"unit_rows", {whole}, [](Vars v) { return unit_rows(v[0]); }},
        {"layer_norm", {whole}, [](Vars v) { return layer_norm(v[0]); }},
        {"column", {whole}, [](Vars v) { return column(v[0], 3); }},
        {"side_by_side", {whole, {54, 2}}, [](Vars v) { return side_by_side(v); }},
        {"pool", {whole}, [](Vars v) { return pool(v[0], 3); }},
        {"weighted_pool", {whole, {54, 1}}, [](Vars v) { return weighted_pool(v[0], v[1], 2); }},
        {"spread", {half}, [](Vars v) { return spread(v[0], 2); }},
    };
    for (const Shape& right : {whole, Shape{1, 5}, Shape{54, 1}, Shape{1, 1}}) {
        all.push_back({"sum", {whole, right}, [](Vars v) { return v[0] + v[1]; }});
        all.push_back({"difference", {whole, right}, [](Vars v) { return v[0] - v[1]; }});
        all.push_back({"times", {whole, right}, [](Vars v) { return v[0] * v[1]; }});
    }
    return all;
}

}  // namespace

TEST_CASE("every operation's gradient is its finite difference") {
    Random random(1);
    for (const Operation& operation : operations()) {
        CAPTURE(operation.name);
        Weights weights;
        for (const auto& [rows, columns] : operation.operands) weights.add(normal_matrix(rows, columns, random));
        test::check_gradients(weights.all(), [&](bool differentiate) {
            Tape tape(differentiate);
            std::vector<Var> operands;
            for (Parameter* parameter : weights.all()) operands.push_back(tape.leaf(*parameter));
            const Var result = operation.apply(operands);
            Random fixed(2);
            const Var number = mean(result * tape.constant(100 * normal_matrix(result.rows(), result.cols(), fixed)));
            tape.backward(number);
            return number.value()(0, 0);
        });
    }
}

TEST_CASE("the vector kernels agree with Eigen at every size") {
    Random random(3);
    for (int rows = 1; rows <= 40; ++rows) {
        CAPTURE(rows);
        Tape tape(false);
        const Matrix a = normal_matrix(rows, 1 + random.below(9), random), c = normal_matrix(rows, a.cols(), random);
        const Matrix b = normal_matrix(a.cols(), 1 + random.below(9), random), w = normal_matrix(rows, 1, random);
        const Var left = tape.constant(a);
        CHECK(product(left, tape.constant(b)).value().isApprox(a.lazyProduct(b)));
        CHECK(row_dots(left, tape.constant(c)).value().isApprox(a.cwiseProduct(c).rowwise().sum()));
        CHECK((left * tape.constant(w)).value().isApprox(w.col(0).asDiagonal() * a));
    }
}

TEST_CASE("large scores and zero rows stay finite, and a NaN is not hidden") {
    Tape tape(false);
    const Var scores = tape.constant(Matrix{{1000, -1000}, {0, 0}});
    CHECK(softmax(scores).value().isApprox(Matrix{{1, 0}, {0.5, 0.5}}));
    CHECK(softplus(scores).value()(0, 0) == 1000);
    CHECK(unit_rows(scores).value().row(1).isZero());
    CHECK(std::isnan(relu(tape.constant(Matrix::Constant(4, 4, NAN))).value()(0, 0)));
}

TEST_CASE("Adam's first step has the size of the learning rate, and leaves frozen weights alone") {
    Weights weights;
    Parameter& old = weights.add(Matrix::Ones(1, 1));
    weights.freeze();
    Parameter& fresh = weights.add(Matrix::Ones(1, 1));
    Tape tape(true);
    tape.backward(50.0 * tape.leaf(old) * tape.leaf(fresh));
    weights.step(0.25);
    CHECK(old.value(0, 0) == 1);
    CHECK(fresh.value(0, 0) == doctest::Approx(0.75));
}

TEST_CASE("the best matching is the best of all permutations") {
    for (int seed = 1; seed <= 200; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const int rows = 1 + random.below(5), columns = 1 + random.below(5);
        std::vector counts(rows, std::vector<int>(columns));
        for (std::vector<int>& row : counts) std::ranges::generate(row, [&] { return random.below(20); });
        std::vector<int> order(std::max(rows, columns));
        std::iota(order.begin(), order.end(), 0);
        int best = 0;
        do {
            int sum = 0;
            for (int i = 0; i < rows; ++i) sum += order[i] < columns ? counts[i][order[i]] : 0;
            best = std::max(best, sum);
        } while (std::ranges::next_permutation(order).found);
        CHECK(best_matching(counts) == best);
    }
}
