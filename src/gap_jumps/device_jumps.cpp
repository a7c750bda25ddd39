#include "gap_jumps/device_jumps.hpp"

#include <fmt/format.h>

#include "gap_jumps/big_jumps.cl.hpp"
#include "gap_jumps/device_big_jumps.hpp"
#include "gap_jumps/jumps.cl.hpp"
#include "gap_jumps/ordered.cl.hpp"
#include "gap_jumps/pseudoprimes.hpp"
#include "math/primality/wide_primality.hpp"
#include "opencl/limbs.hpp"
#include "rates/test_costs.hpp"
#include "runtime/device_worker.hpp"
#include "sieve/device/profile.hpp"
#include "sieve/device/sieve_program.hpp"

namespace gpuprimes {
namespace {

struct JumpSizes {
  uint64_t depth;            ///< The largest sieving prime.
  uint64_t rows_per_unit;    ///< In a window.
  uint64_t jumps_per_strip;  ///< More keep a GPU's work-items in step for longer, and leave it fewer of them.
};

struct JumpPlan {
  const GapJumps* jumps;
  SieveProgram sieve;
  opencl::Program program;
  JumpSizes sizes;
  uint64_t planes;
  uint32_t skew;
  uint64_t looking_threads;  ///< Of the host, for the suspects.
  bool in_doubles = false;
  std::optional<big_tests::Programs> big_tests{};

  /// How many lower primes' positions a window takes.
  [[nodiscard]] uint64_t span(const opencl::Device& device, uint64_t memory_budget) const {
    // Offsets have 32 bits, with room for the skew, the rounding of segments and two jumps.
    constexpr uint64_t kMostRows = kMax32 / ROW_SPAN - 1024;
    const uint64_t jump_bytes = big_tests ? 112 : jumps->knows_pseudoprimes ? 0 : 16;
    const uint64_t row_bytes =
        (big_tests ? 3 : 2) * planes * ROW_BYTES + jump_bytes * ROW_SPAN / jumps->jump();
    const uint64_t bytes = std::min(memory_budget / 2, device.found().largest_allocation);
    uint64_t rows = std::min({device.compute_units() * sizes.rows_per_unit, bytes / row_bytes, kMostRows});
    // Whole segments, in whole waves over the compute units.
    const uint64_t wave = divide_up(device.compute_units(), planes) * sieve.shape.segment_rows;
    if (rows > wave) rows -= rows % wave;
    const uint64_t most = (std::max<uint64_t>(rows, 3) - 2) * ROW_SPAN;
    if (!big_tests) return most;
    constexpr double kWindowNanoseconds = 4e8;
    const TestCosts costs({device.traits().is_gpu ? MachineKind::gpu : MachineKind::cpu_device},
                          jumps->frame.bits(jumps->range.last));
    const double window_jumps = std::max(kWindowNanoseconds, 8 * costs.waiting()) /
                                (jumps->tests_per_jump() * costs.base_two + costs.confirmation);
    return std::min(most, saturating_multiply(saturating_cast(window_jumps) + 4, jumps->jump()));
  }
};

class DeviceJumps {
 public:
  DeviceJumps(opencl::Queue& queue, const JumpPlan& plan)
      : queue_(queue),
        plan_(plan),
        jumps_(*plan.jumps),
        span_(plan.span(queue.device(), queue.memory_budget())),
        depth_(
            std::clamp(plan.big_tests ? kMax64 : width(jumps_.range) / 8192, kPseudoprimeDepth,
                       std::max(std::min(plan.sizes.depth, queue.memory_budget() / 32), kPseudoprimeDepth))),
        thinning_(static_cast<uint64_t>(std::countr_zero(8 / plan.planes))),
        table_(queue, kWheel, {}),
        sieve_(queue, plan.sieve, depth_, plan.skew, 1, jumps_.frame.origin) {
    table_.keep_only(queue, plan.planes);
    queue.reserve(suspects_, kMostSuspects);
    if (plan.big_tests) big_jumps_.emplace(queue, jumps_, plan.program, *plan.big_tests);
  }

