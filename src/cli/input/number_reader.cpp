#include "cli/input/number_reader.hpp"

#include "cli/input/array_reader.hpp"
#include "cli/input/text_reader.hpp"

namespace gpuprimes::cli {

std::unique_ptr<NumberReader> open_reader(ByteSource& source, bool is_text,
                                          const std::optional<Column>& column) {
  if (source.starts_with(kNumPyMagic)) return read_numpy(source, column.value_or(Column()));
  return is_text ? read_text(source, column) : read_words(source, column.value_or(Column()));
}

}  // namespace gpuprimes::cli
