#include "cli/syntax/patterns.hpp"

#include <limits>

#include "cli/refusal.hpp"
#include "cli/syntax/arguments.hpp"
#include "cli/syntax/spelling.hpp"
#include "math/constellation.hpp"

namespace gpuprimes::cli {
namespace {

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Whether a sign outside all brackets would make 2+3p or p-1+2 mean something else than it seems to.
bool has_loose_sign(std::string_view number) {
  int depth = 0;
  for (size_t i = 0; i < number.size(); ++i) {
    depth += number[i] == '(' ? 1 : number[i] == ')' ? -1 : 0;
    const bool is_in_exponent = i != 0 && (number[i - 1] == 'e' || number[i - 1] == 'E');
    if (depth == 0 && (number[i] == '+' || number[i] == '-') && !is_in_exponent) return true;
  }
  return false;
}

LinearForm read_form(std::string_view text) {
  const size_t variable = text.find_first_of("pP");
  std::string_view factor = without_blanks(text.substr(0, variable));
  const std::string_view rest = without_blanks(text.substr(std::min(variable, text.size() - 1) + 1));
  const std::string_view addend = without_blanks(rest.substr(rest.empty() ? 0 : 1));
  if (variable == std::string_view::npos || variable != text.find_last_of("pP") || factor == "*" ||
      has_loose_sign(factor) || has_loose_sign(addend) ||
      (!rest.empty() && (addend.empty() || (rest.front() != '+' && rest.front() != '-')))) {
    refuse(
        "the --pattern member {} is not of the form Ap+B or Ap-B; write p,2p+1, or only offsets, as in 0,2,6",
        shown(text));
  }
  if (factor.ends_with('*')) factor = without_blanks(factor.substr(0, factor.size() - 1));
  const u128 times = factor.empty() ? 1 : read_number("the --pattern factor", factor);
  const u128 size = rest.empty() ? 0 : read_number("the --pattern addend", addend);
  if (times > kMax64 || size > std::numeric_limits<std::int64_t>::max())
    refuse("the --pattern member {} is too large; in Ap+B, A can be at most 2^64-1 and B at most 2^63-1",
           shown(text));
  return {low_half(times), static_cast<std::int64_t>(size) * (rest.starts_with('-') ? -1 : 1)};
}

}  // namespace

void read_pattern(std::string_view text, WideFilter& filter) {
  const bool has_forms = text.find_first_of("pP") != std::string_view::npos;
  for (const std::string_view member : split(text, ',')) {
    if (has_forms) {
      filter.forms.push_back(read_form(member));
    } else {
      filter.pattern.push_back(read_setting("the --pattern offset", member));
    }
  }
}

std::string pattern_text(const WideFilter& filter) {
  std::string text;
  for (const uint64_t offset : filter.pattern) text += fmt::format(",{}", offset);
  for (const LinearForm& form : filter.forms) text.append(",").append(Form{form.factor, form.addend}.text());
  return text.substr(text.empty() ? 0 : 1);
}

}  // namespace gpuprimes::cli
