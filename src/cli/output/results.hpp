#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpuprimes/checkpoint.hpp"

#include "cli/output/layout.hpp"
#include "cli/output/output.hpp"
#include "cli/syntax/arguments.hpp"
#include "core/integers.hpp"

namespace gpuprimes::cli {

/// Refuses a format that the command or the destination cannot take.
[[nodiscard]] Format read_format(const Arguments& arguments);

[[nodiscard]] inline size_t most_bits(std::span<const uint64_t> /*numbers*/) { return 64; }
[[nodiscard]] size_t most_bits(std::span<const Integer> numbers);

/// A command's answer or rows in the chosen format, and its report.
class Results {
 public:
  /// Opens the files, so that a bad name fails before any work. A checkpoint covers `streamed` rows. So many
  /// `threads` write rows, or all.
  explicit Results(const Arguments& arguments, bool streamed = false, uint64_t threads = 0);

  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] Output& output() { return output_; }
  /// Adds to what JSON says was asked. Call it before `begin_rows`.
  void describe(std::string name, Value value) { question_.push_back({std::move(name), std::move(value)}); }

  /// The one answer, or that there is none.
  void answer(const std::optional<Integer>& value);

  /// `layout` has a text for each of the `columns`.
  void begin_rows(const std::vector<std::string>& columns, RowLayout layout);
  void begin_rows(const std::vector<std::string>& columns) { begin_rows(columns, {format_, columns}); }
  [[nodiscard]] const RowLayout& layout() const { return layout_; }
  /// Warns if about so many rows will not fit on the disk. The last cell given stands for any further ones.
  void expect_rows(double rows, std::span<const Integer> typical_row);
  /// Whole rows of a binary format.
  void add_words(std::span<const uint64_t> words);
  /// Rows of any other, as RowWriter::write takes them.
  template <typename AddCells>
  void add_rows(size_t count, size_t bits, const AddCells& add_cells) {
    const uint64_t rows_after = rows_ + count;
    writer().write(count, bits, add_cells);
    rows_ = rows_after;
  }
  /// Whole rows, end to end.
  template <typename Number>
  void add_numbers(std::span<const Number> numbers) {
    if (columns() == 1)
      return add_rows(numbers.size(), most_bits(numbers),
                      [numbers](Cells& cells, size_t row) { cells.add(numbers[row]); });
    add_rows(numbers.size() / columns(), most_bits(numbers),
             [numbers, size = columns()](Cells& cells, size_t row) {
               for (const Number& number : numbers.subspan(row * size, size)) cells.add(number);
             });
  }
  /// A b-file's next lines. They count from --first-index, or else from their own `index`, or else go on
  /// from 1.
  template <typename TermAt>
  void add_terms(size_t count, size_t bits, const TermAt& term_at,
                 const std::optional<Integer>& index = std::nullopt) {
    const Integer first = index && !first_index_ ? *index : first_index() + rows_;
    const size_t index_bits = (first + count).bits();
    const auto add_from = [&](const auto& start) {
      add_rows(count, std::max(bits, index_bits), [start, term_at](Cells& cells, size_t row) {
        cells.add_index(start + row);
        cells.add(term_at(row));
      });
    };
    index_bits <= 64 ? add_from(first.word(0)) : add_from(first);
  }
  [[nodiscard]] Integer first_index() const { return first_index_.value_or(1); }
  /// A row of any values, for csv and json. The first one names the columns.
  void add_record(const Record& record);
  /// Rows that are already in the format. In JSON each starts with a comma.
  void add_formatted(std::string_view rows);

  /// How a checkpoint saves and restores the rows written.
  [[nodiscard]] Checkpoint::Output checkpoint_hooks();

  /// For a run that fails: if it has no row, the output file is neither made nor replaced.
  void keep_older_file_if_empty() { keeps_older_file_ = true; }
  /// Completes the output and the report. `ending` is a JSON object with what is known only now.
  void finish(const std::string& ending, bool durable = false);
  /// The same for a command whose JSON object is a whole of its own.
  void finish_report(const std::string& object);

 private:
  RowWriter& writer();
  void write_report(const std::string& object);

  /// 0 unless there are rows.
  [[nodiscard]] size_t columns() const { return layout_.before_cells.size(); }

  Format format_;
  std::optional<Integer> first_index_;
  std::string label_;
  Output output_;
  std::optional<Output> report_;
  Record question_;
  RowLayout layout_;
  bool keeps_older_file_ = false;
  uint64_t threads_;  ///< 0 for all.
  std::optional<RowWriter> writer_;
  /// It is exact only if a header or an index needs it. Otherwise it only shows whether there is a row.
  uint64_t rows_ = 0;
};

}  // namespace gpuprimes::cli
