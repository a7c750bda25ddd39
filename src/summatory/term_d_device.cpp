#include <fmt/format.h>

#include "common/division.h"
#include "opencl/variants.hpp"
#include "runtime/device_worker.hpp"
#include "summatory/first_use.hpp"
#include "summatory/sizes.hpp"
#include "summatory/term_d.cl.hpp"
#include "summatory/term_d.hpp"

namespace gpuprimes::gourdon {
namespace {

/// Segments that a device takes together, one to a group.
struct Batch {
  std::vector<uint64_t> bounds;  ///< The first number of each, and then the number after the last.
  std::vector<double> costs_before{0};
};

/// How one device cuts the term into batches of segments.
class Layout {
 public:
  Layout(const TermD& term, opencl::Device& device, const WorkerSettings& settings)
      : term_(term), sizes_(term_sizes(device)) {
    // With its counters and staged steps, a word takes under six bytes.
    const uint64_t local_bytes = settings.limits.capped_local_memory(device.found().info.local_memory_bytes);
    segment_words_ = std::min<uint64_t>(std::bit_floor(local_bytes / 6), MOST_SEGMENT_WORDS);
    groups_ = settings.limits.groups_or(device.compute_units() * sizes_.hard_segments_per_unit);
    segments_in_launch_ = static_cast<double>(device.compute_units()) * sizes_.hard_segments_in_launch;
    build(device, settings);
    pace_ = &device.pace(program_, kernels::sieve_hard_leaves::kName);
  }

  [[nodiscard]] uint64_t group_size() const { return group_size_; }
  [[nodiscard]] const opencl::Program& program() const { return program_; }

  [[nodiscard]] Batch first_batch(Range range, uint64_t memory_budget) const {
    const uint64_t steps = term_.steps_from(range.first);
    const uint64_t segments =
        std::clamp<uint64_t>(memory_budget / 4 / ((steps + 1) * sizeof(StepRecord)), 1, groups_);
    const double affordable = pace_->affordable() / segments_in_launch_;
    Batch batch{{range.first}};
    Range estimated{0, 0};
    double cost_per_number = 0;
    while (batch.bounds.size() <= segments && batch.bounds.back() <= range.last) {
      const uint64_t first = batch.bounds.back();
      if (first > estimated.last) {
        estimated = {first, std::max(first + first / 4 + kKiB, term_.first_leaf())};
        cost_per_number = 0.5 + 10 * term_.leaves_in(estimated) / static_cast<double>(width(estimated));
      }
      const uint64_t words = words_at(first, saturating_cast(affordable / cost_per_number));
      batch.bounds.push_back(std::min((first / WORD_SPAN + words) * WORD_SPAN, range.last + 1));
      batch.costs_before.push_back(batch.costs_before.back() + 50 * static_cast<double>(steps + 1) +
                                   cost_per_number * static_cast<double>(batch.bounds.back() - first));
    }
    return batch;
  }

 private:
  void build(opencl::Device& device, const WorkerSettings& settings) {
    const uint64_t usual = device.traits().serial_groups ? 1 : std::min(64U, device.largest_group());
    const uint64_t largest = settings.limits.local_size_or(usual);
    std::vector<opencl::Variant> variants;
    for (uint64_t size = largest; size >= settings.limits.local_size_or(1); size /= 2) {
      WorkerSettings with_size = settings;
      with_size.limits.local_size = size;
      variants.push_back(
          {.defines = fmt::format("-DGROUP_SIZE={}u -DSEGMENT_WORDS={}u", size, segment_words_),
           .group_size = size,
           .check =
               [&device, with_size](const opencl::Program& /*program*/) {
                 return adds_up_rightly(TermKind::d, device, with_size);
               },
           .only_for_small_groups = size != largest});
    }
    const opencl::ChosenVariant chosen =
        opencl::first_working_variant(device, kernels::sieve_hard_leaves::kFile, variants, settings.warn);
    group_size_ = variants[chosen.index].group_size;
    program_ = chosen.program;
  }

  // Segments are short where leaves crowd, so that no group has many more than the others, or takes long.
  [[nodiscard]] uint64_t words_at(uint64_t position, uint64_t affordable_span) const {
    constexpr uint64_t kFewestWords = 16;
    const uint64_t leafless = term_.first_leaf() - std::min(position, term_.first_leaf());
    const uint64_t span =
        std::max(leafless, std::min(position / sizes_.hard_segments_per_doubling, affordable_span));
    // Counting through the last number looks at the word after it.
    return std::clamp(span / WORD_SPAN, kFewestWords, segment_words_ - 1);
  }

  const TermD& term_;
  TermSizes sizes_;
  uint64_t segment_words_;
  uint64_t group_size_ = 1;
  uint64_t groups_;
  double segments_in_launch_;
  opencl::Program program_;
  const opencl::LaunchPace* pace_ = nullptr;
};

class DOnDevice {
 public:
  DOnDevice(opencl::Queue& queue, const TermD* term, Layout layout)
      : term_(*term), queue_(queue), layout_(std::move(layout)) {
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
      const Batch batch = layout_.first_batch(rest, budget);
      const Range range{rest.first, batch.bounds.back() - 1};
      emit(sink, range, launch(batch));
      return range.last;
    });
  }

 private:
  Stretch launch(const Batch& batch) {
    const std::vector<uint64_t>& bounds = batch.bounds;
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
    opencl::Work sieving = opencl::for_groups(segments, 0);
    sieving.cost_before = [&](uint64_t unit) { return batch.costs_before[unit]; };
    sieving.exact_group = layout_.group_size();
    queue_.launch(sieving, sieve, layout_.program());
    const uint64_t joined_steps = std::max<uint64_t>(layout_.group_size() / JOIN_STRETCHES, 1);
    opencl::Work joining = opencl::for_groups(divide_up(steps + 1, joined_steps),
                                              10 * static_cast<double>(segments * joined_steps));
    joining.exact_group = layout_.group_size();
    queue_.launch(joining,
                  kernels::join_segments{
                      .records = records_, .segments = segments, .step_count = steps, .results = results_},
                  layout_.program());
    const std::vector<uint64_t> results = queue_.download(results_, words);
    Stretch stretch{results[0]};
    for (uint64_t word = 2; word < words; word += 2)
      stretch.sieves.push_back({results[word], results[word + 1]});
    return stretch;
  }

  const TermD& term_;
  opencl::Queue& queue_;
  Layout layout_;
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
  const Layout layout(*this, device, settings);
  const auto sizes = [this, layout, budget = settings.memory_budget](uint64_t position) {
    const uint64_t one_batch =
        layout.first_batch({position, positions().last}, budget).bounds.back() - position;
    return ChunkSizes{one_batch, one_batch};
  };
  return std::make_unique<DeviceWorker>(device, settings.memory_budget, sizes,
                                        set_up<DOnDevice>(this, layout));
}

}  // namespace gpuprimes::gourdon
