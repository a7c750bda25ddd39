#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <windows.h>

#include "os/clock.hpp"
#include "os/machine.hpp"

namespace gpuprimes::os {
namespace {

// Sleep waits for the scheduler's tick of 15.6 ms. A high-resolution timer has steps of about 0.5 ms.
constexpr DWORD kHighResolutionTimer = 2;  // Older headers lack its name.
constexpr double kShortestTimerSeconds = 0.00025;
constexpr double kTimerUnitsPerSecond = 1e7;

void wait_for_timer(double seconds) {
  HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, kHighResolutionTimer, TIMER_ALL_ACCESS);
  LARGE_INTEGER due{};
  due.QuadPart = -static_cast<LONGLONG>(seconds * kTimerUnitsPerSecond);  // Negative means from now.
  if (SetWaitableTimer(timer, &due, 0, nullptr, nullptr, FALSE)) WaitForSingleObject(timer, INFINITE);
  CloseHandle(timer);
}

}  // namespace

unsigned usable_cores() { return std::max(1U, std::thread::hardware_concurrency()); }

std::string core_allotment() { return ""; }

std::uint64_t memory_bytes() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

CacheSizes cache_sizes() {
  DWORD bytes = 0;
  GetLogicalProcessorInformation(nullptr, &bytes);
  std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(bytes /
                                                          sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
  CacheSizes sizes;
  if (!GetLogicalProcessorInformation(parts.data(), &bytes)) return sizes;
  for (const SYSTEM_LOGICAL_PROCESSOR_INFORMATION& part : parts) {
    if (part.Relationship != RelationCache || part.Cache.Type == CacheInstruction) continue;
    if (part.Cache.Level == 1) sizes.level1 = part.Cache.Size;
    if (part.Cache.Level == 2) sizes.level2 = part.Cache.Size;
  }
  return sizes;
}

void nap(double seconds) {
  if (seconds >= kShortestTimerSeconds) return wait_for_timer(seconds);
  for (const Stopwatch napping; napping.seconds() < seconds;) SwitchToThread();
}

void default_variable(const char* name, const char* value) {
  if (std::getenv(name) == nullptr) _putenv_s(name, value);
}

bool feed_command(const std::string& command, std::string_view input) {
  std::FILE* pipe = _popen(command.c_str(), "w");
  if (pipe == nullptr) return false;
  const bool written = std::fwrite(input.data(), 1, input.size(), pipe) == input.size();
  return _pclose(pipe) == 0 && written;
}

bool has_opencl_loader() { return LoadLibraryW(L"OpenCL.dll") != nullptr; }

std::optional<std::filesystem::path> user_cache_folder() {
  for (const wchar_t* variable : {L"XDG_CACHE_HOME", L"LOCALAPPDATA"}) {
    const wchar_t* value = _wgetenv(variable);
    if (value != nullptr && std::filesystem::path(value).is_absolute()) return value;
  }
  return std::nullopt;
}

// They do already.
void share_one_heap() {}
void keep_heaps_small() {}

// Large pages need a privilege here.
void prefer_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}

void prefault(void* /*memory*/, std::size_t /*bytes*/) {}

}  // namespace gpuprimes::os
