#pragma once

#include <functional>

#include "rbar/algebra/polynomial.hpp"
#include "rbar/formula/formula.hpp"

namespace rbar {

// Everything here needs only the package amsmath.

/// A user's text, safe to put in a paragraph.
std::string latex_text(std::string_view text);

/// A name in mathematics: beta1 becomes \beta_{1}, and p1_2 with the index j becomes p_{1,j,2}.
std::string latex_name(const std::string& name, const std::string& index = "");

using LatexNamer = std::function<std::string(const std::string&)>;
inline std::string plain_latex_name(const std::string& name) { return latex_name(name); }
inline std::string component_latex_name(const std::string& name) { return latex_name(name, "j"); }

std::string latex(const Rational& number);
std::string latex(const Formula& formula, const LatexNamer& namer = plain_latex_name);
std::string latex(const Polynomial& p, const LatexNamer& namer = plain_latex_name);

/// A polynomial in pieces that each fit on a line with room to spare. Each piece but the first starts with its sign.
Names latex_lines(const Polynomial& p, const LatexNamer& namer = plain_latex_name);

}  // namespace rbar
