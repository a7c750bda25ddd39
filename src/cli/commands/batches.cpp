#include "cli/commands/batches.hpp"

#include <algorithm>
#include <array>
#include <thread>

#include "cli/input/number_reader.hpp"
#include "cli/output/console.hpp"
#include "cli/refusal.hpp"
#include "cli/run.hpp"
#include "cli/syntax/words.hpp"
#include "core/parallel.hpp"

namespace gpuprimes::cli {
namespace {

constexpr size_t kRowsWorthAThread = 16384;
constexpr uint64_t kMostThreads = 32;

Batch read_operands(const Arguments& arguments) {
  for (const std::string_view option : {"--input", "--input-format"}) {
    if (arguments.has(option)) refuse("{} cannot be combined with numbers on the command line", option);
  }
  Batch batch;
  for (const std::string& operand : arguments.operands) {
    const std::string ambiguity = two_readings(operand, ',');
    if (!ambiguity.empty()) {
      batch.problems.push_back(fmt::format("{} {}", shown(operand), ambiguity));
      continue;
    }
    for (const std::string_view token : split(operand, ',')) {
      if (token.empty() && operand.size() > 1) continue;  // As in: 2, 3, 5
      const ParsedNumber number = parse_number(token);
      std::error_code ignored;
      if (number.problem.empty()) {
        batch.numbers.push_back(number.value);
      } else {
        batch.problems.push_back(fmt::format("{} {}{}", shown(token), number.problem,
                                             std::filesystem::is_regular_file(operand, ignored)
                                                 ? "; to read that file, put --input before it"
                                                 : ""));
      }
    }
  }
  return batch;
}

class BatchRun {
 public:
  BatchRun(const Arguments& arguments, const std::string& column, const BatchAnswerer& answer)
      : run_(arguments, Run::Delivery::batches), answer_(answer) {
    const uint64_t threads = arguments.number("--threads").value_or(std::thread::hardware_concurrency());
    rows_.resize(std::clamp<uint64_t>(threads, 1, kMostThreads));
    run_.results().begin_rows({"n", column});
  }

  void answer_one(const Batch& batch) { write(ask(batch), batch.numbers.size()); }

  void answer_all(ByteSource& source, bool is_text) {
    NumberReader reader(source, is_text, rows_.size(), {});
    std::array<Batch, 3> batches;  // One each being read, answered and written.
    std::future<void> writing;
    std::future<bool> reading;
    const auto start_reading = [&](size_t turn) {
      reading =
          std::async(std::launch::async, [&, turn] { return reader.read(batches[turn % batches.size()]); });
    };
    try {
      start_reading(0);
      for (size_t turn = 0; reading.get(); ++turn) {
        start_reading(turn + 1);
        const Batch& batch = batches[turn % batches.size()];
        RowFormatter formatter = ask(batch);
        if (writing.valid()) writing.get();
        writing = std::async(std::launch::async, [this, &batch, &source, rows = std::move(formatter)] {
          write(rows, batch.numbers.size());
          if (batch.numbers.size() < kRowsWorthAThread) return;
          run_.show_progress(
              {"", static_cast<double>(batch.bytes_read), static_cast<double>(source.size()), "bytes"});
        });
        // Few rows take no time, and their writer may be waiting to hear of a failure.
        if (batch.numbers.size() < kRowsWorthAThread) writing.get();
      }
      if (writing.valid()) writing.get();
    } catch (...) {
      source.stop();  // Or else the reading thread would wait for input that nobody wants.
      throw;
    }
  }

  bool finish() {
    run_.finish();
    return clean_;
  }

 private:
  RowFormatter ask(const Batch& batch) {
    for (const std::string& problem : batch.problems) print_problem(problem);
    clean_ = clean_ && batch.problems.empty();
    RowFormatter formatter = answer_(run_.engine(), batch.numbers);
    run_.account();
    return formatter;
  }

  void write(const RowFormatter& formatter, size_t count) {
    const size_t parts = std::clamp<size_t>(count / kRowsWorthAThread, 1, rows_.size());
    parallel_for(parts, parts, [&](size_t part) {
      // Moved out, because neighbouring strings share a cache line.
      std::string rows = std::move(rows_[part]);
      rows.clear();
      formatter(count * part / parts, count * (part + 1) / parts, rows);
      rows_[part] = std::move(rows);
    });
    for (size_t part = 0; part < parts; ++part) run_.results().add_formatted(rows_[part]);
  }

  Run run_;
  const BatchAnswerer& answer_;
  std::vector<std::string> rows_;  ///< One a thread.
  bool clean_ = true;
};

}  // namespace

bool answer_batches(const Arguments& arguments, const std::string& column, const BatchAnswerer& answer) {
  BatchRun run(arguments, column, answer);
  if (!arguments.operands.empty()) {
    run.answer_one(read_operands(arguments));
    return run.finish();
  }
  const bool is_text = arguments.choice("--input-format") == "text";
  ByteSource source(arguments.text("--input"), is_text);
  if (source.is_terminal() && !arguments.has("--quiet"))
    print_note("Type numbers, and end the input with Ctrl-D");
  run.answer_all(source, is_text);
  return run.finish();
}

}  // namespace gpuprimes::cli
