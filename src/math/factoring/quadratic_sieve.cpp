// The self-initialising quadratic sieve, with one large prime. It collects numbers whose squares modulo n
// have only small factors, and multiplies some of them so that those factors form a square too. Two different
// roots of one square then give a factor of n by a gcd. PARI/GP's mpqs.c sketches the same method.
//
// Each prime adds its logarithm to the cells whose values it divides. The cells with large sums are then
// factored.
#include "math/factoring/quadratic_sieve.hpp"

#include <cstring>

#include "core/instruction_sets.hpp"
#include "math/arithmetic/montgomery.hpp"
#include "math/factoring/square_finder.hpp"

namespace gpuprimes {
namespace {

// It fits the first cache.
constexpr size_t kBlock = 32 * kKiB;
// Marks that miss go behind the last cell. Spread over many, they do not wait for each other.
constexpr size_t kSpareCells = 64;

// This and the other sizes here are the best that were measured from 66 to 240 bits.
size_t cells_for(size_t bits) {
  return size_t{1} << std::min({(bits + 110) / 16, (bits + 370) / 34, size_t{19}});
}

/// The size of a value, while primes are divided out of it.
class Quotient {
 public:
  explicit Quotient(const mpz_class& value) : size_(mpz_size(value.get_mpz_t())) {
    ASSERT(size_ <= words_.size());
    std::copy_n(mpz_limbs_read(value.get_mpz_t()), size_, words_.begin());
  }

  /// From the low end up, each step takes away the multiple that clears a word.
  bool try_to_divide(uint64_t odd, uint64_t inverse) {
    std::array<uint64_t, 3> quotient{};
    uint64_t owed = 0;
    for (size_t i = 0; i < size_; ++i) {
      quotient[i] = (words_[i] - owed) * inverse;
      owed = high_half(u128{quotient[i]} * odd) + (words_[i] < owed ? 1 : 0);
    }
    if (owed == 0) words_ = quotient;
    return owed == 0;
  }

  [[nodiscard]] uint64_t saturated() const { return (words_[1] | words_[2]) != 0 ? kMax64 : words_[0]; }

