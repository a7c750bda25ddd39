#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace gpuprimes::cli {

/// Nothing, a truth, a small count, a measurement, or text. Numbers that may pass 2^53 go as text.
using Value = std::variant<std::monostate, bool, uint64_t, double, std::string>;

struct Field {
  std::string name;
  Value value;
};

using Record = std::vector<Field>;

}  // namespace gpuprimes::cli
