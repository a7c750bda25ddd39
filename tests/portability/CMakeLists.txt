add_library(pose_layer MODULE pose_layer.cpp)
set_target_properties(pose_layer PROPERTIES CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY
                                                                          "${PROJECT_BINARY_DIR}")
target_compile_definitions(pose_layer PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_include_directories(pose_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})

add_python_tests(includes installing launchers names)
set_property(TEST portability.names APPEND PROPERTY ENVIRONMENT_MODIFICATION
                                                    "PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/tests/files")
