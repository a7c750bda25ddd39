#include "opencl/device.hpp"

#include <bit>

#include <fmt/format.h>

#include "core/wording.hpp"
#include "opencl/driver.hpp"
#include "opencl/kernel_source.hpp"
#include "opencl/pinned_pool.hpp"
#include "os/clock.hpp"
#include "storage/sealed_file.hpp"

namespace gpuprimes::opencl {
namespace {

void store_binary(const std::string& cache_name, const cl::Program& program) {
  const std::optional<std::filesystem::path> file = cache_file(cache_name);
  if (!file) return;
  try {
    const std::vector<unsigned char> binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
    if (!binary.empty()) write_cache_file(*file, seal({binary.begin(), binary.end()}));
  } catch (const std::exception&) {
    // The cache only saves time: a read-only or full disk must not cost the answer.
    return;
  }
}

}  // namespace

Device::Device(FoundDevice found, std::string label)
    : found_(std::move(found)), label_(std::move(label)), pinned_pool_(std::make_shared<PinnedPool>()) {
  context_ = translate_errors(label_, [&] { return std::make_shared<cl::Context>(*found_.handle); });
}

uint32_t Device::largest_group() const {
  const DeviceInfo& info = found_.info;
  return narrow(
      std::bit_floor(std::min({info.max_work_group_size, info.max_work_item_sizes.at(0), size_t{1024}})));
}

Program Device::program(const std::string& file, const std::string& defines,
                        const std::function<void(const Program&)>& check) {
  const std::lock_guard lock(mutex_);
  const std::string key = file + " " + defines;
  if (programs_.contains(key)) return programs_[key];

  const Stopwatch stopwatch;
  const double earlier_seconds = build_seconds_;
  const std::string source = kernel_source(file);
  // Without -w some drivers print their count of warnings on standard error.
  const std::string options =
      fmt::format("-cl-std=CL1.2 -w -DPRECISE_NATIVE_RECIP={:d} {}", traits().precise_native_recip, defines);
  const std::string cache_name =
      "kernels/" +
      hash_text(fmt::format("1\n{}\n{}\n{}\n{}\n{}\n{}", found_.platform_version, found_.info.name,
                            found_.info.version, found_.info.driver_version, options, source));
  Program program = load_cached(cache_name, options);
  if (!program) {
    program = compile(source, options);
    if (check) check(program);
    store_binary(cache_name, *program);
  }
  build_seconds_ = earlier_seconds + stopwatch.seconds();
  return programs_[key] = program;
}

Program Device::load_cached(const std::string& cache_name, const std::string& options) const {
  const std::optional<std::filesystem::path> file = cache_file(cache_name);
  // Drivers can crash on a damaged binary, so it never reaches them.
  const std::optional<std::string> binary = file ? unseal(read_file(*file).value_or("")) : std::nullopt;
  if (!binary) return nullptr;
  try {
    Program program = std::make_shared<cl::Program>(*context_, std::vector{*found_.handle},
                                                    cl::Program::Binaries{{binary->begin(), binary->end()}});
    program->build(options.c_str());
    return program;
  } catch (const cl::Error&) {
    return nullptr;
  }
}

Program Device::compile(const std::string& source, const std::string& options) const {
  return translate_errors(label_, [&] {
    Program program = std::make_shared<cl::Program>(*context_, source);
    try {
      program->build(options.c_str());
    } catch (const cl::BuildError& error) {
      const cl::BuildLogType logs = error.getBuildLog();
      throw Error(
          ErrorKind::device_failed,
          fmt::format("clBuildProgram failed on {} with error {}; update its driver, see that its cache "
                      "folder can be written, or choose another {}. Its log:\n{}",
                      label_, error.err(), wording.device, logs.empty() ? "" : logs.front().second));
    }
    return program;
  });
}

}  // namespace gpuprimes::opencl
