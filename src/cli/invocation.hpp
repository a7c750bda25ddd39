#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpuprimes/engine.hpp"

#include "cli/output/progress_meter.hpp"
#include "cli/output/results.hpp"
#include "cli/syntax/arguments.hpp"
#include "os/clock.hpp"

namespace gpuprimes::cli {

/// The words of a run's last line, as in "Found 8 twin pairs in 0..100".
struct Summary {
  std::string_view noun;  ///< In the singular.
  std::string searched;
};

[[nodiscard]] std::string_view noun_of(const Filter& filter);
[[nodiscard]] std::string in_range(Range range);

/// What every question's command shares: its engine, results, checkpoint, progress and timing.
class Invocation {
 public:
  enum class Delivery {
    at_the_end,
    streamed,  ///< Rows are written as they are found, so a checkpoint must cover them.
    batches,   ///< Many questions to the engine, whose own progress says little.
  };

  Invocation(const Arguments& arguments, Delivery delivery);

  [[nodiscard]] Engine& engine() { return *engine_; }
  [[nodiscard]] Results& results() { return results_; }
  /// Records the range, and the options that pick primes from it, in JSON.
  void describe(Range range);
  void show_progress(const Progress& progress);
  /// Adds the engine's latest question to the totals. `finish` does so itself, except for batches.
  void account();
  /// Only the time that it took to open devices, for a question that answered nothing.
  void account_start_up();

  /// Completes the output and removes the checkpoint.
  void finish(const std::optional<Summary>& summary = std::nullopt);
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
  Stopwatch since_asked_;
  RunInfo totals_;
  std::optional<Engine> engine_;
};

}  // namespace gpuprimes::cli
