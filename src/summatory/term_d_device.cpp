#include <fmt/core.h>

#include "runtime/device_worker.hpp"
#include "summatory/sizes.hpp"
#include "summatory/term_d.hpp"

namespace gpuprimes::gourdon {
namespace {

static_assert(sizeof(TermD::Step) == 24);

// A weight and a count of survivors, for one step of one segment.
constexpr uint64_t kRecordBytes = 8;

/// How one device cuts the term into launches, and those into a segment for each group.
class Layout {
 public:
  Layout(const TermD& term, const opencl::Device& device, const opencl::LaunchLimits& limits)
      : term_(term), sizes_(term_sizes(device)) {
    // With its counters and staged steps, a word takes under six bytes. Three levels of counters reach 4096.
    const uint64_t local_bytes = limits.capped_local_memory(device.found().info.local_memory_bytes);
    segment_words_ = std::min<uint64_t>(std::bit_floor(local_bytes / 6), 4096);
    group_size_ =
        limits.local_size_or(device.traits().serial_groups ? 1 : std::min(64U, device.largest_group()));
    groups_ = limits.groups_or(device.compute_units() * sizes_.hard_segments_per_unit);
  }

  [[nodiscard]] uint64_t group_size() const { return group_size_; }

  opencl::Program build(opencl::Device& device) const {
    return device.program(
        "gourdon/hard_leaves.cl",
        fmt::format("-DGROUP_SIZE={}u -DSEGMENT_WORDS={}u -DFIRST_PERIOD={}u -DSECOND_PERIOD={}u",
                    group_size_, segment_words_, TermD::kFirstPeriod, TermD::kSecondPeriod));
  }

  /// The first number of each segment of a launch that starts the range, and then the number after its last.
  [[nodiscard]] std::vector<uint64_t> launch_bounds(Range range, uint64_t memory_budget) const {
    const uint64_t segment_bytes = (term_.steps_from(range.first) + 1) * kRecordBytes;
    const uint64_t segments = std::clamp<uint64_t>(memory_budget / 4 / segment_bytes, 1, groups_);
    std::vector<uint64_t> bounds{range.first};
    while (bounds.size() <= segments && bounds.back() <= range.last) {
      const uint64_t first = bounds.back();
      bounds.push_back(std::min((first / kWordSpan + words_at(first)) * kWordSpan, range.last + 1));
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
    return std::clamp(span / kWordSpan, kFewestWords, segment_words_ - 1);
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
      : term_(*term),
        queue_(queue),
        layout_(layout),
        sieve_(queue.device(), layout.build(queue.device()), "sieve_hard_leaves"),
        join_(queue.device(), layout.build(queue.device()), "join_segments") {
    const Tables& tables = term->tables();
    queue.upload(steps_, term->steps());
    queue.upload(patterns_, term->patterns());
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
  using Buffer = opencl::Buffer;

  Stretch launch(std::span<const uint64_t> bounds) {
    const uint64_t steps = term_.steps_from(bounds.front());
    const uint64_t segments = bounds.size() - 1;
    // The sum has 128 bits on the device, of which the payload takes the low half.
    const uint64_t words = 2 + 2 * steps;
    queue_.upload(bounds_, bounds);
    queue_.reserve(records_, segments * steps * kRecordBytes);
    queue_.zero(results_, words * sizeof(uint64_t));
    queue_.launch(sieve_, {segments, layout_.group_size()}, bounds_, steps_, narrow(steps), patterns_,
                  primes_, pi_, narrow(term_.parameters().y), factors_, records_, results_);
    const uint64_t join_groups = divide_up(steps + 1, std::max<uint64_t>(layout_.group_size() / 16, 1));
    queue_.launch(join_, {join_groups, layout_.group_size()}, records_, narrow(segments), narrow(steps),
                  results_);
    std::vector<uint64_t> results = queue_.download<uint64_t>(results_, words);
    Stretch stretch{results[0]};
    for (uint64_t word = 2; word < words; word += 2)
      stretch.sieves.push_back({results[word], results[word + 1]});
    return stretch;
  }

  const TermD& term_;
  opencl::Queue& queue_;
  Layout layout_;
  opencl::Kernel<Buffer, Buffer, uint32_t, Buffer, Buffer, Buffer, uint32_t, Buffer, Buffer, Buffer> sieve_;
  opencl::Kernel<Buffer, uint32_t, uint32_t, Buffer> join_;
  Buffer steps_;
  Buffer patterns_;
  Buffer primes_;
  Buffer pi_;
  Buffer factors_;
  Buffer bounds_;
  Buffer records_;
  Buffer results_;
};

}  // namespace

std::unique_ptr<Worker> TermD::device_worker(opencl::Device& device, const WorkerSettings& settings) const {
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
