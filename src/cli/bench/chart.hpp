#pragma once

#include <span>
#include <string>

#include "cli/bench/row.hpp"

namespace gpuprimes::cli {

/// gnuplot's script for an SVG of at least one row: the time and the speed-up against the first of N, the
/// group size and the threads that was swept, or else a bar for each row.
[[nodiscard]] std::string chart_script(std::span<const BenchRow> rows);

}  // namespace gpuprimes::cli
