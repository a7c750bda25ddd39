#pragma once

#include <string>
#include <string_view>

namespace gpuprimes::cli {

/// Refuses, saying how to install it, unless gnuplot runs.
void require_gnuplot();
/// The picture that a script draws. The script names a terminal, but no output.
[[nodiscard]] std::string run_gnuplot(const std::string& script);
/// Any text as a string that gnuplot prints, if the terminal is `noenhanced`, and does nothing else with.
[[nodiscard]] std::string gnuplot_text(std::string_view text);

}  // namespace gpuprimes::cli
