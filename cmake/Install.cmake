# What `cmake --install` gives. No installed file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS gpuprimes EXPORT gpuprimes)
if(WIN32)
  # That of fmt, where it is not static.
  install(FILES $<TARGET_RUNTIME_DLLS:gpuprimes> TYPE BIN)
endif()
install(DIRECTORY include/gpuprimes TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/gpuprimes")
install(EXPORT gpuprimes NAMESPACE gpuprimes:: FILE gpuprimesConfig.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(gpuprimesConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/gpuprimesConfigVersion.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH prefix_to_libraries "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH prefix_to_headers "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/gpuprimes.pc.in gpuprimes.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/gpuprimes.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# The program writes these from its own option definitions, so they cannot drift from them.
function(install_generated kind name destination)
  set(file "${PROJECT_BINARY_DIR}/generated/${name}")
  add_custom_command(
    OUTPUT "${file}"
    COMMAND gpuprimes_program --generate ${kind} > "${file}"
    DEPENDS gpuprimes_program
    VERBATIM)
  add_custom_target(gpuprimes_${kind} ALL DEPENDS "${file}")
  install(FILES "${file}" DESTINATION "${destination}")
endfunction()

if(TARGET gpuprimes_program)
  install(TARGETS gpuprimes_program)
  if(WIN32)
    install_gmp_for_windows()
  endif()
  if(NOT CMAKE_CROSSCOMPILING)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")
    install_generated(man gpuprimes.1 "${CMAKE_INSTALL_MANDIR}/man1")
    install_generated(bash gpuprimes "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
    install_generated(zsh _gpuprimes "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
  endif()
endif()

if(TARGET gpuprimes_mpi)
  install(TARGETS gpuprimes_mpi COMPONENT mpi)
endif()
