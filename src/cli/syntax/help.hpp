#pragma once

#include <string>
#include <string_view>

#include "cli/syntax/grammar.hpp"

namespace gpuprimes::cli {

[[nodiscard]] std::string short_help();
/// For one command, or for the whole program if it is null.
[[nodiscard]] std::string full_help(const CommandSpec* command);
/// "man" gives the man page; "bash" and "zsh" give completions.
[[nodiscard]] std::string generate(std::string_view what);

}  // namespace gpuprimes::cli
