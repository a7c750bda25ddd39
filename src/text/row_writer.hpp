// Rows of numbers as text, in any format. All the threads write them, and they are passed on in order.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "core/thread_team.hpp"
#include "text/decimals.hpp"

namespace gpuprimes {

/// A few characters that are copied with one instruction.
class ShortText {
 public:
  static constexpr size_t kRoom = 32;

  ShortText() = default;
  explicit ShortText(std::string_view text) : size_(text.size()) {
    ASSERT(text.copy(text_.data(), kRoom) == size_);
  }

  /// May fill the rest of its room with junk.
  char* write(char* out) const {
    std::memcpy(out, text_.data(), kRoom);
    return out + size_;
  }

 private:
  std::array<char, kRoom> text_{};
  size_t size_ = 0;
};

/// Writes one column's text and its numbers. Where those change slowly, it copies all but their last few
/// digits with the text. One writer keeps to one base.
class ColumnWriter {
 public:
  ColumnWriter() = default;
  explicit ColumnWriter(std::string_view before) : before_(before) {}

  char* write_text(char* out) const { return before_.write(out); }
  char* write(char* out, uint64_t number) {
    if (number - head_value_ < tails_) return write_eight_digits(head_.write(out), number - head_value_);
    if (number < kEightDigits) return write_few_digits(before_.write(out), number);
    char* const end = write_decimal(before_.write(out), number);
    keep_head_if_steady({out, end}, number, 8, kEightDigits);
    return end;
  }
  char* write(char* out, u128 number) {
    return number <= kMax64 ? write(out, low_half(number)) : write_decimal(write_text(out), number);
  }
  [[gnu::always_inline]] char* write(char* out, const Integer& number) {
    return number.fits_word() ? write(out, number.word(0)) : write_long(write_text(out), number);
  }
  char* write_in_hex(char* out, uint64_t number) {
    if (number - head_value_ < tails_)
      return write_last_bytes<3>(head_.write(out), static_cast<uint32_t>(number));
    char* const end = write_hexadecimal(before_.write(out), number);
    keep_head_if_steady({out, end}, number, 6, uint64_t{1} << 24U);
    return end;
  }
  template <typename Number>
  char* write_in_hex(char* out, const Number& number) {
    const Integer& any = number;
    return any.fits_word() ? write_in_hex(out, any.word(0)) : write_hexadecimal(write_text(out), any);
  }

 private:
  /// The last so many digits of `cell` take `tails` values.
  void keep_head_if_steady(std::string_view cell, uint64_t number, size_t digits, uint64_t tails) {
    if (number >= tails && number - std::exchange(latest_, number) < tails / 16)
      keep_head(cell.substr(0, cell.size() - digits), number, tails);
  }
  void keep_head(std::string_view head, uint64_t number, uint64_t tails);
  char* write_long(char* out, const Integer& number);

  ShortText before_;
  ShortText head_;
  uint64_t head_value_ = 0;
  uint64_t tails_ = 0;  ///< How many numbers from that value on have this head.
  uint64_t latest_ = 0;
  std::string big_head_;  ///< The same for numbers from 2^128 on, without the text.
  Integer big_head_value_ = 0;
};

/// The rest of one row. Each cell gets its column's text before it.
class Cells {
 public:
  Cells(char* out, ColumnWriter* columns, bool is_hex) : out_(out), column_(columns), is_hex_(is_hex) {}

  /// A line's number, which is in no column.
  template <typename Number>
  void add_index(const Number& index) {
    out_ = write_decimal(out_, index);
  }
  template <typename Number>
  [[gnu::always_inline]] void add(const Number& number) {
    ColumnWriter& column = *column_++;
    out_ = is_hex_ ? column.write_in_hex(out_, number) : column.write(out_, number);
  }
  void add_measurement(double value) { out_ = write_with_four_places(column_++->write_text(out_), value); }
  [[nodiscard]] char* end() const { return out_; }

 private:
  char* out_;
  ColumnWriter* column_;
  bool is_hex_;
};

class RowWriter {
 public:
  using Receive = std::function<void(std::string_view)>;
  /// Writes so many rows from the first, anywhere in the room.
  using WritePiece = std::function<std::string_view(char* room, size_t first, size_t count)>;

  RowWriter(std::span<const std::string> before_cells, std::string_view after_row, bool is_hex,
            uint64_t threads, Receive receive);

  /// `add_cells(cells, row)` is called on several threads at once. No number has more than `bits`.
  template <typename AddCells>
  void write(size_t rows, size_t bits, const AddCells& add_cells) {
    write_pieces(rows, bits, [&](char* room, size_t first, size_t count) {
      // Copies, since to the compiler each letter that is written could change the originals.
      const AddCells add = add_cells;  // NOLINT(performance-unnecessary-copy-initialization)
      std::vector<ColumnWriter> own_columns = columns_;
      ColumnWriter* const columns = own_columns.data();
      const ShortText after_row = after_row_;
      const bool is_hex = is_hex_;
      char* out = room;
      for (size_t row = first; row < first + count; ++row) {
        Cells cells(out, columns, is_hex);
        add(cells, row);
        out = after_row.write(cells.end());
      }
      return std::string_view(room, out);
    });
  }
  /// The same for a caller with a faster way to write its kind of row.
  void write_pieces(size_t rows, size_t bits, const WritePiece& write_piece);

 private:
  struct Piece {
    std::unique_ptr<char[]> room;
    size_t room_size = 0;
    std::string_view text;
  };

  std::vector<ColumnWriter> columns_;
  ShortText after_row_;
  size_t text_bytes_;  ///< In a row.
  bool is_hex_;
  Receive receive_;
  std::shared_ptr<ThreadTeam> team_;
  std::vector<Piece> pieces_;
};

}  // namespace gpuprimes
