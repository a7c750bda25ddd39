#include "cli/output/bfile.hpp"

#include "cli/refusal.hpp"

namespace gpuprimes::cli {

void require_one_sequence(const Arguments& arguments) {
  const std::string_view command = arguments.command->name;
  if (!OptionKey("--first-index")->applies_to(*arguments.command))
    refuse("--format bfile does not apply to {}; it is for list, gaps, count and sum", command);
  for (const OptionKey option : OptionKeys{"--histogram", "--merit"}) {
    if (arguments.has(option))
      refuse("--format bfile has one term a line, so it cannot hold {}; use text or csv", option->name);
  }
  if (command == "list" || command == "gaps") return;
  if (!arguments.has("--every") && !arguments.has("--powers"))
    refuse("--format bfile does not apply to a single {}; add --every STEP or --powers B", command);
  if (arguments.has("--mod") && !arguments.has("--residue"))
    refuse("--format bfile has one term a line, so it cannot hold every class; choose one with --residue R");
}

std::optional<u128> read_first_index(const Arguments& arguments) {
  const std::optional<u128> index = arguments.number("--first-index");
  if (index && arguments.choice("--format") != "bfile") refuse("--first-index needs --format bfile");
  if (index > kMax128 - kMax64)
    refuse("--first-index can be at most 2^128-2^64, so that no index passes 2^128");
  return index;
}

}  // namespace gpuprimes::cli
