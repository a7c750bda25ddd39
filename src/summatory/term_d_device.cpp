#include <fmt/format.h>

#include "common/division.h"
#include "runtime/device_worker.hpp"
#include "summatory/sizes.hpp"
#include "summatory/term_d.cl.hpp"
#include "summatory/term_d.hpp"

namespace gpuprimes::gourdon {
namespace {

/// How one device cuts the term into launches, and those into a segment for each group.
class Layout {
 public:
  Layout(const TermD& term, const opencl::Device& device, const opencl::LaunchLimits& limits)
      : term_(term), sizes_(term_sizes(device)) {
    // With its counters and staged steps, a word takes under six bytes.
    const uint64_t local_bytes = limits.capped_local_memory(device.found().info.local_memory_bytes);
    segment_words_ = std::min<uint64_t>(std::bit_floor(local_bytes / 6), MOST_SEGMENT_WORDS);
    group_size_ =
        limits.local_size_or(device.traits().serial_groups ? 1 : std::min(64U, device.largest_group()));
    groups_ = limits.groups_or(device.compute_units() * sizes_.hard_segments_per_unit);
  }

  [[nodiscard]] uint64_t group_size() const { return group_size_; }

  opencl::Program build(opencl::Device& device) const {
    return device.program(kernels::sieve_hard_leaves::kFile,
                          fmt::format("-DGROUP_SIZE={}u -DSEGMENT_WORDS={}u", group_size_, segment_words_));
  }

  /// The first number of each segment of a launch that starts the range, and then the number after its last.
  [[nodiscard]] std::vector<uint64_t> launch_bounds(Range range, uint64_t memory_budget) const {
    const uint64_t segment_bytes = (term_.steps_from(range.first) + 1) * sizeof(StepRecord);
    const uint64_t segments = std::clamp<uint64_t>(memory_budget / 4 / segment_bytes, 1, groups_);
    std::vector<uint64_t> bounds{range.first};
    while (bounds.size() <= segments && bounds.back() <= range.last) {
      const uint64_t first = bounds.back();
      bounds.push_back(std::min((first / WORD_SPAN + words_at(first)) * WORD_SPAN, range.last + 1));
    }
    return bounds;
  }

 private:
  // Segments are short where leaves crowd, so that no group has many more than the others.
  [[nodiscard]] uint64_t words_at(uint64_t position) const {
    constexpr uint64_t kFewestWords = 16;
    const uint64_t leafless = term_.first_leaf() - std::min(position, term_.first_leaf());
    const uint64_t span = std::max(leafless, position / sizes_.hard_segments_per_doubling);
    // Counting through the last number looks at the word after it.
    return std::clamp(span / WORD_SPAN, kFewestWords, segment_words_ - 1);
  }

  const TermD& term_;
  TermSizes sizes_;
  uint64_t segment_words_;
  uint64_t group_size_;
  uint64_t groups_;
};

class DOnDevice {
 public:
  DOnDevice(opencl::Queue& queue, const TermD* term, const Layout& layout)
      : term_(*term), queue_(queue), layout_(layout), program_(layout.build(queue.device())) {
    const Tables& tables = term->tables();
    queue.upload(steps_, term->steps());
    queue.upload(presieved_, term->presieved());
    queue.upload(primes_, tables.primes);
    queue.upload(pi_, tables.pi.words());
    queue.upload(factors_, tables.factors.entries());
  }

  void compute(Range chunk, const PartSink& sink) {
    const uint64_t budget = std::min(queue_.memory_budget(), queue_.device().found().largest_allocation);
    walk(chunk, [&](Range rest) {
      const std::vector<uint64_t> bounds = layout_.launch_bounds(rest, budget);
      const Range range{rest.first, bounds.back() - 1};
      emit(sink, range, launch(bounds));
      return range.last;
    });
  }

 private:
  Stretch launch(std::span<const uint64_t> bounds) {
    const uint64_t steps = term_.steps_from(bounds.front());
    const uint64_t segments = bounds.size() - 1;
    // The sum has 128 bits on the device, of which the payload takes the low half.
    const uint64_t words = 2 + 2 * steps;
    queue_.upload(bounds_, bounds);
    ASSERT(segments * steps <= kMax32);
    queue_.reserve(records_, segments * steps);
    queue_.zero(results_, words);
    const kernels::sieve_hard_leaves sieve{.bounds = bounds_,
                                           .steps = steps_,
                                           .step_count = steps,
                                           .presieved = presieved_,
                                           .primes = primes_,
                                           .pi = pi_,
                                           .y = term_.parameters().y,
                                           .factors = factors_,
                                           .records = records_,
                                           .results = results_};
    queue_.launch({segments, layout_.group_size()}, sieve, program_);
    const uint64_t join_groups =
        divide_up(steps + 1, std::max<uint64_t>(layout_.group_size() / JOIN_SLICES, 1));
    queue_.launch({join_groups, layout_.group_size()},
                  kernels::join_segments{
                      .records = records_, .segments = segments, .step_count = steps, .results = results_},
                  program_);
    const std::vector<uint64_t> results = queue_.download(results_, words);
    Stretch stretch{results[0]};
    for (uint64_t word = 2; word < words; word += 2)
      stretch.sieves.push_back({results[word], results[word + 1]});
    return stretch;
  }

  const TermD& term_;
  opencl::Queue& queue_;
  Layout layout_;
  opencl::Program program_;
  opencl::Buffer<HardStep> steps_;
  opencl::Buffer<uint32_t> presieved_;
  opencl::Buffer<uint32_t> primes_;
  opencl::Buffer<PiWord> pi_;
  opencl::Buffer<uint16_t> factors_;
  opencl::Buffer<uint64_t> bounds_;
  opencl::Buffer<StepRecord> records_;
  opencl::Buffer<uint64_t> results_;
};

}  // namespace

std::unique_ptr<Worker> TermD::device_worker(opencl::Device& device, const WorkerSettings& settings) const {
  ASSERT(positions().last >> QUOTIENT_BITS == 0 && (steps_.empty() || steps_.back().p >> 16U == 0));
  const Layout layout(*this, device, settings.limits);
  layout.build(device);
  const auto sizes = [this, layout, budget = settings.memory_budget](uint64_t position) {
    const uint64_t one_launch = layout.launch_bounds({position, positions().last}, budget).back() - position;
    return ChunkSizes{one_launch, one_launch};
  };
  return std::make_unique<DeviceWorker>(device, settings.memory_budget, sizes,
                                        set_up<DOnDevice>(this, layout));
}

}  // namespace gpuprimes::gourdon
