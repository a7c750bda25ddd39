#include "cli/commands/batches.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <future>
#include <type_traits>
#include <utility>
#include <vector>

#include "cli/commands/chunk_pacer.hpp"
#include "cli/input/number_reader.hpp"
#include "cli/input/readers.hpp"
#include "cli/input/tokens.hpp"
#include "cli/invocation.hpp"
#include "cli/output/console.hpp"
#include "cli/refusal.hpp"
#include "core/integers.hpp"
#include "core/parallel.hpp"
#include "os/clock.hpp"
#include "os/machine.hpp"

namespace gpuprimes::cli {
namespace {

constexpr size_t kRowsWorthAThread = 16384;
constexpr uint64_t kMostThreads = 32;
constexpr uint64_t kMostThreadsInTurn = 16;
constexpr size_t kInTurnOfThread = 1024;
constexpr size_t kBitsInTurnOfThread = 2 * kMostBits;

struct Sizes {
  size_t numbers;  // in a batch
  size_t large;    // of those
  size_t block;    // of text
  size_t rows;     // formatted at once
};
// Small sizes bound the memory on the host, and large ones keep a device busy. Many threads take long to
// start, so they get more at a time where the answers are short.
constexpr uint64_t kManyThreads = 8;
constexpr Sizes kHostSizes{512 * kKiB, 64 * kKiB, 3 * kMiB, 256 * kKiB};
constexpr Sizes kLargerHostSizes{kMiB, 128 * kKiB, 7 * kMiB, 128 * kKiB};
constexpr Sizes kDeviceSizes{2 * kMiB, 2 * kMiB, 48 * kMiB, 2 * kMiB};
constexpr size_t kMostHostRowBytes = 32 * kMiB;

std::optional<Column> read_column(const Arguments& arguments) {
  if (!arguments.has("--column")) return std::nullopt;
  const std::string text = arguments.text("--column");
  if (text == "all") return Column();
  if (!all_digits(text)) return Column{text};
  const uint64_t number = read_setting("--column", text);
  if (number == 0) refuse("--column counts from 1; give 1 for the first");
  return Column{"", number - 1};
}

void finish_unless_beside(std::future<void>& work) {
  if (work.wait_for(std::chrono::seconds(0)) == std::future_status::deferred) work.get();
}

// Gives the rows of words and of large numbers in the order of the input.
RowFormatter interleave(const Chunk& chunk, RowFormatter word_rows, RowFormatter large_rows) {
  return [chunk, word_rows = std::move(word_rows), large_rows = std::move(large_rows)](
             size_t begin, size_t end, std::string& rows) {
    const auto row_of = [&](size_t index) {
      return index < chunk.large.size() ? std::min(chunk.large_places[index] - chunk.first, end) : end;
    };
    for (size_t index = chunk.large_before(chunk.first + begin); begin < end;) {
      word_rows(begin, row_of(index), rows);
      const size_t run_start = index;
      for (begin = row_of(index); begin < end && row_of(index) == begin; ++begin) ++index;
      large_rows(run_start, index, rows);
    }
  };
}

class BatchRun {
 public:
  BatchRun(const Arguments& arguments, const BatchQuestion& question)
      : invocation_(arguments, Invocation::Delivery::batches),
        question_(question),
        quiet_(arguments.has("--quiet")),
        vouches_(arguments.has("--check")),
        proves_(arguments.has("--prove")),
        has_checkpoint_(arguments.has("--checkpoint")),
        threads_(arguments.setting("--threads").value_or(os::usable_cores())),
        has_every_core_(threads_ >= os::usable_cores()),
        pacer_(threads_, question.is_slow_when_large) {
    if (question.describe) question.describe(invocation_);
    invocation_.results().begin_rows(question.columns);
  }

  void answer_operands(std::span<const std::string> operands) {
    PackedNumbers batch = read_operands(operands, say_);
    if (proves_) {
      for (const Integer& number : batch.take_out_big()) reject_big(number);
    }
    invocation_.follow_engine(question_.searches);
    if (batch.large.empty() && !has_checkpoint_) {
      write(ask(question_.words, batch.words), batch.words.size(), allowance());
      if (invocation_.is_probable()) invocation_.say_that_it_is_probable();
      return;
    }
    announce(batch.all());
    std::future<void> writing;
    answer_in_chunks(batch.all(), 0, 0, writing);
    if (writing.valid()) writing.get();
  }

