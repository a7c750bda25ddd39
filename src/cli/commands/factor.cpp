#include <algorithm>
#include <array>
#include <bit>

#include "cli/commands/batches.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/results.hpp"
#include "cli/refusal.hpp"

namespace gpuprimes::cli {
namespace {

void append_row(std::string& rows, const AnswerLayout& layout, uint64_t number,
                std::span<const uint64_t> factors, bool with_exponents) {
  layout.append_list(rows, number, factors.size(), [&](char*& out, size_t& index) {
    const size_t first = index++;
    out = write_decimal(out, factors[first]);
    while (with_exponents && index < factors.size() && factors[index] == factors[first]) ++index;
    if (index - first == 1) return;
    *out++ = '^';
    out = write_decimal(out, index - first);
  });
}

// Memory goes by the factors, of which a number has up to 63. An odd one takes over 1.5 of its bits.
size_t host_share(std::span<const uint64_t> numbers) {
  constexpr size_t kMostWords = size_t{896} << 10;
  size_t count = 0;
  for (size_t words = 0; count < numbers.size() && words < kMostWords; ++count) {
    const uint64_t number = std::max<uint64_t>(numbers[count], 1);
    const int twos = std::countr_zero(number);
    words += static_cast<size_t>(2 + twos + (63 - std::countl_zero(number) - twos) * 2 / 3);
  }
  return count;
}

}  // namespace

int factor_command(const Arguments& arguments) {
  const AnswerLayout layout(read_format(arguments), "factors");
  // One is being written while the other is filled. Using them again saves faulting in fresh memory.
  std::array<Factorizations, 2> results;
  size_t turn = 0;
  const bool with_exponents = arguments.has("--exponents");
  const BatchAnswerer answer = [&](Engine& engine, std::span<const uint64_t> numbers) {
    Factorizations& factors = results.at(turn++ % results.size());
    engine.factor(numbers, factors);
    return [numbers, &layout, with_exponents, &factors](size_t begin, size_t end, std::string& rows) {
      for (size_t index = begin; index < end; ++index)
        append_row(rows, layout, numbers[index], factors[index], with_exponents);
    };
  };
  return answer_batches(arguments, {"factors", answer, host_share, &Engine::expect_factoring})
             ? kExitSuccess
             : kExitBadInput;
}

}  // namespace gpuprimes::cli
