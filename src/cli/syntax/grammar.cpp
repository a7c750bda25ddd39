#include "cli/syntax/grammar.hpp"

namespace gpuprimes::cli {

const CommandSpec* find_command(std::string_view name) {
  for (const CommandSpec& command : commands()) {
    if (command.name == name) return &command;
  }
  return nullptr;
}

std::vector<std::string_view> command_names(const OptionSpec* taking) {
  std::vector<std::string_view> names;
  for (const CommandSpec& command : commands()) {
    if (taking == nullptr || taking->applies_to(command)) names.push_back(command.name);
  }
  return names;
}

}  // namespace gpuprimes::cli
