// bounds SYSTEM FOLDER: prints r(m) for m = 2 to 4, and writes the certificates into the folder.
#include <iostream>
#include <rbar/base/error.hpp>
#include <rbar/base/files.hpp>
#include <rbar/solve/certificate.hpp>

namespace {

std::string describe(const rbar::Bounds& bounds) {
    if (bounds.status() == rbar::Bounds::Status::infinite) return "is infinite";
    const bool proved = bounds.status() == rbar::Bounds::Status::proved;
    return (proved ? "= " : ">= ") + std::to_string(*bounds.lower());
}

void report(const std::string& system, const std::string& folder) {
    const rbar::Family family(rbar::read_definition(rbar::find_source(system)), 1);
    rbar::make_folder(folder);
    for (int m = 2; m <= 4; ++m) {
        const rbar::Bounds bounds = rbar::compute(rbar::Problem(family, m), {.deadline = rbar::Deadline::after(60)});
        std::cout << "r(" << m << ") " << describe(bounds) << '\n';
        for (const auto& [name, text] : rbar::certificates(bounds)) rbar::write_file(folder + "/" + name, text);
    }
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 3) throw rbar::InputError("usage: bounds SYSTEM FOLDER");
        report(argv[1], argv[2]);
        return 0;
    } catch (const rbar::InputError& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
