#include "math/factoring/square_finder.hpp"

#include <utility>

#include "core/instruction_sets.hpp"

namespace gpuprimes {
namespace {

uint64_t bits_below(size_t place) { return (uint64_t{1} << place % 64) - 1; }

// In words. A division costs more than a few longer products.
constexpr size_t kLongestProduct = 16;

void reduce_if_long(mpz_class& product, const mpz_class& n) {
  if (mpz_size(product.get_mpz_t()) > kLongestProduct) product %= n;
}

}  // namespace

SquareFinder::SquareFinder(const FactorBase& base)
    : base_(base), by_cofactor_(2 * base.size()), by_root_(base.size()), rows_(base.size()) {
  all_bits_.reserve((base.size() + 1) * divide_up(base.size(), 64));
}

// A bit for each pair of primes, and some ten relations for each prime.
uint64_t SquareFinder::bytes_for(size_t primes) { return primes * (primes / 8 + 2 * kKiB); }

bool SquareFinder::holds(Relation relation) const {
  if (!relation.is_whole()) return false;
  mpz_class square = 1;
  relation.multiply_by_root(square);
  square *= square;
  mpz_class product = relation.cofactor();
  for (size_t i = 0; i < relation.places(); ++i) {
    if (relation.place(i) >= base_.size()) return false;
    product *= relation.place(i) == 0 ? -1 : static_cast<int32_t>(base_.primes[relation.place(i)]);
  }
  return square - product == base_.multiple;
}

// Singles come in proportion to the time, and pairs nearly to its square.
double SquareFinder::share_done() const {
  const double singles = static_cast<double>(singles_) / static_cast<double>(base_.size());
  const double pairs = static_cast<double>(pairs_) / static_cast<double>(base_.size());
  return std::min((singles + std::sqrt(singles * singles + 4 * pairs)) / 2, 1.0);
}

Integer SquareFinder::add(std::span<const uint64_t> relations) {
  for (; !relations.empty() && !is_hopeless(); relations = relations.subspan(Relation(relations).length())) {
    if (Integer divisor = add(Relation(relations)); divisor != 1) return divisor;
  }
  return 1;
}

Integer SquareFinder::add(Relation relation) {
  Smooth smooth{relations_.size()};
  const auto keep = [&] {
    relations_.insert(relations_.end(), relation.words().begin(), relation.words().end());
  };
  if (relation.cofactor() != 1) {
    smooth.partner = by_cofactor_.first_or(relation.cofactor(), smooth.start);
    if (smooth.partner == smooth.start) keep();
    if (at(*smooth.partner).lowest_word_of_root() == relation.lowest_word_of_root()) return 1;
  }
  if (by_root_.first_or(relation.lowest_word_of_root(), smooth.start) != smooth.start) return 1;
  keep();
  ++(smooth.partner ? pairs_ : singles_);
  return eliminate(smooth);
}

// Gaussian elimination from the largest prime down, since few relations have those. A bit that a row has
// cleared stays set, and from then on stands for that row.
Integer SquareFinder::eliminate(const Smooth& smooth) {
  const size_t kept_words = all_bits_.size();
  all_bits_.resize(kept_words + divide_up(base_.size(), 64));
  const std::span<uint64_t> bits = std::span(all_bits_).subspan(kept_words);
  const auto flip = [&](Relation relation) {
    for (size_t i = 0; i < relation.places(); ++i)
      bits[relation.place(i) / 64] ^= uint64_t{1} << relation.place(i) % 64;
  };
  flip(at(smooth.start));
  if (smooth.partner) flip(at(*smooth.partner));
  Row* const missing = with_best_instructions([&, own = bits.data()]() -> Row* {
    for (size_t word = bits.size(); word-- != 0;) {
      for (uint64_t left = own[word]; left != 0;) {
        const size_t place = 64 * word + 63 - static_cast<size_t>(std::countl_zero(left));
        if (rows_[place].bits.empty()) return &rows_[place];
        const uint64_t* __restrict const known = rows_[place].bits.data();
        for (size_t lower = 0; lower < word; ++lower) own[lower] ^= known[lower];
        own[word] ^= known[word] & bits_below(place);
        left = own[word] & bits_below(place);
      }
    }
    return nullptr;
  });
  if (missing != nullptr) {
    *missing = {smooth, bits};
    return 1;
  }
  Integer divisor = divisor_from(smooth, bits);
  all_bits_.resize(kept_words);
  failures_ += divisor == 1 ? 1U : 0U;
  return divisor;
}

Integer SquareFinder::divisor_from(const Smooth& last, std::span<uint64_t> rows) const {
  mpz_class left = 1;
  mpz_class right = 1;
  for (mpz_class* product : {&left, &right}) mpz_realloc2(product->get_mpz_t(), 64 * (kLongestProduct + 4));
  std::vector<uint32_t> powers(base_.size());
  const auto take = [&](Relation relation) {
    relation.multiply_by_root(left);
    reduce_if_long(left, base_.n);
    for (size_t i = 0; i < relation.places(); ++i) ++powers[relation.place(i)];
  };
  const auto take_smooth = [&](const Smooth& smooth) {
    take(at(smooth.start));
    if (!smooth.partner) return;
    take(at(*smooth.partner));
    right *= at(smooth.start).cofactor();
    reduce_if_long(right, base_.n);
  };
  take_smooth(last);
  for (size_t place = 0; place < base_.size(); ++place) {
    if ((rows[place / 64] >> place % 64 & 1U) == 0) continue;
    const Row& row = rows_[place];
    take_smooth(row.smooth);
    rows[place / 64] ^= row.bits[place / 64] & ~bits_below(place);
    for (size_t word = place / 64 + 1; word < rows.size(); ++word) rows[word] ^= row.bits[word];
  }
  for (size_t place = 1; place < powers.size(); ++place) {
    for (uint32_t taken = 0; taken < powers[place]; taken += 2) {
      right *= base_.primes[place];
      reduce_if_long(right, base_.n);
    }
  }
  const mpz_class divisor = gcd(left - right, base_.n);
  return divisor == base_.n ? 1 : from_gmp(divisor);
}

}  // namespace gpuprimes
