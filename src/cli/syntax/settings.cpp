#include "cli/syntax/settings.hpp"

#include "cli/output/console.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/spelling.hpp"

namespace gpuprimes::cli {

Range read_range(const Arguments& arguments, std::span<const std::string> operands) {
  const std::optional<uint64_t> distance = arguments.number("--dist");
  if (operands.empty()) {
    refuse("{0} needs a range, as in: gpuprimes {0} 1e6, {0} 100 200, or {0} 1e12 --dist 1000",
           arguments.command->name);
  }
  const size_t most = distance ? 1 : 2;
  if (operands.size() > most) {
    refuse("{} is a spare argument; a range is [FIRST] LAST, or FIRST --dist D", shown(operands[most]));
  }
  if (!distance && operands.size() == 1) return {0, read_number("LAST", operands[0])};
  const uint64_t first = read_number("FIRST", operands[0]);
  if (!distance) return checked_range(first, read_number("LAST", operands[1]));
  if (*distance > UINT64_MAX - first) {
    refuse("FIRST + --dist ({} + {}) is above the largest number, 2^64-1; --dist can be at most {} here",
           first, *distance, UINT64_MAX - first);
  }
  return {first, first + *distance};
}

Range checked_range(uint64_t first, uint64_t last) {
  if (first > last)
    refuse("FIRST ({}) is above LAST ({}); give the lower end first, or use --dist", first, last);
  return {first, last};
}

Filter read_filter(const Arguments& arguments) {
  arguments.refuse_together("--tuplets", "--pattern");
  arguments.refuse_without("--residue", "--mod");
  Filter filter;
  if (const std::optional<uint64_t> members = arguments.number("--tuplets")) {
    if (*members < 2 || *members > 6) {
      refuse("--tuplets takes 2 to 6, not {}; use --pattern for other groups", *members);
    }
    filter.tuplets = static_cast<unsigned>(*members);
  }
  if (arguments.has("--pattern")) {
    const std::string offsets = arguments.text("--pattern");
    for (const std::string_view offset : split(offsets, ',')) {
      filter.pattern.push_back(read_number("the --pattern offset", offset));
    }
  }
  if (const std::optional<uint64_t> residue = arguments.number("--residue")) {
    filter.residue_class = ResidueClass{arguments.positive("--mod"), *residue};
  }
  return filter;
}

Algorithm read_algorithm(std::string_view name) {
  const std::string_view choice = read_choice("--algorithm", name);
  for (const Algorithm algorithm :
       {Algorithm::trial, Algorithm::sieve, Algorithm::test, Algorithm::gourdon}) {
    if (choice == to_string(algorithm)) return algorithm;
  }
  return Algorithm::automatic;
}

Options read_options(const Arguments& arguments) {
  Options options;
  options.device = arguments.text("--device");
  options.threads = arguments.positive("--threads");
  options.local_size = arguments.positive("--local-size");
  options.groups = arguments.positive("--groups");
  options.local_memory = arguments.positive("--local-memory", parse_size);
  options.max_memory = arguments.positive("--max-memory", parse_size);
  options.verify = arguments.has("--verify");
  options.on_warning = [](const std::string& warning) { print_problem("warning: " + warning); };
  options.cluster = arguments.cluster;
  return options;
}

}  // namespace gpuprimes::cli
