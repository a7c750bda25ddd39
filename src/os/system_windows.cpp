#include <algorithm>
#include <cstdlib>
#include <random>
#include <system_error>
#include <thread>

#include <windows.h>

#include "os/system.hpp"

namespace gpuprimes::os {
namespace {

std::system_error windows_error(DWORD code) { return {static_cast<int>(code), std::system_category()}; }

}  // namespace

unsigned usable_cores() { return std::max(1U, std::thread::hardware_concurrency()); }

std::optional<std::filesystem::path> user_cache_folder() {
  for (const wchar_t* variable : {L"XDG_CACHE_HOME", L"LOCALAPPDATA"}) {
    const wchar_t* value = _wgetenv(variable);
    if (value != nullptr && std::filesystem::path(value).is_absolute()) return value;
  }
  return std::nullopt;
}

// Large pages need a privilege here.
void prefer_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}

void replace_file(const std::filesystem::path& file, std::string_view content, bool durable) {
  const std::wstring draft =
      file.wstring() + L".new" + (durable ? L"" : std::to_wstring(std::random_device()()));
  HANDLE handle =
      CreateFileW(draft.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle == INVALID_HANDLE_VALUE) throw windows_error(GetLastError());
  DWORD written = 0;
  const bool stored =
      WriteFile(handle, content.data(), static_cast<DWORD>(content.size()), &written, nullptr) &&
      (!durable || FlushFileBuffers(handle));
  DWORD error = stored ? ERROR_SUCCESS : GetLastError();
  CloseHandle(handle);
  if (stored &&
      !MoveFileExW(draft.c_str(), file.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
    error = GetLastError();
  }
  if (error == ERROR_SUCCESS) return;
  DeleteFileW(draft.c_str());
  throw windows_error(error);
}

FileLock::FileLock(std::filesystem::path file) : file_(std::move(file)) {
  // A file opened without sharing is the lock.
  HANDLE handle =
      CreateFileW(file_.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (handle != INVALID_HANDLE_VALUE) {
    handle_ = reinterpret_cast<std::intptr_t>(handle);
  } else if (GetLastError() != ERROR_SHARING_VIOLATION) {
    throw windows_error(GetLastError());
  }
}

FileLock::~FileLock() {
  if (held()) CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

}  // namespace gpuprimes::os
