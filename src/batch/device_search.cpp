#include "batch/device_search.hpp"

#include <utility>

#include "batch/device_test.hpp"
#include "math/curve_program.hpp"
#include "math/ecm.hpp"
#include "math/montgomery.hpp"
#include "os/machine.hpp"
#include "sieve/host/plain_sieve.hpp"

namespace gpuprimes {
namespace {

constexpr auto kDeviceTrialBound = 4096;
// A curve is one unit, and a higher one would keep a slow GPU for too long.
constexpr auto kHighestDeviceLevel = size_t(15);
constexpr uint64_t kMostCurvesEach = 1024;
// So many curves at once keep a compute unit busy.
constexpr auto kCurvesPerUnit = (opencl::ByKind<uint64_t>{.cpu = 2, .gpu = uint64_t(512)});

// Nanoseconds of a CPU core for a product.
double product_cost(uint64_t words) { return words == 1 ? 5 : 25; }

}  // namespace

DeviceSearch::DeviceSearch(opencl::Queue& queue, const Programs& programs)
    : queue_(queue), testing_(programs.testing), program_(programs.factoring), words_(programs.words) {
  std::vector<Divisor> divisors;
  for (const uint64_t prime : small_primes({3, uint64_t(kDeviceTrialBound)}))
    divisors.push_back({prime, inverse_mod_word(prime)});
  divisor_count_ = divisors.size();
  queue.upload(divisors_, divisors);
  // For any level, since growing would stall the device's other queues.
  queue.reserve(steps_, 32 * kKiB);
}

RoundCounts DeviceSearch::read_counts(uint64_t searches_before) {
  const RoundCounts counts = queue_.download(counts_, 1).front();
  if (std::max({counts.searches, counts.splits, counts.untested}) > searches_before ||
      counts.longest_target > 64 * words_)
    throw WrongResult::from(queue_.device().label(), "it has more numbers to factor than it was given");
  return counts;
}

RoundCounts DeviceSearch::test_rests(uint64_t searches_before) {
  const RoundCounts counts = read_counts(searches_before);
  if (counts.untested == 0) return counts;
  if (counts.searches > searches_before - counts.untested)
    throw WrongResult::from(queue_.device().label(), "it has a number on two lists");
  launch_primality_test(queue_, testing_, words_, rests_, counts.untested, verdicts_);
  queue_.launch(opencl::for_items(counts.untested, 10),
                kernels::admit_composites{.untested = untested_,
                                          .rests = rests_,
                                          .verdicts = verdicts_,
                                          .searches = searches_,
                                          .counts = counts_},
                program_);
  return read_counts(searches_before);
}

RoundCounts DeviceSearch::run_round(uint64_t searches, size_t level, uint64_t first_curve,
                                    uint64_t curves_each) {
  const std::span<const uint64_t> steps = curve_program(level);
  queue_.upload(steps_, steps);
  queue_.zero(is_split_, searches);
  queue_.zero(counts_, 1);
  opencl::Work trying = opencl::for_items(searches * curves_each,
                                          3 * product_cost(words_) * static_cast<double>(steps.size()), 64);
  trying.most_groups = searches * curves_each;
  queue_.launch(trying,
                kernels::try_curves{.searches = searches_,
                                    .first_curve = first_curve % (MOST_CURVES - kMostCurvesEach),
                                    .curves_each = curves_each,
                                    .steps = steps_,
                                    .step_count = steps.size(),
                                    .is_split = is_split_,
                                    .splits = splits_,
                                    .counts = counts_},
                program_);
  opencl::Work settling = opencl::for_items(searches, 500, 128);
  settling.surprise = 4;  // if every search is split
  queue_.launch(settling,
                kernels::settle_searches{.searches = searches_,
                                         .is_split = is_split_,
                                         .splits = splits_,
                                         .bound = uint64_t(kDeviceTrialBound),
                                         .slots = slots_,
                                         .unfinished = next_searches_,
                                         .untested = untested_,
                                         .rests = rests_,
                                         .counts = counts_},
                program_);
  std::swap(searches_, next_searches_);
  return test_rests(searches);
}

std::span<const uint32_t> DeviceSearch::find_factors(std::span<const uint64_t> numbers) {
  const uint64_t count = numbers.size() / words_;
  const uint64_t slot_words = narrow(numbers.size() * FACTOR_SLOTS(words_));
  queue_.upload(numbers_, numbers);
  queue_.reserve(slots_, slot_words);
  queue_.reserve(searches_, count);
  queue_.reserve(next_searches_, count);
  queue_.reserve(is_split_, count);
  queue_.reserve(splits_, count);
  queue_.reserve(untested_, count);
  queue_.reserve(rests_, numbers.size());
  queue_.reserve(verdicts_, count);
  queue_.zero(counts_, 1);
  queue_.launch(opencl::for_items(count, 1000, 128),
                kernels::start_factoring{.numbers = numbers_,
                                         .divisors = divisors_,
                                         .divisor_count = divisor_count_,
                                         .bound = uint64_t(kDeviceTrialBound),
                                         .slots = slots_,
                                         .untested = untested_,
                                         .rests = rests_,
                                         .counts = counts_},
                program_);

  const opencl::Device& device = queue_.device();
  const uint64_t filling = kCurvesPerUnit.on(device.traits()) * device.compute_units();
  CurveHistory history;
  uint64_t effort_at_split = 0;
  uint64_t splits = 0;
  for (RoundCounts counts = test_rests(count); counts.searches != 0;) {
    // The chance that a composite lasts so long is far below that of a fault.
    const double hopeless = 100 * effort_for_hardest(std::max(counts.longest_target, 48U));
    if (static_cast<double>(history.effort() - effort_at_split) > hopeless || splits > 64 * count)
      throw opencl::ImpossibleResult(device.label() + " does not get to the end of factoring a number");
    // As searches end, the rest share the device. They start with few curves, since most need no more.
    const uint64_t curves_each =
        std::clamp<uint64_t>(std::min(filling / counts.searches, 2 * history.curves()), 1, kMostCurvesEach);
    const size_t level =
        std::min(history.next_level(static_cast<int>(counts.longest_target)), kHighestDeviceLevel);
    counts = run_round(counts.searches, level, history.curves(), curves_each);
    history.add(level, curves_each);
    splits += counts.splits;
    if (counts.splits != 0) effort_at_split = history.effort();
  }

  if (0) {
    pinned_ = {};
    pinned_ = queue_.read_pinned(slots_, slot_words, std::bit_ceil(slot_words));
    return pinned_.items;
  }
  os::reserve_in_huge_pages(slots_on_host_, slot_words);
  slots_on_host_.resize(slot_words);
  queue_.read(slots_, slots_on_host_);
  return slots_on_host_;
}

}  // namespace gpuprimes
