#pragma once

#include "core/thread_team.hpp"
#include "scan/listing/decimal.hpp"

namespace gpuprimes {

/// A match's index is known only once all before it are, so no worker can write it. The host's threads
/// write numbered lines together as the matches come in order.
class NumberedLines {
 public:
  using Receive = std::function<void(std::string_view)>;

  NumberedLines(LineTexts line, uint64_t threads, Receive receive)
      : line_(std::move(line)),
        receive_(std::move(receive)),
        team_(threads),
        pieces_(std::min(2 * threads, kMostPieces)) {}

  /// `earlier` matches came before these.
  void write(std::span<const uint64_t> members, uint64_t earlier);

 private:
  static constexpr uint64_t kMostPieces = 64;

  struct Piece {
    std::span<const uint64_t> members;
    uint64_t index = 0;
    std::vector<char> room;
    std::string_view lines;
  };

  LineTexts line_;
  Receive receive_;
  ThreadTeam team_;
  std::vector<Piece> pieces_;
};

}  // namespace gpuprimes
