#pragma once

#include <doctest/doctest.h>

#include <filesystem>

#include "support/programs.hpp"
#include "support/tools.hpp"

namespace rbar::test {

/// The fragment must compile with amsmath and amsthm alone, and stay within the margins.
inline void check_latex(const std::string& fragment) {
    if (is_left_out("latex")) return;
    const std::string file = scratch_file(
        "paper.tex",
        "\\documentclass{article}\\usepackage{amsmath,amsthm}\\newtheorem{lemma}{Lemma}\n\\begin{document}\n" +
            fragment + "\\end{document}\n");
    const Run latex = run({"pdflatex", "-no-shell-escape", "-halt-on-error", "paper.tex"}, "",
                          std::filesystem::path(file).parent_path());
    CHECK_MESSAGE(latex.code == 0, latex.out);
    CHECK_MESSAGE(!has(latex.out, "Overfull"), latex.out);
}

}  // namespace rbar::test
