#pragma once
#include "common/shared.h"

#define LIMB_BITS CONSTANT(30)
// A modulus leaves so many of its limbs' bits unused.
#define SPARE_BITS CONSTANT(4)
#define LIMBS_FOR_BITS(bits) (((bits) + SPARE_BITS + LIMB_BITS - 1) / LIMB_BITS)
