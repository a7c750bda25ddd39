if(NOT GPUPRIMES_MPI)
  return()
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3.0 QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  message(STATUS "No MPI library was found, so gpuprimes-mpi is left out")
  return()
endif()

add_executable(gpuprimes_mpi main.cpp launch.cpp mpi_cluster.cpp)
set_target_properties(gpuprimes_mpi PROPERTIES OUTPUT_NAME gpuprimes-mpi
                                               RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(gpuprimes_mpi PRIVATE gpuprimes_cli MPI::MPI_CXX Threads::Threads)
