#include "cli/input/number_reader.hpp"

#include <algorithm>

#include "cli/input/readers.hpp"
#include "cli/input/tokens.hpp"
#include "cli/refusal.hpp"
#include "os/machine.hpp"

namespace gpuprimes::cli {
namespace {

// The threads would queue at one heap for big numbers, each of which has memory of its own. The start of a
// text tells whether to expect them, and a wrong guess only costs time.
void choose_heaps(const Intake& intake, std::string_view start) {
  constexpr int kLengthOfBigNumber = 35;  // as in 0x and 33 digits
  const auto is_like_digit = [](char character, bool /*wanted*/) { return is_letter_or_digit(character); };
  if (!intake.saves_memory) return;
  const bool has_big =
      std::search_n(start.begin(), start.end(), kLengthOfBigNumber, true, is_like_digit) != start.end();
  has_big ? os::keep_heaps_small() : os::share_one_heap();
}

void read_in_format(Intake& intake, std::string_view format, const std::optional<Column>& column) {
  Source& source = intake.source;
  const bool is_numpy = source.starts_with(kNumPyMagic);
  if (is_numpy || format == "u64") choose_heaps(intake, "");
  if (is_numpy) return read_numpy(intake, column.value_or(Column()));
  if (format != "text" && column && column->is_one())
    refuse("{} input has no columns; leave --column out", format);
  if (format == "u64") return read_words(intake);
  source.decode_text();
  if (first_line(source.look_further()).find('\0') != kNowhere) {
    refuse(
        "{} holds zero bytes, so it is not UTF-8 text. UTF-16 needs its byte-order mark, and raw words need "
        "--input-format u64",
        source.name());
  }
  choose_heaps(intake, source.start());
  if (format == "hex")
    return read_text(intake, std::nullopt,
                     TextLayout{column ? TextLayout::Kind::hex_row : TextLayout::Kind::hex});
  if (is_json(source, column.has_value())) return read_json(intake, column);
  // A person types no title, and wants to hear of a slip at once.
  read_text(intake, column, source.is_terminal() && !column ? std::optional(TextLayout()) : std::nullopt);
}

}  // namespace

void read_numbers(Intake& intake, std::string_view format, const std::optional<Column>& column) {
  read_in_format(intake, format, column);
  intake.pass_on();
}

}  // namespace gpuprimes::cli