  void compute(Range chunk, SinkOf<Gap> sink) {
    for_each_piece(chunk, span_, [&](Range in_window) {
      const uint64_t base = sieve_in_order(in_window);
      walk(in_window, [&](Range lowers) {
        uint64_t count = jump_over(base, lowers);
        for (; count > kMostSuspects; count = jump_over(base, lowers)) {
          require_result(count <= width(lowers), lowers, "has more gaps than numbers");
          lowers = prefix(lowers, width(lowers) / 2);
        }
        std::vector<uint64_t> suspects;
        for (const uint32_t offset : queue_.download(suspects_, count))
          suspects.push_back(saturating_add(base, offset));
        for (const uint64_t suspect : std::span(suspects).first(std::min(count, kCheckedSuspects)))
          require_result(suspect == base || has_cause(suspect), lowers, "has lost a prime");
        if (big_jumps_)
          std::ranges::copy(big_jumps_->suspects_below_pseudoprimes(base), std::back_inserter(suspects));
        sink.emit(jumps_.look_closely(lowers, std::move(suspects), plan_.looking_threads, sink.check_stop));
        return lowers.last;
      });
    });
  }

 private:
  static constexpr uint64_t kMostSuspects = 64 * kKiB;
  static constexpr uint64_t kCheckedSuspects = 16;
  static constexpr uint64_t kJumpsPerPiece = 4;

  // A true suspect has a cause: its jump lands on a pseudoprime, or finds no prime in the first plane, which
  // is always sieved.
  [[nodiscard]] bool has_cause(uint64_t suspect) const {
    const Frame& frame = jumps_.frame;
    if (suspect > jumps_.range.last || jumps_.range.last - suspect < jumps_.jump()) return true;
    const uint64_t end = suspect + jumps_.jump();
    if (!big_jumps_ && frame.number(end) % 2 == 1 && passes_fermat_test(frame.number(end))) return true;
    for (uint64_t position = suspect + 1; position < end; ++position) {
      if (position % kWheel == 1 && frame.is_prime(position, [&] { queue_.check_stop(); })) return false;
    }
    return true;
  }

  // Returns the window's base.
  uint64_t sieve_in_order(Range lowers) {
    Planes window = sieve_.lay_out(
        {lowers.first, std::min(saturating_add(lowers.last, jumps_.jump()), jumps_.range.last)}, table_);
    ASSERT(window.range.last - window.base + 2 * LONGEST_JUMP <= kMax32);
    queue_.reserve(words_, window.word_count());
    window.words = words_;
    sieve_.run(window, table_, depth_);
    const uint64_t units = (window.rows() + 1) * plan_.planes;
    queue_.reserve(ordered_, ordered_words_ = units * ROW_WORDS);
    queue_.launch(opencl::for_items(units, 150),
                  kernels::order_planes{
                      .planes = words_, .rows = window.rows(), .thinning = thinning_, .ordered = ordered_},
                  plan_.program);
    return window.base;
  }

  // Returns the number of suspects.
  uint64_t jump_over(uint64_t base, Range lowers) {
    if (big_jumps_) {
      return big_jumps_->jump_over({ordered_, ordered_words_, thinning_, base}, lowers,
                                   plan_.sizes.jumps_per_strip, suspects_, kMostSuspects);
    }
    const u128 number = jumps_.frame.number(base);
    const uint64_t jump = jumps_.jump();
    const uint64_t items = queue_.device().traits().serial_groups ? 1 : 256;
    const uint64_t span = items * plan_.sizes.jumps_per_strip * jump;
    const uint64_t piece = kJumpsPerPiece * jump - jump / 2;
    const uint64_t spans = divide_up(width(lowers), span);
    const opencl::Work work =
        opencl::for_groups(spans, 2500 * static_cast<double>(span) / static_cast<double>(jump), items);
    queue_.zero(counts_, 2);
    if (jumps_.knows_pseudoprimes) {
      queue_.launch(work,
                    kernels::jump_by_fermat{.ordered = ordered_,
                                            .thinning = thinning_,
                                            .low = low_half(number),
                                            .high = high_half(number),
                                            .first_offset = lowers.first - base,
                                            .end_offset = lowers.last - base + 1,
                                            .span = span,
                                            .piece = piece,
                                            .jump = jump,
                                            .in_doubles = plan_.in_doubles,
                                            .suspects = suspects_,
                                            .most_suspects = kMostSuspects,
                                            .counts = counts_},
                    plan_.program);
      return queue_.download(counts_, 1).front();
    }
    // Two successive jumps always cover at least one full jump's length, which bounds the number of landings.
    const uint64_t most_landings = 2 * spans * (span / jump + items + span / piece + 1);
    queue_.reserve(landings_, most_landings);
    queue_.launch(work,
                  kernels::jump_and_list{.ordered = ordered_,
                                         .thinning = thinning_,
                                         .low = low_half(number),
                                         .high = high_half(number),
                                         .first_offset = lowers.first - base,
                                         .end_offset = lowers.last - base + 1,
                                         .span = span,
                                         .piece = piece,
                                         .jump = jump,
                                         .suspects = suspects_,
                                         .most_suspects = kMostSuspects,
                                         .landings = landings_,
                                         .most_landings = most_landings,
                                         .counts = counts_},
                  plan_.program);
    const uint64_t landings = queue_.download(counts_, 2).back();
    require_result(landings <= most_landings, lowers, "has too many jumps");
    queue_.launch(opencl::for_items(landings, 1e4, 128),
                  kernels::check_landings{.landings = landings_,
                                          .low = low_half(number),
                                          .high = high_half(number),
                                          .jump = jump,
                                          .suspects = suspects_,
                                          .most_suspects = kMostSuspects,
                                          .counts = counts_},
                  plan_.program);
    return queue_.download(counts_, 1).front();
  }

