#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cli/input/byte_source.hpp"
#include "cli/input/text_parser.hpp"

namespace gpuprimes::cli {

struct Batch {
  std::vector<uint64_t> numbers;
  std::vector<std::string> problems;  ///< Whole messages, each naming its place.
  uint64_t bytes_read = 0;            ///< Since the start of the input.
};

/// Reads any amount of input in bounded memory, a batch at a time, parsing on several threads.
class NumberReader {
 public:
  struct Sizes {
    size_t smallest_block = size_t{4} << 20;  ///< Over 16 KiB. A longer token ends the reading.
    size_t largest_block = size_t{48} << 20;
    size_t smallest_slice = size_t{256} << 10;  ///< Less is not worth a thread.
    size_t numbers_wanted = size_t{2} << 20;    ///< Enough to keep a GPU busy.
  };

  NumberReader(ByteSource& source, bool is_text, size_t threads, Sizes sizes);

  /// Replaces what the batch held, perhaps with nothing. False once the input has ended.
  bool read(Batch& batch);

 private:
  size_t take_words(Batch& batch);
  size_t take_text(Batch& batch, bool block_is_full);
  size_t take_part_of_line(Batch& batch);
  void parse(std::string_view text, Batch& batch);

  ByteSource& source_;
  bool is_text_;
  Sizes sizes_;
  std::unique_ptr<char[]> buffer_;
  size_t block_;
  size_t filled_ = 0;
  std::vector<ParsedText> slices_;
  uint64_t line_ = 1;
  bool finished_ = false;
};

}  // namespace gpuprimes::cli
