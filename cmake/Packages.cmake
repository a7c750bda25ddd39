# `cpack` makes a tarball, or a zip for Windows, and a .deb where dpkg's tools are. All leave out gpuprimes-mpi,
# which belongs with the MPI library of the cluster that it is built on.
if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR TGZ)
endif()
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};gpuprimes;Unspecified;/")
set(CPACK_PACKAGE_CONTACT "The gpuprimes authors")
set(CPACK_PACKAGE_DESCRIPTION "Lists, counts, sums, tests and factors primes below 2^128 on OpenCL devices or
on the host. Holds the program, the library and its headers.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Without a driver the host engine still answers.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
include(CPack)
