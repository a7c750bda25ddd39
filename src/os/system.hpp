// All that the library asks of the operating system beyond standard C++.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuprimes::os {

/// The cores that this process may run on.
unsigned usable_cores();

/// Where the user's caches belong, if the environment says.
std::optional<std::filesystem::path> user_cache_folder();

/// A hint for memory that is about to be filled: faulting it in page by page can cost more than the work.
void prefer_huge_pages(void* memory, std::size_t bytes);

template <typename T>
void reserve_in_huge_pages(std::vector<T>& values, std::size_t count) {
  values.reserve(count);
  prefer_huge_pages(values.data(), values.capacity() * sizeof(T));
}

/// Readers see the old content or the new, even after a power cut if `durable`. Throws std::system_error.
void replace_file(const std::filesystem::path& file, std::string_view content, bool durable);

/// An exclusive lock that ends with this object or with the process. Its file is removed afterwards.
class FileLock {
 public:
  /// Throws std::system_error if the file cannot be made.
  explicit FileLock(std::filesystem::path file);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  /// False if someone else has it.
  [[nodiscard]] bool held() const { return handle_ != -1; }

 private:
  std::filesystem::path file_;
  std::intptr_t handle_ = -1;
};

}  // namespace gpuprimes::os
