#include "wheel/single_starts.hpp"

#include <numeric>

#include "math/primality/small_factors.hpp"
#include "runtime/device_worker.hpp"
#include "wheel/random_finds.hpp"

namespace gpuprimes::wheel {
namespace {

class SingleStarts {
 public:
  explicit SingleStarts(const RandomSearch& search);

  void compute(Range chunk, const KeepMatches& keep_matches, SinkOf<Match> sink) const;

 private:
  static constexpr std::array<uint32_t, 9> kPrimes{2, 3, 5, 7, 11, 13, 17, 19, 23};
  /// For each of those, a bit for each rest of a start's index. It is cleared where the prime divides a
  /// member.
  using OpenRests = std::array<uint32_t, kPrimes.size()>;

  [[nodiscard]] bool may_match(size_t pattern, uint64_t rest) const;
  void try_start(u128 place, size_t pattern, const StopCheck& check_stop, RandomFinds& finds) const;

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
    for (size_t index = 0; index < kPrimes.size(); ++index) {
      const uint32_t prime = kPrimes[index];
      const uint32_t step = rest_modulo(constellation.modulus, prime);
      if (step == 0) continue;
      const MemberRoots roots(prime, rest_modulo(search.first, prime), step);
      for (const LinearForm form : pattern) {
        if (const std::optional<uint32_t> root = roots.of(form)) open[index] &= ~(uint32_t{1} << *root);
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

void SingleStarts::try_start(u128 place, size_t pattern, const StopCheck& check_stop,
                             RandomFinds& finds) const {
  const Forms& forms = search_.constellation.patterns[pattern];
  Integer start = search_.start_at(place);
  if (start > last_) return;
  const Match match{to_public(place), pattern};
  // From 2^129 on every member is big, even one with a negative addend.
  if (start.bits() <= 129) {
    if (search_.constellation.is_match(forms, start, check_stop)) finds.matches.push_back(match);
  } else if (std::ranges::none_of(forms,
                                  [&](LinearForm form) { return has_tiny_factor(member_at(form, start)); })) {
    finds.candidates.push_back(match);
    finds.starts.push_back(std::move(start));
  }
}

void SingleStarts::compute(Range chunk, const KeepMatches& keep_matches, SinkOf<Match> sink) const {
  RandomFinds finds;
  for (u128 place = u128{chunk.first} << search_.shift; place >> search_.shift <= chunk.last; ++place) {
    if (place % 256 == 0) sink.check_stop();
    const uint64_t rest = search_.rest_of_single_start(place);
    for (size_t pattern = 0; pattern < open_rests_.size(); ++pattern) {
      if (may_match(pattern, rest)) try_start(place, pattern, sink.check_stop, finds);
    }
  }
  finds.finish(search_.constellation, keep_matches, sink.check_stop);
  sink.emit({chunk, finds.matches.size(), std::move(finds.matches)});
}

KeepMatches keeping_on_host(size_t bits, const StopCheck& check_stop) {
  return [bits, &check_stop](const Forms& pattern, const StartAt& start_at, std::vector<u128>& offsets) {
    if (const uint64_t bound = worthwhile_factor_bound(bits); bound != 0) {
      for (const LinearForm form : pattern)
        std::erase_if(
            offsets, [&](u128 offset) { return has_small_factor(member_at(form, start_at(offset)), bound); });
    }
    keep_big_matches_on_host(pattern, start_at, bits, check_stop, offsets);
  };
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
          starts_.compute(chunk, keeping_on_host(bits_, sink.check_stop), sink);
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
        starts_.compute(chunk, keeping_with(*tester), sink);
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
