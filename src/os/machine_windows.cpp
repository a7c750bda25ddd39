#include <algorithm>
#include <cstdlib>
#include <thread>

#include "os/machine.hpp"

namespace gpuprimes::os {

unsigned usable_cores() { return std::max(1U, std::thread::hardware_concurrency()); }

void nap(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

void default_variable(const char* name, const char* value) {
  if (std::getenv(name) == nullptr) _putenv_s(name, value);
}

std::optional<std::filesystem::path> user_cache_folder() {
  for (const wchar_t* variable : {L"XDG_CACHE_HOME", L"LOCALAPPDATA"}) {
    const wchar_t* value = _wgetenv(variable);
    if (value != nullptr && std::filesystem::path(value).is_absolute()) return value;
  }
  return std::nullopt;
}

// They do already.
void share_one_heap() {}

// Large pages need a privilege here.
void prefer_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}

}  // namespace gpuprimes::os
