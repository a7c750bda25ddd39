#include "cli/commands/heap.hpp"

namespace gpuprimes::cli {

// They do already.
void share_one_heap() {}

}  // namespace gpuprimes::cli
