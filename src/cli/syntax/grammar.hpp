// The commands and options. Parsing, refusals, help, the man page and completions all come from here.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace gpuprimes::cli {

struct Arguments;

struct CommandSpec {
  unsigned bit = 0;  ///< Its member in OptionSpec::commands.
  std::string_view name;
  std::string_view operands;
  std::string_view purpose;
  std::string_view examples;  ///< One a line: arguments, a tab, and what they do.
  int (*run)(const Arguments&) = nullptr;
};

struct OptionSpec {
  std::string_view section;
  std::string_view name;
  std::string_view value;  ///< What follows it, such as FILE. Empty for a flag.
  unsigned commands = 0;
  std::string_view purpose;
  std::string_view choices{};  ///< The usual values, separated by spaces.
  std::string_view short_name{};

  [[nodiscard]] bool applies_to(const CommandSpec& command) const { return (commands & command.bit) != 0; }
};

[[nodiscard]] std::span<const CommandSpec> commands();
[[nodiscard]] std::span<const OptionSpec> options();
/// Null if there is none of that name.
[[nodiscard]] const CommandSpec* find_command(std::string_view name);
/// The name must be an option's.
[[nodiscard]] const OptionSpec& option_named(std::string_view name);
/// The names of all commands, or of those that take an option.
[[nodiscard]] std::vector<std::string_view> command_names(const OptionSpec* taking = nullptr);

}  // namespace gpuprimes::cli
