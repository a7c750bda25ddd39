#include "scan/listing/line_writer.hpp"

#include <fmt/format.h>

namespace gpuprimes {

void LineWriter::write(std::span<const uint64_t> members, uint64_t earlier, u128 origin) {
  // Few enough that a piece's lines stay in a core's cache.
  const uint64_t piece_matches = 32 * kKiB / line_.members();
  while (!members.empty()) {
    size_t used = 0;
    for (; used < pieces_.size() && !members.empty(); ++used, earlier += piece_matches) {
      Piece& piece = pieces_[used];
      piece.members = members.first(std::min<uint64_t>(members.size(), piece_matches * line_.members()));
      if (first_index_) piece.index = *first_index_ + earlier;
      piece.room.resize(
          std::max(piece.room.size(), room_for_lines(piece.members, line_, piece.index.has_value(), origin)));
      members = members.subspan(piece.members.size());
    }
    team_.run(used, [&](uint64_t index) {
      Piece& piece = pieces_[index];
      piece.lines = write_lines(piece.room.data(), piece.members, line_, piece.index, origin);
    });
    for (const Piece& piece : std::span(pieces_).first(used)) receive_(piece.lines);
  }
}

void LineWriter::write_any(std::span<const Uint128> members, uint64_t earlier) {
  if (std::ranges::max(members.last(line_.members()), {}, &Uint128::high).high == 0) {
    narrowed_.resize(members.size());
    std::ranges::transform(members, narrowed_.begin(), &Uint128::low);
    return write(narrowed_, earlier);
  }
  const uint64_t piece_matches = 4 * kKiB / line_.members();
  const uint64_t matches = members.size() / line_.members();
  for_each_piece({0, matches - 1}, piece_matches * pieces_.size(), [&](Range some) {
    const std::span<Piece> used = std::span(pieces_).first(divide_up(width(some), piece_matches));
    for (Piece& piece : used)
      piece.room.resize(std::max<uint64_t>(
          piece.room.size(), piece_matches * (line_.line_size(kLongestWideNumber) + kLongestWideNumber)));
    team_.run(used.size(), [&](uint64_t index) {
      const Range own = prefix({some.first + index * piece_matches, some.last}, piece_matches);
      char* out = used[index].room.data();
      for (uint64_t match = own.first; match <= own.last; ++match) {
        if (first_index_) out = fmt::format_to(out, "{}", *first_index_ + earlier + match);
        for (size_t i = 0; i < line_.members(); ++i)
          out =
              fmt::format_to(out, "{}{}", line_.texts[i], from_public(members[match * line_.members() + i]));
        out = std::ranges::copy(line_.texts.back(), out).out;
      }
      used[index].lines = {used[index].room.data(), out};
    });
    for (const Piece& piece : used) receive_(piece.lines);
  });
}

}  // namespace gpuprimes
