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

// The members of both JSON objects, in one.
std::string merged(const std::string& first, const std::string& second) {
  return first.substr(0, first.size() - 1) + (second == "{}" ? "" : ",") + second.substr(1) + "\n";
}

struct CsvCell {
  std::string operator()(std::monostate /*nothing*/) const { return ""; }
  std::string operator()(bool truth) const { return truth ? "true" : "false"; }
  std::string operator()(uint64_t count) const { return std::to_string(count); }
  std::string operator()(double measurement) const { return fmt::format("{:.6f}", measurement); }
  std::string operator()(const std::string& text) const {
    if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
    return fmt::format(R"("{}")", join(split(text, '"'), R"("")"));
  }
};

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
  before_cells_.assign(columns.size(), format_ == Format::csv ? "," : " ");
  if (format_ != Format::bfile) before_cells_.front().clear();
  if (format_ == Format::csv) {
    output_.set_header(join(std::vector<std::string_view>(columns.begin(), columns.end()), ",") + "\n");
  } else if (format_ == Format::npy) {
    output_.set_header(npy_header());
  } else if (format_ == Format::json) {
    for (size_t index = 0; index < columns.size(); ++index) {
      before_cells_[index] =
          flat ? ",\n\"" : fmt::format(R"({}"{}":")", index == 0 ? ",\n{" : "\",", columns[index]);
    }
    after_row_ = flat ? "\"" : "\"}";
    std::string header = to_json(question_);
    header.back() = ',';
    output_.set_header(header + "\"rows\":[");
  }
}

// Format 1.0, padded to a size that any count fits.
std::string Results::npy_header() const {
  const std::string columns = before_cells_.size() == 1 ? "" : fmt::format(" {}", before_cells_.size());
  const std::string fields =
      fmt::format("{{'descr': '<u8', 'fortran_order': False, 'shape': ({},{}), }}", rows_, columns);
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + fmt::format("{:117}\n", fields);
}

void Results::add_numbers(std::span<const uint64_t> numbers, std::string_view wide) {
  if (format_ == Format::u64 || format_ == Format::npy) {
    output_.write({reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()});
    rows_ += numbers.size() / before_cells_.size();
    return;
  }
  const size_t narrow_columns = before_cells_.size() - (wide.empty() ? 0 : 1);
  for (; !numbers.empty(); numbers = numbers.subspan(narrow_columns)) {
    const size_t start = pending_.size();
    if (format_ == Format::bfile) append_decimal(pending_, rows_ + 1);
    for (size_t column = 0; column < narrow_columns; ++column) {
      pending_ += before_cells_[column];
      append_decimal(pending_, numbers[column]);
    }
    if (!wide.empty()) pending_.append(before_cells_.back()).append(wide);
    pending_ += after_row_;
    if (rows_++ == 0 && format_ == Format::json) pending_.erase(start, 1);
    if (pending_.size() >= kFlushBytes) flush();
  }
}

void Results::add_record(const Record& record) {
  std::vector<std::string> columns;
  std::string line;
  for (const Field& field : record) {
    line.append(columns.empty() ? "" : ",").append(std::visit(CsvCell{}, field.value));
    columns.push_back(field.name);
  }
  if (before_cells_.empty()) begin_rows(columns);
  add_formatted(format_ == Format::json ? fmt::format(",\n{}", to_json(record)) : line + "\n");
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
  const std::string object = merged(to_json(question_), ending);
  if (format_ == Format::npy && output_.is_file()) output_.rewrite_header(npy_header());
  if (format_ == Format::json) output_.write(before_cells_.empty() ? object : merged("\n]}", ending));
  finish_report(object, durable);
}

void Results::finish_report(const std::string& object, bool durable) {
  if (report_) report_->write(object);
  output_.commit(durable);
  if (report_) report_->commit();
}

}  // namespace gpuprimes::cli
