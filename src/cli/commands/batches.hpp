// What is-prime and factor share: numbers in, and a row out for each, in order.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "gpuprimes/engine.hpp"

#include "cli/syntax/arguments.hpp"

namespace gpuprimes::cli {

/// Appends the rows for numbers `begin` up to `end` of a batch. Several threads call it at once.
using RowFormatter = std::function<void(size_t begin, size_t end, std::string& rows)>;
/// Asks the engine about a batch. The numbers outlive the formatter's use.
using BatchAnswerer = std::function<RowFormatter(Engine& engine, std::span<const uint64_t> numbers)>;

/// Reads, answers and writes, all three at once, in the columns `n` and `column`. False if a token was bad.
[[nodiscard]] bool answer_batches(const Arguments& arguments, const std::string& column,
                                  const BatchAnswerer& answer);

inline constexpr std::string_view kJsonRowStart = ",\n{\"n\":\"";

}  // namespace gpuprimes::cli
