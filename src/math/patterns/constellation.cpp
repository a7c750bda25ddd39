#include "math/patterns/constellation.hpp"

#include <bitset>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "math/primality/big_primality.hpp"
#include "math/primality/primality.hpp"
#include "math/primality/proof.hpp"

namespace gpuprimes {
namespace {

uint64_t magnitude(std::int64_t n) { return n < 0 ? 0 - static_cast<uint64_t>(n) : static_cast<uint64_t>(n); }

uint32_t inverse_modulo(uint32_t n, uint32_t prime) {
  std::int32_t times = 1;
  for (std::int32_t earlier = 0, rest = static_cast<std::int32_t>(n),
                    divided = static_cast<std::int32_t>(prime);
       rest > 1;) {
    earlier = std::exchange(times, earlier - divided / rest * times);
    divided = std::exchange(rest, divided % rest);
  }
  return static_cast<uint32_t>(times) + (times < 0 ? prime : 0);
}

u128 first_start_reaching(LinearForm form, uint64_t value) {
  if (form.addend >= 0 && magnitude(form.addend) >= value) return 0;
  return (value - static_cast<u128>(form.addend) + form.factor - 1) / form.factor;
}

// For a bound of at least 2^63.
Integer last_start_within(LinearForm form, const Integer& bound) {
  ASSERT(bound > kMax64 / 2);
  return (form.addend >= 0 ? bound - magnitude(form.addend) : bound + magnitude(form.addend)) / form.factor;
}

Forms checked_forms(const std::vector<LinearForm>& given) {
  require_argument(given.size() <= kMostMembers,
                   fmt::format("a pattern may have up to {} members", kMostMembers));
  Forms forms;
  for (const LinearForm form : given) {
    require_argument(form.factor != 0, fmt::format("the member {} is a constant; leave it out", form.addend));
    require_argument(
        std::ranges::count(forms, form) == 0,
        fmt::format("the pattern repeats the member {}; give each once", form_text(form, given)));
    forms.push_back(form);
  }
  return forms;
}

u128 first_start_reaching(const Constellation& constellation, uint64_t value) {
  u128 first = 0;
  for (const Forms& pattern : constellation.patterns) {
    for (const LinearForm form : pattern) first = std::max(first, first_start_reaching(form, value));
  }
  return first;
}

Integer first_in_class(const Constellation& constellation, const Integer& from) {
  const Integer& modulus = constellation.modulus;
  return from + (constellation.residue + modulus - from % modulus) % modulus;
}

}  // namespace

Integer member_at(LinearForm form, const Integer& p) {
  Integer member = form.factor == 1 ? p : p * form.factor;
  return form.addend >= 0 ? std::move(member) + magnitude(form.addend)
                          : std::move(member) - magnitude(form.addend);
}

std::vector<Integer> members_at(const Forms& pattern, const Integer& start) {
  std::vector<Integer> members;
  members.reserve(pattern.size());
  for (const LinearForm form : pattern) members.push_back(member_at(form, start));
  return members;
}

std::string form_text(LinearForm form, const Forms& all) {
  return fmt::format("{}{}{}", form.factor == 1 ? "" : fmt::to_string(form.factor),
                     starts_with_variable(all) ? 'p' : 'n',
                     form.addend == 0 ? "" : fmt::format("{:+}", form.addend));
}

std::vector<Forms> forms_of(const std::vector<Pattern>& patterns) {
  std::vector<Forms> all;
  for (const Pattern& offsets : patterns) {
    Forms& forms = all.emplace_back();
    for (const uint32_t offset : offsets) forms.push_back({1, offset});
  }
  return all;
}

Constellation Constellation::of(const Filter& filter, bool proves) {
  const ResidueClass wanted = filter.residue_class.value_or(ResidueClass{});
  Constellation result{
      {}, 0, checked_size(wanted.modulus), checked_size(wanted.residue), proves, filter.consecutive};
  require_argument(!filter.consecutive || (filter.forms.empty() && filter.members() > 1),
                   "consecutive primes need a pattern of offsets, such as 0,6,12");
  require_argument(result.modulus != 0, "the modulus must be at least 1");
  if (result.residue >= result.modulus) {
    throw Error(ErrorKind::invalid_argument,
                fmt::format("the residue {} must be below the modulus {}; did you mean {}?",
                            brief_text(result.residue), brief_text(result.modulus),
                            brief_text(result.residue % result.modulus)));
  }
  if (!filter.forms.empty()) {
    require_argument(filter.tuplets == 0 && filter.pattern.empty(),
                     "give tuplets, offsets or forms, not two of them");
    result.patterns = {checked_forms(filter.forms)};
    return result;
  }
  const std::vector<Pattern> offsets = patterns_of(filter);
  result.patterns = forms_of(offsets);
  result.reach = offsets.front().back();
  return result;
}

bool Constellation::is_sound() const {
  return residue < modulus && reach <= kMax32 && !patterns.empty() && (reach != 0 || patterns.size() == 1) &&
         std::ranges::all_of(patterns, [&](const Forms& pattern) {
           return !pattern.empty() && pattern.size() == members() && members() <= kMostMembers &&
                  (reach == 0 ? !consecutive : starts_with_variable(pattern)) &&
                  std::ranges::count(pattern, 0U, &LinearForm::factor) == 0;
         });
}

Integer Constellation::largest_member(const Integer& start) const {
  // Offsets ascend.
  if (has_offsets()) return start + reach;
  Integer largest = 0;
  for (const LinearForm form : patterns.front()) largest = std::max(largest, member_at(form, start));
  return largest;
}

u128 Constellation::count_below(const Starts& starts, const Integer& number) const {
  if (number <= starts.first) return 0;
  return std::min(saturating_u128((number - starts.first - 1) / modulus + 1), starts.count);
}

bool Constellation::is_finite(const Forms& pattern) const {
  for (const LinearForm form : pattern) {
    if (std::gcd(form.factor, magnitude(form.addend)) != 1) return true;
    // A later start of the class keeps the member positive.
    if (modulus != 1 && common_divisor(modulus, member_at(form, residue + (modulus << 63))) != 1) return true;
  }
  for (uint32_t prime = 2; prime <= pattern.size(); ++prime) {
    if (!is_prime(prime) || rest_modulo(modulus, prime) == 0) continue;
    const MemberRoots roots(prime, 0, 1);
    std::bitset<kMostMembers> struck;
    for (const LinearForm form : pattern) {
      if (const std::optional<uint32_t> root = roots.of(form)) struck.set(*root);
    }
    if (struck.count() == prime) return true;
  }
  return false;
}

bool Constellation::is_finite() const {
  return std::ranges::all_of(patterns, [&](const Forms& pattern) { return is_finite(pattern); });
}

// A member with a fixed factor can be that factor, but only at the first start where it is above 1.
Integer Constellation::first_sieved_start() const {
  return std::max<Integer>(first_start_reaching(*this, kLeastSievedMember),
                           first_in_class(*this, first_start_reaching(*this, 2)) + 1);
}

Starts Constellation::starts_within(const Integer& first, const Integer& last) const {
  Starts starts{first_in_class(*this, std::max<Integer>(first, first_start_reaching(*this, 2))), kMax128};
  if (starts.first + reach > last) return {};
  starts.count = count_below(starts, last - reach + 1);
  if (is_finite()) starts.count = count_below(starts, first_sieved_start());
  return starts;
}

Starts Constellation::last_starts_within(const Integer& first, const Integer& last) const {
  const Starts starts = starts_within(first, last);
  return starts.count == kMax128 ? starts_within(last - (modulus << 127), last) : starts;
}

Integer Constellation::start_of(const Integer& first_member) const {
  const LinearForm form = patterns.front().front();
  if (form == LinearForm{}) return first_member;
  return (form.addend >= 0 ? first_member - magnitude(form.addend) : first_member + magnitude(form.addend)) /
         form.factor;
}

Starts Constellation::with_members_within(const Starts& starts, const Integer& bound) const {
  // With forms such as n-1, a start may lie above the bound.
  Starts within = starts;
  for (const LinearForm form : patterns.front())
    within.count = count_below(within, last_start_within(form, bound) + 1);
  return within;
}

bool Constellation::is_match(const Forms& pattern, const Integer& start, const StopCheck& check_stop) const {
  return std::ranges::all_of(
             pattern,
             [&](LinearForm form) { return is_probable_prime(member_at(form, start), check_stop); }) &&
         is_confirmed(pattern, start, check_stop);
}

bool Constellation::is_confirmed(const Forms& pattern, const Integer& start,
                                 const StopCheck& check_stop) const {
  const auto is_proven = [&](const Integer& prime) {
    return !proves || is_proven_prime(to_u128(prime), check_stop);
  };
  for (size_t i = 1; consecutive && i < pattern.size(); ++i) {
    // Each later member is odd, and so is any prime between two members.
    for (uint64_t offset = magnitude(pattern[i].addend); offset > magnitude(pattern[i - 1].addend) + 2;) {
      const Integer between = start + (offset -= 2);
      if (is_probable_prime(between, check_stop) && is_proven(between)) return false;
    }
  }
  return !proves ||
         std::ranges::all_of(pattern, [&](LinearForm form) { return is_proven(member_at(form, start)); });
}

Integer Constellation::bound_on_members(const Integer& first, const Integer& last) const {
  // A range holds all of a group of offsets.
  if (has_offsets()) return last;
  const Starts all = starts_within(first, last);
  return all.count == 0 ? 0 : largest_member(all.count == kMax128 ? last : last_of(all));
}

// Only forms of n can match at 0.
IntegerRange range_without_match(const Filter& filter) {
  const Constellation constellation = Constellation::of(filter);
  Integer lone = 0;
  while (constellation.starts_within(lone, lone).count != 0 &&
         constellation.is_match(constellation.patterns.front(), lone, [] {}))
    lone += 1;
  return {lone, lone};
}

IntegerRange range_below(const Integer& number, const Filter& filter) {
  return number == 0 ? range_without_match(filter) : IntegerRange{0, number - 1};
}

MemberRoots::MemberRoots(uint32_t prime, uint32_t rest_of_first, uint32_t rest_of_step)
    : prime_(prime), rest_of_first_(rest_of_first), inverse_of_step_(inverse_modulo(rest_of_step, prime)) {
  ASSERT(rest_of_step != 0 && prime <= kMax32 / 2);
}

std::optional<uint32_t> MemberRoots::of(LinearForm form) const {
  const uint64_t size =
      magnitude(form.addend) < prime_ ? magnitude(form.addend) : magnitude(form.addend) % prime_;
  uint64_t root = form.addend < 0 ? size : prime_ - size;
  if (form.factor != 1) {
    const uint32_t factor = rest_modulo(form.factor, prime_);
    if (factor == 0) return std::nullopt;
    root = root * inverse_modulo(factor, prime_) % prime_;
  }
  return rest_modulo((root + prime_ - rest_of_first_) * inverse_of_step_, prime_);
}

}  // namespace gpuprimes
