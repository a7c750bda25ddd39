// Standard error. Any thread may call these, and a failure to write there is ignored.
#pragma once

#include <string>
#include <string_view>

namespace gpuprimes::cli {

/// Prints a line.
void print_note(std::string_view text);
/// Prints a line after the program's name.
void print_problem(std::string_view text);
void print_warning(std::string_view text);

/// On a terminal, shows a line that whatever is printed next replaces.
void show_status(std::string_view text);
void clear_status();

/// Such as "0.4 ms", "1.25 s" or "3 h 20 min".
[[nodiscard]] std::string duration_text(double seconds);
/// The same without fractions of a second.
[[nodiscard]] std::string whole_duration_text(double seconds);
/// Such as "4.8 TB".
[[nodiscard]] std::string size_text(double bytes);

}  // namespace gpuprimes::cli
