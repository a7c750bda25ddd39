#pragma once

// With base 2, Jim Sinclair's set: no composite below 2^64 is a strong probable prime to all seven.
#define FURTHER_BASES 325, 9375, 28178, 450775, 9780504, 1795265022

// The same with these below 3317044064679887385961981, as Sorenson and Webster showed.
#define FURTHER_WIDE_BASES 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41
#define FIRST_UNPROVEN_LOW 0x51adc5b22410a5fdUL
#define FIRST_UNPROVEN_HIGH 0x2be69UL
