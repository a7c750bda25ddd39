#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <thread>

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/group_limits.hpp"
#include "os/machine.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

namespace gpuprimes::os {
namespace {

std::optional<std::filesystem::path> absolute_path_in(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || value[0] != '/') return std::nullopt;
  return value;
}

unsigned allowed_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

unsigned usable_cores() {
  return static_cast<unsigned>(
      std::min<std::uint64_t>(allowed_cores(), GroupLimits::of_this_process().cores));
}

std::string core_allotment() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return {reinterpret_cast<const char*>(&allowed), sizeof allowed};
#endif
  return "";
}

std::uint64_t memory_bytes() {
  const std::uint64_t installed =
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return std::min(installed, GroupLimits::of_this_process().memory_bytes);
}

CacheSizes cache_sizes() {
  CacheSizes sizes;
#if defined(__APPLE__)
  std::size_t length = sizeof sizes.level1;
  sysctlbyname("hw.l1dcachesize", &sizes.level1, &length, nullptr, 0);
  sysctlbyname("hw.l2cachesize", &sizes.level2, &length, nullptr, 0);
#elif defined(_SC_LEVEL2_CACHE_SIZE)
  sizes.level1 = static_cast<std::size_t>(std::max(sysconf(_SC_LEVEL1_DCACHE_SIZE), 0L));
  sizes.level2 = static_cast<std::size_t>(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 0L));
#endif
  return sizes;
}

void nap(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

void default_variable(const char* name, const char* value) { setenv(name, value, 0); }

bool feed_command(const std::string& command, std::string_view input) {
  std::FILE* pipe = popen(command.c_str(), "w");
  if (pipe == nullptr) return false;
  const bool written = std::fwrite(input.data(), 1, input.size(), pipe) == input.size();
  return pclose(pipe) == 0 && written;
}

// The program would not have started without it.
bool has_opencl_loader() { return true; }

std::optional<std::filesystem::path> user_cache_folder() {
  if (std::optional<std::filesystem::path> folder = absolute_path_in("XDG_CACHE_HOME")) return folder;
  const std::optional<std::filesystem::path> home = absolute_path_in("HOME");
  if (!home) return std::nullopt;
#ifdef __APPLE__
  return *home / "Library" / "Caches";
#else
  return *home / ".cache";
#endif
}

void keep_heaps_small() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 512 << 10);
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
#endif
}

void share_one_heap() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);
  // Or each batch would give its memory back, and the next fault it in again.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  if (std::align(kHugePage, kHugePage, memory, bytes) == nullptr) return;
  madvise(memory, bytes - bytes % kHugePage, MADV_HUGEPAGE);
#endif
}

void prefault([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_POPULATE_WRITE
  const std::size_t page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page, page, memory, bytes) == nullptr) return;
  bytes -= bytes % page;
  // Memory that the allocator has used before is there already, and walking its pages would be for nothing.
  unsigned char last_page = 0;
  mincore(static_cast<std::byte*>(memory) + bytes - page, page, &last_page);
  if ((last_page & 1U) == 0) madvise(memory, bytes, MADV_POPULATE_WRITE);
#endif
}

}  // namespace gpuprimes::os
