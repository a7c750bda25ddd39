#pragma once

#include "gpuprimes/cluster.hpp"

namespace gpuprimes::cli {

/// Takes over Ctrl-C and its kin, and words the library's advice. Call it before any other thread starts.
void prepare_process();

/// The whole program, which returns its exit code. With a cluster, its peers share the work.
int run_program(int argc, char** argv, Cluster* cluster);

}  // namespace gpuprimes::cli
