// The punctuation of rows, in every format.
#pragma once

#include <charconv>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/output/record.hpp"

namespace gpuprimes::cli {

enum class Format { text, csv, json, u64, npy, bfile };

inline void append_decimal(std::string& text, uint64_t number) {
  char digits[20];
  text.append(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
}

/// What stands around the cells of a row. In JSON every row starts with a comma, so that rows can be made
/// in any order; Results drops the first.
struct RowLayout {
  RowLayout() = default;
  /// With `flat`, JSON has an array of the one column's values instead of objects.
  RowLayout(Format format, const std::vector<std::string>& columns, bool flat = false);

  std::vector<std::string> before_cells;
  std::string_view after_row = "\n";
};

/// Rows that answer a number `n` in a second column, such as "12: 2 2 3".
class AnswerLayout {
 public:
  AnswerLayout(Format format, const std::string& column);

  /// What follows the number if its answer is `truth`, which the text format gives as `words`, if any.
  [[nodiscard]] std::string ending(bool truth, std::string_view words) const;
  void append(std::string& rows, uint64_t number, std::string_view row_ending) const {
    rows += start_;
    append_decimal(rows, number);
    rows += row_ending;
  }
  /// A row whose answer is a list. `append_item(index)` adds text that needs no escaping, for one item or
  /// more, and returns the index after them.
  template <typename AppendItem>
  void append_list(std::string& rows, uint64_t number, size_t items, const AppendItem& append_item) const {
    append(rows, number, items == 0 ? empty_list_ : before_list_);
    for (size_t index = 0; index < items;) {
      index = append_item(index);
      rows += index < items ? between_items_ : after_list_;
    }
  }

 private:
  Format format_;
  std::string start_, before_answer_, before_list_, empty_list_;
  std::string_view between_items_ = " ", after_list_ = "\n";
};

/// A row of any values, in CSV or JSON.
[[nodiscard]] std::string record_row(Format format, const Record& record);
/// What precedes the rows in CSV or JSON.
[[nodiscard]] std::string rows_header(Format format, const std::vector<std::string>& columns,
                                      const Record& question);
/// In JSON, closes the rows and adds the members of the object `ending`.
[[nodiscard]] std::string json_after_rows(const std::string& ending);
/// The question and the members of `ending`, as one object.
[[nodiscard]] std::string json_without_rows(const Record& question, const std::string& ending);
/// Format 1.0, padded to a size that any count fits.
[[nodiscard]] std::string npy_header(uint64_t rows, size_t columns);

}  // namespace gpuprimes::cli
