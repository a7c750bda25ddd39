// Turns arguments into the library's values.
#pragma once

#include <string_view>

#include "gpuprimes/options.hpp"

#include "cli/syntax/arguments.hpp"

namespace gpuprimes::cli {

[[nodiscard]] Algorithm read_algorithm(std::string_view name);
/// All but the algorithm, the progress callback and the checkpoint.
[[nodiscard]] Options read_options(const Arguments& arguments);

}  // namespace gpuprimes::cli
