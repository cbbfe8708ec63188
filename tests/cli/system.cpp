#include <doctest/doctest.h>

#include "support/answers.hpp"
#include "support/latex.hpp"

using namespace rbar::test;
using nlohmann::json;

namespace {

std::string output(const Arguments& arguments) {
    const Run run = rbar::test::rbar(arguments);
    REQUIRE_MESSAGE(run.code == 0, run.err);
    return run.out;
}

}  // namespace

TEST_CASE("the equations come as text and as JSON") {
    const json system = json::parse(output({"system", "gaussian", "-m", "2", "-r", "2", "--json"}));
    CHECK(system["unknowns"] == json({"w_1", "a_1", "b_1", "w_2", "a_2", "b_2"}));
    CHECK(system["equations"][1]["monomial"] == "t^2");
    CHECK(system["equations"][1]["polynomial"] == "1/2*w_1*a_1^2 + w_1*b_1 + 1/2*w_2*a_2^2 + w_2*b_2");
    const FamilyFile weighted{.series = "exp(a*t)", .more = "weights = [0.1, '2/3']"};
    CHECK(has(output({"system", weighted.path(), "-m", "2", "-r", "1"}), "t:  1/10*a_1 + 2/3*a_2 = 0"));
}

TEST_CASE("the LaTeX compiles, whatever the title and the names") {
    check_latex(output({"system", "-m", "3", "-r", "7", "-d", "2", "--format", "latex"}));
    const FamilyFile awkward{"exp(beta_x*t + my_Var2*t^2); 1/(1 - a_*t)", "beta_x,my_Var2,a_", "t", "beta_x,a_",
                             R"(title = "100% `x` <b> \\input{none}\n\\undefined & $")"};
    check_latex(output({"system", awkward.path(), "-m", "2", "-r", "6", "--against", "2", "--format", "latex"}));
}

TEST_CASE("a doubtful title gets one warning, and the file is still read") {
    const FamilyFile file{.series = "exp(a*t)", .more = R"(title = "$\beta$ and $\beta$")"};
    const Run run = rbar::test::rbar({"system", file.path(), "-m", "2", "-r", "1"});
    CHECK(run.code == 0);
    CHECK(run.err.starts_with("rbar: warning: "));
    CHECK(has(run.err, "single quotes"));
    CHECK(std::ranges::count(run.err, '\n') == 1);
}

TEST_CASE("an entry of the catalogue can be copied and used") {
    CHECK(has(output({"list"}), "softmax"));
    CHECK(checked_bounds(scratch_file("copy.toml", output({"list", "softmax"})), {"-m", "3"}) == "3:6");
}

TEST_CASE("every command's help has an example") {
    for (const char* command : {"list", "system", "compute", "solve", "lemma", "derive", "sample", "fit", "loss",
                                "select", "study", "path", "route"}) {
        CHECK(has(output({command, "--help"}), std::string("Example:\n  rbar ") + command));
    }
}
