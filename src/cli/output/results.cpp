#include "cli/output/results.hpp"

#include <algorithm>
#include <bit>

#include "cli/output/json.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/words.hpp"

namespace gpuprimes::cli {
namespace {

static_assert(std::endian::native == std::endian::little, "u64 and npy are written as they lie in memory");

constexpr size_t kFlushBytes = size_t{1} << 20;

// One file in two roles would silently lose one of them.
std::string checked_output_name(const Arguments& arguments) {
  std::vector<std::pair<std::string_view, std::filesystem::path>> written;
  for (const std::string_view option : {"--output", "--report", "--checkpoint", "--input"}) {
    const std::string name = arguments.text(option);
    if (name.empty() || name == "-" || os::is_stream(name)) continue;
    std::error_code error;
    const std::filesystem::path path =
        std::filesystem::weakly_canonical(std::filesystem::absolute(name), error);
    if (error) continue;
    for (const std::pair<std::string_view, std::filesystem::path>& other : written) {
      if (path == other.second)
        refuse("{} and {} would both use {}; name two files", other.first, option, name);
    }
    written.emplace_back(option, path);
    written.emplace_back(option, std::filesystem::path(path) += ".partial");
  }
  return arguments.text("--output");
}

}  // namespace

Format read_format(const Arguments& arguments) {
  const std::string_view name = arguments.choice("--format");
  const std::vector<std::string_view> names = split(option_named("--format").choices, ' ');
  const Format format = static_cast<Format>(std::find(names.begin(), names.end(), name) - names.begin());
  if (format > Format::json && arguments.command->name != "list") {
    refuse("--format {} does not apply to {}; it is for list", name, arguments.command->name);
  }
  return format;
}

Results::Results(const Arguments& arguments)
    : format_(read_format(arguments)),
      label_(arguments.choice("--format")),
      output_(checked_output_name(arguments)),
      question_{{"schema", kJsonSchema}, {"command", std::string(arguments.command->name)}} {
  if (format_ == Format::npy && !output_.is_file() && arguments.text("--output") != os::null_device()) {
    refuse("--format npy needs -o FILE, since its header is written last; for a pipe use --format u64");
  }
  if (format_ == Format::u64 && output_.is_terminal()) {
    refuse("--format u64 is binary and would garble the terminal; add -o FILE, or use a pipe");
  }
  if (arguments.has("--report")) report_.emplace(arguments.text("--report"));
}

void Results::answer(const std::optional<std::string>& value) {
  describe("result", value ? Value(*value) : Value());
  if (value && format_ != Format::json)
    output_.write(fmt::format("{}{}\n", format_ == Format::csv ? "result\n" : "", *value));
}

void Results::begin_rows(const std::vector<std::string>& columns, bool flat) {
  layout_ = RowLayout(format_, columns, flat);
  output_.set_header(format_ == Format::npy ? npy_header(0, columns.size())
                                            : rows_header(format_, columns, question_));
}

void Results::add_numbers(std::span<const uint64_t> numbers, std::string_view wide) {
  if (format_ == Format::u64 || format_ == Format::npy) {
    output_.write({reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()});
    rows_ += numbers.size() / columns();
    return;
  }
  const size_t narrow_columns = columns() - (wide.empty() ? 0 : 1);
  for (; !numbers.empty(); numbers = numbers.subspan(narrow_columns)) {
    const size_t start = pending_.size();
    if (format_ == Format::bfile) append_decimal(pending_, rows_ + 1);
    for (size_t column = 0; column < narrow_columns; ++column) {
      pending_ += layout_.before_cells[column];
      append_decimal(pending_, numbers[column]);
    }
    if (!wide.empty()) pending_.append(layout_.before_cells.back()).append(wide);
    pending_ += layout_.after_row;
    if (rows_++ == 0 && format_ == Format::json) pending_.erase(start, 1);
    if (pending_.size() >= kFlushBytes) flush();
  }
}

void Results::add_record(const Record& record) {
  if (columns() == 0) {
    std::vector<std::string> names;
    for (const Field& field : record) names.push_back(field.name);
    begin_rows(names);
  }
  add_formatted(record_row(format_, record));
}

void Results::add_formatted(std::string_view rows) {
  if (rows.empty()) return;
  if (rows_++ == 0 && format_ == Format::json) rows.remove_prefix(1);
  output_.write(rows);
}

void Results::flush() {
  if (!pending_.empty()) output_.write(pending_);
  pending_.clear();
}

Checkpoint::Output Results::checkpoint_hooks() {
  if (!output_.is_file()) {
    refuse("results that stream need -o FILE with --checkpoint, so that a resumed run can continue the file");
  }
  const auto save = [this] {
    flush();
    const Output::Mark mark = output_.save();
    return std::vector<uint64_t>{mark.bytes, rows_, mark.tail_hash};
  };
  const auto restore = [this](std::span<const uint64_t> saved) {
    if (saved.size() != 3) refuse("the checkpoint was written by another program; name another file");
    output_.restore({saved[0], saved[2]});
    rows_ = saved[1];
  };
  return {label_, save, restore};
}

void Results::finish(const std::string& ending, bool durable) {
  flush();
  const std::string object = json_without_rows(question_, ending);
  if (format_ == Format::npy && output_.is_file()) output_.rewrite_header(npy_header(rows_, columns()));
  if (format_ == Format::json) output_.write(columns() == 0 ? object : json_after_rows(ending));
  finish_report(object, durable);
}

void Results::finish_report(const std::string& object, bool durable) {
  if (report_) report_->write(object);
  output_.commit(durable);
  if (report_) report_->commit();
}

}  // namespace gpuprimes::cli