  // While this thread reads a batch, another answers the one before, and a third writes the one before that.
  void answer_input(Source& source, std::string_view format, const std::optional<Column>& column) {
    question_.words.answer(invocation_, {});  // Shows a device that the user named.
    on_device_ = device_answered();
    if (on_device_) invocation_.account();
    Intake intake{source, allowance().input, say_, {}};
    intake.saves_memory = !on_device_;
    if (proves_) intake.reject_big = std::bind_front(&BatchRun::reject_big, this);
    std::future<void> writing;
    std::future<void> answering;
    intake.deliver = [&](const Chunk& batch) {
      if (answering.valid()) answering.get();
      has_met_big_ = has_met_big_ || (!batch.large.empty() && is_big(batch.large.front()));
      announce(batch);
      const Allowance now = allowance();
      answering = start_beside(
          source.ended() ? 1 : now.overlap,
          [&, batch, bytes = source.bytes_read() - std::min(intake.bytes_ahead, source.bytes_read() - 1)] {
            try {
              answer_in_chunks(batch, bytes, source.size(), writing);
            } catch (...) {
              source.stop();  // Or else the reader would wait for input that nobody wants.
              throw;
            }
          });
      finish_unless_beside(answering);
      return now.input;
    };
    try {
      read_numbers(intake, format, column);
    } catch (const Error&) {
      if (answering.valid()) answering.get();  // Its failure may be what stopped the reading.
      throw;
    }
    if (answering.valid()) answering.get();
    if (writing.valid()) writing.get();
  }

  bool finish() {
    if (!clean_) invocation_.leave_unfinished();
    invocation_.finish();
    return clean_;
  }

 private:
  struct Allowance {
    InputLimits input;  // Writing may have as many threads as reading.
    size_t rows;
    uint64_t overlap;  // 1 if reading, answering and writing take turns
    bool on_device;
  };

  // Reading, answering and writing overlap only where they cannot exceed --threads by doing so.
  [[nodiscard]] Allowance allowance() const {
    const uint64_t each = on_device_ && !has_every_core_ ? threads_ / 2 : threads_;
    const bool has_room = question_.words.host_chunk == nullptr && !has_met_big_;
    const Sizes on_host = has_room && threads_ >= kManyThreads ? kLargerHostSizes : kHostSizes;
    const Sizes sizes = on_device_ ? kDeviceSizes : on_host;
    return {{sizes.numbers, sizes.large, sizes.block, std::clamp<uint64_t>(each, 1, kMostThreads)},
            sizes.rows,
            on_device_ || has_every_core_ ? threads_ : 1,
            on_device_};
  }

  void say(Gravity gravity, const std::string& message) {
    const bool fails_check = gravity == Gravity::skipped_digits && vouches_;
    clean_ = clean_ && gravity != Gravity::error && !fails_check;
    if (gravity == Gravity::warning) return print_warning(message);
    if (fails_check)
      return print_problem(
          message +
          ", but could hold a number, so --check fails; remove it, or in a text make it a # comment");
    if (gravity == Gravity::error || !quiet_) print_problem(message);
  }

  void reject_big(const Integer& number) {
    say(Gravity::error,
        fmt::format("{} has {} bits, and --prove ends at 2^128-1; without it the number is answered",
                    brief_text(number), number.bits()));
  }

  // The engine chooses a device by a question's size, so it must see the whole batch before its chunks.
  void announce(const Chunk& batch) {
    if (batch.words.size() != batch.large.size()) announce(question_.words, batch.words);
    if (!batch.large.empty()) announce(question_.large, batch.large);
  }

  template <typename Number>
  void announce(const BatchAnswerer<Number>& answerer, std::span<const Number> numbers) {
    if (on_device_ || answerer.announce == nullptr) return;
    answerer.announce(invocation_, numbers);
    on_device_ = device_answered();
    invocation_.account_start_up();
  }

