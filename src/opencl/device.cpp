#include "opencl/device.hpp"

#include <bit>

#include <fmt/format.h>

#include "core/wording.hpp"
#include "opencl/driver.hpp"
#include "opencl/kernel_source.hpp"
#include "opencl/pinned_pool.hpp"
#include "os/clock.hpp"
#include "os/signals.hpp"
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

// The compiler's log, joined into one line like every other message.
std::string build_log(const cl::Program& program, const cl::Device& device) {
  try {
    std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
    std::ranges::replace(log, '\n', ' ');
    return log;
  } catch (const cl::Error&) {
    return "";  // The failure to report is the build's.
  }
}

bool passes(const ProgramCheck& check, const Program& program) {
  try {
    return check(program);
  } catch (const WrongResult&) {
    return false;
  } catch (const ImpossibleResult&) {
    return false;
  }
}

}  // namespace

Device::Device(FoundDevice found, std::string label)
    : found_(std::move(found)), label_(std::move(label)), pinned_pool_(std::make_shared<PinnedPool>()) {
  const os::KeptSignalHandlers handlers;
  context_ = translate_errors(label_, [&] { return std::make_shared<cl::Context>(*found_.handle); });
}

uint32_t Device::largest_group() const {
  const DeviceInfo& info = found_.info;
  return checked_u32(
      std::bit_floor(std::min({info.max_work_group_size, info.max_work_item_sizes.at(0), size_t{1024}})));
}

uint64_t Device::largest_group(const cl::Kernel& kernel) const {
  if (traits().understates_group_limits) return largest_group();
  const uint64_t limit = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(*found_.handle);
  return std::clamp<uint64_t>(std::bit_floor(limit), 1, largest_group());
}

uint64_t Device::largest_group(const Program& program) const {
  uint64_t largest = largest_group();
  if (traits().understates_group_limits) return largest;
  translate_errors(label_, [&] {
    std::vector<cl::Kernel> kernels;
    program->createKernels(&kernels);
    for (const cl::Kernel& kernel : kernels) largest = std::min(largest, largest_group(kernel));
  });
  return largest;
}

void Device::prepare(const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  const Stopwatch stopwatch;
  const double earlier_seconds = build_seconds_;
  try {
    work();
  } catch (...) {
    build_seconds_ = earlier_seconds + stopwatch.seconds();
    throw;
  }
  build_seconds_ = earlier_seconds + stopwatch.seconds();
}

void Device::note_wait_for_launch(const LaunchPace& kernel, uint64_t group_size, uint64_t groups,
                                  double seconds) {
  const std::lock_guard lock(mutex_);
  if (launch_sizes_.emplace(&kernel, group_size, bit_length(groups)).second) build_seconds_ += seconds;
}

Program Device::program(const std::string& file, const ProgramCheck& check, const std::string& defines) {
  const std::lock_guard lock(mutex_);
  const std::string key = defines.empty() ? file : file + " " + defines;
  if (bad_programs_.contains(key)) throw BadProgram(bad_programs_.at(key));
  try {
    if (!programs_.contains(key)) prepare([&] { build(key, file, check, defines); });
  } catch (const BadProgram& error) {
    bad_programs_.emplace(key, error);
    throw;
  }
  return programs_.at(key);
}

void Device::build(const std::string& key, const std::string& file, const ProgramCheck& check,
                   const std::string& defines) {
  const os::KeptSignalHandlers handlers;
  const std::string source = kernel_source(file);
  // Without -w some drivers print their count of warnings on standard error.
  const std::string options =
      fmt::format("-cl-std=CL1.2 -w -DPRECISE_NATIVE_RECIP={:d} -DSHORT_MULTIPLIER={:d} {}",
                  traits().precise_native_recip, traits().short_multiplier, defines);
  const std::string cache_name =
      "kernels/" +
      hash_text(fmt::format("2\n{}\n{}\n{}\n{}\n{}\n{}", found_.platform_version, found_.info.name,
                            found_.info.version, found_.info.driver_version, options, source));
  if (const Program cached = load_cached(cache_name, options)) {
    programs_[key] = cached;
    return;
  }
  // Store the program before checking it, because the check requests it like any other work.
  const Program program = programs_[key] = compile(source, options);
  try {
    if (!passes(check, program)) {
      throw BadProgram(
          fmt::format("{} as compiled for {} gives wrong answers, so it is not used; update the driver, or "
                      "choose another {}",
                      file, label_, wording.device));
    }
  } catch (...) {
    programs_.erase(key);
    throw;
  }
  store_binary(cache_name, *program);
}

Program Device::built_program(const std::string& file) {
  const std::lock_guard lock(mutex_);
  ASSERT(programs_.contains(file));  // or its kernels would run unchecked
  return programs_[file];
}

LaunchPace& Device::pace(const Program& program, std::string_view kernel) {
  const std::lock_guard lock(mutex_);
  const double cores = traits().least_cores_per_unit * static_cast<double>(compute_units());
  return paces_.try_emplace({program, kernel}, cores).first->second;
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
    const cl_int status = clBuildProgram(program->get(), 0, nullptr, options.c_str(), nullptr, nullptr);
    if (status == CL_OUT_OF_HOST_MEMORY) throw_driver_error(label_, "clBuildProgram", status);
    if (status != CL_SUCCESS) {
      throw BadProgram(
          fmt::format("clBuildProgram failed on {} with error {}; update its driver, see that its cache "
                      "folder can be written, or choose another {}. Its log: {}",
                      label_, status, wording.device, build_log(*program, *found_.handle)));
    }
    return program;
  });
}

}  // namespace gpuprimes::opencl
