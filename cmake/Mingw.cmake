# Makes programs that start on any Windows 10 or 11: they need no DLL of the compiler, and load OpenCL.dll only
# when they first call it. This takes the place of find_package(OpenCL), so only the headers are needed.
add_link_options(-static)
# GCC spills AVX registers with instructions that need more alignment than Windows gives the stack.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wa$<COMMA>-muse-unaligned-vector-move>)

find_path(OpenCL_INCLUDE_DIR CL/cl.h REQUIRED)
file(READ "${OpenCL_INCLUDE_DIR}/CL/cl.h" declarations)
string(REGEX MATCHALL "\ncl[A-Z][A-Za-z0-9]+" functions "${declarations}")
list(REMOVE_DUPLICATES functions)
string(JOIN "" definition EXPORTS ${functions})
file(CONFIGURE OUTPUT OpenCL.def CONTENT "${definition}\n")

set(delayed_opencl "${PROJECT_BINARY_DIR}/libOpenCL-delayed.a")
if("${PROJECT_BINARY_DIR}/OpenCL.def" IS_NEWER_THAN "${delayed_opencl}")
  execute_process(
    COMMAND "${CMAKE_DLLTOOL}" --input-def OpenCL.def --dllname OpenCL.dll --output-delaylib "${delayed_opencl}"
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
endif()
add_library(OpenCL::OpenCL STATIC IMPORTED)
set_target_properties(OpenCL::OpenCL PROPERTIES IMPORTED_LOCATION "${delayed_opencl}"
                                                INTERFACE_INCLUDE_DIRECTORIES "${OpenCL_INCLUDE_DIR}")
