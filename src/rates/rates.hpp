// What each step of each algorithm costs. Every estimate of time is made from this table.
//
// A row has three figures: for one core of the host engine, for one core under an OpenCL driver, and for a
// whole GPU. They are nanoseconds unless the row says otherwise, and 0 where a machine has no such step. They
// were measured on an H100 or H200, which agree within a tenth, and the Xeon beside it. Another GPU's figures
// are scaled by its speed at the row's limit (runtime/speed_check.hpp). The host's kWordConfirmation and
// kWordScan are scaled from an EPYC's. `scripts/cliffs` shows where the rates mislead.
#pragma once

#include "rates/machine.hpp"

namespace gpuprimes::rates {

// clang-format off

// The machines themselves.
inline constexpr Rate kStart                {0,      0,      3.5e8};  // finding, opening and closing a GPU
inline constexpr Rate kComputeUnits         {1,      1,      132};  // a number
inline constexpr Rate kLocalWords           {114688, 49152,  57344};  // a number, of 32 bits each
inline constexpr Rate kCheckMark            {1.3,    0,      3.55e-4};  // the three parts of the speed check
inline constexpr Rate kCheckProduct         {0.53,   0,      1.7e-4};
inline constexpr Rate kCheckByte            {0,      0,      0.0227};

// Testing one number. A step is one bit of a test to base 2.
inline constexpr Rate kWordStep             {3.5,    5,      1.7e-3, Limit::products};  // below 2^64
inline constexpr Rate kRoomyWordStep        {3.5,    5,      1.45e-3, Limit::products};  // below 2^64 / 9
inline constexpr Rate kWideStep             {9,      12,     3.6e-3, Limit::products};  // on a device, of 3 limbs
inline constexpr Rate kWordConfirmation     {3,      3,      3};   // a prime's further tests, in tests to base 2
inline constexpr Rate kProvenConfirmation   {13,     20,     20};  // the same from 2^64 to 3.3e24
inline constexpr Rate kProbableConfirmation {3.5,    4,      4};   // the same from there on
inline constexpr Rate kBigBit               {5,      40,     3e-3,   Limit::products};  // from 2^128 on: for each bit,
inline constexpr Rate kBigCube              {4e-5,   2e-3,   2e-7,   Limit::products};  // and for their number cubed
inline constexpr Rate kWithoutIfma          {7};  // so many times those two
inline constexpr Rate kBigWait              {0,      0,      2.6};  // one test alone, for that number squared
inline constexpr Rate kBigConfirmation      {2.2,    3,      3};
inline constexpr Rate kProof                {1e6};

// Given numbers.
inline constexpr Rate kBatchStart           {0,      0,      2e6};
inline constexpr Rate kGivenNumber          {30,     30,     0};  // dividing it by the first primes
inline constexpr Rate kGivenByte            {0,      0,      0.125,  Limit::bus};
inline constexpr Rate kFactoredNumber       {120,    120,    18};
inline constexpr Rate kFactoringWeight      {6000,   6000,   7,      Limit::products};  // see factoring_weight
inline constexpr Rate kFactoringRound       {0,      0,      5e4};  // of that weight, while a GPU is not full
inline constexpr Rate kWordRounds           {0,      0,      3e6};  // the most that such rounds take
inline constexpr Rate kWideRounds           {0,      0,      3.5e7};

// Factoring a big number. The first two are for a product in a curve.
inline constexpr Rate kCurveStep            {1.3,    1.5,    1.2};  // in steps of its test to base 2
inline constexpr Rate kCurveProduct         {1,      0,      8e-3,   Limit::products};  // more, for its operands
inline constexpr Rate kQuadraticSieve       {4e7};  // of a number of 160 bits

// A scan's results.
inline constexpr Rate kVisit                {2};  // of a prime that is looked at by itself
inline constexpr Rate kWrite                {2.5,    0,      0.35,   Limit::bus};  // of a number in a list
inline constexpr Rate kNumberedLine         {28,     10,     9};  // on a core of the host, which may sieve too
inline constexpr Rate kGapRow               {10};  // on the host's threads
inline constexpr Rate kTableRow             {30};  // the same, which mostly wait for each other
inline constexpr Rate kOrder                {0,      0,      1.5e-4, Limit::marks};  // for each number scanned

// A scan by trial division.
inline constexpr Rate kTrialStart           {0,      5e5,    1e6};
inline constexpr Rate kTrialRoot            {0.5,    4,      2};  // for each number up to the root
inline constexpr Rate kTrialNumber          {3,      1,      0.02,   Limit::products};
inline constexpr Rate kTrialDivision        {3,      0.4,    1.5e-4, Limit::products};
inline constexpr Rate kTrialResult          {0,      10,     6};  // which the host puts in order

// A scan by the primality test, after a sieve by small primes.
inline constexpr Rate kTestStart            {0,      3e6,    3.5e6};
inline constexpr Rate kPresieve             {3,      0.45,   4.5e-4, Limit::marks};  // for each number
inline constexpr Rate kWordScan             {30,     60,     0.12,   Limit::products};  // its tests below 2^64
inline constexpr Rate kSparseWord           {130};  // for each number of a sparse class
inline constexpr Rate kSparseWide           {500};

// A scan by the sieve. The host's tuned sieve has rates of its own in sieve/host, by which it picks its wheel.
inline constexpr Rate kSieveStart           {0,      3e6,    2e6};
inline constexpr Rate kSieveRoot            {0.4,    1,      1};  // making the primes, for each number up to the root
inline constexpr Rate kSieveNumber          {0.22,   0.22,   9e-5,   Limit::marks};  // on the host, by the plain sieve
inline constexpr Rate kSieveDepth           {0.115,  0.115};  // more for each number, times ln(root) - 10.6
inline constexpr Rate kPlainRoot            {0.9};  // the plain sieve's kSieveRoot
inline constexpr Rate kLocalRoot            {0,      0,      7.7e-12, Limit::marks};  // more for each, times the root
inline constexpr Rate kLargeNumber          {0,      0,      4e-4,   Limit::marks};  // with primes in global memory
inline constexpr Rate kLargeDepth           {0,      0,      7e-4,   Limit::marks};  // more, times (root / 1e9)^0.4
inline constexpr Rate kLargeRoot            {0,      0,      2e-3,   Limit::marks};  // their kSieveRoot

// The same above 2^64.
inline constexpr Rate kWideSieveStart       {0,      1e7,    1e7};
inline constexpr Rate kWideWindow           {0,      2e8,    2e9};  // a number of numbers
inline constexpr Rate kWideRoot             {0.8,    0.25,   1.5e-4, Limit::marks};
inline constexpr Rate kWidePlainRoot        {2.5};
inline constexpr Rate kWideVisit            {0,      0.8,    3.5e-4, Limit::products};  // of those primes, in a window
inline constexpr Rate kWideNumber           {0,      2,      8e-4,   Limit::marks};

// Jumping over gaps, and the search for the pseudoprimes that could hide one.
inline constexpr Rate kJumpStart            {1e6,    1e7,    1e7};
inline constexpr Rate kJumpPlane            {0.04,   0.04,   3e-5,   Limit::marks};  // for each number and plane
inline constexpr Rate kOrderStart           {2e6,    2e6,    2e7};
inline constexpr Rate kOrderOfTwo           {2500,   2500,   0.6,    Limit::products};  // modulo one prime
inline constexpr Rate kOrderDepth           {0,      0,      1e-11,  Limit::products};  // more, times the root

// The wheel search. wheel/block.hpp explains its words.
inline constexpr Rate kWheelStart           {3e5,    3e6,    3e6};
inline constexpr Rate kBlock                {3e4,    5e5,    5e5};
inline constexpr Rate kLongestBlock         {2.5e8,  2.5e8,  8e8};  // a longer one would gain little
inline constexpr Rate kListedPrime          {1,      1,      1};    // for each number up to the depth, once
inline constexpr Rate kColumnPrime          {70,     50,     50};   // for each member of a block, on the host
inline constexpr Rate kLargePrime           {0,      200,    0.1,    Limit::products};  // the same on the device
inline constexpr Rate kColumnWord           {1,      1,      1};    // more of those two, for each word of a big number
inline constexpr Rate kLargeWord            {0,      15,     0.01,   Limit::products};
inline constexpr Rate kColumn               {300,    100,    0.15,   Limit::marks};
inline constexpr Rate kColumnBit            {0.012,  0.15,   4e-5,   Limit::marks};
inline constexpr Rate kTableBit             {0.003,  0.012,  4.6e-6, Limit::marks};
inline constexpr Rate kLoneWord             {0,      2,      45};  // one read alone, in words read together
inline constexpr Rate kColumnVisit          {8,      6,      5e-4,   Limit::marks};  // by a prime, for each member
inline constexpr Rate kColumnMark           {1,      1.5,    2.2e-4, Limit::marks};
inline constexpr Rate kLargeVisit           {0,      20,     4e-3,   Limit::marks};  // of a unit, for each two members
inline constexpr Rate kLargeMark            {0,      2,      5e-4,   Limit::marks};
inline constexpr Rate kCandidate            {15,     15,     0.02,   Limit::marks};
inline constexpr Rate kTalliedMatch         {8,      2.7,    2.7};   // on the host, which fetches it
inline constexpr Rate kClassedMatch         {5,      5,      0.05,   Limit::marks};  // counted where it is: an estimate
inline constexpr Rate kListedMatch          {25,     8,      8};     // fetched and sorted by the host
inline constexpr Rate kKeptMatch            {0,      40,     0.3,    Limit::bus};  // sorted on the device
inline constexpr Rate kDrawnStart           {100};  // of a random match, and as much again for each 512 bits
inline constexpr Rate kListedMember         {5};  // as text, on the host's threads

// Gourdon's algorithm. The work of a count up to x is x^0.6.
inline constexpr Rate kGourdonStart         {1.5e6,  1e7,    7e6};
inline constexpr Rate kGourdonWork          {0.95,   3,      1.3e-3, Limit::marks};
inline constexpr Rate kGourdonRoot          {0,      0,      0.03,   Limit::marks};  // for each number up to the root
inline constexpr Rate kClassStart           {2000};  // for each class and result
inline constexpr Rate kWeighted             {2.4,    2.4,    2.4};   // these four are in plain counts
inline constexpr Rate kWeightedResult       {0.2,    0.6,    0.6};
inline constexpr Rate kWeightedClass        {0.032,  0.02,   0.02};
inline constexpr Rate kWeightedPair         {0.002,  0.01,   0.01};  // of a class and a result

// clang-format on

}  // namespace gpuprimes::rates
