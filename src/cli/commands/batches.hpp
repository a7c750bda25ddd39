// What is-prime and factor share: numbers in, and a row out for each, in order.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "gpuprimes/engine.hpp"

#include "cli/syntax/arguments.hpp"

namespace gpuprimes::cli {

/// Appends the rows for numbers `begin` up to `end` of a batch. Several threads call it at once.
using RowFormatter = std::function<void(size_t begin, size_t end, std::string& rows)>;
/// Asks the engine about a batch. The numbers outlive the formatter's use, which ends before the call after
/// next.
using BatchAnswerer = std::function<RowFormatter(Engine& engine, std::span<const uint64_t> numbers)>;

struct BatchQuestion {
  std::string column;  ///< The name of the answer's column, which follows `n`.
  BatchAnswerer answer;
  /// How many of the numbers, at least one, the host can answer at once in little memory. Null if all.
  size_t (*host_share)(std::span<const uint64_t> numbers) = nullptr;
  /// Tells the engine of a whole batch, before its shares are asked about.
  void (Engine::*announce)(std::span<const uint64_t> numbers) = nullptr;
};

/// Reads, answers and writes. False if a token was bad.
[[nodiscard]] bool answer_batches(const Arguments& arguments, const BatchQuestion& question);

}  // namespace gpuprimes::cli
