#include <fmt/core.h>

#include <algorithm>

#include "output.hpp"
#include "progress.hpp"
#include "rbar/base/files.hpp"
#include "rbar/report/results.hpp"
#include "rbar/solve/certificate.hpp"
#include "shared_options.hpp"

namespace rbar::cli {

namespace {

class Compute : public Command {
    void declare(Parser& parser) override {
        parser.describe("Find r(m), the first order with no non-trivial real solution",
                        "rbar compute softmax -m 2..8 --certificates proofs");
        parser.text("-m", "RANGE", range_, "The numbers of components, such as 3, 2..8 or 2,4,8");
        parser.require();
        system_.declare(parser);
        solver_.declare(parser);
        parser.text("--certificates", "DIR", folder_, "Write a certificate for each bound into this folder");
        parser.flag("--witness", detail_.witness, "Show each witness");
        parser.flag("--proof", detail_.proof, "Outline each refutation");
        parser.integer("--digits", 1, max_digits, detail_.digits, "Significant digits of a witness (default: 30)");
        parser.flag("--json", json_, "Print JSON");
    }

    ExitCode run() override {
        const std::vector<int> counts = parse_range(range_, "-m", 1, max_components);
        const Family family = system_.family(system_.definition());
        std::vector<Problem> problems;
        for (const int m : counts) problems.emplace_back(family, m, system_.against);
        prepare_folder(folder_);

        const std::vector<Bounds> results = compute_all(problems);
        print(json_ ? bounds_json(results, detail_) : bounds_text(results, detail_));
        const bool open = std::any_of(results.begin(), results.end(),
                                      [](const Bounds& b) { return b.status() == Bounds::Status::open; });
        return open ? undecided : done;
    }

    std::vector<Bounds> compute_all(const std::vector<Problem>& problems) const {
        const SolveOptions options = solver_.start();
        Progress progress(problems.size());
        std::vector<Bounds> results;
        for (const Problem& problem : problems) {
            progress.update(results.size(), fmt::format("m = {}", problem.m()));
            results.push_back(compute(problem, options.shared_among(problems.size() - results.size())));
            if (folder_.empty() || !all_saved()) continue;
            save([&] {
                for (const auto& [name, text] : certificates(results.back())) write_file(folder_ + "/" + name, text);
            });
        }
        return results;
    }

    SystemOptions system_;
    SolverOptions solver_;
    std::string range_, folder_;
    Detail detail_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> compute_command() { return std::make_unique<Compute>(); }

}  // namespace rbar::cli
