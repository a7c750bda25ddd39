#include "cli/syntax/settings.hpp"

#include "cli/output/console.hpp"

namespace gpuprimes::cli {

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
  options.threads = arguments.positive_setting("--threads");
  options.local_size = arguments.positive_setting("--local-size");
  options.groups = arguments.positive_setting("--groups");
  options.local_memory = arguments.positive_setting("--local-memory", parse_size);
  options.max_memory = arguments.positive_setting("--max-memory", parse_size);
  options.verify = arguments.has("--verify");
  options.on_warning = [](const std::string& warning) { print_problem("warning: " + warning); };
  options.cluster = arguments.cluster;
  return options;
}

}  // namespace gpuprimes::cli
