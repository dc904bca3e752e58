/* The multiplier of Fibonacci hashing. */
#ifndef SL_GOLDEN_RATIO_H
#define SL_GOLDEN_RATIO_H

#include <stdint.h>

/* 2^64 over the golden ratio. Multiplying by it spreads any difference into the high bits. */
#define SL_GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

#endif
