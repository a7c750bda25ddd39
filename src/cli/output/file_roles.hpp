#pragma once

#include "cli/syntax/arguments.hpp"

namespace gpuprimes::cli {

/// Whether the command is one that answers the numbers it is given, a line each.
[[nodiscard]] bool answers_numbers(const Arguments& arguments);

/// Refuses a run that would use one file in two roles, and so silently lose one of them.
void refuse_shared_files(const Arguments& arguments);

}  // namespace gpuprimes::cli
