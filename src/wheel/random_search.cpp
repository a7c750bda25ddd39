// The first match after a random start favours those that follow a long gap. So each attempt searches a whole
// residue class of a random prime modulus instead, and one of its matches is chosen. Every start is as likely
// as any other to be in the class, and how many rivals it has there no longer depends on its neighbours. A
// class can still be sieved. It is so short that most have no match, and each result comes from a class of
// its own.
//
// A long range is first cut into equal cells, so that the modulus fits a word. Where matches are common, an
// attempt is one random start, which makes all of them exactly as likely.
#include "wheel/random_search.hpp"

#include <cmath>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "math/primality/primality.hpp"

namespace gpuprimes::wheel {
namespace {

constexpr uint64_t kMostLengthBits = 56;
// A cell has so many times the starts of a class, at most.
constexpr uint64_t kModulusBits = 40;
// Within both of these limits single starts are quicker, since planning a class costs more than its sieve
// saves.
constexpr double kMostStartsTriedSingly = 4000;
constexpr size_t kMostBitsTriedSingly = 4096;
constexpr uint64_t kSingleStartsShift = 8;

Integer quotient_up(const Integer& one, const Integer& other) { return (one + other - 1) / other; }

}  // namespace

Dice::Dice(const Key& key, u128 attempt, Use use)
    : state_{0, static_cast<uint64_t>(use), low_half(attempt), high_half(attempt)} {
  ASSERT(key.size() == kKeyWords);
  std::ranges::copy(key, state_.end() - kKeyWords);
}

uint64_t Dice::next_word() {
  ++state_.front();
  return XXH3_64bits(state_.data(), sizeof(state_));
}

// Here and below, a draw that would make some values likelier than others is thrown away.
uint64_t Dice::word_below(uint64_t bound) {
  for (;;) {
    const u128 product = u128{next_word()} * bound;
    if (low_half(product) >= bound || low_half(product) >= (0 - bound) % bound) return high_half(product);
  }
}

Integer Dice::below(const Integer& bound) {
  if (bound.fits_word()) return word_below(bound.word(0));
  std::vector<uint64_t> words(bound.words());
  for (;;) {
    std::ranges::generate(words, [this] { return next_word(); });
    words.back() >>= 64 * words.size() - bound.bits();
    if (Integer number = Integer::from_words(words); number < bound) return number;
  }
}

RandomSearch RandomSearch::of(const Constellation& constellation, Integer first, Integer count,
                              Dice::Key key) {
  RandomSearch search{constellation, std::move(first), std::move(count), std::move(key)};
  const Integer largest = search.largest_member();
  const MatchOdds odds(constellation);
  const double spacing = 1 / odds.match_share(bits_of(search.first + constellation.modulus * search.count));
  if (spacing <= kMostStartsTriedSingly && largest.bits() <= kMostBitsTriedSingly) {
    search.shift = kSingleStartsShift;
    search.periods = quotient_up(search.count, kPeriod);
    return search;
  }
  search.length_bits = std::clamp<uint64_t>(saturating_cast(std::log2(spacing / 2)), 1, kMostLengthBits);
  search.shift = std::min(best_shift({constellation, {largest, 1}}, odds), search.length_bits);
  return search;
}

bool RandomSearch::is_sound() const {
  return constellation.is_sound() && !constellation.is_finite() && count != 0 &&
         (!draws_singly() || periods == quotient_up(count, kPeriod)) && key.size() == Dice::kKeyWords &&
         length_bits <= kMostLengthBits && shift <= (draws_singly() ? kSingleStartsShift : length_bits) &&
         last() <= largest_number() &&
         constellation.starts_within(first, first + constellation.reach).count == 1 &&
         !(constellation.proves && is_big(largest_member()));
}

Search RandomSearch::attempt(u128 number) const {
  Dice dice(key, number);
  const Integer cells = quotient_up(count, Integer(1) << (length_bits + kModulusBits));
  const Integer cell_width = quotient_up(count, cells);
  const Integer cell_first = dice.below(cells) * cell_width;
  const uint64_t least_step = quotient_up(cell_width, Integer(1) << length_bits).to_word();
  uint64_t step = least_step + dice.word_below(least_step);
  while (!is_prime(step)) ++step;
  const Integer index = cell_first + dice.below(step);
  const Integer end = std::min(cell_first + cell_width, count);

  Search search{.constellation = constellation, .shift = shift, .lists = true};
  search.starts = {first + constellation.modulus * index,
                   index < end ? to_u128(quotient_up(end - index, step)) : 0};
  search.constellation.modulus = constellation.modulus * step;
  search.constellation.residue = search.starts.first % search.constellation.modulus;
  return search;
}

uint64_t RandomSearch::rest_of_single_start(u128 place) const {
  return Dice(key, place).word_below(std::min(saturating_u64(count), kPeriod));
}

Integer RandomSearch::start_at(u128 place) const {
  if (draws_singly()) {
    Integer index =
        Dice(key, place, Dice::Use::period).below(periods) * kPeriod + rest_of_single_start(place);
    return (constellation.modulus == 1 ? std::move(index) : constellation.modulus * index) + first;
  }
  const Search search = attempt(place >> length_bits);
  return search.constellation.start_at(search.starts, place % (u128{1} << length_bits));
}

}  // namespace gpuprimes::wheel
