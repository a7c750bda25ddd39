#include "sieve/host/plane_sieve.hpp"

#include <cstring>
#include <utility>

#include "core/instruction_sets.hpp"
#include "math/arithmetic/division.hpp"
#include "sieve/host/plain_sieve.hpp"

namespace gpuprimes {
namespace {

using Run = PlaneSieve::Run;
constexpr uint32_t kRunBytes = PlaneSieve::kRunBytes;
constexpr uint32_t kSpareBytes = PlaneSieve::kSpareRuns * kRunBytes;
constexpr uint32_t kLargestStencil = 350;

// A stencil costs a prime one load for each vector, and marking costs it one store for each p bits.
uint32_t stencil_limit() {
  const InstructionSet set = instruction_set();
  return set == InstructionSet::avx512 ? kLargestStencil : set == InstructionSet::avx2 ? 250 : 130;
}

// A plane in which every pth bit is set, from bit 0 on. It repeats after p bytes, and has a run more.
const uint8_t* stencil_of(uint32_t prime) {
  static const std::vector<std::vector<uint8_t>> stencils = [] {
    std::vector<std::vector<uint8_t>> all(kLargestStencil + 1);
    for (const uint32_t p : small_primes({7, kLargestStencil})) {
      all[p].resize(p + kRunBytes);
      for (uint32_t bit = 0; bit < 8 * all[p].size(); bit += p)
        all[p][bit / 8] |= static_cast<uint8_t>(1U << bit % 8);
    }
    return all;
  }();
  return stencils[prime].data();
}

// How many steps of an odd p lead from one bit of a byte to another. Such a p is its own inverse modulo 8.
uint32_t steps_between(uint32_t from_bit, uint32_t to_bit, uint32_t p) { return (to_bit - from_bit) * p % 8; }

class Stencils {
 public:
  Stencils(std::span<const uint32_t> primes, std::span<const uint32_t> first_bits) {
    // A pass that is not full repeats the last prime.
    for (size_t slot = 0; slot < divide_up(primes.size(), kPerPass) * kPerPass; ++slot) {
      const size_t i = std::min(slot, primes.size() - 1);
      const uint32_t p = primes[i];
      const uint32_t behind = p - first_bits[i];
      placed_.push_back(
          {stencil_of(p), p, kRunBytes % p, (behind + p * steps_between(behind, 0, p)) / 8 % p});
    }
  }

  /// The runs of one call follow those of the call before.
  void apply(std::span<Run> runs) {
    for (size_t pass = 0; pass < placed_.size(); pass += kPerPass) {
      for (Run& run : runs) {
        std::array<const uint8_t*, kPerPass> from{};
        for (size_t i = 0; i < kPerPass; ++i) from[i] = placed_[pass + i].advance();
        unite(reinterpret_cast<uint8_t*>(&run), from);
      }
    }
  }

 private:
  static constexpr size_t kPerPass = 8;

  struct Placed {
    const uint8_t* bytes;
    uint32_t period;
    uint32_t step;
    uint32_t phase;

    const uint8_t* advance() {
      const uint32_t next = phase + step;
      return bytes + std::exchange(phase, std::min(next, next - period));
    }
  };

  static void unite(uint8_t* __restrict run, const std::array<const uint8_t*, kPerPass>& from) {
    for (size_t byte = 0; byte < kRunBytes; ++byte) {
      uint8_t bits = run[byte];
      for (const uint8_t* stencil : from) bits |= stencil[byte];
      run[byte] = bits;
    }
  }

