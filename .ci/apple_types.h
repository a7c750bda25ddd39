// Takes the place of glibc's unsigned types. On macOS uint64_t is unsigned long long, and size_t is not.
#define _BITS_STDINT_UINTN_H 1
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;

#include <stdint.h>
#undef UINT64_MAX
#define UINT64_MAX 18446744073709551615ULL

// So that the code for it is compiled.
#define F_FULLFSYNC 51
