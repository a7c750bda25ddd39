// Command lines that mean something to other programs or to common sense, and what does the same here.
#pragma once

#include <span>
#include <string>

#include "cli/syntax/arguments.hpp"

namespace gpuprimes::cli {

/// Refuses such a line, naming the command to use. `words` are those that are not our options or their
/// values.
void refuse_with_hint(const Arguments& arguments, std::span<const std::string> words);

}  // namespace gpuprimes::cli
