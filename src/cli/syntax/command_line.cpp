#include "cli/syntax/command_line.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/ranges.h>

#include "cli/refusal.hpp"
#include "cli/syntax/hints.hpp"
#include "os/path.hpp"
#include "text/spelling.hpp"

namespace gpuprimes::cli {
namespace {

// Every value stays text: CLI11 would read 010 as eight, and wrap -1 around.
void declare(CLI::App& app, const OptionSpec& option) {
  std::string names(option.name);
  if (!option.short_name.empty()) names.append(",").append(option.short_name);
  CLI::Option* declared = option.value.empty() ? app.add_flag(names) : app.add_option(names);
  declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

[[noreturn]] void refuse_missing_value(const OptionSpec& option) {
  refuse("{0} needs a value: {0} {1} ({2})", option.name, option.value, option.purpose);
}

void collect(const OptionSpec& option, const std::vector<std::string>& given, Arguments& arguments) {
  if (given.empty()) return;
  const std::string& value = given.back();
  if (option.value.empty()) {
    if (value != "true" && value != "1") refuse("{} takes no value", option.name);
  } else if (value.starts_with("--")) {
    refuse_missing_value(option);
  } else if (value.empty()) {
    refuse("{0} is empty; write {0} {1} ({2})", option.name, option.value, option.purpose);
  } else if (given.size() > 1) {
    refuse("{} is given more than once; keep one", option.name);
  }
  arguments.values[option.name] = value;
}

// Returns the words that are not options or their values.
std::vector<std::string> read_options(std::span<const std::string> line, Arguments& arguments) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  app.allow_windows_style_options(false);
  // Declaring them all would take a tenth of a small job's time. Short names may stand in a cluster.
  std::vector<const OptionSpec*> declared;
  for (const OptionSpec& option : options()) {
    const auto names_it = [&](std::string_view word) { return word.starts_with(option.name); };
    if (!option.short_name.empty() || std::ranges::any_of(line, names_it)) declared.push_back(&option);
  }
  for (const OptionSpec* option : declared) declare(app, *option);
  try {
    app.parse(std::vector<std::string>(line.rbegin(), line.rend()));
  } catch (const CLI::ParseError& error) {
    const std::string_view last = split(line.back(), '=').front();
    for (const OptionSpec& option : options()) {
      if (last == option.name || (!last.empty() && last == option.short_name)) refuse_missing_value(option);
    }
    refuse("{}; see gpuprimes --help", error.what());
  }
  for (const OptionSpec* option : declared)
    collect(*option, app.get_option(std::string(option->name))->results(), arguments);
  return app.remaining();
}

void refuse_if_option(std::string_view word) {
  // Word processors turn two hyphens into an en dash or an em dash.
  for (const std::string_view dash : {"\xe2\x80\x93", "\xe2\x80\x94"}) {
    if (word.starts_with(dash) && word != dash && !is_digit(word[dash.size()]))
      refuse("{} starts with a typeset dash; an option starts with two hyphens", shown(word));
  }
  // A negative number is left to the number parser, which says what is wrong with it.
  if (word.size() < 2 || word[0] != '-' || is_digit(word[1]) || word[1] == '(') return;
  std::vector<std::string_view> names;
  for (const OptionSpec& option : options()) names.push_back(option.name);
  for (const std::string_view name : command_names()) names.push_back(name);
  refuse("there is no option {}{}", shown(word),
         did_you_mean(word.substr(0, word.find('=')), names, "; see gpuprimes --help"));
}

void take_command(Arguments& arguments) {
  const std::string word = arguments.operands.front();
  arguments.command = find_command(word);
  if (arguments.command != nullptr) {
    arguments.operands.erase(arguments.operands.begin());
  } else if (!parse_number(word).problem.empty()) {
    refuse("there is no command {}{}", shown(word),
           did_you_mean(word, command_names(), "; see gpuprimes --help"));
  } else if (!arguments.has("--n")) {
    refuse("a command must come before {0}, as in: gpuprimes list {0}, or gpuprimes count {0}", word);
  }
}

// GNU factor's -h prints exponents. With nothing to factor, it is more likely a call for help.
bool asks_for_exponents(const Arguments& arguments, std::span<const std::string> words) {
  const auto is_help = [](std::string_view word) { return word == "help" || word.starts_with("--help"); };
  return arguments.command == find_command("factor") && arguments.has("--help") &&
         (!arguments.operands.empty() || arguments.has("--input")) && std::ranges::none_of(words, is_help);
}

// The second line of a checkpoint names its job, and the format of the rows that it has written.
bool has_written_text(const std::filesystem::path& checkpoint) {
  constexpr size_t kLongestJob = size_t{1} << 16;
  std::error_code missing;
  if (!std::filesystem::is_regular_file(checkpoint, missing)) return false;
  std::string start(kLongestJob, '\0');
  std::ifstream(checkpoint, std::ios::binary).read(start.data(), kLongestJob);
  const std::vector<std::string_view> lines = split(start, '\n');
  return lines.size() > 1 && lines[1].find(" as text") != std::string_view::npos;
}

// Sets --format by the ending of the output's name, unless it was given.
void take_format_from_name(Arguments& arguments) {
  // --check writes nothing, and refuses -o itself.
  if (arguments.has("--format") || arguments.has("--check")) return;
  const std::string name = arguments.text("--output");
  const std::string ending = lower_case(name.substr(std::min(name.rfind('.'), name.size())));
  if (ending != ".csv" && ending != ".json" && ending != ".npy") return;
  // A file that was begun as text can only be finished as text, whatever its name.
  if (has_written_text(os::path_from(arguments.text("--checkpoint")))) return;
  const std::string_view command = arguments.command->name;
  if ((ending == ".npy" && !arguments.lists_primes()) || (ending == ".csv" && command == "--info"))
    refuse("{} cannot write a {} file; choose another name, or add --format text", command, ending);
  arguments.values[OptionKey("--format")->name] = ending.substr(1);
}

}  // namespace

Arguments parse_arguments(std::span<const std::string> line) {
  Arguments arguments;
  std::vector<std::string> words = read_options(line, arguments);
  std::erase(words, "--");
  refuse_with_hint(arguments, words);
  for (const std::string& word : words) {
    if (word == "help" && arguments.operands.empty()) {
      arguments.values.emplace(OptionKey("--help")->name, "");
      continue;
    }
    if (find_command(word) == nullptr) refuse_if_option(word);
    arguments.operands.push_back(word);
  }
  if (!arguments.operands.empty()) take_command(arguments);
  if (asks_for_exponents(arguments, line)) {
    arguments.values.erase(OptionKey("--help")->name);
    arguments.values.emplace(OptionKey("--exponents")->name, "");
  }
  if (arguments.has("--help") || arguments.has("--version")) return arguments;
  if (arguments.has("--generate")) {
    if (arguments.command != nullptr || arguments.values.size() > 1)
      refuse("--generate takes no other arguments");
    return arguments;
  }
  if (arguments.command == nullptr) {
    if (!arguments.has("--n"))
      refuse("give a command or --n N, as in: gpuprimes --n 100; see gpuprimes --help");
    arguments.command = find_command("list");
  }
  for (const OptionSpec& option : options()) {
    if (arguments.has(option) && !option.applies_to(*arguments.command)) {
      refuse("{} does not apply to {}; it is for {}", option.name, arguments.command->name,
             fmt::join(command_names(&option), ", "));
    }
  }
  take_format_from_name(arguments);
  return arguments;
}

}  // namespace gpuprimes::cli
