#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpuprimes/engine.hpp"

#include "cli/commentary.hpp"
#include "cli/output/results.hpp"
#include "cli/syntax/arguments.hpp"
#include "cli/syntax/query.hpp"
#include "core/integers.hpp"
#include "os/clock.hpp"

namespace gpuprimes::cli {

/// The words of a run's last line, as in "Found 8 twin pairs in 0..100".
struct Summary {
  std::string_view noun;  ///< In the singular.
  std::string searched;
};

[[nodiscard]] std::string_view noun_of(const Query& query);
/// As in "in 0..100". A query that reached its limit, or has no end, gives only its start.
[[nodiscard]] std::string part_searched(const Query& query, uint64_t found = 0);

/// What every question's command shares: its engine, results, checkpoint, progress and timing.
class Invocation {
 public:
  enum class Delivery {
    at_the_end,
    streamed,  ///< Rows are written as they are found, so a checkpoint must cover them.
    batches,   ///< The engine is asked many times, so progress goes by the input.
  };

  Invocation(const Arguments& arguments, Delivery delivery);

  [[nodiscard]] Engine& engine() { return *engine_; }
  /// Has questions throw ErrorKind::cancelled once so many seconds have passed from now, or never.
  void cancel_after(std::optional<double> seconds);
  /// For batches: whether progress goes by the engine's question, and not by the input.
  void follow_engine(bool follows) { follows_engine_ = follows; }
  /// What the latest question found.
  [[nodiscard]] uint64_t found() const { return engine_->last_run().found; }
  /// Whether any answer that has been accounted for is only probable.
  [[nodiscard]] bool is_probable() const { return totals_.is_probable; }
  /// Prints the note on probable primes, once at most, for a command that has no summary.
  void say_that_it_is_probable();

  [[nodiscard]] Results& results() { return results_; }
  /// Records the range, and the options that pick primes from it, in JSON.
  void describe(const Query& query);
  void describe_options(const Filter& filter);
  [[nodiscard]] Commentary& commentary() { return commentary_; }
  /// Adds the engine's latest question to the totals. `finish` does so itself, except for batches.
  void account();
  /// Adds only the time that it took to open devices, for a question that answered nothing.
  void account_start_up();

  /// For a run that leaves something unanswered: it keeps its checkpoint, and with no row replaces no file.
  void leave_unfinished();
  /// Completes the output and removes the checkpoint.
  void finish(const std::optional<Summary>& summary = std::nullopt);

 private:
  void open_checkpoint();
  void refuse_to_lose_rows(const Query& query);
  void print_times(double total_seconds) const;
  [[nodiscard]] std::string place() const;

  const Arguments& arguments_;
  Delivery delivery_;
  bool follows_engine_ = false;
  Options options_;
  Results results_;
  std::optional<Checkpoint> checkpoint_;
  Commentary commentary_;
  Stopwatch since_asked_;
  std::optional<double> deadline_;  ///< By `since_asked_`.
  Integer found_ = 0;
  RunInfo totals_;
  std::optional<Engine> engine_;
  bool said_probable_ = false;
  bool is_unfinished_ = false;
};

}  // namespace gpuprimes::cli
