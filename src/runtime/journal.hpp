#pragma once

#include <optional>

#include "gpuprimes/checkpoint.hpp"
#include "gpuprimes/error.hpp"

#include "core/integers.hpp"
#include "os/clock.hpp"
#include "os/own_files.hpp"

namespace gpuprimes {

/// The content of a checkpoint file. docs/reliability.md gives the format.
///
/// A job is a fixed sequence of stages. Each has a state, and a first unfinished position until it ends.
class Journal {
 public:
  struct SavedStage {
    std::optional<uint64_t> next;
    std::vector<uint64_t> state;
  };

  Journal(const std::filesystem::path& file, double seconds_between_saves, Checkpoint::Output output);
  ~Journal();
  static Journal& of(Checkpoint& checkpoint) { return *checkpoint.journal_; }

  /// Refuses a file that holds another job, and restores the caller's output from one that holds this.
  void begin(const std::string& job, bool verify);
  /// Whether all the work so far, and all to come in this run, is verified.
  [[nodiscard]] bool verified() const { return verified_; }
  /// What was saved of a stage, or null.
  [[nodiscard]] const SavedStage* stage(size_t index) const;
  /// Records a stage, which is the latest one or the next, and writes the file.
  void save(size_t index, SavedStage stage);
  [[nodiscard]] double seconds_between_saves() const { return seconds_between_saves_; }
  [[nodiscard]] bool due() const {
    return since_save_.seconds() >= std::max(seconds_between_saves_, respite_);
  }
  void remove();

 private:
  template <typename Action>
  void guarded(std::string_view verb, const Action& action);
  void clear_draft() const;
  /// Whether something that is no checkpoint has the name, as when it is given for another run's output.
  [[nodiscard]] bool names_other_file() const;
  void load();
  bool parse(const std::string& content);

  std::filesystem::path file_;
  double seconds_between_saves_;
  Checkpoint::Output output_;
  std::optional<os::LockedFile> lock_;
  bool owns_lock_ = false;
  std::string job_;
  bool verified_ = false;
  std::vector<uint64_t> output_state_;
  std::vector<SavedStage> stages_;
  Stopwatch since_save_;
  double respite_ = 0;  ///< Seconds. A state of many megabytes must leave most of the time to the work.
};

}  // namespace gpuprimes
