#include "wheel/layout.hpp"

#include "math/arithmetic/montgomery.hpp"
#include "sieve/host/plain_sieve.hpp"

namespace gpuprimes::wheel {
namespace {

uint32_t product_modulo(uint64_t a, uint64_t b, uint32_t prime) { return rest_modulo(a * b, prime); }

}  // namespace

StrikingPrimes::List StrikingPrimes::through(uint64_t depth, uint64_t threads) {
  const std::lock_guard lock(mutex_);
  if (depth <= depth_ && depth_ != 0) return list_;
  // Successive blocks each need a little more.
  depth = std::max<uint64_t>({depth, depth_ + depth_ / 4, PatternOdds::kExactBelow});
  std::vector<uint32_t> primes = *list_;
  for (const uint32_t prime : small_primes({depth_ + 1, depth}, threads)) {
    if (prime > modulus_ || rest_modulo(modulus_, prime) != 0) primes.push_back(prime);
  }
  depth_ = depth;
  return list_ = std::make_shared<std::vector<uint32_t>>(std::move(primes));
}

Layout::Layout(const Block& block, const Plan& plan, uint64_t strip_rows, StrikingPrimes::List striking)
    : striking_primes(std::move(striking)) {
  const std::vector<uint32_t>& all = *striking_primes;
  ASSERT(block.least_member() >= std::max(plan.depth + 1, Constellation::kLeastSievedMember));
  ASSERT(plan.depth <= uint64_t{1} << SIEVING_PRIME_BITS && !block.odds.is_finite());
  add_wheel(block, plan);
  const u128 longest = (block.starts.count - 1) / stride + 1;
  ASSERT(longest <= kMax32 / 2 + 1);
  length = low_half(block.starts.count / stride);
  rest = low_half(block.starts.count % stride);
  turns = divide_up(low_half(longest), 32 * plan.rows);
  ASSERT(u128{classes()} * turns + UNIT_COLUMNS <= kMax32);

  size_t next = 0;
  for (; primes.size() < plan.table_primes; ++next) {
    if (!plan.has_in_wheel(next)) add_table(block, all.at(next), strip_rows);
  }
  while (primes.size() % TABLE_BATCH != 0) {
    primes.push_back(primes.back());
    table_starts.push_back(table_starts.back());
  }
  dense_tables = std::min<uint64_t>(plan.dense_batches * TABLE_BATCH, table_starts.size());
  for (; next < all.size() && (all[next] <= plan.column_depth || next < plan.wheel_end); ++next) {
    if (!plan.has_in_wheel(next) && plan.depth != 0) add_column_prime(block, all[next], plan.rows);
  }
  first_large = next;
  large_count =
      std::max(static_cast<size_t>(std::ranges::upper_bound(all, plan.depth) - all.begin()), next) - next;
  ASSERT(large_count == 0 || (plan.spread_bits == SPREAD_BITS && block.starts.count <= kMax64 / 8 + kMiB));
}

// By the Chinese remainder theorem, a class is a sum of multiples of each wheel / prime.
void Layout::add_wheel(const Block& block, const Plan& plan) {
  std::vector<uint32_t> wheel_primes;
  for (size_t index = plan.wheel_end; index-- > 0;) {
    if (!plan.has_in_wheel(index)) continue;
    wheel_primes.push_back(striking_primes->at(index));
    wheel = saturating_multiply(wheel, wheel_primes.back());
  }
  ASSERT(wheel >> (STRIDE_BITS - plan.spread_bits) == 0 &&
         (wheel % 2 == 0 || block.modulus.word(0) % 2 == 0));
  stride = wheel << plan.spread_bits;
  for (const uint32_t prime : wheel_primes) {
    const uint64_t step = wheel / prime;
    const MemberRoots member_roots(prime, rest_modulo(block.starts.first, prime),
                                   product_modulo(rest_modulo(block.modulus, prime), step % prime, prime));
    std::vector<bool> struck(prime);
    for (const LinearForm form : block.pattern()) {
      if (const std::optional<uint32_t> root = member_roots.of(form)) struck[*root] = true;
    }
    std::vector<uint64_t>& shorter = low_classes.size() <= high_classes.size() ? low_classes : high_classes;
    std::vector<uint64_t> sums;
    for (uint32_t times = 0; times < prime; ++times) {
      if (struck[times]) continue;
      for (const uint64_t earlier : shorter)
        sums.push_back(std::min(earlier + times * step, earlier + times * step - wheel));
    }
    shorter = std::move(sums);
  }
}

// The step of the prime and of the roots is so many strides.
MemberRoots Layout::add_prime(const Block& block, uint32_t prime, uint64_t strides) {
  const uint32_t modulus = rest_modulo(block.modulus, prime);
  const uint32_t step = product_modulo(stride % prime, strides, prime);
  const MemberRoots member_roots(prime, rest_modulo(block.starts.first, prime),
                                 product_modulo(modulus, step, prime));
  const uint32_t radix = rest_modulo(0 - uint64_t{prime}, prime);
  primes.push_back(
      {prime, static_cast<uint32_t>(inverse_mod_word(prime)),
       product_modulo(product_modulo(member_roots.inverse_of_step(), modulus, prime), radix, prime), step});
  return member_roots;
}

// Bit b of word j stands for j + b / 32 steps.
void Layout::add_table(const Block& block, uint32_t prime, uint64_t strip_rows) {
  const MemberRoots member_roots = add_prime(block, prime, 32);
  const uint32_t bit_step = MemberRoots(prime, 0, 32 % prime).inverse_of_step();
  table_starts.push_back(checked_u32(tables.size()));
  tables.resize(tables.size() + prime + strip_rows);
  const std::span<uint32_t> table = std::span(tables).subspan(table_starts.back());
  for (const LinearForm form : block.pattern()) {
    std::optional<uint32_t> word = member_roots.of(form);
    for (uint32_t bit = 0; word && bit < 32; ++bit, word = steps_to_root(*word, bit_step, prime))
      table[*word] |= 1U << bit;
  }
  for (size_t word = prime; word < table.size(); ++word) table[word] = table[word - prime];
}

void Layout::add_column_prime(const Block& block, uint32_t prime, uint64_t rows) {
  const Forms& pattern = block.pattern();
  const Forms::const_iterator struck = std::ranges::find_if(
      pattern, [&](LinearForm form) { return form.factor == 1 || form.factor % prime != 0; });
  if (struck == pattern.end()) return;
  const MemberRoots member_roots = add_prime(block, prime, 1);
  roots.push_back(checked_u32(32 * rows) / prime);
  for (const LinearForm form : pattern) {
    const std::optional<uint32_t> root = member_roots.of(form);
    // Marking a root twice does no harm.
    roots.push_back(root ? *root : member_roots.of(*struck).value_or(0));
  }
}

}  // namespace gpuprimes::wheel
