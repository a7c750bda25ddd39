#pragma once

#include <optional>
#include <string>

#include "gpuprimes/engine.hpp"

#include "cli/output/progress_meter.hpp"
#include "cli/output/results.hpp"
#include "cli/syntax/arguments.hpp"

namespace gpuprimes::cli {

/// What every question's command shares: its engine, results, checkpoint, progress and timing.
class Run {
 public:
  enum class Delivery {
    at_the_end,
    streamed,  ///< Rows are written as they are found, so a checkpoint must cover them.
    batches,   ///< Many questions to the engine, whose own progress says little.
  };

  Run(const Arguments& arguments, Delivery delivery);

  [[nodiscard]] Engine& engine() { return *engine_; }
  [[nodiscard]] Results& results() { return results_; }
  /// Records the range, and the options that pick primes from it, in JSON.
  void describe(Range range);
  void show_progress(const Progress& progress);
  /// Adds the engine's latest question to the totals. `finish` does so itself, except for batches.
  void account();

  /// Completes the output and removes the checkpoint. A `subject`, such as "primes in 1..100", gets a
  /// summary.
  void finish(const std::string& subject = "");
  /// The same for one prime that may not exist. Returns the exit code.
  int finish_search(std::optional<uint64_t> prime, const std::string& why_none);

 private:
  void open_checkpoint();
  void print_times(double total_seconds) const;
  [[nodiscard]] std::string place() const;

  const Arguments& arguments_;
  Delivery delivery_;
  Options options_;
  Results results_;
  std::optional<Checkpoint> checkpoint_;
  ProgressMeter meter_;
  Instant asked_;
  RunInfo totals_;
  std::optional<Engine> engine_;
};

/// Such as "twin pairs in 0..100".
[[nodiscard]] std::string subject_text(const Filter& filter, Range range);

}  // namespace gpuprimes::cli
