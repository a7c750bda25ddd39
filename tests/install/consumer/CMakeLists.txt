# Another project that uses gpuprimes: from the repository at URL if that is set, or else as installed.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(URL)
  include(FetchContent)
  FetchContent_Declare(gpuprimes GIT_REPOSITORY "${URL}" GIT_TAG main)
  FetchContent_MakeAvailable(gpuprimes)
else()
  find_package(gpuprimes 1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE gpuprimes::gpuprimes)
