#include "text/patterns.hpp"

#include <limits>

#include "math/patterns/constellation.hpp"
#include "text/numbers.hpp"
#include "text/refusal.hpp"
#include "text/spelling.hpp"

namespace gpuprimes {
namespace {

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Whether the text beside a p is no whole factor or addend, as in 2+3p, p-1+2, 2(p+1), 2^p and p+1<<4.
bool is_fragment(std::string_view number) {
  const bool has_hexadecimal = number.find_first_of("xX") != std::string_view::npos;
  int depth = 0;
  for (size_t i = 0; i < number.size(); ++i) {
    depth += number[i] == '(' ? 1 : number[i] == ')' ? -1 : 0;
    const bool is_in_exponent = !has_hexadecimal && i != 0 && (number[i - 1] == 'e' || number[i - 1] == 'E');
    if (depth == 0 && (number[i] == '+' || number[i] == '-' || number[i] == '<') && !is_in_exponent)
      return true;
  }
  return depth != 0 || number.ends_with('^') || number.ends_with('/') || number.ends_with("**");
}

// Whether it would be a form if its only letter were n, as with 6k-1.
bool has_other_variable(std::string_view member) {
  const std::string_view::const_iterator letter = std::ranges::find_if(member, is_letter);
  return std::ranges::count_if(member, is_letter) == 1 &&
         (letter + 1 == member.end() || !is_digit(letter[1])) && !parse_number(member).problem.empty();
}

// `letters` are the variable in both cases.
LinearForm read_form(std::string_view text, std::string_view letters) {
  const size_t variable = text.find_first_of(letters);
  std::string_view factor = without_blanks(text.substr(0, variable));
  const std::string_view rest = without_blanks(text.substr(std::min(variable, text.size() - 1) + 1));
  const std::string_view addend = without_blanks(rest.substr(rest.empty() ? 0 : 1));
  if (variable == std::string_view::npos || variable != text.find_last_of(letters) || factor == "*" ||
      is_fragment(factor) || is_fragment(addend) ||
      (!rest.empty() && (addend.empty() || (rest.front() != '+' && rest.front() != '-')))) {
    refuse(
        "the pattern's member {0} is not of the form A{1}+B or A{1}-B; write p,2p+1 or 6n+1,12n+1, or only "
        "offsets, as in 0,2,6",
        shown(text), letters.front());
  }
  if (factor.ends_with('*')) factor = without_blanks(factor.substr(0, factor.size() - 1));
  const Integer times = factor.empty() ? 1 : read_number("the pattern's factor", factor);
  const Integer size = rest.empty() ? 0 : read_number("the pattern's addend", addend);
  if (times > kMax64 || size > std::numeric_limits<std::int64_t>::max())
    refuse("the pattern's member {} is too large; in Ap+B, A can be at most 2^64-1 and B at most 2^63-1",
           shown(text));
  return {times.to_word(), static_cast<std::int64_t>(size.to_word()) * (rest.starts_with('-') ? -1 : 1)};
}

}  // namespace

void read_pattern(std::string_view text, Filter& filter) {
  const bool is_in_p = text.find_first_of("pP") != std::string_view::npos;
  const bool is_in_n = text.find_first_of("nN") != std::string_view::npos;
  if (is_in_p && is_in_n)
    refuse("the pattern {} has both p and n; write p if the variable is prime, and n if it need not be",
           shown(text));
  const std::string plain = in_ascii(text);
  for (const std::string_view member : split(plain, ',')) {
    if (is_in_p || is_in_n) {
      filter.forms.push_back(read_form(member, is_in_p ? "pP" : "nN"));
    } else if (has_other_variable(member)) {
      refuse(
          "the pattern's member {} has an unknown variable; write n, as in 4n+1, or p for a variable that is "
          "prime",
          shown(member));
    } else {
      filter.pattern.push_back(read_setting("the pattern's offset", member));
    }
  }
  if (is_in_p && !starts_with_variable(filter.forms)) {
    refuse(
        "a pattern's first member is p, not {}; write the others in terms of it, as in p,2p+1, or write n "
        "for a variable that need not be prime",
        form_text(filter.forms.front(), {LinearForm{}}));
  }
}

std::string pattern_text(const Filter& filter) {
  std::string text;
  for (const uint64_t offset : filter.pattern) text += fmt::format(",{}", offset);
  for (const LinearForm& form : filter.forms) text.append(",").append(form_text(form, filter.forms));
  return text.substr(text.empty() ? 0 : 1);
}

}  // namespace gpuprimes
