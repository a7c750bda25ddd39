#pragma once
#include "common/shared.h"

// An interval is a 64-bit count for each class, and then a sum of this many such words.
#define SUM_WORDS CONSTANT(2)
#define MOST_CLASSES CONSTANT(4194304)