 private:
  std::array<uint64_t, 3> words_{};
  size_t size_;
};

}  // namespace

QuadraticSieve::QuadraticSieve(const FactorBase& base)
    : base_(base),
      length_(cells_for(base.bits)),
      polynomials_(base, length_),
      largest_cofactor_(checked_u32(base.bits * 2 / 5 * base.primes.back())),
      first_sieved_(base.size() < 200    ? 8
                    : base.size() < 2000 ? 16
                                         : 32),
      first_large_(length_ <= kBlock ? first_sieved_ : base.place_near(kBlock)),
      logarithms_(base.size()),
      sure_hits_(base.size()),
      cells_(length_ + kSpareCells),
      is_hit_(base.size() + 1) {
  ASSERT(base.bits <= kMostSievedBits && base.n % 2 == 1);
  const double bits = static_cast<double>(base.bits);
  const double largest_value = std::sqrt(2 * base.multiple.get_d()) * static_cast<double>(length_) / 4;
  const double smooth_bits = std::log2(largest_value / largest_cofactor_);
  // The sums must fit a byte.
  const double scale = std::min(1.0, 100 / smooth_bits);
  // Most values are well below the largest, and no power of a prime is counted.
  const double promising = scale * (smooth_bits - std::min((bits - 80) / 11, 9.0));
  const double left_out = scale * std::min(bits / 70, 2.2) * std::log2(base.primes[first_sieved_]);
  empty_cell_ = static_cast<uint8_t>(128 - std::lround(promising - left_out));
  promising_cell_ = empty_cell_ + static_cast<uint32_t>(std::lround(promising));
  for (size_t place = FactorBase::kFirstOdd; place < base.size(); ++place) {
    logarithms_[place] = static_cast<uint32_t>(std::lround(scale * std::log2(base.primes[place])));
    sure_hits_[place] = static_cast<uint16_t>((place < first_large_ ? kBlock : length_) / base.primes[place]);
  }
}

// A's own primes mark cells at random, which costs less than leaving them out. Neighbouring primes hit
// equally often but for one hit, which takes no branch. So the processor foresees every loop's end.
void QuadraticSieve::mark_cells() {
  const uint32_t* const primes = base_.primes.data();
  const uint32_t* const logarithms = logarithms_.data();
  const uint16_t* const sure_hits = sure_hits_.data();
  const auto mark = [=](uint8_t* cells, size_t length, size_t place, size_t& one, size_t& other) {
    const size_t prime = primes[place];
    const uint8_t logarithm = static_cast<uint8_t>(logarithms[place]);
    for (size_t hits = sure_hits[place]; hits != 0; --hits, one += prime, other += prime) {
      cells[one] += logarithm;
      cells[other] += logarithm;
    }
    const size_t spare = length + place % kSpareCells;
    cells[std::min(one, spare)] += logarithm;
    cells[std::min(other, spare)] += logarithm;
  };
  const uint32_t* const ones = polynomials_.first_cells()[0].data();
  const uint32_t* const others = polynomials_.first_cells()[1].data();
  next_cells_[0].assign(ones, ones + first_large_);
  next_cells_[1].assign(others, others + first_large_);
  uint32_t* const next_ones = next_cells_[0].data();
  uint32_t* const next_others = next_cells_[1].data();
  uint8_t* const cells = cells_.data();
  const size_t length = length_;

  // A block's spare cells are the start of the next, which is not filled yet.
  for (size_t start = 0; start < length; start += kBlock) {
    std::fill_n(cells + start, std::min(length, kBlock), empty_cell_);
    for (size_t place = first_sieved_, end = first_large_; place < end; ++place) {
      size_t one = next_ones[place];
      size_t other = next_others[place];
      mark(cells + start, kBlock, place, one, other);
      next_ones[place] = static_cast<uint32_t>(std::min(one - kBlock, one - kBlock + primes[place]));
      next_others[place] = static_cast<uint32_t>(std::min(other - kBlock, other - kBlock + primes[place]));
    }
  }
  for (size_t place = first_large_, end = base_.size(); place < end; ++place) {
    size_t one = ones[place];
    size_t other = others[place];
    mark(cells, length, place, one, other);
  }
}

void QuadraticSieve::sieve(std::vector<uint64_t>& relations) {
  mark_cells();
  with_best_instructions([&] {
    const uint8_t* const cells = cells_.data();
    const auto tops_at = [cells](uint32_t cell) {
      uint64_t word = 0;
      std::memcpy(&word, cells + cell, sizeof word);
      return word & 0x8080808080808080U;
    };
    for (uint32_t first = 0, length = checked_u32(length_); first < length; first += 64) {
      // Bit 8 b + 7 - w stands for byte b of word w.
      uint64_t marked = 0;
      for (uint32_t word = 0; word < 8; ++word) marked |= tops_at(first + 8 * word) >> word;
      for (; marked != 0; marked &= marked - 1) {
        const uint32_t bit = static_cast<uint32_t>(std::countr_zero(marked));
        const uint32_t cell = first + 8 * (7 - bit % 8) + bit / 8;
        if (is_promising(cell)) try_cell(cell, relations);
      }
    }
  });
}

// With its own copies of the pointers, a loop that stores bytes can still be vectorised.
auto QuadraticSieve::divisor_test(uint32_t cell) const {
  return [cell, primes = base_.primes.data(), inverses = base_.inverses.data(),
          largest_quotients = base_.largest_quotients.data(), ones = polynomials_.first_cells()[0].data(),
          others = polynomials_.first_cells()[1].data()](size_t place) {
    const uint32_t beyond = cell + primes[place];
    return std::min((beyond - ones[place]) * inverses[place], (beyond - others[place]) * inverses[place]) <=
           largest_quotients[place];
  };
}

bool QuadraticSieve::is_promising(uint32_t cell) const {
  uint32_t sum = cells_[cell];
  const auto divides_at = divisor_test(cell);
  for (size_t place = 0; place < first_sieved_; ++place)
    sum += logarithms_[place] * uint32_t{divides_at(place)};
  return sum >= promising_cell_;
}

void QuadraticSieve::try_cell(uint32_t cell, std::vector<uint64_t>& relations) {
  root_ = polynomials_.a() * (static_cast<int32_t>(cell) - static_cast<int32_t>(length_ / 2));
  root_ += polynomials_.b();
  value_ = root_ * root_;
  value_ -= base_.multiple;
  if (value_ == 0) return;
  mpz_divexact(value_.get_mpz_t(), value_.get_mpz_t(), polynomials_.a().get_mpz_t());
  places_.assign(polynomials_.places_in_a().begin(), polynomials_.places_in_a().end());
  if (value_ < 0) places_.push_back(0);
  const mp_bitcnt_t twos = mpz_scan1(value_.get_mpz_t(), 0);
  places_.insert(places_.end(), twos, 1);
  value_ >>= twos;

  uint8_t* const is_hit = is_hit_.data();
  const size_t count = base_.size();
  const auto divides_at = divisor_test(cell);
  for (size_t place = 0; place < count; ++place) is_hit[place] = divides_at(place);
  for (const size_t place : polynomials_.places_in_a()) is_hit[place] = 1;
  is_hit[count] = 1;
  Quotient rest(value_);
  for (size_t place = FactorBase::kFirstOdd;; ++place) {
    place = static_cast<size_t>(
        static_cast<const uint8_t*>(std::memchr(is_hit + place, 1, count + 1 - place)) - is_hit);
    if (place == count) break;
    const uint64_t prime = base_.primes[place];
    for (const uint64_t inverse = inverse_mod_word(prime); rest.try_to_divide(prime, inverse);)
      places_.push_back(static_cast<uint16_t>(place));
  }
  if (rest.saturated() <= largest_cofactor_)
    Relation::append(relations, root_, checked_u32(rest.saturated()), places_);
}

u128 divisor_by_sieving(u128 n) {
  ASSERT(n > kMax64);
  const FactorBase base(to_gmp(n));
  if (const uint32_t divisor = base.own_divisor(); divisor != 1) return divisor;
  QuadraticSieve sieve(base);
  SquareFinder finder(base);
  std::vector<uint64_t> relations;
  // The limit is several times the families that any number needs.
  for (uint64_t family = 0; family < 400 && !finder.is_hopeless(); ++family) {
    for (bool goes_on = sieve.polynomials().start_family(family); goes_on;
         goes_on = sieve.polynomials().go_to_next()) {
      relations.clear();
      sieve.sieve(relations);
      if (const Integer divisor = finder.add(relations); divisor != 1) return to_u128(divisor);
    }
  }
  return 1;
}

}  // namespace gpuprimes
