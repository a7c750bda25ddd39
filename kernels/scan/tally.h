#pragma once
#include "common/shared.h"

// An interval is a 64-bit count for each class, and then, if wanted, a sum of this many such words.
#define SUM_WORDS CONSTANT(2)
#define BLOCK_ROWS CONSTANT(256)
#define RUN_PERIODS CONSTANT(255)  // what a byte can count
#define MOST_CLASSES CONSTANT(4194304)
