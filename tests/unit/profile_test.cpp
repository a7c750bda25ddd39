// Tuning profiles on a real device, in a cache folder of their own.
#include "sieve/device/profile.hpp"

#include <cstdlib>
#include <fstream>

#include <gtest/gtest.h>

#include "runtime/session.hpp"
#include "storage/sealed_file.hpp"

namespace gpuprimes {
namespace {

class Profile : public testing::Test {
 protected:
  void SetUp() override {
    std::string folder = std::filesystem::temp_directory_path() / "gpuprimes-profile-XXXXXX";
    folder_ = mkdtemp(folder.data());
    setenv("XDG_CACHE_HOME", folder_.c_str(), 1);
    device_ = session_.place().devices.at(0);
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::optional<SieveShape> load() {
    return load_profile(*device_, [&](const std::string& message) { warning_ = message; });
  }

  // Version 1 of the format, written out, so that no later release can stop reading it.
  void write_version_1(const std::string& driver, unsigned rows) const {
    const DeviceInfo& info = device_->found().info;
    write_cache_file(
        profile_file(*device_),
        seal("gpuprimes profile 1\ndevice " + info.name + "\ndriver " + driver + "\ncompute_units " +
             std::to_string(info.compute_units) + "\ngroup_size 2\nsegment_rows " + std::to_string(rows) +
             "\ngroup_limit 40\nteam_limit 500\nlocal_limit 70000\nwindow_bytes 65536\ngroups 9\n"));
  }

  Session session_{{.device = "cpu"}};
  opencl::Device* device_ = nullptr;
  std::filesystem::path folder_;
  std::string warning_;
};

TEST_F(Profile, Version1IsReadUsedAndWrittenAgain) {
  EXPECT_FALSE(load());
  write_version_1(device_->found().info.driver_version, 64);
  const SieveShape expected{2, 64, 40, 500, 70000, 65536, 9, false};
  EXPECT_EQ(load(), expected);
  EXPECT_EQ(candidate_shapes(*device_, {}, load()).front(), expected);
  const std::optional<std::string> before = read_file(profile_file(*device_));
  save_profile(*device_, expected);
  EXPECT_EQ(read_file(profile_file(*device_)), before);
  EXPECT_EQ(warning_, "");
}

// As `tune` of release 1.0 saved it, on a device that this one poses as.
TEST_F(Profile, OneFromRelease1IsFoundAndRead) {
  std::filesystem::create_directory(folder_ / "gpuprimes");
  std::filesystem::copy(KEPT_PROFILES, folder_ / "gpuprimes" / "profiles");
  opencl::FoundDevice found = device_->found();
  found.info.name = "pthread-skylake-avx512-AMD EPYC";
  found.info.driver_version = "3.1+debian";
  found.info.compute_units = 2;
  opencl::Device tuned(found, "tuned");
  device_ = &tuned;
  EXPECT_EQ(load(), SieveShape({1, 1024, 600, 1040, 4718592, 67108864, 16, false}));
  EXPECT_EQ(warning_, "");
}

TEST_F(Profile, StaleDamagedOrUnsoundOnesAreLeftOutWithAWarning) {
  write_version_1("an older one", 64);
  EXPECT_FALSE(load());
  EXPECT_NE(warning_.find("another driver"), std::string::npos);

  write_version_1(device_->found().info.driver_version, 0);
  EXPECT_FALSE(load());
  EXPECT_NE(warning_.find("damaged"), std::string::npos);

  warning_.clear();
  std::ofstream(profile_file(*device_)) << "junk";
  EXPECT_FALSE(load());
  EXPECT_NE(warning_.find("damaged"), std::string::npos);
}

}  // namespace
}  // namespace gpuprimes
