#include "cli/input/cells.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/input/list_line.hpp"
#include "cli/input/tokens.hpp"
#include "cli/syntax/spelling.hpp"

namespace gpuprimes::cli {
namespace {

// A quote that is not closed within this is an ordinary character.
constexpr size_t kLongestQuotedCell = 8192;

class CellCursor {
 public:
  CellCursor(std::string_view text, char separator) : text_(text), separator_(separator) {}

  // False at the end of the row.
  bool next(std::string_view& cell) {
    if (ended_) return false;
    const size_t start = after_blanks(position_);
    const size_t quote = closing_quote(start);
    position_ = quote == kNowhere ? start : quote + 1;
    while (!ends_cell(position_)) ++position_;
    cell = without_padding(quote == kNowhere ? text_.substr(start, position_ - start)
                                             : text_.substr(start + 1, quote - start - 1));
    if (separator_ == ' ') position_ = after_blanks(position_);
    if (separator_ == ' ' && comment_start(text_.substr(position_, 8)) == 0) {
      position_ += first_line(text_.substr(position_)).size();
    }
    ended_ = ends_row(position_);
    if (!ended_ && separator_ != ' ') ++position_;
    return true;
  }

  [[nodiscard]] size_t position() const { return position_; }
  [[nodiscard]] bool ended_in_quotes() const { return ended_in_quotes_; }

 private:
  [[nodiscard]] bool ends_row(size_t index) const { return index == text_.size() || ends_line(text_[index]); }
  [[nodiscard]] bool ends_cell(size_t index) const {
    return ends_row(index) || text_[index] == separator_ || (separator_ == ' ' && text_[index] == '\t');
  }
  [[nodiscard]] size_t after_blanks(size_t index) const {
    while (index != text_.size() && (text_[index] == ' ' || (text_[index] == '\t' && separator_ != '\t')))
      ++index;
    return index;
  }

  size_t closing_quote(size_t start) {
    const std::string_view rest = text_.substr(start, kLongestQuotedCell);
    if (!rest.starts_with('"')) return kNowhere;
    size_t quote = rest.find('"', 1);
    while (quote != kNowhere && rest.substr(quote).starts_with("\"\"")) quote = rest.find('"', quote + 2);
    if (quote == kNowhere) {
      ended_in_quotes_ = ended_in_quotes_ || rest.size() < kLongestQuotedCell;
      return kNowhere;
    }
    quote += start;
    return ends_cell(quote + 1) || ends_cell(after_blanks(quote + 1)) ? quote : kNowhere;
  }

  std::string_view text_;
  char separator_;
  size_t position_ = 0;
  bool ended_ = false;
  bool ended_in_quotes_ = false;
};

void parse_cell(std::string_view cell, ParsedText& parsed) {
  if (!all_digits(cell)) {
    cell = without_brackets(without_padding(cell.substr(0, comment_start(cell))));
    if (cell.starts_with('\'')) cell.remove_prefix(1);
    if (cell.ends_with('\'')) cell.remove_suffix(1);
    if (cell.empty()) return;
    if (std::ranges::count(cell, ',') == 1 && has_digit(cell)) {
      return parsed.reject(cell, "could have decimals or grouped digits; save the numbers as plain digits");
    }
  }
  parsed.add(cell, parse_token(cell));
}

// What shows that separators inside a number have cut it into cells, as in 169,1,009.
struct SplitSigns {
  bool group = false;
  bool certain = false;

