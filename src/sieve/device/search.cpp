#include "sieve/device/search.hpp"

#include "os/clock.hpp"
#include "scan/question.hpp"
#include "sieve/device/profile.hpp"
#include "sieve/device/sieve_program.hpp"

namespace gpuprimes {
namespace {

// No candidate starts after this, which leaves time for a slow build within the minute.
constexpr double kSearchSeconds = 35;
constexpr double kWorkloadSeconds = 0.05;
// Less than this is noise.
constexpr double kLeastGain = 0.98;

struct Measurement {
  double seconds = 0;
  std::vector<uint64_t> count_and_sum = std::vector<uint64_t>(3);
};

class Search {
 public:
  Search(opencl::Device& device, uint64_t memory_budget, std::function<bool(double)> keep_going)
      : device_(device), memory_budget_(memory_budget), keep_going_(std::move(keep_going)) {}

  TuningResult run() {
    best_ = build_sieve(device_, candidate_shapes(device_, {}, std::nullopt), 0, 0, memory_budget_).shape;
    // One range that stays in local memory, and one that needs the large primes too.
    const uint64_t high_root = 16 * uint64_t{best_.local_limit};
    for (const uint64_t first : {uint64_t{100'000'000'000}, high_root * high_root}) add_workload(first);
    result_.default_seconds = result_.tuned_seconds = total_seconds(best_).value();

    for (bool improved = true; improved;) {
      improved = false;
      for (uint32_t SieveShape::*parameter :
           {&SieveShape::team_limit, &SieveShape::local_limit, &SieveShape::window_bytes,
            &SieveShape::segment_rows, &SieveShape::group_size, &SieveShape::group_limit,
            &SieveShape::groups}) {
        for (const bool larger : {true, false}) {
          while (try_change(parameter, larger)) improved = true;
        }
      }
    }
    save_profile(device_, best_);
    return result_;
  }

 private:
  void check_stop() const {
    if (!keep_going_(std::min(stopwatch_.seconds() / kSearchSeconds, 1.0))) {
      throw Error(ErrorKind::cancelled, "the tuning was cancelled");
    }
  }

  // The best of three runs, the first of which also makes the tables.
  [[nodiscard]] Measurement measure(const SieveShape& shape, Range range) const {
    const QuestionTask task({.product = Product::tally, .range = range, .with_sums = true});
    const std::unique_ptr<Worker> worker =
        task.device_worker(device_, {.tuned = shape, .only_tuned = true, .memory_budget = memory_budget_});
    Measurement best{std::numeric_limits<double>::infinity()};
    for (int repeat = 0; repeat < 3; ++repeat) {
      const Stopwatch stopwatch;
      const auto keep = [&](const Part& part) {
        best.count_and_sum.assign(part.payload.as<uint64_t>().begin(), part.payload.as<uint64_t>().end());
      };
      worker->compute(range, {keep, [&] { check_stop(); }});
      best.seconds = std::min(best.seconds, stopwatch.seconds());
    }
    return best;
  }

  // The default shape has passed its check against the host, so its answers are the reference.
  void add_workload(uint64_t first) {
    const double units = device_.found().info.compute_units;
    Range range = prefix({first, kMax64}, saturating_cast(units * (device_.found().is_cpu() ? 1e7 : 1e8)));
    const double seconds = measure(best_, range).seconds;
    range = prefix({first, kMax64},
                   saturating_cast(static_cast<double>(width(range)) * kWorkloadSeconds / seconds));
    workloads_.emplace_back(range, measure(best_, range).count_and_sum);
  }

  // Empty if an answer is wrong.
  [[nodiscard]] std::optional<double> total_seconds(const SieveShape& shape) const {
    double seconds = 0;
    for (const auto& [range, answer] : workloads_) {
      const Measurement measurement = measure(shape, range);
      if (measurement.count_and_sum != answer) return std::nullopt;
      seconds += measurement.seconds;
    }
    return seconds;
  }

  bool try_change(uint32_t SieveShape::*parameter, bool larger) {
    SieveShape shape = best_;
    shape.*parameter = larger ? shape.*parameter * 2 : shape.*parameter / 2;
    // More staged primes take their room from the segment.
    while (parameter == &SieveShape::team_limit && shape.is_sound() &&
           shape.local_bytes() > usable_local_bytes(device_)) {
      shape.segment_rows -= std::min(shape.segment_rows, 32U);
    }
    if (stopwatch_.seconds() > kSearchSeconds || !fits(shape, device_)) return false;
    if (std::count(tried_.begin(), tried_.end(), shape) != 0) return false;
    tried_.push_back(shape);
    ++result_.candidates;

    std::optional<double> seconds;
    try {
      seconds = total_seconds(shape);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::cancelled) throw;
    }
    if (!seconds) ++result_.rejected;
    if (!seconds || *seconds > kLeastGain * result_.tuned_seconds) return false;
    tried_.push_back(best_);
    best_ = shape;
    result_.tuned_seconds = *seconds;
    return true;
  }

  opencl::Device& device_;
  uint64_t memory_budget_;
  std::function<bool(double)> keep_going_;
  Stopwatch stopwatch_;
  TuningResult result_{device_.label(), profile_file(device_)};
  std::vector<std::pair<Range, std::vector<uint64_t>>> workloads_;
  std::vector<SieveShape> tried_;
  SieveShape best_;
};

}  // namespace

TuningResult tune_device(opencl::Device& device, uint64_t memory_budget,
                         const std::function<bool(double)>& keep_going) {
  return Search(device, memory_budget, keep_going).run();
}

}  // namespace gpuprimes
