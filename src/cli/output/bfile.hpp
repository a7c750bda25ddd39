// The OEIS's format: an index and a term on each line.
#pragma once

#include <optional>

#include "cli/syntax/arguments.hpp"

namespace gpuprimes::cli {

/// Refuses --format bfile for a question whose rows are no single sequence.
void require_one_sequence(const Arguments& arguments);
/// Empty unless --first-index is given.
[[nodiscard]] std::optional<u128> read_first_index(const Arguments& arguments);

}  // namespace gpuprimes::cli
