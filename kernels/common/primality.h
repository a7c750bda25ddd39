#pragma once

// With base 2, Jim Sinclair's set: no composite below 2^64 is a strong probable prime to all seven.
#define FURTHER_BASES 325, 9375, 28178, 450775, 9780504, 1795265022
