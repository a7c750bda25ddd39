#include "cli/input/number_reader.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "cli/syntax/numbers.hpp"
#include "core/parallel.hpp"

namespace gpuprimes::cli {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kLeastRoom = 8;

}  // namespace

// The buffer is not zeroed, so a short input touches little of it.
NumberReader::NumberReader(ByteSource& source, bool is_text, size_t threads, Sizes sizes)
    : source_(source),
      is_text_(is_text),
      sizes_(sizes),
      buffer_(new char[sizes.largest_block + kLeastRoom]),
      // A long file starts with a full block, so that it goes to a GPU from the start.
      block_(std::clamp<size_t>(source.size(), sizes.smallest_block, sizes.largest_block)),
      slices_(threads) {}

bool NumberReader::read(Batch& batch) {
  if (finished_) return false;
  batch.problems.clear();
  filled_ += source_.read({buffer_.get() + filled_, std::max(block_, filled_ + kLeastRoom) - filled_});
  finished_ = source_.ended();
  const size_t used = is_text_ ? take_text(batch, filled_ + kLeastRoom > block_) : take_words(batch);
  filled_ -= used;
  std::memmove(buffer_.get(), buffer_.get() + used, filled_);
  batch.bytes_read = source_.bytes_read();
  if (!batch.numbers.empty()) {
    block_ = std::clamp(used / batch.numbers.size() * sizes_.numbers_wanted, sizes_.smallest_block,
                        sizes_.largest_block);
  }
  return true;
}

size_t NumberReader::take_words(Batch& batch) {
  batch.numbers.resize(filled_ / sizeof(uint64_t));
  const size_t used = batch.numbers.size() * sizeof(uint64_t);
  if (used != 0) std::memcpy(batch.numbers.data(), buffer_.get(), used);
  if (finished_ && used != filled_) {
    batch.problems.push_back(
        fmt::format("{} ends {} bytes into an 8-byte word; it is cut short, or is not u64 data",
                    source_.name(), filled_ - used));
  }
  return used;
}

size_t NumberReader::take_text(Batch& batch, bool block_is_full) {
  std::string_view text(buffer_.get(), filled_);
  if (!finished_) {
    // A final CR waits, since its LF may be still to come.
    text = text.substr(0, text.find_last_of("\r\n", text.size() - (text.ends_with('\r') ? 2 : 1)) + 1);
    if (text.ends_with('\r') && text.size() == filled_) text = {};
    if (text.empty() && block_is_full) return take_part_of_line(batch);
  }
  parse(text, batch);
  return text.size();
}

// For a line longer than a block.
size_t NumberReader::take_part_of_line(Batch& batch) {
  const std::string_view text(buffer_.get(), filled_);
  const size_t comment = comment_start(text);
  if (comment != kNowhere) {
    parse(text.substr(0, comment), batch);
    const size_t used = filled_ - 2;  // The last byte stays, since it may end the line.
    buffer_[used] = '#';              // What follows is still comment.
    return used;
  }
  // What is left is long enough not to be mistaken for one number in groups.
  const size_t cut = text.find_last_of(" \t;,", filled_ - kLongestNumberText);
  parse(text.substr(0, cut + 1), batch);
  if (cut != kNowhere) return cut + 1;
  batch.problems.push_back(
      fmt::format("{}, line {}: a token is far over 4 KiB long, so reading stops here; for binary data add "
                  "--input-format u64",
                  source_.name(), line_));
  finished_ = true;
  return filled_;
}

void NumberReader::parse(std::string_view text, Batch& batch) {
  const size_t count = std::clamp<size_t>(text.size() / sizes_.smallest_slice, 1, slices_.size());
  const auto slice_start = [&](size_t index) -> size_t {
    if (index == 0) return 0;
    const size_t line_end = index == count ? kNowhere : text.find('\n', text.size() / count * index);
    return line_end == kNowhere ? text.size() : line_end + 1;
  };
  parallel_for(count, count, [&](size_t index) {
    // Moved out, because neighbouring slices share a cache line.
    ParsedText parsed = std::move(slices_[index]);
    const size_t start = slice_start(index);
    parse_text(text.substr(start, slice_start(index + 1) - start), parsed);
    slices_[index] = std::move(parsed);
  });

  std::vector<size_t> offsets{0};
  uint64_t problem_count = 0;
  for (const ParsedText& slice : std::span(slices_).first(count)) {
    offsets.push_back(offsets.back() + slice.numbers.size());
    for (const Problem& problem : slice.problems) {
      if (batch.problems.size() == kMostProblemsShown) break;
      batch.problems.push_back(
          fmt::format("{}, line {}: {}", source_.name(), line_ + problem.line, problem.message));
    }
    problem_count += slice.problem_count;
    line_ += slice.line_ends;
  }
  if (problem_count > batch.problems.size()) {
    batch.problems.push_back(fmt::format("{}: {} more bad tokens up to line {}", source_.name(),
                                         problem_count - batch.problems.size(), line_));
  }
  batch.numbers.resize(offsets.back());
  parallel_for(count, count, [&](size_t index) {
    std::ranges::copy(slices_[index].numbers, batch.numbers.data() + offsets[index]);
  });
}

}  // namespace gpuprimes::cli
