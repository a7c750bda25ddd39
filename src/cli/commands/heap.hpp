#pragma once

namespace gpuprimes::cli {

/// Makes the threads that start from now on share their free memory. Otherwise glibc lets each keep as much
/// as it ever held.
void share_one_heap();

}  // namespace gpuprimes::cli
