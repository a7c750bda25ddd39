// Progress in words. Times are seconds since the run began.
#pragma once

#include <optional>
#include <string>

#include "gpuprimes/engine.hpp"

#include "core/integers.hpp"

namespace gpuprimes::cli {

/// How fast an amount grows. It forgets the first part of the time, and so start-up and an earlier pace.
class RateMeter {
 public:
  /// Each second. Empty if it has not grown lately, or it is too soon to tell.
  std::optional<double> update(double time, double amount);

 private:
  struct Sample {
    double time;
    double amount;
  };

  double start_ = 0;
  Sample latest_change_{};
  std::optional<Sample> older_;
  Sample newer_{};
};

struct ProgressWords {
  std::string reached;  ///< As in "45.2%, at 452000000000".
  std::string line;     ///< The same with the time left and the rate.
};

class ProgressMeter {
 public:
  /// For a search that ends at `limit` results, if its range does not end it first.
  void set_limit(uint64_t limit) { limit_ = limit; }

  [[nodiscard]] std::string describe(const Milestone& milestone, const std::string& timing = "") const;
  ProgressWords update(double time, const Milestone& reached);
  /// For numbers that are read. A size of 0 is unknown.
  ProgressWords update_input(double time, double bytes_done, double size);

 private:
  [[nodiscard]] bool can_tell_share(const Milestone& milestone) const;

  uint64_t limit_ = kNoLimit;
  std::optional<u128> first_position_;
  RateMeter share_;
  RateMeter amount_;
};

}  // namespace gpuprimes::cli