  opencl::Queue& queue_;
  JumpPlan plan_;
  const GapJumps& jumps_;
  uint64_t span_;
  uint64_t depth_;
  uint64_t thinning_;
  PlaneTable table_;
  SegmentSieve sieve_;
  opencl::Buffer<uint32_t> words_;
  opencl::Buffer<uint32_t> ordered_;
  uint64_t ordered_words_ = 0;
  std::optional<DeviceBigJumps> big_jumps_;
  opencl::Buffer<uint32_t> suspects_;
  opencl::Buffer<uint32_t> landings_;
  opencl::Buffer<uint32_t> counts_;
};

}  // namespace

std::unique_ptr<Worker> make_device_jumps(const GapJumps& jumps, opencl::Device& device,
                                          const WorkerSettings& settings, const opencl::ProgramCheck& check) {
  static constexpr opencl::ByKind<JumpSizes> kSizes{.cpu = {4 * kPseudoprimeDepth, 256, 64},
                                                    .gpu = {kMiB, 4096, 48}};
  const SieveRequest request{.selection = {.frame = jumps.frame}, .last = jumps.range.last};
  const Integer last = jumps.frame.integer(jumps.range.last);
  const uint64_t limbs = opencl::limbs_for(saturating_u128(last));
  const bool has_doubles = device.traits().fast_doubles && limbs == LIMBS_FOR_BITS(MOST_BITS_IN_DOUBLES);
  const std::string defines = fmt::format("{} {} -DDOUBLES={:d}", opencl::limbs_define(limbs),
                                          opencl::frame_define(jumps.frame.is_wide()), has_doubles);
  JumpPlan plan{.jumps = &jumps,
                .sieve = build_sieve(
                    device, candidate_shapes(device, settings.limits, load_profile(device, settings.warn)),
                    request, settings),
                .program = jumps.is_big() ? device.program(kernels::propose_jumps::kFile, check)
                                          : device.program(kernels::jump_by_fermat::kFile, check, defines),
                .sizes = kSizes.on(device.traits()),
                .planes = jumps.planes(device.traits().is_gpu),
                .skew = 0,
                .looking_threads = settings.threads * settings.lanes};
  // A jump may land beyond the range.
  const size_t bits = (last + 2 * LONGEST_JUMP).bits();
  if (jumps.is_big()) plan.big_tests = big_tests::Programs::build(device, settings, bits);
  plan.in_doubles = has_doubles && !settings.witness && bits <= MOST_BITS_IN_DOUBLES &&
                    jumps.frame.integer(jumps.range.first).bits() >= FEWEST_BITS_IN_DOUBLES;
  if (settings.witness) {
    plan.planes = std::min<uint64_t>(2 * plan.planes, 8);
    plan.sizes.jumps_per_strip -= 1;
    plan.skew = kWitnessSkew;
  }
  return std::make_unique<DeviceWorker>(device, settings, always({plan.span(device, settings.memory_budget)}),
                                        set_up<DeviceJumps>(plan));
}

}  // namespace gpuprimes
