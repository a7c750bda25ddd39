#include "opencl/kernel_source.hpp"

#include <set>
#include <sstream>

#include <fmt/format.h>

#include "core/errors.hpp"

namespace gpuprimes::opencl {
namespace {

void expand(const std::string& name, std::set<std::string>& included, std::string& source) {
  if (!included.insert(name).second) return;
  std::istringstream lines{std::string(embedded_kernel_file(name))};
  ASSERT(!embedded_kernel_file(name).empty());
  constexpr std::string_view kInclude = "#include \"";
  // The #line directives make a build log point into the real files.
  source += fmt::format("#line 1 \"{}\"\n", name);
  int next_line = 2;
  for (std::string line; std::getline(lines, line); ++next_line) {
    if (line.starts_with(kInclude)) {
      expand(line.substr(kInclude.size(), line.rfind('"') - kInclude.size()), included, source);
      line = fmt::format("#line {} \"{}\"", next_line, name);
    }
    source += line.starts_with("#pragma once") ? "\n" : line + "\n";
  }
}

}  // namespace

std::string kernel_source(std::string_view name) {
  std::set<std::string> included;
  std::string source;
  expand(std::string(name), included, source);
  return source;
}

}  // namespace gpuprimes::opencl
