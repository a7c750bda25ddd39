// Turns arguments into the library's values.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "gpuprimes/options.hpp"
#include "gpuprimes/types.hpp"

#include "cli/syntax/arguments.hpp"

namespace gpuprimes::cli {

/// [FIRST] LAST, or FIRST with --dist.
[[nodiscard]] Range read_range(const Arguments& arguments, std::span<const std::string> operands);
[[nodiscard]] Range checked_range(uint64_t first, uint64_t last);
/// --mod counts here only beside --residue.
[[nodiscard]] Filter read_filter(const Arguments& arguments);
[[nodiscard]] Algorithm read_algorithm(std::string_view name);
/// All but the algorithm, the progress callback and the checkpoint.
[[nodiscard]] Options read_options(const Arguments& arguments);

}  // namespace gpuprimes::cli
