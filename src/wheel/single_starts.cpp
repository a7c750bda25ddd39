#include "wheel/single_starts.hpp"

#include <numeric>

#include "math/primality/small_factors.hpp"
#include "runtime/device_worker.hpp"
#include "wheel/device_big_members.hpp"

namespace gpuprimes::wheel {
namespace {

/// Keeps the offsets whose members all pass both tests.
using KeepMatches = std::function<void(const Forms&, const StartAt&, std::vector<u128>& offsets)>;

class SingleStarts {
 public:
  explicit SingleStarts(const RandomSearch& search);

  void compute(Range chunk, const KeepMatches& keep_matches, SinkOf<Match> sink) const;

 private:
  static constexpr std::array<uint32_t, 9> kPrimes{2, 3, 5, 7, 11, 13, 17, 19, 23};
  /// For each of those, a bit for each rest of an index at which it divides no member.
  using OpenRests = std::array<uint32_t, kPrimes.size()>;

  [[nodiscard]] bool may_match(size_t pattern, uint64_t rest) const;
  void add_matches(size_t pattern, Range positions, const KeepMatches& keep_matches,
                   const StopCheck& check_stop, std::vector<Match>& matches) const;

  const RandomSearch& search_;
  Integer last_;
  uint64_t small_starts_;  ///< So many may have one of those primes as a member.
  std::vector<OpenRests> open_rests_;
};

SingleStarts::SingleStarts(const RandomSearch& search)
    : search_(search),
      last_(search.last()),
      small_starts_(saturating_u64(search.constellation.count_below(
          {search.first, kMax128}, search.constellation.first_sieved_start()))) {
  static_assert(std::accumulate(kPrimes.begin(), kPrimes.end(), uint64_t{1}, std::multiplies()) ==
                RandomSearch::kPeriod);
  const Constellation& constellation = search.constellation;
  for (const Forms& pattern : constellation.patterns) {
    OpenRests& open = open_rests_.emplace_back();
    open.fill(kMax32);
    for (const LinearForm form : pattern) {
      const Integer first = member_at(form, search.first);
      const Integer step = constellation.modulus * form.factor;
      for (size_t index = 0; index < kPrimes.size(); ++index) {
        const uint32_t prime = kPrimes[index];
        const uint32_t growth = rest_modulo(step, prime);
        for (uint32_t rest = 0, member = rest_modulo(first, prime); rest < prime; ++rest, member += growth)
          open[index] &= ~(uint32_t{member % prime == 0} << rest);
      }
    }
  }
}

bool SingleStarts::may_match(size_t pattern, uint64_t rest) const {
  uint32_t is_open = 1;
  for (size_t index = 0; index < kPrimes.size(); ++index)
    is_open &= open_rests_[pattern][index] >> static_cast<uint32_t>(rest) % kPrimes[index];
  return is_open != 0 || rest < small_starts_;
}

void SingleStarts::add_matches(size_t pattern, Range positions, const KeepMatches& keep_matches,
                               const StopCheck& check_stop, std::vector<Match>& matches) const {
  const Constellation& constellation = search_.constellation;
  const Forms& forms = constellation.patterns[pattern];
  std::vector<Integer> big_starts;
  std::vector<u128> big_places;
  for (u128 place = u128{positions.first} << search_.shift; place >> search_.shift <= positions.last;
       ++place) {
    if (place % 256 == 0) check_stop();
    if (!may_match(pattern, search_.rest_of_single_start(place))) continue;
    Integer start = search_.start_at(place);
    if (start > last_) continue;
    // No addend brings a larger start below 2^128.
    if (start.bits() <= 129) {
      if (constellation.is_match(forms, start, check_stop)) matches.push_back({to_public(place), pattern});
    } else if (std::ranges::none_of(
                   forms, [&](LinearForm form) { return has_tiny_factor(member_at(form, start)); })) {
      big_starts.push_back(std::move(start));
      big_places.push_back(place);
    }
  }
  std::vector<u128> passing(big_starts.size());
  std::iota(passing.begin(), passing.end(), 0);
  keep_matches(
      forms, [&](u128 index) { return big_starts[low_half(index)]; }, passing);
  for (const u128 index : passing) {
    if (constellation.is_confirmed(forms, big_starts[low_half(index)], check_stop))
      matches.push_back({to_public(big_places[low_half(index)]), pattern});
  }
}

void SingleStarts::compute(Range chunk, const KeepMatches& keep_matches, SinkOf<Match> sink) const {
  std::vector<Match> matches;
  for (size_t pattern = 0; pattern < open_rests_.size(); ++pattern)
    add_matches(pattern, chunk, keep_matches, sink.check_stop, matches);
  sort_by_place(matches);
  sink.emit({chunk, matches.size(), std::move(matches)});
}

// A chunk's matches come at its end, so chunks stay small beside the work that is done.
SizeChunks growing(ChunkSizes sizes, uint64_t lanes) {
  return [=](uint64_t position) {
    return ChunkSizes{sizes.smallest, std::clamp(position / (4 * lanes), sizes.smallest, sizes.largest)};
  };
}

class SingleStartTask final : public Task {
 public:
  explicit SingleStartTask(RandomSearch search)
      : search_(std::move(search)), starts_(search_), bits_(search_.largest_member().bits()) {}

