#include <iostream>

#include <gpuprimes/gpuprimes.hpp>

int main() { std::cout << gpuprimes::Engine().count({0, 500'000}) << '\n'; }
