#pragma once

#include "rbar/report/figure.hpp"

namespace rbar {

struct GnuplotJob {
    std::string script, data;
};

/// The script reads its data from `data_path`, and draws to standard output in this format: svg, pdf or png.
GnuplotJob gnuplot_job(const Figure& figure, const std::string& data_path, const std::string& format);

}  // namespace rbar
