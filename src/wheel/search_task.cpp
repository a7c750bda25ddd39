#include "wheel/search_task.hpp"

#include <cmath>

#include "rates/rates.hpp"
#include "rates/test_costs.hpp"
#include "runtime/device_worker.hpp"
#include "wheel/chunks.hpp"
#include "wheel/device_keys.hpp"
#include "wheel/host_blocks.hpp"

namespace gpuprimes::wheel {
namespace {

class DeviceChunks {
 public:
  DeviceChunks(opencl::Queue& queue, std::shared_ptr<ChunkSearcher> searcher, const Programs& programs,
               bool sorts)
      : searcher_(std::move(searcher)), blocks_(queue, programs) {
    if (sorts) keys_.emplace(queue, blocks_, programs.hardware.most_kept);
  }

  void compute(Range chunk, const PartSink& sink) {
    searcher_->compute(chunk, searching_with(blocks_), sink, keys_ ? &*keys_ : nullptr);
  }

 private:
  std::shared_ptr<ChunkSearcher> searcher_;
  DeviceBlocks blocks_;
  std::optional<DeviceKeys> keys_;
};

class SearchTask final : public Task {
 public:
  explicit SearchTask(Search search)
      : search_(std::move(search)), odds_(search_.constellation), primes_(search_.constellation.modulus) {}

  [[nodiscard]] Range positions() const override { return search_.positions(); }

  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override {
    const std::shared_ptr<ChunkSearcher> searcher =
        std::make_shared<ChunkSearcher>(search_, odds_, primes_, Hardware::host(), settings, 1);
    return std::make_unique<HostWorker>(sizes_of(searcher), [searcher](Range chunk, const PartSink& sink) {
      searcher->compute(chunk, search_on_host, sink);
    });
  }

  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override {
    const Programs programs =
        Programs::build(device, settings, search_.largest_member(), counts_by_interval(search_));
    const bool sorts = sorts_on_device(search_, programs.hardware) && lists_many();
    if (sorts) DeviceKeys::build(device);
    // A first guess, which the blocks then correct by their times.
    const double slowness =
        programs.hardware.machine[rates::kComputeUnits] / static_cast<double>(device.compute_units());
    const std::shared_ptr<ChunkSearcher> searcher =
        std::make_shared<ChunkSearcher>(search_, odds_, primes_, programs.hardware, settings, slowness);
    return std::make_unique<DeviceWorker>(device, settings, sizes_of(searcher),
                                          set_up<DeviceChunks>(searcher, programs, sorts));
  }

  /// Further lanes keep the GPU sieving while one lane's matches are fetched, or while its last tests run.
  [[nodiscard]] uint64_t lanes_per_gpu(Algorithm /*algorithm*/) const override {
    if (is_big(search_.largest_member())) return ends_within_few_chunks() ? 1 : 3;
    const double matches = odds_.expected(search_.starts);
    if (matches > 1e6 && (search_.lists || search_.every != 0 || search_.classes != 1)) return 4;
    return matches > 1e8 && search_.starts.first >> 2 * SIEVING_PRIME_BITS != 0 ? 2 : 1;
  }
  [[nodiscard]] uint64_t useful_lane_bytes() const override {
    return is_big(search_.largest_member()) || lists_many() ? kRoomyLaneBytes : kUsualLaneBytes;
  }
  [[nodiscard]] uint64_t chunk_for_bytes(uint64_t position, uint64_t bytes) const override {
    if (!search_.lists) return kMax64;
    const double share = odds_.match_share(bits_of(search_.starts_of({position, position}).first));
    return std::max<uint64_t>(
        saturating_cast(std::ldexp(static_cast<double>(bytes) / sizeof(uint64_t) / share,
                                   -static_cast<int>(search_.shift))),
        1);
  }

 private:
  /// Fewer are not worth building the kernels that sort them.
  [[nodiscard]] bool lists_many() const {
    return search_.lists &&
           std::min(odds_.expected(search_.starts), static_cast<double>(search_.limit)) > 2e4;
  }

  /// Then further lanes would only hold up the chunk that has the last match.
  [[nodiscard]] bool ends_within_few_chunks() const {
    constexpr double kFewWaits = 20;
    const TestCosts costs({MachineKind::gpu}, bits_of(search_.largest_member()));
    const double tests =
        static_cast<double>(odds_.starts_for(static_cast<double>(search_.limit), search_.starts)) *
        odds_.survival(kUsualBigDepth);
    return search_.limit != kNoLimit && tests * costs.base_two < kFewWaits * costs.waiting_in_search();
  }

  static SizeChunks sizes_of(const std::shared_ptr<ChunkSearcher>& searcher) {
    return [searcher](uint64_t position) { return searcher->chunk_sizes(position); };
  }

  Search search_;
  MatchOdds odds_;
  mutable StrikingPrimes primes_;
};

}  // namespace

std::unique_ptr<Task> make_task(const Search& search) {
  ASSERT(search.is_sound());
  return std::make_unique<SearchTask>(search);
}

}  // namespace gpuprimes::wheel
