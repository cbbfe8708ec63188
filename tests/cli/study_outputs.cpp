#include <cmath>
#include <filesystem>

#include "rbar/base/csv.hpp"
#include "support/latex.hpp"
#include "support/studies.hpp"

using namespace rbar;
using namespace rbar::test;
using nlohmann::json;

namespace {

json slope_of(const json& results, const std::string& quantity) {
    for (const json& slope : results["slopes"]) {
        if (slope["quantity"] == quantity) return slope;
    }
    throw std::runtime_error("no slope for " + quantity);
}

std::vector<std::vector<double>> columns(const std::string& folder, const Names& names) {
    CsvReader reader(folder + "/fits.csv");
    std::vector<std::size_t> wanted;
    for (const std::string& name : names) wanted.push_back(reader.column(name));
    return reader.read(wanted).values;
}

std::string warnings(const json& results, std::size_t arm) { return results["arms"][arm]["warnings"].dump(); }

}  // namespace

TEST_CASE("a wrong prediction is flagged, in either direction") {
    const std::string study = small_study("predict = { a = -1, b = \"-1/8\" }"), folder = scratch_path("study");
    const Names options{"--sizes", "300,3000,30000", "--replicates", "20"};
    const json results = json::parse(study_output(study, folder, joined(options, {"--json"})));
    CHECK(slope_of(results, "a")["verdict"] == "slower");
    CHECK(slope_of(results, "b")["verdict"] == "faster");
    CHECK(slope_of(results, "b")["predicted"] == -0.125);
    CHECK(slope_of(results, "hellinger")["predicted"] == -0.5);
    CHECK(slope_of(results, "hellinger")["verdict"] == "consistent");
    CHECK(results == json::parse(read(folder + "/results.json")));
    const std::string text = study_output(study, folder, options);
    for (const char* part : {"-1/8 *", "* marks a conjecture", "slower: the error falls more slowly", "no refutation"})
        CHECK_MESSAGE(has(text, part), part, text);
}

TEST_CASE("the rows of fits.csv give the reported slope and counts") {
    const std::string folder = scratch_path("study");
    const json results =
        json::parse(study_output(small_study("bounds = { b = [-1, 9] }"), folder, {"--sizes", "500,5000", "--json"}));
    const auto table = columns(folder, {"n", "error_b", "on_bound", "converged", "expert1_b", "expert2_b"});
    REQUIRE(table[0].size() == 12);
    std::map<double, double> sums;
    int on_bound = 0, not_converged = 0;
    for (std::size_t row = 0; row < 12; ++row) {
        sums[table[0][row]] += table[1][row];
        on_bound += table[2][row] == 1 ? 1 : 0;
        not_converged += table[3][row] == 0 ? 1 : 0;
        // The true intercepts are -1 and 1, and the error is a weighted mean of the two experts' errors.
        const double first = std::abs(std::abs(table[4][row]) - 1), second = std::abs(std::abs(table[5][row]) - 1);
        CHECK(table[1][row] >= std::min(first, second));
        CHECK(table[1][row] <= std::max(first, second));
    }
    CHECK(slope_of(results, "b")["measured"].get<double>() == doctest::Approx(std::log10(sums[5000] / sums[500])));
    CHECK(on_bound > 0);
    CHECK(results["arms"][0]["on_bound"] == on_bound);
    CHECK(results["arms"][0]["not_converged"] == not_converged);
}

TEST_CASE("a user's own loss changes the Voronoi loss and nothing else") {
    const std::string usual = scratch_path("usual"), own = scratch_path("own"), base = "experts = 3\nstarts = 2\n";
    CHECK(!has(study_output(small_study(base), usual), "the study's own"));
    CHECK(has(study_output(small_study(base + "loss.exponents = { b = \"m - 1\" }"), own), "the study's own: b has"));
    CHECK(columns(own, {"voronoi"}) != columns(usual, {"voronoi"}));
    CHECK(columns(own, {"hellinger", "error_b"}) == columns(usual, {"hellinger", "error_b"}));
}

