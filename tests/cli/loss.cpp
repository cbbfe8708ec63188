#include <doctest/doctest.h>

#include "support/models.hpp"

using namespace rbar::test;
using nlohmann::json;

namespace {

std::string mixture_file(const std::string& model, const std::string& experts,
                         const std::string& more = "covariates = {uniform = [-1, 1]}") {
    return scratch_file("mixture.toml", "model = '" + model + "'\nexperts = [" + experts + "]\n" + more + "\n");
}

json loss(const std::string& fitted, const std::string& truth, int code = 0) {
    const Run result = rbar::test::rbar({"loss", fitted, truth, "--json"});
    REQUIRE_MESSAGE(result.code == code, result.err);
    return json::parse(result.out);
}

std::string split_mild() {
    return mixture_file("softmax",
                        "{beta0 = 0, beta1 = [2], a = [1], b = 1.5, sigma2 = 0.2},"
                        "{beta0 = 0.6931471805599453, beta1 = [0], a = [-1], b = -1, sigma2 = 0.5},"
                        "{beta0 = 0, beta1 = [2], a = [1], b = 0.5, sigma2 = 0.2}");
}

}  // namespace

TEST_CASE("loss takes r(m) from the solver") {
    const json result = loss(split_mild(), "mild");
    CHECK(result["cells"] == json::parse("[[0, 2], [1]]"));
    CHECK(result["exponents"]["2"] == json{{"beta1", 4}, {"a", 2}, {"b", 4}, {"sigma2", 2}});
    CHECK(result["voronoi"].get<double>() == doctest::Approx((0.0625 + 0.01) / 2));
    CHECK(result["d1"].get<double>() == doctest::Approx(std::sqrt(0.26) / 2));
    CHECK(result["cell_errors"][0]["b"].get<double>() == doctest::Approx(0.5));
    const double h = result["hellinger"], variation = result["total_variation"];
    CHECK(h * h < variation);
    CHECK(variation < h * std::sqrt(2));
}

TEST_CASE("another model has its own exponents, and only distances to a different model") {
    const std::string truth = mixture_file("constant-linear", "{beta0 = 0, u = 0, v = 0, s = 1}");
    const std::string fitted =
        mixture_file("constant-linear", "{beta0 = 0, u = 0.5, v = 0.1, s = 1}, {beta0 = 0, u = -0.5, v = 0.1, s = 1}");
    CHECK(loss(fitted, truth)["voronoi"].get<double>() == doctest::Approx(0.0625 + 0.01));
    const json across = loss(mixture_file("softmax", "{beta0 = 0, beta1 = [0], a = [0], b = 2, sigma2 = 1}"), truth);
    CHECK(across["voronoi"].is_null());
    CHECK(across["hellinger"].get<double>() == doctest::Approx(std::sqrt(1 - std::exp(-0.5))));
}

TEST_CASE("an infinite exponent leaves the other measures") {
    const std::string expert = "{beta0 = 0, beta1 = [0], a = [1], b = ";
    const json result = loss(mixture_file("regression-linear", expert + "1}, " + expert + "-1}"),
                             mixture_file("regression-linear", expert + "0}"), 3);
    CHECK(result["voronoi"].is_null());
    CHECK(result["d1"].get<double>() == doctest::Approx(1));
    CHECK(result["l2"].get<double>() == doctest::Approx(0));
    CHECK(has(result["notes"].dump(), "the exponent of b is infinite"));
}

TEST_CASE("loss draws the cells, and refuses bad input") {
    const std::string plot = scratch_path("cells.svg");
    CHECK(rbar::test::rbar({"loss", split_mild(), "mild", "--plot", plot}).code == 0);
    CHECK(has(read(plot), "fitted, cell 2"));
    const Run unknown = rbar::test::rbar({"loss", "mild", "mild", "--cells-by", "sigma"});
    CHECK(unknown.code == 2);
    CHECK(has(unknown.err, "sigma2"));
    const Run wider = rbar::test::rbar(
        {"loss", mixture_file("softmax", "{beta0 = 0, beta1 = [0, 0], a = [0, 0], b = 2, sigma2 = 1}"), "mild"});
    CHECK(wider.code == 2);
    CHECK(has(wider.err, "2 covariates"));
}