  void note(const TextLayout& layout, size_t index, std::string_view previous, std::string_view cell) {
    if (index == 0 || (layout.column && index > *layout.column + 1)) return;
    const bool is_group =
        cell.size() == 3 && all_digits(cell) && previous.size() <= 3 && all_digits(previous);
    group = group || (is_group && (layout.column || cell[0] == '0') && layout.separator != ';' &&
                      layout.separator != '\t');
    if (layout.separator != ' ' || cell.empty() || !layout.reads(index - 1)) return;
    certain = certain || (is_group && cell[0] == '0' && previous[0] != '0') ||
              (is_operator(cell[0]) && previous.find_first_of("^*") != kNowhere);
  }
};

std::string lacks_column(const TextLayout& layout) {
  return fmt::format("has no column {}", layout.column.value_or(0) + 1);
}

}  // namespace

char separator_of(std::string_view line) {
  if (line.ends_with('\t') && line.find_first_of(" ,;") == kNowhere) return '\t';
  // A header may start with an empty cell, but a tab before a number is an indent.
  line = starts_with_word(line) ? line.substr(0, line.find_last_not_of(" \t") + 1) : without_padding(line);
  line = line.substr(0, line.find(" # "));
  std::string unquoted;
  bool in_quotes = false;
  for (const char character : line) {
    if (character == '"') in_quotes = !in_quotes;
    if (!in_quotes) unquoted += character;
  }
  if (unquoted.find('\t') != kNowhere) return '\t';
  if (unquoted.find(';') != kNowhere) return ';';
  const size_t digits = leading_digits(line);
  const bool starts_with_two_numbers = digits != 0 && line.substr(digits).starts_with(' ') &&
                                       leading_digits(without_padding(line.substr(digits))) != 0;
  return unquoted.find(',') != kNowhere && !starts_with_two_numbers ? ',' : ' ';
}

std::vector<std::string_view> cells_of(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  CellCursor cursor(line, separator);
  for (std::string_view cell; cursor.next(cell);) cells.push_back(cell);
  return cells;
}

size_t parse_row(std::string_view text, const TextLayout& layout, bool more_follows, ParsedText& parsed) {
  const std::string_view line = first_line(text);
  if (comment_start(without_padding(line)) == 0) return line.size();

  CellCursor cursor(text, layout.separator);
  SplitSigns split;
  std::string_view chosen;
  size_t cells = 0;
  size_t filled_cells = 0;
  for (std::string_view previous, cell; cursor.next(cell); previous = cell) {
    if (layout.column == cells) chosen = cell;
    split.note(layout, cells++, previous, cell);
    if (!cell.empty()) filled_cells = cells;
  }
  if (cursor.ended_in_quotes() && more_follows) return kNowhere;

  const std::string_view row = text.substr(0, cursor.position());
  if (!has_digit(row)) {
    const bool is_empty_cell = layout.column && layout.has_column(cells) && chosen.empty();
    if (has_content(row) && !is_empty_cell) parsed.reject_unless_footer(row, text_problem(row));
  } else if (is_total_row(row)) {
    parsed.reject_unless_footer(row, "is a total, not data; start it with # to say so");
  } else if (!layout.has_column(cells)) {
    parsed.reject(row, lacks_column(layout));
  } else if (split.certain || (split.group && filled_cells > layout.width)) {
    parsed.reject(row, "seems to have a separator inside a number; save the numbers as plain digits");
  } else if (layout.column) {
    parse_cell(chosen, parsed);
  } else {
    CellCursor again(text, layout.separator);
    for (std::string_view cell; again.next(cell);) parse_cell(cell, parsed);
  }
  for (size_t index = line.size(); index < row.size(); ++index) {
    if (ends_line(row[index]) && line_end_size(row.substr(index)) == 1) ++parsed.line_ends;
  }
  return row.size();
}

bool is_total_row(std::string_view row) {
  if (row.starts_with('"')) row.remove_prefix(1);
  if (row.empty() || (row[0] != 'T' && row[0] != 't') || row.size() <= 5) return false;
  return lower_case(row.substr(0, 5)) == "total" && std::string_view("\":,;\t ").find(row[5]) != kNowhere &&
         !starts_with_word(row.substr(5, row[5] == ' ' ? 2 : 0));
}

bool opens_json_list(std::string_view line) {
  return line.starts_with(R"({"schema":1,"command":"list",)") && line.ends_with(R"("rows":[)");
}

void parse_json_row(std::string_view line, const TextLayout& layout, ParsedText& parsed) {
  line = without_padding(line);
  if (line.empty() || line.starts_with("],\"") || opens_json_list(line)) return;
  const std::string_view row = line.substr(0, line.size() - (line.ends_with(',') ? 1 : 0));
  const bool is_group = row.starts_with("{\"") && row.ends_with("\"}");
  if (!is_group && (row.size() < 2 || !row.starts_with('"') || !row.ends_with('"'))) {
    return parsed.reject(line, "is not a row of the list; the file is cut short or changed");
  }
  CellCursor cursor(is_group ? row.substr(1, row.size() - 2) : row, ',');
  size_t cells = 0;
  for (std::string_view cell; cursor.next(cell); ++cells) {
    const size_t key_end = cell.find("\":\"");
    if (key_end != kNowhere) cell = cell.substr(key_end + 3, cell.size() - key_end - 4);
    if (layout.reads(cells)) parsed.add(cell, parse_token(cell));
  }
  if (!layout.has_column(cells)) parsed.reject(line, lacks_column(layout));
}

}  // namespace gpuprimes::cli
