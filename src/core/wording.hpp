#pragma once

#include <string_view>

namespace gpuprimes {

/// What the library's advice calls the things that a user can change or run. The defaults suit any caller.
struct Wording {
  std::string_view device = "device";
  std::string_view host_device = "the device \"host\"";
  std::string_view threads = "threads";
  std::string_view local_size = "local_size";
  std::string_view groups = "groups";
  std::string_view local_memory = "local_memory";
  std::string_view max_memory = "max_memory";
  std::string_view verify = "verification";
  std::string_view selftest = "the self-test";
  std::string_view tune = "the tuner";
};

/// A program that links the library statically may put in its own words, before it asks anything.
inline constinit Wording wording;

}  // namespace gpuprimes
