# Quick by default. GPUPRIMES_FULL_SIZE=1 adds sizes that need a GPU.
add_executable(big_tests arithmetic_test.cpp curves_test.cpp device_tester_test.cpp doubles_test.cpp
                         half_powers_test.cpp)
target_link_libraries(big_tests PRIVATE gpuprimes_core GTest::gtest_main GMP::GMP OpenCL::OpenCL)

add_test(NAME big_tests.device COMMAND big_tests --gtest_filter=-*.Simulated*)
set_tests_properties(big_tests.device PROPERTIES TIMEOUT 600 ENVIRONMENT
                                                 "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")

# Oclgrind compiles teams far sooner than PoCL does. It exits 0 whatever it finds.
find_program(OCLGRIND oclgrind REQUIRED)
add_test(NAME big_tests.oclgrind COMMAND sh -c [[
  rm -f oclgrind.log
  "$0" --data-races --check-api --log oclgrind.log "$1" '--gtest_filter=*.Simulated*' || exit
  head -n 60 oclgrind.log
  test ! -s oclgrind.log]] "${OCLGRIND}" $<TARGET_FILE:big_tests>)
set_tests_properties(big_tests.oclgrind PROPERTIES TIMEOUT 300 ENVIRONMENT
                                                   "GPUPRIMES_DEVICE=gpu;XDG_CACHE_HOME=/dev/null")
