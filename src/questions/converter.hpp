#pragma once

#include <vector>

#include "gpuprimes/engine.hpp"

#include "core/ranges.hpp"
#include "core/thread_team.hpp"

namespace gpuprimes {

/// Hands results on in another type, a block at a time, in memory that serves block after block.
template <typename Target>
class Converter {
 public:
  Converter(const Receiver<Target>& receive, uint64_t threads)
      : receive_(receive), team_(ThreadTeam::shared(threads)) {}

  /// `fill(out, row)` writes a row's `each` targets, on several threads at once. No number has more than
  /// `bits`.
  template <typename Fill>
  void pass_on_rows(size_t rows, size_t each, size_t bits, const Fill& fill) {
    if (rows == 0) return;
    // A big number's words lie outside it, and take as long to make as several small targets.
    const size_t target_bytes = bits <= 128 ? sizeof(Target) : 8 * sizeof(Target) + bits / 8;
    const size_t most_rows = divide_up(kPieceBytes, each * target_bytes);
    const size_t pieces = team_->members();
    // Even blocks keep all the threads busy to the last.
    const size_t piece_rows =
        std::max(divide_up(even_piece(rows, pieces * most_rows), pieces), divide_up(most_rows, 4));
    const size_t block_rows = piece_rows * pieces;
    for (size_t done = 0; done < rows; done += block_rows) {
      const size_t count = std::min(block_rows, rows - done);
      if (converted_.size() < count * each) converted_.resize(count * each);
      const auto fill_piece = [&](uint64_t piece) {
        // A copy, since to the compiler each target that is written could change the original.
        const Fill fill_row = fill;  // NOLINT(performance-unnecessary-copy-initialization)
        const size_t first = done + piece * piece_rows;
        const size_t end = std::min(first + piece_rows, rows);
        const size_t stride = each;
        Target* out = &converted_[piece * piece_rows * each];
        for (size_t row = first; row < end; ++row, out += stride) fill_row(out, row);
      };
      count <= piece_rows ? fill_piece(0) : team_->run(divide_up(count, piece_rows), fill_piece);
      receive_(std::span(converted_).first(count * each));
    }
  }

 private:
  // A piece is worth waking a thread for, and stays in a core's cache.
  static constexpr size_t kPieceBytes = 512 * kKiB;

  const Receiver<Target>& receive_;
  std::shared_ptr<ThreadTeam> team_;
  std::vector<Target> converted_;
};

}  // namespace gpuprimes
