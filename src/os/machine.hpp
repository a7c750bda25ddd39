// What the machine offers: cores, their caches, memory, a place for cached files and other programs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuprimes::os {

/// The cores that this process may run on, or fewer if its container or job has a quota of their time.
unsigned usable_cores();
/// Equal for two processes of a machine if they may run on the same cores.
std::string core_allotment();

/// How much memory the machine has, or less if this process's container or job has a limit.
std::uint64_t memory_bytes();

/// The sizes of a core's first two data caches. They are 0 where the system does not say.
struct CacheSizes {
  std::size_t level1 = 0;
  std::size_t level2 = 0;
};
CacheSizes cache_sizes();

/// Sleeps for about this long, which may be a few microseconds.
void nap(double seconds);

/// Sets a variable of this process's environment unless the user has. It is for programs only, before they
/// start a thread.
void default_variable(const char* name, const char* value);

/// Runs a line of the system's shell with this as its input, and says whether it succeeded.
bool feed_command(const std::string& command, std::string_view input);

/// Whether OpenCL may be called. On Windows its loader comes with a GPU's driver, and may be missing.
bool has_opencl_loader();

/// Where the user's caches belong, if the environment says.
std::optional<std::filesystem::path> user_cache_folder();

/// Makes the threads that start from now on share their free memory. Otherwise glibc lets each keep as much
/// as it ever held. It affects the whole process, so it is for programs only.
void share_one_heap();
/// The same aim for threads that allocate too often to share: each gives its larger blocks back at once.
void keep_heaps_small();

/// A hint for memory that is about to be filled: faulting it in page by page can cost more than the work.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// A hint for the same: faults the whole pages in with one call, which halves their cost.
void prefault(void* memory, std::size_t bytes);

template <typename T>
void reserve_in_huge_pages(std::vector<T>& values, std::size_t count) {
  values.reserve(count);
  prefer_huge_pages(values.data(), values.capacity() * sizeof(T));
}

}  // namespace gpuprimes::os
