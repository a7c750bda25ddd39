find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS bench/*.cpp commands/*.cpp input/*.cpp output/*.cpp syntax/*.cpp)
add_library(gpuprimes_cli STATIC ${cli_sources} interrupts.cpp program.cpp run.cpp
                                 os/process_$<IF:$<PLATFORM_ID:Windows>,windows,posix>.cpp)
target_include_directories(gpuprimes_cli PUBLIC ..)
target_link_libraries(gpuprimes_cli PUBLIC gpuprimes_core PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json
                                                                  fmt::fmt Threads::Threads)

add_executable(gpuprimes_program main.cpp)
target_link_libraries(gpuprimes_program PRIVATE gpuprimes_cli)
set_target_properties(gpuprimes_program PROPERTIES OUTPUT_NAME gpuprimes
                                                   RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_subdirectory(mpi)
