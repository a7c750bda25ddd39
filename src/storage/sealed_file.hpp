// Files that end in a checksum line, so that damage is noticed before their content is trusted.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace gpuprimes {

/// XXH3's 64 bits as 16 hexadecimal digits.
std::string hash_text(std::string_view text);

/// The content followed by the line "xxh3 HASH".
std::string seal(std::string content);

/// The content, if the seal is whole.
std::optional<std::string> unseal(std::string_view sealed);

/// Empty if the file cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& file);

/// Where this project keeps a cached file, if the user has a cache folder.
std::optional<std::filesystem::path> cache_file(std::string_view name);

/// Makes the folder and replaces the file atomically. Throws std::system_error.
void write_cache_file(const std::filesystem::path& file, std::string_view content);

}  // namespace gpuprimes
