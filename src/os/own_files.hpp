// Files that a run makes beside the user's. Failures of the system throw std::system_error.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "os/file.hpp"

namespace gpuprimes::os {

/// The name at the end of a chain of links. Renaming onto a link would replace it, not the file that it
/// names.
[[nodiscard]] std::filesystem::path follow_links(std::filesystem::path path);
/// The one absolute name of a file that need not exist.
[[nodiscard]] std::filesystem::path true_name(const std::filesystem::path& path);

[[nodiscard]] inline std::filesystem::path lock_name(std::filesystem::path file) { return file += ".lock"; }
[[nodiscard]] inline std::filesystem::path draft_name(std::filesystem::path file) {
  return file += ".gpuprimes-new";
}
[[nodiscard]] inline std::filesystem::path partial_name(std::filesystem::path file) {
  return file += ".partial";
}

/// A regular file that no other run can hold, until this object or the process ends.
class LockedFile : public File {
 public:
  /// Opens the file unchanged, or creates it like `model`. Throws an Error if the name is that of a link or
  /// the like, or if another run holds the file; `subject` is what that run is said to use.
  LockedFile(std::filesystem::path path, const std::string& subject, const std::filesystem::path& model = {});

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool created() const { return created_; }
  /// Does nothing if the name has gone to another file.
  void remove_if_possible() const noexcept;

 private:
  std::filesystem::path path_;
  bool created_ = false;
};

/// Readers see the old content or the new, even after a power cut if `durable`. A durable file has one
/// writer, who first clears away any draft that a crash left. `last_check` may throw to keep the old content.
void replace_file(const std::filesystem::path& file, std::string_view content, bool durable,
                  const std::function<void()>& last_check = {});

}  // namespace gpuprimes::os
