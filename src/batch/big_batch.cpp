#include "batch/big_batch.hpp"

#include <map>
#include <utility>

#include "batch/verdicts.hpp"
#include "big_tests/device_tester.hpp"
#include "math/primality/small_factors.hpp"
#include "runtime/device_worker.hpp"

namespace gpuprimes {
namespace {

// `take(test, numbers)` gives the verdicts of one half.
template <typename Take>
std::vector<uint8_t> take_both_tests(std::span<const Integer> numbers, const Take& take) {
  std::vector<uint8_t> verdicts = take(BigTest::base_two, numbers);
  std::vector<Integer> passed;
  for (size_t index = 0; index < numbers.size(); ++index) {
    if (verdicts[index] != 0) passed.push_back(numbers[index]);
  }
  if (passed.empty()) return verdicts;
  const std::vector<uint8_t> confirmed = take(BigTest::lucas, passed);
  size_t next = 0;
  for (uint8_t& verdict : verdicts) {
    if (verdict != 0) verdict = confirmed[next++];
  }
  return verdicts;
}

/// For each run of numbers that are alike, by its last position.
using ProgramsBySize = std::map<uint64_t, big_tests::Programs>;

class BigChunkTester {
 public:
  BigChunkTester(opencl::Queue& queue, ProgramsBySize programs, std::span<const Integer> numbers)
      : queue_(queue), programs_(std::move(programs)), numbers_(numbers) {}

  void compute(Range chunk, SinkOf<uint8_t> sink) {
    walk(chunk, [&](Range rest) {
      const auto& [last, programs] = *programs_.lower_bound(rest.first);
      if (std::exchange(in_use_, &programs) != &programs)
        tester_ = std::make_unique<big_tests::DeviceTester>(queue_, programs);
      const auto take = [&](BigTest test, std::span<const Integer> numbers) {
        return tester_->test(test, numbers);
      };
      const Range piece{rest.first, std::min(rest.last, last)};
      sink.emit(verdicts_part(piece, take_both_tests(numbers_.subspan(piece.first, width(piece)), take)));
      return piece.last;
    });
  }

 private:
  opencl::Queue& queue_;
  ProgramsBySize programs_;
  std::span<const Integer> numbers_;
  const big_tests::Programs* in_use_ = nullptr;
  std::unique_ptr<big_tests::DeviceTester>
      tester_;  ///< One at a time, since each may take a share of the memory.
};

}  // namespace

void BigCandidates::keep(std::span<const uint8_t> flags) {
  size_t kept = 0;
  for (size_t index = 0; index < numbers.size(); ++index) {
    if (index < flags.size() && flags[index] == 0) continue;
    std::swap(numbers[kept], numbers[index]);
    indices[kept++] = indices[index];
  }
  numbers.resize(kept);
  indices.resize(kept);
}

void BigCollector::pack(uint64_t first, std::span<const Integer> numbers, std::span<Uint128> packed) {
  bool has_big = false;
  std::ranges::transform(numbers, packed.begin(), [&](const Integer& number) {
    if (!is_big(number)) return to_public(to_u128(number));
    has_big = true;
    return Uint128{};
  });
  if (!has_big) return;

  std::vector<Entry> found;
  for (size_t index = 0; index < numbers.size(); ++index) {
    const Integer& number = checked_size(numbers[index]);
    if (is_big(number) && !has_tiny_factor(number)) found.push_back({number.bits(), first + index, number});
  }
  const std::lock_guard lock(mutex_);
  has_met_any_ = true;
  std::ranges::move(found, std::back_inserter(entries_));
}

BigCandidates BigCollector::take() {
  std::vector<Entry> entries = std::move(entries_);
  std::ranges::sort(entries, {},
                    [](const Entry& entry) { return std::pair(kMostBits - entry.bits, entry.index); });
  BigCandidates candidates;
  for (Entry& entry : entries) {
    if (!candidates.indices.empty() && candidates.indices.back() == entry.index) continue;
    candidates.numbers.push_back(std::move(entry.number));
    candidates.indices.push_back(entry.index);
  }
  return candidates;
}

std::unique_ptr<Worker> SmallFactorTask::host_worker(const WorkerSettings& /*settings*/) const {
  return std::make_unique<HostWorker>(always({1, 4096}), [this](Range chunk, SinkOf<Item> sink) {
    std::vector<uint8_t> verdicts;
    for (const Integer& number : numbers_.subspan(chunk.first, width(chunk))) {
      sink.check_stop();
      verdicts.push_back(has_small_factor(number, worthwhile_factor_bound(number.bits(), test_cost_)) ? 0
                                                                                                      : 1);
    }
    sink.emit(verdicts_part(chunk, std::move(verdicts)));
  });
}

BigPrimalityTask::BigPrimalityTask(std::span<const Integer> numbers) : numbers_(numbers), work_before_{0} {
  for (const Integer& number : numbers) {
    const double bits = static_cast<double>(number.bits());
    work_before_.push_back(work_before_.back() + bits * bits * bits);
  }
}

double BigPrimalityTask::share_before(uint64_t position, Algorithm /*algorithm*/) const {
  return work_before_[position] / work_before_.back();
}

std::unique_ptr<Worker> BigPrimalityTask::host_worker(const WorkerSettings& settings) const {
  const auto sizes = [this, lanes = settings.lanes](uint64_t position) {
    // A few numbers are done sooner if each has a thread of its own.
    const size_t bits = numbers_[position].bits();
    const uint64_t alike = leading_with_more_bits(numbers_, bits * 3 / 4).size();
    const uint64_t at_once = big_tests_at_once(bits);
    return ChunkSizes{2 * alike > at_once * lanes ? at_once : 1, 65'536};
  };
  return std::make_unique<HostWorker>(sizes, [this](Range chunk, SinkOf<Item> sink) {
    const auto take = [&](BigTest test, std::span<const Integer> numbers) {
      return take_big_test(test, numbers, sink.check_stop);
    };
    sink.emit(verdicts_part(chunk, take_both_tests(numbers_.subspan(chunk.first, width(chunk)), take)));
  });
}

std::unique_ptr<Worker> BigPrimalityTask::device_worker(opencl::Device& device,
                                                        const WorkerSettings& settings) const {
  ProgramsBySize programs;
  walk(positions(), [&](Range rest) {
    const uint64_t last = rest.first + leading_alike(numbers_.subspan(rest.first)).size() - 1;
    programs.emplace(last, big_tests::Programs::build(device, settings, numbers_[rest.first].bits()));
    return last;
  });
  const auto sizes = [programs](uint64_t position) {
    const uint64_t filling = programs.lower_bound(position)->second.numbers_to_fill;
    return ChunkSizes{filling, std::max(filling, uint64_t{1} << 20U)};
  };
  return std::make_unique<DeviceWorker>(device, settings, sizes, set_up<BigChunkTester>(programs, numbers_));
}

}  // namespace gpuprimes
