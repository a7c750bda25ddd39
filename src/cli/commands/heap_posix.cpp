#include <cstdlib>

#include "cli/commands/heap.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace gpuprimes::cli {

void share_one_heap() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);
#endif
}

}  // namespace gpuprimes::cli
