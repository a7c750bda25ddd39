#include "wheel/random_task.hpp"

#include "runtime/consumer.hpp"
#include "runtime/device_worker.hpp"
#include "wheel/chunks.hpp"
#include "wheel/device_blocks.hpp"
#include "wheel/host_blocks.hpp"
#include "wheel/random_finds.hpp"
#include "wheel/single_starts.hpp"

namespace gpuprimes::wheel {
namespace {

// Each takes a launch or two, and a chunk should stay well below a second.
constexpr uint64_t kMostAttemptsTogether = 128;

class RandomTask final : public Task {
 public:
  explicit RandomTask(RandomSearch search)
      : search_(std::move(search)), primes_(search_.constellation.modulus) {}

  [[nodiscard]] Range positions() const override { return {0, Search::kMostPositions - 1}; }

  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override {
    return std::make_unique<HostWorker>(always(chunk_sizes(Hardware::host())),
                                        [this, settings](Range chunk, const PartSink& sink) {
                                          compute(chunk, Hardware::host(), settings, nullptr, sink);
                                        });
  }

  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override {
    const Programs programs = Programs::build(device, settings, search_.largest_member());
    const auto set_up_queue = [this, programs, settings](opencl::Queue& queue) -> ComputeChunk {
      const std::shared_ptr<DeviceBlocks> blocks = std::make_shared<DeviceBlocks>(queue, programs);
      if (blocks->big_members() && !search_.constellation.consecutive)
        blocks->big_members()->leave_last_tests();
      return [this, programs, settings, blocks](Range chunk, const PartSink& sink) {
        compute(chunk, programs.hardware, settings, blocks.get(), sink);
      };
    };
    return std::make_unique<DeviceWorker>(device, settings, device_chunk_sizes(programs, settings.lanes),
                                          set_up_queue);
  }

  /// One attempt is seldom enough to fill a GPU. Big numbers of many attempts are tested together instead.
  [[nodiscard]] uint64_t lanes_per_gpu(Algorithm /*algorithm*/) const override {
    return is_big(search_.largest_member()) ? 4 : 12;
  }

 private:
  [[nodiscard]] uint64_t position_bits() const { return search_.length_bits - search_.shift; }

  // Chunks grow with the work that is done, until their candidates fill the device.
  [[nodiscard]] SizeChunks device_chunk_sizes(const Programs& programs, uint64_t lanes) const {
    const ChunkSizes usual = chunk_sizes(programs.hardware);
    if (!programs.big_tests || usual.smallest >> position_bits() == 0) return always(usual);
    const double candidates = std::ldexp(MatchOdds(search_.constellation).survival(kUsualBigDepth),
                                         static_cast<int>(search_.length_bits));
    const uint64_t filling =
        saturating_cast(static_cast<double>(programs.big_tests->numbers_to_fill) / candidates) + 1;
    return [=](uint64_t position) {
      const uint64_t attempts = std::clamp<uint64_t>(position / usual.smallest / lanes, 1,
                                                     std::min(filling, kMostAttemptsTogether));
      return ChunkSizes{attempts * usual.smallest};
    };
  }

  [[nodiscard]] ChunkSizes chunk_sizes(const Hardware& hardware) const {
    const Constellation& constellation = search_.constellation;
    const Starts upper{search_.first + constellation.modulus * search_.count, u128{1} << search_.length_bits};
    const Search typical{.constellation = constellation, .starts = upper, .shift = search_.shift};
    const MatchOdds odds(constellation);
    const uint64_t best = ChunkSearcher(typical, odds, primes_, hardware, {}, 1).chunk_sizes(0).smallest;
    // Then no chunk has a sliver of an attempt.
    return {std::bit_floor(best), kMax32};
  }

  /// `blocks` is null on the host.
  void compute(Range chunk, const Hardware& hardware, const WorkerSettings& settings, DeviceBlocks* blocks,
               const PartSink& sink) const {
    const bool is_big_tester = blocks != nullptr && blocks->big_members();
    const bool tests_later = is_big_tester && !search_.constellation.consecutive;
    RandomFinds finds;
    walk(chunk, [&](Range rest) {
      const uint64_t number = rest.first >> position_bits();
      const uint64_t skipped = number << position_bits();
      const Range piece{rest.first, std::min(rest.last, skipped + (uint64_t{1} << position_bits()) - 1)};
      const Search attempt = search_.attempt(number);
      // A device's tests for big numbers take no small ones.
      const bool on_device = blocks != nullptr && !(is_big_tester && attempt.starts.first.fits_word());
      for (Match match : matches_of(attempt, {piece.first - skipped, piece.last - skipped},
                                    on_device ? hardware : Hardware::host(), settings,
                                    on_device ? searching_with(*blocks) : search_on_host, sink.check_stop)) {
        const u128 index = from_public(match.index);
        match.index = to_public(index + (u128{skipped} << search_.shift));
        (on_device && tests_later ? finds.candidates : finds.matches).push_back(match);
        if (on_device && tests_later)
          finds.starts.push_back(attempt.constellation.start_at(attempt.starts, index));
      }
      return piece.last;
    });
    if (tests_later)
      finds.finish(search_.constellation, keeping_with(*blocks->big_members()), sink.check_stop);
    SinkOf<Match>(sink).emit({chunk, finds.matches.size(), std::move(finds.matches)});
  }

  [[nodiscard]] std::vector<Match> matches_of(const Search& attempt, Range positions,
                                              const Hardware& hardware, WorkerSettings settings,
                                              const SearchBlock& search_block,
                                              const StopCheck& check_stop) const {
    if (attempt.starts.count == 0 || positions.first > attempt.positions().last) return {};
    positions.last = std::min(positions.last, attempt.positions().last);
    settings.positions = positions;
    settings.lanes = 1;
    const MatchOdds odds(attempt.constellation);
    // A modulus that is a sieving prime must be left out of their list.
    StrikingPrimes own(attempt.constellation.modulus);
    const bool shares_primes = attempt.constellation.modulus > search_.constellation.modulus
                                                                   << SIEVING_PRIME_BITS;
    std::vector<Match> matches;
    const auto keep = [&](const Part& part) {
      const MatchKeys keys(attempt, typed_part<uint64_t>(part));
      for (size_t match = 0; match < keys.size(); ++match)
        matches.push_back({to_public(keys.index(match)), keys.pattern(match)});
    };
    ChunkSearcher(attempt, odds, shares_primes ? primes_ : own, hardware, settings, 1)
        .compute(positions, search_block, {keep, check_stop});
    return matches;
  }

  RandomSearch search_;
  mutable StrikingPrimes primes_;
};

}  // namespace

std::unique_ptr<Task> make_task(const RandomSearch& search) {
  ASSERT(search.is_sound());
  if (search.draws_singly()) return make_single_start_task(search);
  return std::make_unique<RandomTask>(search);
}

}  // namespace gpuprimes::wheel
