#pragma once

#include "gpuprimes/cluster.hpp"

namespace gpuprimes::cli {

/// Takes over Ctrl-C and its kin. Call it before any other thread starts; later calls do nothing.
void prepare_signals();

/// The whole program, which returns its exit code. With a cluster, its peers share the work.
int run_program(int argc, char** argv, Cluster* cluster);

}  // namespace gpuprimes::cli
