#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "cli/input/batch.hpp"
#include "cli/input/problems.hpp"
#include "cli/input/source.hpp"

namespace gpuprimes::cli {

struct InputLimits {
  size_t numbers = 0;  ///< In a batch.
  size_t large = 0;    ///< Of those.
  size_t block = 0;    ///< Bytes of text parsed at once. Their numbers may take a few times as much.
  size_t threads = 1;
  size_t smallest_block = kMiB;        ///< It must exceed 16 KiB. A longer token or row ends the reading.
  size_t smallest_slice = 256 * kKiB;  ///< Fewer bytes are not worth a thread.
};

/// What a reader takes bytes from and gives numbers to. It passes those on in batches, so that any amount of
/// input needs bounded memory.
struct Intake {
  /// Passes on what it has before it waits, since the writer may be waiting for the answers.
  size_t read(std::span<char> buffer);
  void add(std::vector<Chunk> chunks);
  void pass_on();

  Source& source;
  InputLimits limits;
  Say say;
  /// Returns the limits for the next batch. A batch stays valid until the call after next has returned.
  std::function<InputLimits(const Chunk& batch)> deliver;

  /// If it is set, it gets the numbers from 2^128 on, and no batch has them.
  std::function<void(const Integer&)> reject_big{};
  /// Whether the process should hold little free memory.
  bool saves_memory = false;

  /// What was read but lies beyond the numbers so far, where that is enough to matter to progress.
  uint64_t bytes_ahead = 0;

  /// One each being read, answered and written. They shrink only to free big numbers, since growing again
  /// zeroes them.
  std::array<PackedNumbers, 3> batches{};
  size_t turn = 0;
  size_t numbers_held = 0;
  size_t large_held = 0;
  uint64_t bytes_passed_on = 0;
};

}  // namespace gpuprimes::cli
