#include "opencl/variants.hpp"

#include <exception>

#include <fmt/format.h>

#include "opencl/device_notes.hpp"

namespace gpuprimes::opencl {

namespace {

size_t try_in_turn(Device& device, const std::string& file, std::span<const Variant> variants,
                   const std::string& subject, const std::function<void(const std::string&)>& warn) {
  const std::optional<std::string> noted = read_note(device.found(), subject, kFailureMemory);
  const size_t found =
      static_cast<size_t>(std::ranges::find(variants, noted, &Variant::defines) - variants.begin());
  const size_t first = found < variants.size() ? found : 0;

  std::exception_ptr failure;
  bool spoiled = false;
  std::optional<uint64_t> largest_group;
  for (size_t index = first; index < variants.size(); ++index) {
    const Variant& variant = variants[index];
    if (largest_group ? variant.group_size > *largest_group : failure && variant.only_for_small_groups)
      continue;
    try {
      const Program program = device.program(file, variant.check, variant.defines);
      const uint64_t limit = device.largest_group(program);
      // Some drivers take more than they say, so a size that leaves no choice is for the launch to refuse.
      if (variant.group_size > limit && variants.back().group_size <= limit)
        throw GroupTooLarge(device.label(), limit);
      if (failure) write_note(device.found(), subject, variant.defines);
      if (spoiled && warn) {
        warn(
            fmt::format("{} cannot run the fastest form of {}, so a more cautious one is used; a newer "
                        "driver may help",
                        device.label(), file));
      }
      return index;
    } catch (const GroupTooLarge& error) {
      failure = std::current_exception();
      largest_group = error.largest_group != 0 ? error.largest_group : variant.group_size / 2;
    } catch (const OutOfMemory&) {
      throw;
    } catch (const Error&) {
      failure = std::current_exception();
      spoiled = true;
    }
  }
  std::rethrow_exception(failure);
}

}  // namespace

ChosenVariant first_working_variant(Device& device, const std::string& file,
                                    std::span<const Variant> variants,
                                    const std::function<void(const std::string&)>& warn) {
  std::string subject = "a choice for " + file;
  for (const Variant& variant : variants) subject += ", " + variant.defines;
  ChosenVariant chosen;
  device.prepare([&] {
    if (!device.findings().contains(subject)) {
      const size_t index = try_in_turn(device, file, variants, subject, warn);
      device.findings()[subject] = index;
    }
    chosen.index = device.findings()[subject];
    chosen.program = device.program(file, variants[chosen.index].check, variants[chosen.index].defines);
  });
  return chosen;
}

}  // namespace gpuprimes::opencl
