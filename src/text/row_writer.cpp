#include "text/row_writer.hpp"

#include "core/ranges.hpp"

namespace gpuprimes {
namespace {

// A piece is worth waking a thread for, and stays in a core's cache.
constexpr size_t kLeastPieceBytes = 128 * kKiB;
constexpr size_t kMostPieceBytes = 1024 * kKiB;
// For the junk after the last row.
constexpr size_t kSpareBytes = 128;

}  // namespace

void ColumnWriter::keep_head(std::string_view head, uint64_t number, uint64_t tails) {
  if (head.size() > ShortText::kRoom) return;
  head_ = ShortText(head);
  head_value_ = number - number % tails;
  // Near 2^64 a small number would wrap into the range.
  tails_ = std::min(tails, 0 - head_value_);
}

char* ColumnWriter::write_long(char* out, const Integer& number) {
  if (!is_big(number)) return write_decimal(out, to_u128(number));
  uint64_t tail = number.word(0) - big_head_value_.word(0);
  if (tail >= kEightDigits || tail > number.word(0) || number.words() != big_head_value_.words() ||
      !std::ranges::equal(number.all_words().subspan(1), big_head_value_.all_words().subspan(1))) {
    tail = big_rest_modulo(number, kEightDigits);
    big_head_value_ = number - tail;
    big_head_ = to_string(number);
    big_head_.resize(big_head_.size() - 8);
  }
  return write_eight_digits(std::ranges::copy(big_head_, out).out, tail);
}

RowWriter::RowWriter(std::span<const std::string> before_cells, std::string_view after_row, bool is_hex,
                     uint64_t threads, Receive receive)
    : columns_(before_cells.begin(), before_cells.end()),
      after_row_(after_row),
      text_bytes_(after_row.size()),
      is_hex_(is_hex),
      receive_(std::move(receive)),
      team_(ThreadTeam::shared(threads)),
      pieces_(2 * team_->members()) {
  for (const std::string& text : before_cells) text_bytes_ += text.size();
}

void RowWriter::write_pieces(size_t rows, size_t bits, const WritePiece& write_piece) {
  if (rows == 0) return;
  // A digit takes over three bits, and an index is one more number.
  const size_t row_bytes = text_bytes_ + (columns_.size() + 1) * (std::max<size_t>(bits, 64) / 3 + 1);
  // Even rounds keep all the threads busy to the last.
  const size_t round_rows = even_piece(rows, pieces_.size() * divide_up(kMostPieceBytes, row_bytes));
  const size_t piece_rows =
      std::max(divide_up(round_rows, pieces_.size()), divide_up(kLeastPieceBytes, row_bytes));
  const size_t room_size = std::min(piece_rows, rows) * row_bytes + kSpareBytes;
  for (size_t done = 0; done < rows; done += pieces_.size() * piece_rows) {
    const std::span<Piece> used =
        std::span(pieces_).first(std::min<size_t>(divide_up(rows - done, piece_rows), pieces_.size()));
    for (Piece& piece : used) {
      if (piece.room_size < room_size)
        piece = {
            std::make_unique_for_overwrite<char[]>(std::bit_ceil(room_size)), std::bit_ceil(room_size), {}};
    }
    team_->run(used.size(), [&](uint64_t index) {
      const size_t first = done + index * piece_rows;
      used[index].text = write_piece(used[index].room.get(), first, std::min(piece_rows, rows - first));
    });
    for (const Piece& piece : used) {
      ASSERT(piece.text.size() + kSpareBytes <= room_size);
      receive_(piece.text);
    }
  }
}

}  // namespace gpuprimes
