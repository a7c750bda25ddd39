#include "scan/listing/line_writer.hpp"

#include <iterator>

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
  std::string lines;
  for (size_t i = 0; i < members.size(); ++i) {
    const size_t member = i % line_.members();
    if (member == 0 && first_index_)
      fmt::format_to(std::back_inserter(lines), "{}", *first_index_ + earlier++);
    fmt::format_to(std::back_inserter(lines), "{}{}", line_.texts[member], from_public(members[i]));
    if (member + 1 == line_.members()) lines += line_.texts.back();
  }
  receive_(lines);
}

}  // namespace gpuprimes
