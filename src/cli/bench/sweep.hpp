// The comma lists of bench, and their combinations.
#pragma once

#include <string>
#include <vector>

#include "gpuprimes/options.hpp"

#include "cli/syntax/arguments.hpp"

namespace gpuprimes::cli {

/// The numbers in an option's value. 1,024 is one number, since no item of a list starts with a zero.
/// Empty if the option was not given.
[[nodiscard]] std::vector<std::string> swept_numbers(const Arguments& arguments, OptionKey option);

/// The options for each of the devices, with each --local-size and each --threads. The host has no groups, so
/// beside another device it leaves out the options for them. A value that cannot be used is refused now.
[[nodiscard]] std::vector<Options> swept_options(const Arguments& arguments, const std::string& devices);

}  // namespace gpuprimes::cli
