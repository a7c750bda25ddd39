#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gpuprimes::os {

/// The file that the user's text names. MinGW's own conversion would not take the text as UTF-8.
[[nodiscard]] inline std::filesystem::path path_from(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

}  // namespace gpuprimes::os
