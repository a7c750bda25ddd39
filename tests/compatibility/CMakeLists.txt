# One program, built against the kept headers of release 1.0 and against today's. Both use today's library.
foreach(headers released current)
  add_executable(client_${headers} client.cpp)
  target_link_libraries(client_${headers} PRIVATE gpuprimes::gpuprimes Threads::Threads)
  target_compile_options(client_${headers} PRIVATE -O0 -Wno-invalid-offsetof)
endforeach()
target_include_directories(client_released BEFORE PRIVATE headers-1.0)
set_target_properties(client_released PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_python_tests(checkpoints_1 library_1)
