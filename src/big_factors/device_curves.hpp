// Both stages of the elliptic curve method on a device, for one big number or for many.
//
// The host writes a curve as a list of products, and every team of work-items takes that list with a curve
// and a modulus of its own. The host then looks for divisors in what the curves have gathered, so no fault of
// a device can make one up.
#pragma once

#include "big_factors/curve_schedule.hpp"
#include "big_tests/shape.hpp"
#include "core/gmp.hpp"
#include "opencl/queue.hpp"
#include "runtime/task.hpp"

namespace gpuprimes {

/// For each compute unit, so many work-items keep it busy. More would only make each curve slower.
inline constexpr opencl::ByKind<uint64_t> kCurveItemsPerUnit{.cpu = 8, .gpu = 256};

/// A checked program, and the shape to launch it with.
struct CurveProgram {
  /// For odd numbers from 2^64 on, of up to so many bits, which are at most kMostDeviceBits.
  static CurveProgram build(opencl::Device& device, const WorkerSettings& settings, size_t bits);
  /// With the first of these shapes that works.
  static CurveProgram build(opencl::Device& device, const WorkerSettings& settings,
                            std::span<const big_tests::Shape> shapes);

  big_tests::Shape shape;
  opencl::Program program;
  uint64_t curves_to_fill = 1;
};

class DeviceCurves {
 public:
  DeviceCurves(opencl::Queue& queue, CurveProgram program, uint64_t threads)
      : queue_(queue), program_(std::move(program)), threads_(threads) {}

  /// Tries a wave on each number, and gives a proper divisor of each, or 1. Waves with different seeds have
  /// different curves.
  std::vector<Integer> search(std::span<const Integer> numbers, Wave wave, uint64_t seed);
  /// The device's part of that. It gives the number itself if every curve that met a factor met them all.
  std::vector<Integer> take_wave(std::span<const Integer> numbers, Wave wave, uint64_t seed);

 private:
  /// As many curves as fit the memory at once.
  struct Piece {
    std::span<const Integer> numbers;
    Wave wave;
    uint64_t first_sigma;
  };

  /// Returns register 0, as the kernel lays it out.
  std::vector<uint32_t> gather(const Piece& piece);
  void find_divisors(const Piece& piece, std::span<const uint32_t> gathered,
                     std::span<Integer> divisors) const;

  opencl::Queue& queue_;
  CurveProgram program_;
  uint64_t threads_;
  opencl::Buffer<uint64_t> numbers_, steps_;
  opencl::Buffer<uint32_t> registers_;
};

}  // namespace gpuprimes
