#pragma once

namespace gpuprimes {

/// "auto" weighs what a GPU saves on a question against this share of the time that starting it takes. A
/// program whose users go on asking may lower it, before it asks anything.
inline constinit double share_of_gpu_start = 1;

}  // namespace gpuprimes
