#pragma once

#include "api/session.hpp"
#include "os/clock.hpp"

namespace gpuprimes {

class Journal;

/// How one task of a question is run.
struct Stage {
  Placement placement;
  Algorithm algorithm = Algorithm::sieve;  ///< For the workers.
  std::string_view name{};                 ///< For progress, if the question has several stages.
  std::string_view unit = "numbers";
  uint64_t expected_last = kMax64;  ///< For progress, if the consumer will probably stop early.
  bool verify_chunks = true;        ///< False if the question honours --verify in a way of its own.
  bool reported = true;             ///< False for preparation on the host, which is not "a device used".
};

/// One question from start to end: its stages, its progress, its checkpoint and its timings.
class Run {
 public:
  /// `job` says in one line what is asked, and never how: it is what a checkpoint must match.
  /// It is empty for a question that is not checkpointed.
  Run(Session& session, const std::string& job);

  [[nodiscard]] Session& session() const { return session_; }

  /// Makes a choice that later stages depend on. A resumed run gets the choice that was made before.
  std::vector<uint64_t> decide(const std::function<std::vector<uint64_t>()>& choose);
  /// Runs a task, or what a checkpoint has left of it, into a consumer.
  void execute(const Task& task, Consumer& consumer, const Stage& stage);

  /// Names the algorithm and the devices for the report. The first algorithm named is the one reported.
  void note(Algorithm algorithm, const Placement& placement);
  /// Does the question's work, which returns how many it found, and fills in Session::last_run.
  void answer(const std::function<uint64_t()>& work);

 private:
  void note_device(const std::string& name);
  void run_lanes(Range range, std::vector<Lane>& lanes, Consumer& consumer, const Stage& stage,
                 uint64_t first_position);

  Session& session_;
  Journal* journal_ = nullptr;
  size_t stage_index_ = 0;
  Stopwatch stopwatch_;
  Timings startup_before_;
  RunInfo info_;
};

}  // namespace gpuprimes
