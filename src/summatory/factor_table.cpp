#include "summatory/factor_table.hpp"

#include <vector>

#include "core/parallel.hpp"
#include "sieve/host/host_sieve.hpp"

namespace gpuprimes::gourdon {
namespace {

constexpr uint64_t kBlockEntries = 64 * kKiB;
constexpr uint64_t kLargestEvenEntry = 65534;

// `primes` are those from 7 to the root of z, descending, so that the least factor is written last.
void fill_block(std::span<uint16_t> entries, uint64_t first, std::span<const uint32_t> primes, uint64_t y) {
  std::ranges::fill(entries, 0);
  // Of each candidate's factors among the primes; 0 once one of them repeats.
  std::vector<uint32_t> products(entries.size(), 1);
  for (const uint32_t prime : primes) {
    for_each_multiple(prime, first, entries.size(), [&](uint64_t i) {
      products[i] *= prime;
      entries[i] = static_cast<uint16_t>(prime - (entries[i] & 1U));
    });
    for_each_multiple(uint64_t{prime} * prime, first, entries.size(), [&](uint64_t i) { products[i] = 0; });
  }
  // What the product leaves of m is 1 or a single prime.
  for (size_t i = 0; i < entries.size(); ++i) {
    const uint64_t m = candidate(first + i);
    const uint64_t product = products[i];
    const uint64_t so_far = product != 1 ? entries[i]
                            : m == 1     ? kLargestEvenEntry
                                         : std::min(m - 1, kLargestEvenEntry);
    entries[i] = static_cast<uint16_t>(m > y * product ? 0 : so_far ^ (m != product ? 1U : 0U));
  }
}

}  // namespace

FactorTable::FactorTable(uint64_t y, uint64_t z, uint64_t threads)
    : size_(candidates_through(z)), entries_(new uint16_t[size_]) {
  std::vector<uint32_t> primes = small_primes({7, square_root(z)});
  std::ranges::reverse(primes);
  parallel_for(divide_up(size_, kBlockEntries), threads, [&](uint64_t block) {
    const uint64_t first = block * kBlockEntries;
    fill_block({entries_.get() + first, std::min(kBlockEntries, size_ - first)}, first, primes, y);
  });
}

}  // namespace gpuprimes::gourdon
