#include <algorithm>
#include <array>

#include "gpuprimes/devices.hpp"
#include "gpuprimes/engine.hpp"
#include "gpuprimes/error.hpp"
#include "gpuprimes/gpuprimes.h"

using gpuprimes::Algorithm;
using gpuprimes::Error;
using gpuprimes::ErrorKind;

struct gpuprimes_engine {
  /// An Engine's options are fixed, so a change closes it.
  gpuprimes::Options& changed_options() {
    engine.reset();
    return options;
  }
  gpuprimes::Engine& opened() { return engine ? *engine : engine.emplace(options); }

  gpuprimes::Options options;
  std::optional<gpuprimes::Engine> engine;
  std::array<char, 2048> message{};  ///< Fixed, because reporting a failure must not allocate.
  bool busy = false;
};

namespace {

struct NoSuchPrime {};

void copy_text(const char* text, std::span<char> target) {
  const size_t length = std::string_view(text).copy(target.data(), target.size() - 1);
  target[length] = '\0';
}

gpuprimes_status status_of(ErrorKind kind) {
  if (kind == ErrorKind::invalid_argument) return GPUPRIMES_INVALID_ARGUMENT;
  if (kind == ErrorKind::device_missing) return GPUPRIMES_DEVICE_MISSING;
  return kind == ErrorKind::cancelled ? GPUPRIMES_CANCELLED : GPUPRIMES_FAILED;
}

/// The one place where exceptions become status codes.
template <typename Call>
gpuprimes_status guarded(gpuprimes_engine* engine, const Call& call) noexcept {
  if (engine == nullptr) return GPUPRIMES_INVALID_ARGUMENT;
  if (engine->busy) {
    copy_text("a callback cannot use the engine that called it; create a second one", engine->message);
    return GPUPRIMES_INVALID_ARGUMENT;
  }
  const auto finish = [engine](gpuprimes_status status, const char* message) {
    copy_text(message, engine->message);
    engine->busy = false;
    return status;
  };
  engine->busy = true;
  try {
    call();
    return finish(GPUPRIMES_OK, "");
  } catch (const NoSuchPrime&) {
    return finish(GPUPRIMES_NOT_FOUND, "there is no such prime below 2^64");
  } catch (const Error& error) {
    return finish(status_of(error.kind()), error.what());
  } catch (const std::bad_alloc&) {
    return finish(GPUPRIMES_FAILED, "memory ran out");
  } catch (const std::exception& error) {
    return finish(GPUPRIMES_FAILED, error.what());
  } catch (...) {
    return finish(GPUPRIMES_FAILED, "a callback threw an exception");
  }
}

template <typename Pointer>
void require(Pointer pointer, const char* name, size_t length = 1) {
  if (pointer == nullptr && length != 0) {
    throw Error(ErrorKind::invalid_argument, std::string(name) + " must not be NULL");
  }
}

Algorithm algorithm_named(const std::string& name) {
  for (const Algorithm algorithm :
       {Algorithm::automatic, Algorithm::trial, Algorithm::sieve, Algorithm::test, Algorithm::gourdon}) {
    if (to_string(algorithm) == name) return algorithm;
  }
  throw Error(ErrorKind::invalid_argument,
              "'" + name + "' is not an algorithm; choose auto, trial, sieve, test or gourdon");
}

gpuprimes_device describe(const gpuprimes::PlatformInfo& platform, const gpuprimes::DeviceInfo& info) {
  using gpuprimes::DeviceType;
  static_assert(int(DeviceType::gpu) == GPUPRIMES_GPU && int(DeviceType::cpu) == GPUPRIMES_CPU &&
                int(DeviceType::accelerator) == GPUPRIMES_ACCELERATOR &&
                int(DeviceType::other) == GPUPRIMES_OTHER);
  gpuprimes_device device{};
  copy_text(info.name.c_str(), device.name);
  copy_text(platform.name.c_str(), device.platform);
  device.type = static_cast<gpuprimes_device_type>(info.type);
  device.compute_units = info.compute_units;
  device.global_memory_bytes = info.global_memory_bytes;
  device.usable = info.available && info.compiler_available ? 1 : 0;
  return device;
}

}  // namespace

const char* gpuprimes_version() { return gpuprimes::version(); }

gpuprimes_engine* gpuprimes_create() { return new (std::nothrow) gpuprimes_engine; }

void gpuprimes_destroy(gpuprimes_engine* engine) { delete engine; }

const char* gpuprimes_message(const gpuprimes_engine* engine) {
  return engine == nullptr ? "engine must not be NULL" : engine->message.data();
}