  bool device_answered() {
    const std::vector<std::string>& devices = invocation_.engine().last_run().devices;
    return std::ranges::count(devices, "host") != std::ssize(devices);
  }

  void answer_in_chunks(const Chunk& batch, uint64_t bytes_read, uint64_t input_bytes,
                        std::future<void>& writing) {
    const bool is_long = batch.words.size() >= kRowsWorthAThread;
    const bool has_big = std::ranges::any_of(batch.large, is_big);
    const bool shows_progress =
        bytes_read != 0 && (is_long || has_big || (question_.is_slow_when_large && !batch.large.empty()));
    const double bytes_before = static_cast<double>(std::exchange(bytes_answered_, bytes_read));
    Chunk rest = batch;
    do {
      const bool in_turn = starts_in_turn(rest);
      const Chunk chunk = in_turn ? next_in_turn(rest) : next_chunk(rest);
      if (in_turn && writing.valid()) writing.get();
      // A few big numbers may take minutes, and then only the engine can tell how far it is.
      invocation_.follow_engine((has_big || question_.searches) && bytes_before == 0 &&
                                chunk.words.size() == batch.words.size() && bytes_read >= input_bytes &&
                                !is_long);
      RowFormatter formatter = in_turn ? ask_in_turn(chunk) : ask_in_time(chunk);
      if (writing.valid()) writing.get();
      if (!formatter) continue;
      rest.take(chunk.words.size(), chunk.large.size());
      const Allowance now = allowance();
      const double done =
          rest.words.empty() ? 1 : static_cast<double>(rest.first) / static_cast<double>(batch.words.size());
      const double bytes_done = std::lerp(bytes_before, static_cast<double>(bytes_read), done);
      const bool is_probable = invocation_.is_probable();
      // Few rows take no time, and their writer may be waiting to hear of a failure.
      writing = start_beside(is_long ? now.overlap : 1, [=, this, rows = std::move(formatter)] {
        write(rows, chunk.words.size(), now);
        if (is_probable) invocation_.say_that_it_is_probable();
        if (shows_progress)
          invocation_.commentary().update_input(bytes_done, static_cast<double>(input_bytes));
      });
      finish_unless_beside(writing);
    } while (!rest.words.empty());
  }

  [[nodiscard]] bool starts_in_turn(const Chunk& rest) const {
    return question_.answer_in_turn &&
           (has_checkpoint_ || (rest.large_before(rest.first + 1) != 0 && is_big(rest.large.front())));
  }

  // The answers wait in memory, and may have a factor for each bit.
  [[nodiscard]] Chunk next_in_turn(Chunk rest) const {
    const uint64_t threads = std::min(threads_, kMostThreadsInTurn);
    size_t large = 0;
    for (size_t bits = 0; large < rest.large.size() && bits < kBitsInTurnOfThread * threads; ++large)
      bits += rest.large[large].bits();
    return rest.take(kInTurnOfThread * threads, large);
  }

  Chunk next_chunk(Chunk rest) {
    if (question_.answer_in_turn) {
      const ptrdiff_t before_big = std::ranges::find_if(rest.large, is_big) - rest.large.begin();
      rest = rest.take(rest.words.size(), static_cast<size_t>(before_big));
    }
    Chunk chunk =
        pacer_.next(rest.take(rest.words.size(), fitting_memory(question_.large, rest.large)), on_device_);
    return chunk.take(fitting_memory(question_.words, chunk.words), chunk.large.size());
  }

  template <typename Number>
  [[nodiscard]] size_t fitting_memory(const BatchAnswerer<Number>& answerer,
                                      std::span<const Number> numbers) const {
    return on_device_ || answerer.host_chunk == nullptr ? numbers.size() : answerer.host_chunk(numbers);
  }

  // Empty if the chunk took too long, and must be asked about in smaller ones.
  RowFormatter ask_in_time(const Chunk& chunk) {
    RowFormatter formatter;
    const Stopwatch stopwatch;
    start_up_seconds_ = 0;
    invocation_.cancel_after(pacer_.patience());
    try {
      formatter = ask(chunk);
      pacer_.answered(chunk, stopwatch.seconds() - start_up_seconds_);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::cancelled || !pacer_.patience()) throw;
      pacer_.given_up(chunk);
    }
    invocation_.cancel_after(std::nullopt);
    return formatter;
  }

