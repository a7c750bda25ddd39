#pragma once

#include <string>
#include <string_view>

namespace gpuprimes::opencl {

/// A file under kernels/, as the build embedded it. Empty if there is none of that name.
std::string_view embedded_kernel_file(std::string_view name);

/// The file with each of its includes put in place once, so that the driver needs no file system.
std::string kernel_source(std::string_view name);

}  // namespace gpuprimes::opencl