gpuprimes_status gpuprimes_set_device(gpuprimes_engine* engine, const char* device) {
  return guarded(engine, [&] {
    require(device, "device");
    engine->changed_options().device = device;
  });
}

gpuprimes_status gpuprimes_set_algorithm(gpuprimes_engine* engine, const char* algorithm) {
  return guarded(engine, [&] {
    require(algorithm, "algorithm");
    engine->changed_options().algorithm = algorithm_named(algorithm);
  });
}

gpuprimes_status gpuprimes_set_threads(gpuprimes_engine* engine, uint64_t threads) {
  return guarded(engine, [&] { engine->changed_options().threads = threads; });
}

gpuprimes_status gpuprimes_set_verify(gpuprimes_engine* engine, int verify) {
  return guarded(engine, [&] { engine->changed_options().verify = verify != 0; });
}

gpuprimes_status gpuprimes_set_progress(gpuprimes_engine* engine, gpuprimes_progress progress,
                                        void* context) {
  return guarded(engine, [&] {
    engine->changed_options().on_progress = [progress, context](const gpuprimes::Progress& state) {
      return progress == nullptr || progress(state.done, state.total, context) != 0;
    };
  });
}

gpuprimes_status gpuprimes_devices(gpuprimes_engine* engine, gpuprimes_device* devices, size_t capacity,
                                   size_t* count) {
  return guarded(engine, [&] {
    require(devices, "devices", capacity);
    require(count, "count");
    const gpuprimes::SystemInfo system = gpuprimes::system_info();
    *count = 0;
    for (const gpuprimes::PlatformInfo& platform : system.platforms) {
      for (const gpuprimes::DeviceInfo& info : platform.devices) {
        if (info.index < capacity) devices[info.index] = describe(platform, info);
        ++*count;
      }
    }
  });
}

gpuprimes_status gpuprimes_count(gpuprimes_engine* engine, uint64_t first, uint64_t last, uint64_t* count) {
  return guarded(engine, [&] {
    require(count, "count");
    *count = engine->opened().count({first, last});
  });
}

gpuprimes_status gpuprimes_nth(gpuprimes_engine* engine, uint64_t n, uint64_t after, uint64_t* prime) {
  return guarded(engine, [&] {
    require(prime, "prime");
    const std::optional<uint64_t> found = engine->opened().nth(n, after);
    if (!found) throw NoSuchPrime{};
    *prime = *found;
  });
}

gpuprimes_status gpuprimes_list(gpuprimes_engine* engine, uint64_t first, uint64_t last,
                                gpuprimes_receiver receive, void* context) {
  return guarded(engine, [&] {
    require(receive, "receive");
    engine->opened().list({first, last}, [&](std::span<const uint64_t> block) {
      if (receive(block.data(), block.size(), context) == 0) {
        throw Error(ErrorKind::cancelled, "the receiver cancelled the listing");
      }
    });
  });
}

gpuprimes_status gpuprimes_primes(gpuprimes_engine* engine, uint64_t first, uint64_t last, uint64_t* primes,
                                  size_t capacity, size_t* count) {
  return guarded(engine, [&] {
    require(primes, "primes", capacity);
    require(count, "count");
    *count = 0;
    const auto store = [&](std::span<const uint64_t> block) {
      std::copy(block.begin(), block.end(), primes + *count);
      *count += block.size();
    };
    engine->opened().list({first, last}, store, {}, capacity);
  });
}

gpuprimes_status gpuprimes_is_prime(gpuprimes_engine* engine, const uint64_t* numbers, size_t count,
                                    uint8_t* flags) {
  return guarded(engine, [&] {
    require(numbers, "numbers", count);
    require(flags, "flags", count);
    const std::vector<uint8_t> found = engine->opened().is_prime({numbers, count});
    std::copy(found.begin(), found.end(), flags);
  });
}

gpuprimes_status gpuprimes_factor(gpuprimes_engine* engine, const uint64_t* numbers, size_t count,
                                  uint64_t* factors, size_t capacity, size_t* starts) {
  return guarded(engine, [&] {
    require(numbers, "numbers", count);
    require(factors, "factors", capacity);
    require(starts, "starts");
    const gpuprimes::Factorizations found = engine->opened().factor({numbers, count});
    std::copy(found.starts.begin(), found.starts.end(), starts);
    if (found.factors.size() > capacity) {
      throw Error(ErrorKind::invalid_argument,
                  "factors needs a capacity of at least " + std::to_string(found.factors.size()));
    }
    std::copy(found.factors.begin(), found.factors.end(), factors);
  });
}