TEST_CASE("a study warns where the predictions do not apply") {
    const json split = study_results(small_study("experts = [3, 4]\nstarts = 2"), {"--sizes", "300,600"});
    CHECK(!has(warnings(split, 0), "k >= 2k*"));
    CHECK(has(warnings(split, 1), "k >= 2k*"));
    CHECK(!split["pattern_slopes"].empty());

    const json prefix = study_results("prefix-exp-study", {"--sizes", "300,600", "--replicates", "2"});
    for (std::size_t arm = 0; arm < prefix["arms"].size(); ++arm)
        CHECK(has(warnings(prefix, arm), "singular") == has(prefix["arms"][arm]["name"], "linear"));
}

TEST_CASE("fits that fail are counted, listed and explained") {
    const std::string folder = scratch_path("study");
    const Run result = run(study_command(small_study("experts = 8"), folder, {"--sizes", "10,20,30", "--json"}));
    CHECK(result.code == 3);
    CHECK(has(result.err, "18 fits could not be made"));
    CHECK(json::parse(result.out)["arms"][0]["failed"] == 18);
    CHECK(columns(folder, {"n"})[0].size() == 18);
}

TEST_CASE("grouped arms are labelled") {
    const std::string text =
        study_output(small_study("grouped = true"), scratch_path("study"), {"--sizes", "1e6,1e12"});
    for (const char* part : {"k=2 (grouped)", "from 1e6 to 1e12", "a different estimator"})
        CHECK_MESSAGE(has(text, part), part, text);
}

TEST_CASE("without gnuplot, all but the figures is written") {
    const std::string folder = scratch_path("study");
    const Run result = run(study_command(small_study(), folder));
    CHECK(result.code == 0);
    CHECK(has(result.err, "figures need gnuplot"));
    CHECK(has(read(folder + "/report.html"), "<td>hellinger</td>"));
    CHECK(!has(read(folder + "/report.html"), "<img"));
}

TEST_CASE("the table of many arms fits on its pages") {
    std::string arms = "predict = { b = -0.37 }\n";
    for (int i = 0; i < 10; ++i) arms += "[[study.arm]]\nname = \"arm " + std::to_string(i) + "\"\n";
    const std::string folder = scratch_path("study");
    study_output(small_study(arms), folder, {"--replicates", "2"});
    check_latex(read(folder + "/slopes.tex"));
}

TEST_CASE("awkward titles and names stay text in every output") {
    const std::string study = small_study(R"(title = "<script>alert(1)</script> 100% \\input{x} \u001b[31m"
        source = "<a href=\"x\">"
        sweep = "`touch ran` x_1^2"
        arm = [{ name = "=1+1, \"<b>\" & $x_1$ #\n`touch ran`", position = 1, curve = "@a {/Symbol b}" },
               { name = "Größe α 模型", position = 2 }, { name = "[0]" }])");
    const std::string folder = scratch_path("it's a \"study\"");
    const Run result = test::rbar({"study", study, "-o", folder});
    REQUIRE_MESSAGE(result.code == 0, result.err);
    CHECK(result.err.empty());
    CHECK(!has(result.out, "\033"));
    CHECK(json::parse(read(folder + "/results.json"))["arms"][0]["name"] == "=1+1, \"<b>\" & $x_1$ #\n`touch ran`");
    CHECK(has(read(folder + "/fits.csv"), "\n\"'=1+1, \"\"<b>\"\" & $x_1$ #\n`touch ran`\",300,1,"));
    check_latex(read(folder + "/slopes.tex"));

    const std::string html = read(folder + "/report.html");
    for (const char* markup : {"<script", "<b>", "<a ", "http://", "https://"})
        CHECK_MESSAGE(!has(html, markup), markup);
    for (const char* text :
         {"&lt;script&gt;alert(1)", "&quot;&lt;b&gt;&quot; &amp; $x_1$", "Größe α 模型", "src=\"data:image/svg+xml,"})
        CHECK_MESSAGE(has(html, text), text);

    CHECK(has(read(folder + "/figures/rates.svg"), "&amp; $x_1$ #"));
    for (const char* text : {"`touch ran` x_1^2", "@a {/Symbol b}"})
        CHECK_MESSAGE(has(read(folder + "/figures/sweep.svg"), text), text);
    for (const char* name : {"/figures/rates.pdf", "/figures/sweep.pdf"})
        CHECK(read(folder + name).starts_with("%PDF"));
    CHECK(!std::filesystem::exists(folder + "/figures/ran"));
}
