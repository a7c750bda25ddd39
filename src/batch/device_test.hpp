// The primality test on a device, which factoring uses too.
#pragma once

#include "opencl/queue.hpp"
#include "runtime/task.hpp"

namespace gpuprimes {

/// For numbers of so many 64-bit words.
opencl::Program primality_program(opencl::Device& device, const WorkerSettings& settings, uint64_t words);

/// Sets a verdict for each of the first `count` numbers.
void launch_primality_test(opencl::Queue& queue, const opencl::Program& program, uint64_t words,
                           const opencl::Buffer<uint64_t>& numbers, uint64_t count,
                           opencl::Buffer<uint8_t>& verdicts);

}  // namespace gpuprimes
