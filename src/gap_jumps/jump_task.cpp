#include "gap_jumps/jump_task.hpp"

#include "gap_jumps/device_jumps.hpp"
#include "gap_jumps/jumps.h"
#include "gap_jumps/pseudoprimes.hpp"
#include "math/primality/wide_primality.hpp"
#include "opencl/limbs.hpp"
#include "runtime/kernel_check.hpp"
#include "sieve/host/plain_sieve.hpp"
#include "sieve/host/tuned_sieve.hpp"

namespace gpuprimes {
namespace {

class HostJumps {
 public:
  HostJumps(const GapJumps& jumps, bool witness) : jumps_(jumps), witness_(witness) {
    const uint64_t planes = witness ? 8 : jumps.planes(false);
    for (uint64_t bit = 0; bit < 8; bit += 8 / planes) wanted_bits_ |= static_cast<uint8_t>(1U << bit);
    sieve_.aim(jumps.frame.number(0), 4 * kPseudoprimeDepth);
  }

  void compute(Range chunk, SinkOf<Gap> sink) {
    for_each_piece(chunk, jumps_.host_window(), [&](Range lowers) {
      sink.check_stop();
      const Range numbers{lowers.first,
                          std::min(saturating_add(lowers.last, jumps_.jump()), jumps_.range.last)};
      if (witness_) {
        sieve_plainly(bitmap_, numbers, kPseudoprimeDepth, {}, jumps_.frame.number(0));
      } else {
        sieve_.fill(
            bitmap_, numbers, [] {}, wanted_bits_);
      }
      sink.emit(jumps_.look_closely(lowers, suspects_among(lowers), 1, sink.check_stop));
    });
  }

 private:
  [[nodiscard]] std::vector<uint64_t> suspects_among(Range lowers) const {
    std::vector<uint64_t> suspects;
    const uint64_t last = bitmap_.range().last;
    for (uint64_t from = lowers.first; from <= lowers.last && from < last;) {
      const std::optional<uint64_t> landing = last_passing(prefix({from + 1, last}, jumps_.jump() - 1));
      if (!landing) suspects.push_back(from);
      from = landing.value_or(saturating_add(from, jumps_.jump()));
    }
    return suspects;
  }

  [[nodiscard]] std::optional<uint64_t> last_passing(Range positions) const {
    const uint64_t base = bitmap_.base();
    const uint64_t lowest = candidates_below(positions.first - base);
    for (uint64_t index = candidates_through(positions.last - base); index-- > lowest;) {
      if (((bitmap_.bytes()[index / 8] & wanted_bits_) >> index % 8 & 1U) == 0) continue;
      const u128 n = jumps_.frame.number(base + candidate(index));
      if (jumps_.knows_pseudoprimes ? passes_fermat_test(n) : is_wide_prime(n))
        return base + candidate(index);
    }
    return std::nullopt;
  }

  const GapJumps& jumps_;
  bool witness_;
  uint8_t wanted_bits_ = 0;
  TunedSieve sieve_;
  PrimeBitmap bitmap_;
};

bool jumps_rightly(opencl::Device& device, const WorkerSettings& settings, const GapJumps& jumps) {
  const auto check = [&](const Integer& first, const Integer& last, uint64_t smallest,
                         bool knows_pseudoprimes) {
    const Frame frame = Frame::for_numbers(first, last, false);
    const GapJumps sample{{frame.position(first), frame.position(last)}, frame, smallest, knows_pseudoprimes};
    require_agreement(*make_jump_task(sample), device, sample_settings(settings, Algorithm::test));
  };
  if (jumps.is_big()) {
    // This composite passes the test to base 2, and the prime before it is 12 below.
    const Integer mersenne = (Integer(1) << 137) - 1;
    check(mersenne - 12, mersenne + 3000, 14, false);
    check(mersenne - 4000, mersenne + 4000, 200, false);
    return true;
  }
  const uint64_t limbs = opencl::limbs_for(jumps.frame.number(jumps.range.last));
  const bool wide = jumps.frame.is_wide();
  // Jumps so short that many fail, at the top of what the limbs hold.
  const u128 top = wide ? opencl::largest_with_limbs(limbs) : kMax64;
  check(top - 4000, top, 100, false);
  const u128 top_of_search = std::min(top, kFirstUnsieved - 1);
  if (limbs == opencl::limbs_for(top_of_search)) check(top_of_search - 4000, top_of_search, 100, true);
  const u128 top_of_doubles = (u128{1} << MOST_BITS_IN_DOUBLES) - 1 - 2 * LONGEST_JUMP;
  if (wide && limbs == opencl::limbs_for(top_of_doubles))
    check(top_of_doubles - 4000, top_of_doubles, 100, true);

  // The first jump lands on a strong pseudoprime in the middle of a gap.
  const u128 pseudoprime = wide ? kFirstUnproven : 3'825'123'056'546'413'051;
  const u128 lower = prime_up_to(pseudoprime);
  check(lower, pseudoprime + 1000, low_half(pseudoprime - lower) + 2, false);
  return true;
}

class JumpTask final : public Task {
 public:
  explicit JumpTask(GapJumps jumps) : jumps_(std::move(jumps)) {}

  [[nodiscard]] Range positions() const override { return jumps_.range; }

  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override {
    // Beside the tests of big numbers, sieving afresh for each jump costs little.
    const auto jump_closely = [this](Range chunk, SinkOf<Gap> sink) {
      std::vector<Gap> gaps;
      jumps_.append_gaps(chunk, gaps, sink.check_stop);
      sink.emit({chunk, gaps.size(), std::move(gaps)});
    };
    if (jumps_.is_big()) return std::make_unique<HostWorker>(always({jumps_.host_window()}), jump_closely);
    return std::make_unique<HostWorker>(always({jumps_.host_window()}),
                                        [state = std::make_shared<HostJumps>(jumps_, settings.witness)](
                                            Range chunk, SinkOf<Gap> sink) { state->compute(chunk, sink); });
  }

  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override {
    return make_device_jumps(jumps_, device, settings, [&](const opencl::Program& /*program*/) {
      return jumps_rightly(device, settings, jumps_);
    });
  }

  /// Several lanes keep a GPU busy: while some sieve or test, the host examines the suspects of another.
  [[nodiscard]] uint64_t lanes_per_gpu(Algorithm /*algorithm*/) const override {
    return jumps_.is_big() ? 3 : std::clamp<uint64_t>(width(jumps_.range) / (4 * kMax32), 1, 4);
  }

 private:
  GapJumps jumps_;
};

}  // namespace

std::unique_ptr<Task> make_jump_task(const GapJumps& jumps) {
  ASSERT(jumps.is_sound());
  return std::make_unique<JumpTask>(jumps);
}

}  // namespace gpuprimes
