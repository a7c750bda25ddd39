#include <algorithm>

#include "cli/commands/batches.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/results.hpp"
#include "cli/refusal.hpp"

namespace gpuprimes::cli {
namespace {

struct RowStyle {
  std::string_view start;
  std::string_view prime;
  std::string_view not_prime;
};

RowStyle row_style(Format format, bool filter) {
  if (format == Format::json) return {kJsonRowStart, R"(","is_prime":true})", R"(","is_prime":false})"};
  if (format == Format::csv) return {"", ",true\n", ",false\n"};
  return {"", filter ? "\n" : ": prime\n", ": not prime\n"};
}

int check_all(const Arguments& arguments) {
  arguments.refuse_together("--check", "--filter");
  arguments.refuse_together("--check", "--format");
  arguments.refuse_together("--check", "--output");
  bool any = false;
  bool all_prime = true;
  const BatchAnswerer answer = [&](Engine& engine, std::span<const uint64_t> numbers) {
    any = any || !numbers.empty();
    all_prime = std::ranges::count(engine.is_prime(numbers), 0) == 0 && all_prime;
    return [](size_t /*begin*/, size_t /*end*/, std::string& /*rows*/) {};
  };
  if (!answer_batches(arguments, {"is_prime", answer})) return kExitBadInput;
  return any && all_prime ? kExitSuccess : kExitNo;
}

}  // namespace

int is_prime_command(const Arguments& arguments) {
  if (arguments.has("--check")) return check_all(arguments);
  const bool filter = arguments.has("--filter");
  const RowStyle style = row_style(read_format(arguments), filter);
  const BatchAnswerer answer = [&](Engine& engine, std::span<const uint64_t> numbers) {
    return [numbers, style, filter, verdicts = engine.is_prime(numbers)](size_t begin, size_t end,
                                                                         std::string& rows) {
      for (size_t index = begin; index < end; ++index) {
        if (filter && verdicts[index] == 0) continue;
        rows += style.start;
        append_decimal(rows, numbers[index]);
        rows += verdicts[index] != 0 ? style.prime : style.not_prime;
      }
    };
  };
  return answer_batches(arguments, {"is_prime", answer}) ? kExitSuccess : kExitBadInput;
}

}  // namespace gpuprimes::cli
