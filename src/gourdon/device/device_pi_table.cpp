#include "gourdon/device/device_pi_table.hpp"

#include <fmt/format.h>

#include "gourdon/device/kernel_check.hpp"
#include "gourdon/leaves_in_doubles.cl.hpp"
#include "gourdon/lookups.cl.hpp"

namespace gpuprimes::gourdon {

opencl::Program DevicePiTable::build(opencl::Device& device, const WorkerSettings& settings) {
  opencl::Program lookups = device.program(
      kernels::build_pi_table::kFile,
      [&](const opencl::Program& /*program*/) {
        return adds_up_rightly(TermKind::b, {}, device, settings) &&
               adds_up_rightly(TermKind::a_and_c, {}, device, settings);
      },
      fmt::format("-DDOUBLES={:d}", device.traits().fast_doubles));
  device.program(TileCounts::kKernelFile, [&](const opencl::Program& /*program*/) {
    return adds_up_rightly(TermKind::b, {}, device, settings);
  });
  return lookups;
}

void DevicePiTable::fill(const Planes& primes) {
  covered_ = {primes.base, primes.range.last};
  tiles_.count(primes);
  queue_.reserve(words_, tiles_.tiles() * TILE_SPAN / WORD_SPAN + 1);
  queue_.launch(for_tiles(tiles_.tiles(), 3e4),
                kernels::build_pi_table{.planes = primes.words,
                                        .rows = primes.rows(),
                                        .tiles = tiles_.tiles(),
                                        .starts = tiles_.starts_on_device(),
                                        .table = words_},
                program_);
  // Two 128-bit totals, of which the low halves matter.
  queue_.zero(totals_, 4);
}

void DevicePiTable::list_odd_numbers() {
  // Counting through the last number may look at the word after it.
  const uint64_t words = width(covered_) / 64 + 1;
  ASSERT(64 * words <= kMax32);
  queue_.reserve(odd_words_, words);
  queue_.launch(
      opencl::for_items(words, 40),
      kernels::list_odd_numbers{.table = words_, .last_offset = width(covered_) - 1, .odd = odd_words_},
      program_);
}

void DevicePiTable::add_easy_leaves(const opencl::Work& work, const opencl::Buffer<EasyBundle>& bundles,
                                    const opencl::Buffer<EasyLeaves>& sets, const DeviceTables& tables) {
  ASSERT(high_half(u128{width(covered_)} * term_.parameters().z) == 0 &&
         MOST_BUNDLED_SETS * tiles_.matches_in({0, tiles_.tiles() - 1}) <= kMax32);
  queue_.launch(work,
                kernels::add_easy_leaves{.bundles = bundles,
                                         .sets = sets,
                                         .half_primes = tables.half_primes,
                                         .factors = tables.factors,
                                         .table = words_,
                                         .odd = odd_words_,
                                         .base = covered_.first,
                                         .last_offset = width(covered_) - 1,
                                         .totals = totals_},
                program_);
}

void DevicePiTable::add_b_leaves(const Planes& divisors) {
  ASSERT(divisors.range.last - divisors.base <= kMax32);
  queue_.launch(opencl::for_items(divisors.word_count(), 150),
                kernels::add_b_leaves{.x_low = low_half(term_.parameters().x),
                                      .x_high = high_half(term_.parameters().x),
                                      .primes = divisors.words,
                                      .primes_base = divisors.base,
                                      .rows = divisors.rows(),
                                      .table = words_,
                                      .base = covered_.first,
                                      .last_offset = width(covered_) - 1,
                                      .totals = totals_},
                program_);
}

Words DevicePiTable::subtotal() {
  const std::vector<uint64_t> totals = queue_.download(totals_, 4);
  return to_words(Subtotal{totals[0], {{totals[2], tiles_.matches_in({0, tiles_.tiles() - 1})}}});
}

}  // namespace gpuprimes::gourdon
