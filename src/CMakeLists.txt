find_path(OPENCL_CLHPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.cl" "${PROJECT_SOURCE_DIR}/kernels/*.h")
add_custom_command(
  OUTPUT embedded_kernels.cpp
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/kernels" -DOUTPUT=embedded_kernels.cpp
          -P "${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake"
  DEPENDS ${kernel_files} "${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake"
  VERBATIM)

include("${PROJECT_SOURCE_DIR}/cmake/KernelHeaders.cmake")
write_kernel_headers("${PROJECT_SOURCE_DIR}/kernels" "${CMAKE_CURRENT_BINARY_DIR}/kernels")

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
if(WIN32)
  list(FILTER library_sources EXCLUDE REGEX "^(cli|python)/|_posix[.]cpp$")
  add_compile_definitions(NOMINMAX=1)
else()
  list(FILTER library_sources EXCLUDE REGEX "^(cli|python)/|_windows[.]cpp$")
endif()

# The program and the tests link this statically, so they start fast and run from anywhere.
add_library(gpuprimes_core STATIC ${library_sources} embedded_kernels.cpp)
set_target_properties(gpuprimes_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(gpuprimes_core PUBLIC "${PROJECT_SOURCE_DIR}/include" . "${PROJECT_SOURCE_DIR}/kernels"
                                                 "${CMAKE_CURRENT_BINARY_DIR}/kernels")
target_include_directories(gpuprimes_core SYSTEM PRIVATE "${OPENCL_CLHPP_INCLUDE_DIR}" "${XXHASH_INCLUDE_DIR}")
target_compile_definitions(
  gpuprimes_core PRIVATE GPUPRIMES_BUILDING "GPUPRIMES_VERSION=\"${PROJECT_VERSION}\"" CL_HPP_ENABLE_EXCEPTIONS
                         CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
target_link_libraries(gpuprimes_core PRIVATE OpenCL::OpenCL fmt::fmt GMP::GMP Threads::Threads)

# The same objects again, as the library that other projects link.
add_library(gpuprimes SHARED $<TARGET_OBJECTS:gpuprimes_core>)
add_library(gpuprimes::gpuprimes ALIAS gpuprimes)
# The SONAME counts changes of the binary interface.
set_target_properties(gpuprimes PROPERTIES VERSION 2.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH} SOVERSION 2 LINKER_LANGUAGE CXX)
target_compile_features(gpuprimes INTERFACE cxx_std_20)
target_include_directories(gpuprimes INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                               "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(gpuprimes PRIVATE OpenCL::OpenCL fmt::fmt GMP::GMP Threads::Threads)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  # Hidden visibility alone would still export the standard library's template instances.
  set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
  target_link_options(gpuprimes PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(gpuprimes PROPERTIES LINK_DEPENDS "${exports}")
endif()

if(GPUPRIMES_PROGRAMS)
  add_subdirectory(cli)
endif()
if(GPUPRIMES_PYTHON)
  add_subdirectory(python)
endif()
