// Joins a way of finding primes to a question's way of reducing them.
#pragma once

#include "scan/question.hpp"
#include "sieve/device/device_sieve.hpp"

namespace gpuprimes {

std::unique_ptr<Worker> make_host_worker(const Question& question, const WorkerSettings& settings);
std::unique_ptr<Worker> make_device_worker(const Question& question, opencl::Device& device,
                                           const WorkerSettings& settings);

/// Builds the sieve's program for a question, and says how to run it.
SieveJob plan_sieve(const Question& question, opencl::Device& device, const WorkerSettings& settings);

}  // namespace gpuprimes
