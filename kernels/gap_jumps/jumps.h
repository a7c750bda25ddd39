#pragma once
#include "sieve/planes.h"

// Less than a row spans, so that a jump ends in the next row at the latest.
#define LONGEST_JUMP CONSTANT(16384)
// The lengths of the numbers that are tested in doubles. Integers are faster for shorter ones.
#define FEWEST_BITS_IN_DOUBLES CONSTANT(62)
#define MOST_BITS_IN_DOUBLES CONSTANT(75)

// Places in the counts of big_jumps.cl. The last two are of one round, and the others of all so far.
#define SUSPECT_COUNT CONSTANT(0)
#define LANDING_COUNT CONSTANT(1)
#define PROPOSAL_COUNT CONSTANT(2)
#define UNFINISHED_COUNT CONSTANT(3)
