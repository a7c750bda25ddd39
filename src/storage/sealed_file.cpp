#include "storage/sealed_file.hpp"

#include <fstream>
#include <sstream>

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#include "os/machine.hpp"
#include "os/own_files.hpp"

namespace gpuprimes {
namespace {

std::string seal_line(std::string_view content) { return "xxh3 " + hash_text(content) + "\n"; }

}  // namespace

std::string hash_text(std::string_view text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string seal(std::string content) { return content += seal_line(content); }

std::optional<std::string> unseal(std::string_view sealed) {
  const std::size_t seal_size = seal_line("").size();
  if (sealed.size() < seal_size) return std::nullopt;
  const std::string_view content = sealed.substr(0, sealed.size() - seal_size);
  if (!sealed.ends_with(seal_line(content))) return std::nullopt;
  return std::string(content);
}

std::optional<std::string> read_file(const std::filesystem::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) return std::nullopt;
  std::ostringstream content;
  content << stream.rdbuf();
  return content.str();
}

std::optional<std::filesystem::path> cache_file(std::string_view name) {
  const std::optional<std::filesystem::path> folder = os::user_cache_folder();
  if (!folder) return std::nullopt;
  return *folder / "gpuprimes" / name;
}

void write_cache_file(const std::filesystem::path& file, std::string_view content) {
  std::filesystem::create_directories(file.parent_path());
  os::replace_file(file, content, false);
}

}  // namespace gpuprimes
