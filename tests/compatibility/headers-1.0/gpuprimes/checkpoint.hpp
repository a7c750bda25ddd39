#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gpuprimes/export.h"

namespace gpuprimes {

class Journal;

/// A file in which one question's progress is saved, so that asking it again resumes it.
/// The file is locked while this object lives.
class GPUPRIMES_API Checkpoint {
 public:
  /// For questions that stream: what the caller has stored of the results so far.
  struct Output {
    /// Part of the job's identity, such as the name of a format: letters, digits and spaces.
    std::string label{};
    /// Makes all results delivered so far durable, and describes them.
    std::function<std::vector<std::uint64_t>()> save{};
    /// Called before the first result when resuming. Discards whatever came after that save.
    std::function<void(std::span<const std::uint64_t>)> restore{};
  };

  /// Throws if the file is damaged or in use, and leaves it untouched.
  Checkpoint(const std::filesystem::path& file, double seconds_between_saves, Output output);
  explicit Checkpoint(const std::filesystem::path& file) : Checkpoint(file, 3.0, Output{}) {}
  ~Checkpoint();
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  /// Deletes the file. Call it once the answer is safely stored.
  void remove();

 private:
  friend class Journal;
  std::unique_ptr<Journal> journal_;
};

}  // namespace gpuprimes
