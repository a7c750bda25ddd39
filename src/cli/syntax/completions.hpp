#pragma once

#include <string>

namespace gpuprimes::cli {

[[nodiscard]] std::string bash_completions();
[[nodiscard]] std::string zsh_completions();

}  // namespace gpuprimes::cli
