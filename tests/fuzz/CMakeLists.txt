# The parsers are compiled again here, so that they run under the sanitizers in every build.
set(sources input/byte_source.cpp input/number_reader.cpp input/text_parser.cpp
            syntax/big_integer.cpp syntax/numbers.cpp syntax/words.cpp)
list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/src/cli/")
add_library(sanitized_parsers OBJECT ${sources})
set_target_properties(sanitized_parsers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(sanitized_parsers PUBLIC "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(sanitized_parsers PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(sanitized_parsers PUBLIC -Og)
target_link_libraries(sanitized_parsers PUBLIC fmt::fmt Threads::Threads)
# ThreadSanitizer cannot be combined with these.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  target_compile_options(sanitized_parsers PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(sanitized_parsers PUBLIC -fsanitize=address,undefined)
endif()

add_executable(fuzz_parsers fuzz_parsers.cpp)
target_link_libraries(fuzz_parsers PRIVATE sanitized_parsers gpuprimes_core "${GMP_LIBRARY}")
add_test(NAME fuzz COMMAND fuzz_parsers)
set_tests_properties(fuzz PROPERTIES TIMEOUT 300)
