#include "sieve/device/sieve_program.hpp"

#include <fmt/format.h>

#include "core/wording.hpp"
#include "math/estimates.hpp"
#include "math/primality.hpp"
#include "math/roots.hpp"
#include "sieve/device/sizes.hpp"
#include "sieve/sieve.cl.hpp"

namespace gpuprimes {
namespace {

// One segment at full size, so high that every kind of marking has its longest loop, against Miller-Rabin.
void check_program(opencl::Device& device, const SieveProgram& program, uint64_t memory_budget,
                   uint64_t threads) {
  opencl::Usage usage;
  opencl::Queue queue(device, memory_budget, usage);
  const PlaneTable table(queue, program.wheel, {});
  const uint64_t root = largest_local_root(program.shape, memory_budget);
  SegmentSieve sieve(queue, program, root, 0, threads);

  const uint64_t bits = program.shape.segment_rows * ROW_BITS;
  const uint64_t base = (root * root / program.wheel - bits) * program.wheel;
  const Range range{base + 777, base + bits * program.wheel * 63 / 64};
  Planes planes{range, base, program.wheel, 1, 1, program.shape.segment_rows, 1, {}};
  opencl::Buffer<uint64_t> totals;
  queue.reserve(planes.words, planes.word_count());
  queue.zero(totals, 3);
  sieve.run(planes, table, root, TOTAL_COUNT_AND_SUM, totals);

  std::vector<uint32_t> words(bits / 32);
  uint64_t count = 0;
  u128 sum = 0;
  for (uint64_t k = 0; k < bits; ++k) {
    const uint64_t n = base + table.entries[planes.first_plane] + k * program.wheel;
    if (n < range.first || n > range.last || !is_prime(n)) continue;
    words[k / ROW_BITS * 32 + k % 32] |= 1U << (k / 32 % 32);
    ++count;
    sum += n;
  }
  if (queue.download(planes.words, words.size()) != words ||
      queue.download(totals, 3) != std::vector{count, low_half(sum), high_half(sum)}) {
    throw Error(
        ErrorKind::device_failed,
        fmt::format("the sieve that was compiled for {} gives wrong answers, so it is not used; update "
                    "the driver, or choose another {}",
                    device.label(), wording.device));
  }
}

uint32_t choose_wheel(const opencl::Device& device, const SieveShape& shape, uint64_t span) {
  for (const uint32_t wheel : {30030U, 2310U}) {
    if (wheel > sieve_sizes(device).largest_wheel) continue;
    if (span / wheel >= shape.segment_rows * ROW_BITS * 3 / 2) return wheel;
  }
  return kWheel;
}

}  // namespace

uint64_t largest_local_root(const SieveShape& shape, uint64_t memory_budget) {
  constexpr uint64_t kBytesPerPrime = sizeof(uint32_t) + sizeof(SievingPrime);
  const uint64_t primes_that_fit = memory_budget / 8 / kBytesPerPrime;
  const uint64_t root_that_fits =
      saturating_cast(static_cast<double>(primes_that_fit) * prime_spacing(primes_that_fit));
  // Past the shape's limit global memory is faster, but at first not by enough to pay for its setting up.
  return std::min(2 * uint64_t{shape.local_limit}, root_that_fits);
}

SieveProgram build_sieve(opencl::Device& device, const std::vector<SieveShape>& shapes,
                         const SieveRequest& request, uint64_t memory_budget, uint64_t threads) {
  for (size_t i = 0;; ++i) {
    const SieveShape& shape = shapes.at(i);
    ASSERT(shape.is_sound());
    const bool all_local = square_root(request.last) <= largest_local_root(shape, memory_budget);
    const uint32_t wheel = choose_wheel(device, shape, all_local ? request.unordered_span : 0);
    const std::string defines =
        fmt::format("-DWHEEL={}u -DGROUP_SIZE={}u -DSEGMENT_ROWS={}u -DSTAGED_PRIMES={}u -DINLINE_PTX={:d}",
                    wheel, shape.group_size, shape.segment_rows, shape.staged_primes(), shape.inline_ptx);
    const auto check = [&](const opencl::Program& program) {
      try {
        check_program(device, {shape, wheel, program}, memory_budget, threads);
      } catch (const opencl::OutOfMemory&) {
        check_program(device, {shape, wheel, program}, std::min(memory_budget, 8 * kMiB), threads);
      }
    };
    try {
      return {shape, wheel, device.program(kernels::sieve_segments::kFile, defines, check)};
    } catch (const opencl::GroupTooLarge& error) {
      if (i + 1 == shapes.size()) throw Error(ErrorKind::invalid_argument, error.what());
    } catch (const Error&) {
      if (i + 1 == shapes.size()) throw;
    }
  }
}

}  // namespace gpuprimes
