// Counts and sums, whole or by residue class and running total.
//
// A cell is the starts whose match ends in ((c - 1) * step, c * step], for some c; without a step there
// is one. A payload has, for each cell that its part touches, a 64-bit count for each class and then
// one 128-bit sum, which is 0 unless the question wants sums. Every worker cuts a chunk into the same
// parts, so that their payloads can be compared.
#pragma once

#include "scan/host_scan.hpp"
#include "scan/question.hpp"
#include "sieve/device/device_sieve.hpp"

namespace gpuprimes {

/// The cell of a start, counted from 0.
uint64_t tally_cell(const Question& question, uint64_t start);
uint64_t widest_tally_part(const Question& question);

void tally_on_host(const Question& question, HostScan& scan, Range range, const PartSink& sink);

class DeviceTally {
 public:
  static constexpr std::array<const char*, 1> kKernelFiles = {"reduce/tally.cl"};

  DeviceTally(const Question& question, DeviceSieve& sieve);
  void compute(Range range, const PartSink& sink);

 private:
  using Buffer = opencl::Buffer;

  std::vector<uint64_t> tally(Range part, uint64_t cells);

  const Question& question_;
  DeviceSieve& sieve_;
  opencl::Kernel<Buffer, Buffer, uint32_t, uint32_t, uint32_t, uint64_t, uint32_t, uint32_t, uint64_t,
                 uint32_t, uint32_t, uint32_t, Buffer>
      tally_;
  Buffer totals_;
};

}  // namespace gpuprimes
