# Shortens a build. Pass it as CMAKE_PROJECT_gpuprimes_INCLUDE, as the scripts do. It hides missing includes, so
# plain CMake does without it.
function(precompile_common_headers)
  set(headers <algorithm> <chrono> <cmath> <condition_variable> <deque> <filesystem> <fstream> <functional> <map>
              <memory> <mutex> <optional> <span> <sstream> <string> <thread> <vector>)
  foreach(target gpuprimes_core gpuprimes_cli)
    if(TARGET ${target})
      target_precompile_headers(${target} PRIVATE ${headers} <fmt/format.h>)
    endif()
  endforeach()
endfunction()

cmake_language(DEFER CALL precompile_common_headers)
