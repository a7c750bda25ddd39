#pragma once

#include "core/thread_team.hpp"
#include "scan/listing/decimal.hpp"

namespace gpuprimes {

/// A match's index is known only once all before it are, so no worker can write it, and no kernel writes
/// wide numbers. The host's threads write such lines together as the matches come in order.
class LineWriter {
 public:
  using Receive = std::function<void(std::string_view)>;

  LineWriter(LineTexts line, bool numbered, uint64_t threads, Receive receive)
      : line_(std::move(line)),
        numbered_(numbered),
        receive_(std::move(receive)),
        team_(threads),
        pieces_(std::min(2 * threads, kMostPieces)) {}

  /// `earlier` matches came before these. `origin` is their Frame's.
  void write(std::span<const uint64_t> members, uint64_t earlier, u128 origin = 0);

 private:
  static constexpr uint64_t kMostPieces = 64;

  struct Piece {
    std::span<const uint64_t> members;
    uint64_t index = 0;
    std::vector<char> room;
    std::string_view lines;
  };

  LineTexts line_;
  bool numbered_;
  Receive receive_;
  ThreadTeam team_;
  std::vector<Piece> pieces_;
};

}  // namespace gpuprimes
