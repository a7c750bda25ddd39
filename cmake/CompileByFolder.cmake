# Compiles each folder of src as one file, so that its headers are read once. Pass it as
# CMAKE_PROJECT_INCLUDE. It hides missing includes, so plain CMake does without it.
function(compile_by_folder)
  # Joining files changes what is inlined, which slows hot loops by up to 6%. So a release joins only these folders.
  set(joined ".")
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    set(joined "^(api.*|bench|big_factors|gap_jumps|gourdon|.*/device|maintain|opencl|plan|questions|runtime.*|syntax|wheel)$")
  endif()
  foreach(target gpuprimes_core gpuprimes_cli)
    if(NOT TARGET ${target})
      continue()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # GCC takes an included source file for a header, whose private types would differ between its users.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    get_target_property(target_folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      get_filename_component(folder "${source}" DIRECTORY)
      if(folder MATCHES "${joined}" AND NOT IS_ABSOLUTE "${folder}")
        string(MAKE_C_IDENTIFIER "${folder}" group)
        set_source_files_properties("${target_folder}/${source}" TARGET_DIRECTORY ${target}
                                    PROPERTIES UNITY_GROUP ${group})
      endif()
    endforeach()
  endforeach()
endfunction()

cmake_language(DEFER CALL compile_by_folder)
