// From the text of a certificate to a report. Start reading here.
#include "checker.hpp"

#include "evidence.hpp"

namespace checker {
namespace {

void check_envelope(const Json& file) {
    if (!file.has("format") || !file["format"].is_string() || file["format"].string() != "rbar-certificate") {
        throw NotACertificate("not a certificate: \"format\" is not \"rbar-certificate\"");
    }
    try {
        file["version"].integer(1, 1);
    } catch (const Rejection&) {
        throw NotACertificate("unknown version: this program reads version 1");
    }
    for (const std::string key : {"system", "claim", "evidence"}) {
        if (!file[key].is_table()) throw NotACertificate("not a certificate: there is no table \"" + key + "\"");
    }
}

/// Returns only if the claim is proved. The claim is described first, so that a rejection can show it too.
Basis check(const Json& file, std::string& description) {
    const Json system = file["system"], claim = file["claim"], evidence = file["evidence"];
    const std::string& verdict = claim["verdict"].string();
    if (verdict != "solvable" && verdict != "unsolvable")
        claim["verdict"].fail("must be \"solvable\" or \"unsolvable\"");
    const bool solvable = verdict == "solvable";
    const auto is = [&](const char* type) { return evidence["type"].string() == type; };
    const char* const mismatch = "this type of evidence cannot prove this claim";

    Basis basis;
    if (system.has("series")) {
        const FamilyClaim family = system.blame([&] { return read_family(system, claim); });
        description = describe_family(system, family, solvable);
        evidence.blame([&] {
            if (solvable && is("witness")) return check_witness(family, evidence, basis);
            if (solvable && is("hermite")) return check_hermite(family, evidence, basis);
            require(!solvable && is("refutation"), mismatch);
            check_refutation(family, evidence["steps"], basis);
        });
    } else {
        const PlainClaim plain = system.blame([&] { return read_plain(system, claim); });
        description = describe_plain(system, solvable);
        evidence.blame([&] {
            if (solvable && is("witness")) return check_witness(plain, evidence, basis);
            require(!solvable && is("refutation"), mismatch);
            check_proof(plain.conditions, plain.unknowns, evidence["proof"], basis);
        });
    }
    return basis;
}

std::string describe(const Basis& basis) {
    std::string text = "  rests on     exact arithmetic";
    const std::string also = "\n               and ";
    const auto in_coq = [&](const char* what, const char* name) {
        text += also + what + ", proved in Coq as " + name + " in verify/proof";
    };
    if (basis.theorem == Basis::Theorem::one_mixture) in_coq("the heat-flow theorem", "Rule.rule_one_mixture");
    if (basis.theorem == Basis::Theorem::two_mixtures) in_coq("the heat-flow theorem", "Rule.rule_two_mixtures");
    if (basis.quadrature) in_coq("Gauss-Hermite quadrature", "LowerBound.gauss_hermite");
    if (basis.intervals) text += also + "interval arithmetic";
    return text + (text.find(also) != std::string::npos ? "\n" : " only\n");
}

}  // namespace

Report check_certificate(std::string_view text) {
    Report report;
    try {
        if (std::ssize(text) > limit::file_bytes) {
            throw NotACertificate("longer than the limit of " + std::to_string(limit::file_bytes) + " bytes");
        }
        const Json file = Json::parse(text);
        check_envelope(file);
        report.rests_on = describe(check(file, report.claim));
        report.outcome = Outcome::holds;
    } catch (const NotACertificate& error) {
        report.outcome = Outcome::unreadable;
        report.cause = error.what();
    } catch (const Rejection& error) {
        report.cause = error.what();
    } catch (const std::bad_alloc&) {
        report.cause = "too large: the check ran out of memory";
    }
    return report;
}

}  // namespace checker