  RowFormatter ask_in_turn(const Chunk& chunk) {
    question_.answer_in_turn(invocation_, chunk.integers());
    invocation_.account();
    return no_rows;
  }

  RowFormatter ask(const Chunk& chunk) {
    if (chunk.large.empty()) return ask(question_.words, chunk.words);
    RowFormatter large_rows = ask(question_.large, chunk.large);
    if (chunk.large.size() == chunk.words.size()) return large_rows;
    return interleave(chunk, ask(question_.words, chunk.words), std::move(large_rows));
  }

  template <typename Number>
  RowFormatter ask(const BatchAnswerer<Number>& answerer,
                   std::type_identity_t<std::span<const Number>> numbers) {
    RowFormatter formatter = answerer.answer(invocation_, numbers);
    invocation_.account();
    start_up_seconds_ += invocation_.engine().last_run().seconds.startup();
    on_device_ = on_device_ || device_answered();
    return formatter;
  }

  void write(const RowFormatter& formatter, size_t count, const Allowance& allowance) {
    for (size_t first = 0; first < count; first += allowance.rows) {
      const size_t size = std::min(count - first, allowance.rows);
      const size_t parts = std::clamp<size_t>(size / kRowsWorthAThread, 1, allowance.input.threads);
      parallel_for(parts, parts, [&](size_t part) {
        // Moved out, because neighbouring strings share a cache line.
        std::string rows = std::move(rows_[part]);
        rows.clear();
        formatter(first + size * part / parts, first + size * (part + 1) / parts, rows);
        rows_[part] = std::move(rows);
      });
      for (size_t part = 0; part < parts; ++part) invocation_.results().add_formatted(rows_[part]);
    }
    // In time every part may have grown to hold the longest rows, so their memory is bounded here.
    size_t held = 0;
    for (const std::string& rows : rows_) held += rows.capacity();
    if (allowance.on_device || held <= kMostHostRowBytes) return;
    for (std::string& rows : rows_) std::string().swap(rows);
  }

  Invocation invocation_;
  const BatchQuestion& question_;
  Say say_ = std::bind_front(&BatchRun::say, this);
  bool quiet_;
  bool vouches_;  ///< Whether the exit code speaks for all of the input.
  bool proves_;
  bool has_checkpoint_;
  uint64_t threads_;
  bool has_every_core_;
  ChunkPacer pacer_;
  double start_up_seconds_ = 0;  ///< Within the latest chunk.
  uint64_t bytes_answered_ = 0;
  std::array<std::string, kMostThreads> rows_;
  bool on_device_ = false;
  bool has_met_big_ = false;
  bool clean_ = true;
};

}  // namespace

void refuse_input_options(const Arguments& arguments) {
  for (const OptionKey option : OptionKeys{"--input", "--input-format", "--column"}) {
    if (arguments.has(option)) refuse("{} cannot be combined with numbers on the command line", option->name);
  }
}

void refuse_for_several(const Arguments& arguments, OptionKey option) {
  if (!arguments.has(option)) return;
  refuse("{0} {1} takes exactly one number, as in: gpuprimes {0} 1000 {1} {2}", arguments.command->name,
         option->name, option->value);
}

bool answer_batches(const Arguments& arguments, const BatchQuestion& question) {
  BatchRun run(arguments, question);
  if (!arguments.operands.empty()) {
    refuse_input_options(arguments);
    run.answer_operands(arguments.operands);
    return run.finish();
  }
  const std::string_view format = arguments.choice("--input-format");
  const std::optional<Column> column = read_column(arguments);
  Source source(arguments.text("--input"));
  if (source.is_terminal() && !arguments.has("--quiet"))
    print_note("Type numbers, and end the input with Ctrl-D");
  run.answer_input(source, format, column);
  return run.finish();
}

}  // namespace gpuprimes::cli
