#include <algorithm>

#include "cli/commands/batches.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/results.hpp"
#include "cli/refusal.hpp"

namespace gpuprimes::cli {
namespace {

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
  const AnswerLayout layout(read_format(arguments), "is_prime");
  const ShortText prime = layout.ending(true, filter ? "" : "prime");
  const ShortText not_prime = layout.ending(false, "not prime");
  const BatchAnswerer answer = [&](Engine& engine, std::span<const uint64_t> numbers) {
    return [&, numbers, verdicts = engine.is_prime(numbers)](size_t begin, size_t end, std::string& rows) {
      for (size_t index = begin; index < end; ++index) {
        if (filter && verdicts[index] == 0) continue;
        layout.append(rows, numbers[index], verdicts[index] != 0 ? prime : not_prime);
      }
    };
  };
  return answer_batches(arguments, {"is_prime", answer}) ? kExitSuccess : kExitBadInput;
}

}  // namespace gpuprimes::cli
