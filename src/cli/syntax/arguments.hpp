#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpuprimes/cluster.hpp"

#include "cli/instant.hpp"
#include "cli/syntax/grammar.hpp"
#include "cli/syntax/numbers.hpp"

namespace gpuprimes::cli {

/// A command line whose options all apply to its command. Options go by their long names, dashes
/// included, and a bad value is refused when it is asked for.
struct Arguments {
  const CommandSpec* command = nullptr;  ///< Null only beside --help, --version or --generate.
  std::vector<std::string> operands{};
  std::map<const OptionSpec*, std::string> values{};
  Instant started = now();
  Cluster* cluster = nullptr;

  [[nodiscard]] bool has(std::string_view option) const { return values.contains(&option_named(option)); }
  /// Empty if the option was not given.
  [[nodiscard]] std::string text(std::string_view option) const;
  [[nodiscard]] std::optional<uint64_t> number(std::string_view option) const;
  /// Refuses 0, and returns it if the option was not given.
  [[nodiscard]] uint64_t positive(std::string_view option,
                                  ParsedNumber (*parse)(std::string_view) = parse_number) const;
  /// One of the option's choices: the first if it was not given.
  [[nodiscard]] std::string_view choice(std::string_view option) const;

  void refuse_together(std::string_view option, std::string_view other) const;
  void refuse_without(std::string_view option, std::string_view needed) const;
  void refuse_operands_after(size_t most) const;
  /// The command's one operand.
  [[nodiscard]] uint64_t only_number() const;
};

[[nodiscard]] Arguments parse_arguments(int argc, char** argv);

/// Refuses a bad number, calling it by `role`.
[[nodiscard]] uint64_t read_number(std::string_view role, std::string_view text,
                                   ParsedNumber (*parse)(std::string_view) = parse_number);
/// The choice that `text` spells in any letter case.
[[nodiscard]] std::string_view read_choice(std::string_view option, std::string_view text);

}  // namespace gpuprimes::cli