  std::vector<Placed> placed_;
};

// Eight multiples in a row lie in eight different bits of their bytes, and the next eight p bytes further.
// Each prime takes such laps until one starts at `end` or later, so it may mark up to p bytes beyond.
void cross_by_laps(uint8_t* bytes, size_t end, std::span<const uint32_t> primes, uint32_t* next_bits) {
  for (const uint32_t p : primes) {
    const uint32_t first_bit = *next_bits % 8;
    std::array<size_t, 8> distances{};
    for (uint32_t bit = 0; bit < 8; ++bit)
      distances[bit] = (first_bit + p * steps_between(first_bit, bit, p)) / 8;
    uint8_t* lap = bytes + *next_bits / 8;
    for (; lap < bytes + end; lap += p) {
      for (uint32_t bit = 0; bit < 8; ++bit) lap[distances[bit]] |= static_cast<uint8_t>(1U << bit);
    }
    *next_bits++ = static_cast<uint32_t>(lap - bytes) * 8 + first_bit;
  }
}

// A prime hits the `length` bits before `end` either length / p times or once more. Neighbouring primes share
// the first number, and a further mark that misses is made at `end` and undone, so no branch is mispredicted.
void cross_by_strides(uint32_t* words, uint32_t end, uint32_t length, std::span<const uint32_t> primes,
                      uint32_t* next_bits) {
  const auto mark = [words](uint32_t bit) { words[bit / 32] |= 1U << bit % 32; };
  const uint32_t word_at_end = words[end / 32];
  for (const uint32_t *prime = primes.data(), *primes_end = prime + primes.size(); prime != primes_end;) {
    const uint32_t sure_hits = length / *prime;
    const uint32_t* const alike_end =
        sure_hits == 0 ? primes_end : std::upper_bound(prime, primes_end, length / sure_hits);
    const auto cross_alike = [&](auto hits) {
      for (; prime != alike_end; ++prime) {
        const uint32_t p = *prime;
        uint32_t bit = *next_bits;
        for (uint32_t hit = 0; hit < hits; ++hit, bit += p) mark(bit);
        mark(std::min(bit, end));
        *next_bits++ = bit + (p & (0 - static_cast<uint32_t>(bit < end)));
      }
    };
    // The shortest loops have the most primes, and gain from being written out.
    const auto cross_if = [&]<uint32_t... Hits>(std::integer_sequence<uint32_t, Hits...>) {
      return ((sure_hits == Hits && (cross_alike(std::integral_constant<uint32_t, Hits>()), true)) || ...);
    };
    if (!cross_if(std::make_integer_sequence<uint32_t, 9>())) cross_alike(sure_hits);
  }
  words[end / 32] = word_at_end;
}

// The j that makes 1 + j * residue a multiple of the wheel.
uint32_t negated_inverse(uint32_t residue, uint32_t wheel) {
  std::array<std::int64_t, 2> rests{wheel, residue};
  std::array<std::int64_t, 2> factors{0, -1};
  while (rests[1] != 1) {
    const std::int64_t times = static_cast<uint32_t>(rests[0]) / static_cast<uint32_t>(rests[1]);
    rests = {rests[1], rests[0] - times * rests[1]};
    factors = {factors[1], factors[0] - times * factors[1]};
  }
  return static_cast<uint32_t>(factors[1] < 0 ? factors[1] + wheel : factors[1]);
}

}  // namespace

void PlaneSieve::make_tables(uint32_t wheel, uint64_t limit) {
  if (wheel != wheel_) {
    primes_.clear();
    inverses_.clear();
    table_limit_ = 6;
    wheel_ = wheel;
  }
  if (limit <= table_limit_) return;
  // Some more than are needed, since the next range will probably lie higher.
  const Range more{table_limit_ + 1, limit + limit / 16};
  wheel_ = 0;  // until the tables are whole again
  // For p = a * wheel + r, the inverse is (1 + j p) / wheel, which is j a + (1 + j r) / wheel.
  std::vector<std::array<uint32_t, 2>> by_residue(wheel);
  for_each_prime_block(more, [&](std::span<const uint32_t> block) {
    for (const uint32_t p : block) {
      if (p <= wheel && wheel % p == 0) continue;
      const uint32_t r = p % wheel;
      auto& [j, rest] = by_residue[r];
      if (j == 0) {
        j = negated_inverse(r, wheel);
        rest = checked_u32((1 + uint64_t{j} * r) / wheel);
      }
      primes_.push_back(p);
      inverses_.push_back(j * (p / wheel) + rest);
    }
    return true;
  });
  table_limit_ = more.last;
  wheel_ = wheel;
}

void PlaneSieve::aim(uint32_t wheel, u128 first_turn, uint64_t limit) {
  ASSERT(wheel % kWheel == 0 && limit <= kLargestPrime);
  make_tables(wheel, limit);
  origins_.resize(static_cast<size_t>(std::ranges::upper_bound(primes_, limit) - primes_.begin()));
  if (first_turn < kFirstInexact) {
    return with_best_instructions([turn = static_cast<double>(low_half(first_turn)), primes = primes_.data(),
                                   origins = origins_.data(), count = origins_.size()] {
      for (size_t i = 0; i < count; ++i) {
        const double p = static_cast<std::int32_t>(primes[i]);
        const uint32_t ahead =
            static_cast<uint32_t>(static_cast<std::int32_t>(nearest_whole(turn / p) * p - turn));
        origins[i] = std::min(ahead, ahead + primes[i]);
      }
    });
  }
  const Dividend turn(low_half(first_turn));
  for (size_t i = 0; i < origins_.size(); ++i) {
    const uint32_t behind = static_cast<uint32_t>(first_turn <= kMax64 ? turn.modulo(primes_[i])
                                                                       : low_half(first_turn % primes_[i]));
    origins_[i] = behind == 0 ? 0 : primes_[i] - behind;
  }
}

// The first bit is origin - offset * inverse modulo p. Floats hold all three exactly, and give a quotient
// that is off by at most one.
std::span<uint32_t> PlaneSieve::find_first_bits(size_t begin, size_t end, uint32_t offset) {
  next_.resize(std::max(next_.size(), end - begin));
  with_best_instructions([=, primes = primes_.data(), inverses = inverses_.data(), origins = origins_.data(),
                          next = next_.data()] {
    const auto real = [](uint32_t n) { return static_cast<float>(static_cast<std::int32_t>(n)); };
    for (size_t i = begin; i < end; ++i) {
      const uint32_t p = primes[i];
      const uint32_t quotient =
          static_cast<uint32_t>(static_cast<std::int32_t>(real(offset) * real(inverses[i]) / real(p)));
      uint32_t bit = origins[i] + (quotient + 2) * p - offset * inverses[i];
      bit = std::min(bit, bit - 2 * p);
      next[i - begin] = std::min(bit, bit - p);
    }
  });
  return std::span(next_).first(end - begin);
}

void PlaneSieve::sieve_member(std::span<Run> plane, uint32_t offset) {
  ASSERT(offset < kOffsetLimit);
  const std::span<const uint32_t> all = primes();
  const auto primes_through = [&](uint64_t limit) {
    return static_cast<size_t>(std::ranges::upper_bound(all, limit) - all.begin());
  };
  const size_t blocks = divide_up(plane.size_bytes(), fit_.block_bytes);
  const size_t block_runs = divide_up(plane.size(), blocks);
  const size_t stencils_end = primes_through(stencil_limit());
  // Laps pay if a block holds at least three, and visiting each block pays from about three hits in it.
  const size_t laps_end =
      std::max(primes_through(std::min<uint64_t>(block_runs * kRunBytes / 3, kSpareBytes)), stencils_end);
  const size_t strides_end = std::max(primes_through(block_runs * kRunBytes * 3), laps_end);
  uint32_t* const words = plane.front().words.data();
  const uint32_t bits = checked_u32(8 * plane.size_bytes());

  // The smaller primes take one block of the first cache level at a time.
  const std::span<uint32_t> next = find_first_bits(0, strides_end, offset);
  Stencils stencils(all.first(stencils_end), next);
  for (size_t first = 0; first < plane.size(); first += block_runs) {
    const std::span<Run> block = plane.subspan(first, std::min(block_runs, plane.size() - first));
    const uint32_t end = checked_u32((first + block.size()) * kRunBytes);
    const uint32_t length = checked_u32(block.size_bytes());
    with_best_instructions([&] { stencils.apply(block); });
    with_best_instructions([&] {
      cross_by_laps(reinterpret_cast<uint8_t*>(words), end,
                    all.subspan(stencils_end, laps_end - stencils_end), next.data() + stencils_end);
    });
    with_best_instructions([&] {
      cross_by_strides(words, 8 * end, 8 * length, all.subspan(laps_end, strides_end - laps_end),
                       next.data() + laps_end);
    });
  }

  constexpr size_t kPrimesAimedAtOnce = 512;
  for (size_t begin = strides_end; begin < all.size(); begin += kPrimesAimedAtOnce) {
    const std::span<uint32_t> first_bits =
        find_first_bits(begin, std::min(begin + kPrimesAimedAtOnce, all.size()), offset);
    with_best_instructions([&] {
      cross_by_strides(words, bits, bits, all.subspan(begin, first_bits.size()), first_bits.data());
    });
  }
}

void PlaneSieve::sieve(std::span<Run> plane, uint32_t residue, std::span<const uint32_t> pattern) {
  std::memset(plane.data(), 0, plane.size_bytes());
  for (const uint32_t offset : pattern) sieve_member(plane, residue + offset);
}

}  // namespace gpuprimes
