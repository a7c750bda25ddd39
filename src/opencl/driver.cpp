#include "opencl/driver.hpp"

#include <fmt/format.h>

#include "core/wording.hpp"

namespace gpuprimes::opencl {
namespace {

const char* error_name(int code) {
#define GPUPRIMES_NAME(error) \
  case error:                 \
    return #error
  switch (code) {
    GPUPRIMES_NAME(CL_DEVICE_NOT_AVAILABLE);
    GPUPRIMES_NAME(CL_COMPILER_NOT_AVAILABLE);
    GPUPRIMES_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    GPUPRIMES_NAME(CL_OUT_OF_RESOURCES);
    GPUPRIMES_NAME(CL_OUT_OF_HOST_MEMORY);
    GPUPRIMES_NAME(CL_BUILD_PROGRAM_FAILURE);
    GPUPRIMES_NAME(CL_MAP_FAILURE);
    GPUPRIMES_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    GPUPRIMES_NAME(CL_INVALID_VALUE);
    GPUPRIMES_NAME(CL_INVALID_CONTEXT);
    GPUPRIMES_NAME(CL_INVALID_COMMAND_QUEUE);
    GPUPRIMES_NAME(CL_INVALID_WORK_GROUP_SIZE);
    GPUPRIMES_NAME(CL_INVALID_WORK_ITEM_SIZE);
    GPUPRIMES_NAME(CL_INVALID_BUFFER_SIZE);
    default:
      return "an OpenCL error";
  }
#undef GPUPRIMES_NAME
}

}  // namespace

void throw_driver_error(const std::string& device, const char* call, int code) {
  const std::string message =
      fmt::format("{} failed on {} with {} ({})", call, device, error_name(code), code);
  const bool allocating = std::string_view(call) == "clCreateBuffer";
  // Some drivers allocate lazily, so the first code can come from any later call.
  if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ||
      (allocating && (code == CL_OUT_OF_RESOURCES || code == CL_INVALID_BUFFER_SIZE))) {
    throw OutOfMemory(
        fmt::format("{}; free some of its memory, or choose another {}", message, wording.device));
  }
  if (code == CL_INVALID_WORK_GROUP_SIZE || code == CL_INVALID_WORK_ITEM_SIZE) throw GroupTooLarge(device, 0);
  throw device_failure(message);
}

}  // namespace gpuprimes::opencl
