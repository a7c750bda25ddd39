file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(wheel_tests ${sources})
target_include_directories(wheel_tests PRIVATE ../device)
target_link_libraries(wheel_tests PRIVATE gpuprimes_core GTest::gtest_main "${PRIMESIEVE_LIBRARY}" "${GMP_LIBRARY}")

add_test(NAME wheel.device COMMAND wheel_tests)
add_test(NAME wheel.host COMMAND wheel_tests)
set_tests_properties(wheel.device PROPERTIES TIMEOUT 900 LABELS slow ENVIRONMENT
                                             "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
set_tests_properties(wheel.host PROPERTIES TIMEOUT 600 ENVIRONMENT "GPUPRIMES_DEVICE=host")
