#include "rbar/report/lemma.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "output.hpp"
#include "progress.hpp"
#include "rbar/base/files.hpp"
#include "rbar/solve/certificate.hpp"
#include "shared_options.hpp"

namespace rbar::cli {

namespace {

class Lemma : public Command {
    void declare(Parser& parser) override {
        parser.describe("Prove or refute the claims in a file",
                        "rbar lemma verify/lemmas/conjecture.toml -m 2..100 --latex appendix.tex");
        parser.argument("FILE", file_, "A file of [[claim]] tables");
        parser.require();
        parser.text("-m", "RANGE", range_, "Check the claims for these m instead; 2.. is every m from 2 on");
        parser.list("--set", "NAME=VALUE", overrides_.settings, "Change a constant of the systems");
        solver_.declare(parser);
        parser.text("--latex", "FILE", latex_, "Write the lemmas and their proofs here");
        parser.text("--certificates", "DIR", folder_, "Write the certificates into this folder");
        parser.flag("--json", json_, "Print JSON");
    }

    ExitCode run() override {
        if (!range_.empty()) overrides_.counts = Counts::parse(range_, "-m");
        const std::vector<Claim> claims = read_claims(find_source(file_), overrides_);
        prepare_folder(folder_);
        prepare_file(latex_);
        const std::vector<Judgement> judgements = judge_all(claims);
        print(json_ ? judgements_json(judgements) : judgements_text(judgements));
        if (!latex_.empty()) save(latex_, judgements_latex(judgements));
        const auto any = [&](Judgement::Outcome outcome) {
            return std::any_of(judgements.begin(), judgements.end(),
                               [&](const Judgement& one) { return one.outcome == outcome; });
        };
        return any(Judgement::Outcome::refuted) ? refuted : any(Judgement::Outcome::undecided) ? undecided : done;
    }

    std::vector<Judgement> judge_all(const std::vector<Claim>& claims) const {
        const SolveOptions options = solver_.start();
        Progress progress(claims.size());
        std::vector<Judgement> judgements;
        for (const Claim& claim : claims) {
            const auto on_start = [&](int m) { progress.update(judgements.size(), fmt::format("m = {}", m)); };
            judgements.push_back(judge(claim, options.shared_among(claims.size() - judgements.size()), on_start));
            if (folder_.empty() || !all_saved()) continue;
            save([&] {
                for (const auto& [name, text] : certificates(judgements.back()))
                    write_file(fmt::format("{}/claim{}-{}", folder_, judgements.size(), name), text);
            });
        }
        return judgements;
    }

    std::string file_, range_, latex_, folder_;
    ClaimOverrides overrides_;
    SolverOptions solver_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> lemma_command() { return std::make_unique<Lemma>(); }

}  // namespace rbar::cli