  [[nodiscard]] Range positions() const override { return {0, Search::kMostPositions - 1}; }

  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override {
    return std::make_unique<HostWorker>(
        growing({1, 256}, settings.lanes), [this](Range chunk, SinkOf<Match> sink) {
          const uint64_t bound = worthwhile_factor_bound(bits_);
          const auto take = [&](BigTest test, std::span<const Integer> numbers) {
            return take_big_test(test, numbers, sink.check_stop);
          };
          const auto keep_matches = [&](const Forms& pattern, const StartAt& start_at,
                                        std::vector<u128>& offsets) {
            for (const LinearForm form : pattern) {
              if (bound != 0)
                std::erase_if(offsets, [&](u128 offset) {
                  return has_small_factor(member_at(form, start_at(offset)), bound);
                });
            }
            keep_big_matches(pattern, start_at, big_tests_at_once(bits_), take, offsets);
          };
          starts_.compute(chunk, keep_matches, sink);
        });
  }

  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override {
    if (!search_.suits_devices()) return host_worker(settings);
    const big_tests::Programs programs = big_tests::Programs::build(device, settings, bits_);
    const auto set_up_queue = [this, programs](opencl::Queue& queue) -> ComputeChunk {
      const std::shared_ptr<DeviceBigMembers> tester =
          std::make_shared<DeviceBigMembers>(queue, programs, Machine{.threads = 0});
      return [this, tester](Range chunk, SinkOf<Match> sink) {
        const auto keep_matches = [&](const Forms& pattern, const StartAt& start_at,
                                      std::vector<u128>& offsets) {
          tester->keep_matches(pattern, start_at, offsets);
        };
        starts_.compute(chunk, keep_matches, sink);
      };
    };
    // A position has about twenty candidates, so with these the lanes together fill the device.
    const uint64_t fewest = std::clamp<uint64_t>(programs.numbers_to_fill / (20 * kDrawingLanes), 1, 64);
    return std::make_unique<DeviceWorker>(device, settings, growing({fewest, 16 * fewest}, settings.lanes),
                                          set_up_queue);
  }

  [[nodiscard]] uint64_t lanes_per_gpu(Algorithm /*algorithm*/) const override { return kDrawingLanes; }

 private:
  RandomSearch search_;
  SingleStarts starts_;
  size_t bits_;
};

}  // namespace

std::unique_ptr<Task> make_single_start_task(const RandomSearch& search) {
  return std::make_unique<SingleStartTask>(search);
}

}  // namespace gpuprimes::wheel
