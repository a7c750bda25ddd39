file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cli_tests ${sources})
target_include_directories(cli_tests PRIVATE ..)
target_compile_definitions(cli_tests PRIVATE "BUILT_PROGRAM=\"$<TARGET_FILE:gpuprimes_program>\"")
target_link_libraries(cli_tests PRIVATE gpuprimes_cli GTest::gtest_main "${PRIMESIEVE_LIBRARY}")
add_dependencies(cli_tests gpuprimes_program)

add_test(NAME cli COMMAND cli_tests)
set_tests_properties(cli PROPERTIES TIMEOUT 900 ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
