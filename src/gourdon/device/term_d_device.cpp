#include "gourdon/device/hard_segments.hpp"
#include "gourdon/device/term_workers.hpp"
#include "gourdon/term_d.cl.hpp"
#include "gourdon/weights/term_d.cl.hpp"
#include "runtime/device_worker.hpp"

namespace gpuprimes::gourdon {
namespace {

class DOnDevice {
 public:
  DOnDevice(opencl::Queue& queue, const TermD* term, HardSegments segments)
      : term_(*term),
        queue_(queue),
        segments_(std::move(segments)),
        tables_(term->tables().on_device(queue)) {
    queue.upload(steps_, term->steps());
    if (term->is_plain()) {
      queue.upload(presieved_, term->presieved());
    } else {
      queue.upload(map_, std::span(&term->classes().map(), 1));
    }
  }

  void compute(Range chunk, const PartSink& sink) {
    walk(chunk, [&](Range rest) {
      const SegmentBatch batch = segments_.first_batch(rest, budget());
      const Range range{rest.first, batch.bounds.back() - 1};
      queue_.upload(bounds_, batch.bounds);
      opencl::Work sieving = opencl::for_groups(batch.bounds.size() - 1, 0);
      sieving.cost_before = [&](uint64_t unit) { return batch.costs_before[unit]; };
      sieving.exact_group = segments_.group_size();
      const uint64_t steps = term_.steps_from(range.first);
      emit(sink, range, term_.is_plain() ? count(sieving, steps) : weigh(sieving, steps));
      return range.last;
    });
  }

 private:
  [[nodiscard]] uint64_t budget() const {
    return std::min(queue_.memory_budget(), queue_.device().found().largest_allocation);
  }

  Words count(const opencl::Work& sieving, uint64_t steps) {
    const uint64_t segments = sieving.units;
    // The sum has 128 bits on the device, of which the payload takes the low half.
    const uint64_t words = 2 + 2 * steps;
    // Growing it holds up the other lanes too.
    queue_.reserve_amply(records_, segments * steps, budget() / 2 / sizeof(StepRecord));
    queue_.zero(results_, words);
    queue_.launch(sieving,
                  kernels::sieve_hard_leaves{.bounds = bounds_,
                                             .steps = steps_,
                                             .step_count = steps,
                                             .presieved = presieved_,
                                             .half_primes = tables_.half_primes,
                                             .pi = tables_.pi,
                                             .y = term_.parameters().y,
                                             .factors = tables_.factors,
                                             .records = records_,
                                             .results = results_},
                  segments_.program());
    const uint64_t joined_steps = std::max<uint64_t>(segments_.group_size() / JOIN_RUNS, 1);
    opencl::Work joining = opencl::for_groups(divide_up(steps + 1, joined_steps),
                                              10 * static_cast<double>(segments * joined_steps));
    joining.exact_group = segments_.group_size();
    queue_.launch(joining,
                  kernels::join_segments{
                      .records = records_, .segments = segments, .step_count = steps, .results = results_},
                  segments_.program());
    Words subtotal = queue_.download(results_, words);
    subtotal.erase(subtotal.begin() + 1);
    return subtotal;
  }

  Words weigh(const opencl::Work& sieving, uint64_t steps) {
    const uint64_t segments = sieving.units;
    const uint64_t sieves = steps * term_.classes().count();
    const uint64_t results = term_.classes().results();
    const uint64_t words = 2 * results + 4 * sieves;
    queue_.reserve(class_records_, segments * sieves);
    queue_.zero(results_, words);
    queue_.launch(sieving,
                  kernels::weigh_hard_leaves{.bounds = bounds_,
                                             .steps = steps_,
                                             .step_count = steps,
                                             .map = map_,
                                             .half_primes = tables_.half_primes,
                                             .pi = tables_.pi,
                                             .y = term_.parameters().y,
                                             .factors = tables_.factors,
                                             .records = class_records_,
                                             .results = results_},
                  segments_.program());
    // Each unit waits on memory. Few must be spread over the device, and many must fill it.
    const uint64_t group =
        std::clamp<uint64_t>(std::bit_ceil(sieves * results / 8 / queue_.device().compute_units()), 32, 256);
    queue_.launch(opencl::for_items(sieves * results, 50 + 5 * static_cast<double>(segments), group),
                  kernels::join_weighted_segments{.records = class_records_,
                                                  .segments = segments,
                                                  .steps = steps_,
                                                  .step_count = steps,
                                                  .map = map_,
                                                  .results = results_},
                  segments_.program());
    Words subtotal = queue_.download(results_, words);
    subtotal.insert(subtotal.begin(), results);  // the length of its sums
    return subtotal;
  }

  const TermD& term_;
  opencl::Queue& queue_;
  HardSegments segments_;
  DeviceTables tables_;
  opencl::Buffer<HardStep> steps_;
  opencl::Buffer<uint32_t> presieved_;
  opencl::Buffer<ClassMap> map_;
  opencl::Buffer<uint64_t> bounds_;
  opencl::Buffer<StepRecord> records_;
  opencl::Buffer<ClassRecord> class_records_;
  opencl::Buffer<uint64_t> results_;
};

}  // namespace

std::unique_ptr<Worker> make_device_worker(const TermD& term, opencl::Device& device,
                                           const WorkerSettings& settings) {
  ASSERT(term.positions().last >> (term.is_plain() ? 59U : 47U) == 0 &&
         term.parameters().fourth_root >> 23U == 0);
  const HardSegments segments(term, device, settings);
  const auto sizes = [&term, segments, budget = settings.memory_budget](uint64_t position) {
    const uint64_t one_batch =
        segments.first_batch({position, term.positions().last}, budget).bounds.back() - position;
    return ChunkSizes{one_batch, one_batch};
  };
  return std::make_unique<DeviceWorker>(device, settings, sizes, set_up<DOnDevice>(&term, segments));
}

}  // namespace gpuprimes::gourdon
