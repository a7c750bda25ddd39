#include "cli/program.hpp"

int main(int argc, char** argv) { return gpuprimes::cli::run_program(argc, argv, nullptr); }
