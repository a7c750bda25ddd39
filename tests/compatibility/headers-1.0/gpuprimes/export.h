/* Marks the symbols that the shared library exports. Everything else is hidden. */
#pragma once

#if defined(_WIN32) && defined(GPUPRIMES_BUILDING)
#define GPUPRIMES_API __declspec(dllexport)
#elif defined(_WIN32)
#define GPUPRIMES_API
#else
#define GPUPRIMES_API __attribute__((visibility("default")))
#endif
