// Files that a run makes beside the user's. Failures of the system throw std::system_error.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "os/file.hpp"

namespace gpuprimes::os {

/// A file that no other run can hold, until this object or the process ends.
class LockedFile : public File {
 public:
  /// Creates the file if need be. If another run holds it, throws an Error that calls it `subject`.
  LockedFile(std::filesystem::path path, const std::string& subject);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// False if the file is left, or its name has gone to another.
  bool remove() const noexcept;

 private:
  std::filesystem::path path_;
};

/// Readers see the old content or the new, even after a power cut if `durable`.
void replace_file(const std::filesystem::path& file, std::string_view content, bool durable);

}  // namespace gpuprimes::os
