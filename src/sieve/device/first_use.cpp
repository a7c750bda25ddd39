#include "sieve/device/first_use.hpp"

#include "math/primality.hpp"
#include "sieve/device/device_sieve.hpp"
#include "sieve/device/sieve_program.hpp"
#include "sieve/large_primes.cl.hpp"
#include "sieve/refine.cl.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kSmallBudget = 8 * kMiB;

struct Expected {
  std::vector<uint32_t> words;
  uint64_t count = 0;
  u128 sum = 0;
};

// For a selection of one pattern.
Expected expected_in(const Planes& planes, const PlaneTable& table, const Selection& selection) {
  const auto starts_match = [&](uint64_t n) {
    return n % selection.modulus == selection.residue &&
           std::ranges::all_of(selection.patterns.front(),
                               [n](uint32_t offset) { return is_prime(n + offset); });
  };
  Expected expected{std::vector<uint32_t>(planes.word_count())};
  for (uint64_t plane = 0; plane < planes.plane_count; ++plane) {
    const uint64_t residue = table.entries[planes.first_plane + plane];
    for (uint64_t k = 0; k < planes.rows() * ROW_BITS; ++k) {
      const uint64_t n = planes.base + residue + k * planes.wheel;
      if (n > planes.range.last) break;
      if (n < planes.range.first || !starts_match(n)) continue;
      expected.words[(plane * planes.rows() + k / ROW_BITS) * ROW_WORDS + k % 32] |= 1U << (k / 32 % 32);
      ++expected.count;
      expected.sum += n;
    }
  }
  return expected;
}

bool sieves_one_segment(opencl::Device& device, const SieveProgram& program, uint64_t memory_budget,
                        uint64_t threads) {
  opencl::Usage usage;
  opencl::Queue queue(device, memory_budget, usage);
  const PlaneTable table(queue, program.wheel, {});
  const uint64_t root = largest_local_root(program.shape, memory_budget);
  SegmentSieve sieve(queue, program, root, 0, threads);
  if (!sieve.table_is_right(root)) return false;

  const uint64_t bits = program.shape.segment_rows * ROW_BITS;
  const uint64_t base = (root * root / program.wheel - bits) * program.wheel;
  const Range range{base + 777, base + bits * program.wheel * 63 / 64};
  Planes planes{range, base, program.wheel, 1, 1, program.shape.segment_rows, 1, {}};
  opencl::Buffer<uint64_t> totals;
  queue.reserve(planes.words, planes.word_count());
  queue.zero(totals, 3);
  sieve.run(planes, table, root, TOTAL_COUNT_AND_SUM, totals);

  const Expected expected = expected_in(planes, table, {});
  return queue.download(planes.words, expected.words.size()) == expected.words &&
         queue.download(totals, 3) ==
             std::vector{expected.count, low_half(expected.sum), high_half(expected.sum)};
}

bool finds_matches(opencl::Device& device, SieveJob job, const Selection& selection, Range range) {
  job.selection = selection;
  job.last = job.expected_last = range.last + selection.reach();
  opencl::Usage usage;
  opencl::Queue queue(device, kSmallBudget, usage);
  DeviceSieve sieve(queue, job.within(kSmallBudget));
  bool right = true;
  sieve.for_each_window(range, [&](const Planes& planes) {
    right = right && queue.download(planes.words, planes.word_count()) ==
                         expected_in(planes, sieve.table(), selection).words;
  });
  return right;
}

}  // namespace

bool sieves_rightly(opencl::Device& device, const SieveProgram& program, uint64_t memory_budget,
                    uint64_t threads) {
  try {
    return sieves_one_segment(device, program, memory_budget, threads);
  } catch (const opencl::OutOfMemory&) {
    return sieves_one_segment(device, program, std::min(memory_budget, kSmallBudget), threads);
  }
}

void build_refine(opencl::Device& device, const SieveJob& job) {
  device.program(kernels::refine::kFile, [&](const opencl::Program& /*program*/) {
    SieveJob testing = job;
    testing.test = true;
    // So high that sums carry out of 64 bits, yet no segment's start wraps.
    const uint64_t first = kMax64 - kMax32;
    return finds_matches(device, testing, {.patterns = {{0, 6}}, .modulus = 7, .residue = 3},
                         {first, first + 60'000});
  });
}

void build_large_primes(opencl::Device& device, const SieveJob& job) {
  device.program(kernels::cross_off_large::kFile, [&](const opencl::Program& /*program*/) {
    SieveJob low_limit = job;
    low_limit.program.shape.local_limit = LARGE_PRIME_FLOOR;
    // Wide enough for the least of the large primes to strike twice.
    constexpr uint64_t kFirst = 150'000'000'000;
    return finds_matches(device, low_limit, {}, {kFirst, kFirst + 300'000});
  });
}

}  // namespace gpuprimes
