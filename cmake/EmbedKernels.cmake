# Run as a script: writes OUTPUT, a C++ file that holds every .cl and .h file under FOLDER.
file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*.cl" "${FOLDER}/*.h")
set(arrays "")
set(entries "")
foreach(name IN LISTS names)
  # Bytes, not string literals, whose length some compilers limit.
  file(READ "${FOLDER}/${name}" hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(MAKE_C_IDENTIFIER "${name}" id)
  string(APPEND arrays "const char ${id}[] = {${bytes}};\n")
  string(APPEND entries "  if (name == \"${name}\") return {${id}, sizeof ${id}};\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"opencl/kernel_source.hpp\"
namespace gpuprimes::opencl {
namespace {
${arrays}}
std::string_view embedded_kernel_file(std::string_view name) {
${entries}  return {};
}
}
")
