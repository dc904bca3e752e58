/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef TEST_RANDOM_H
#define TEST_RANDOM_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct rng {
    uint64_t state;
} rng;

/* SIGHTLINE_TEST_SEED replaces the seed. It is printed, so that a failure can be repeated. */
static inline rng rng_seeded(uint64_t seed) {
    const char *chosen = getenv("SIGHTLINE_TEST_SEED");
    rng random = {chosen ? strtoull(chosen, NULL, 10) : seed};
    printf("seed %llu\n", (unsigned long long)random.state);
    return random;
}

static inline uint64_t rng_next(rng *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* From 0 to limit - 1. */
static inline uint32_t rng_below(rng *random, size_t limit) {
    return (uint32_t)(rng_next(random) % limit);
}

static inline float rng_between(rng *random, double low, double high) {
    return (float)(low + (high - low) * (double)(rng_next(random) >> 11) * 0x1p-53);
}

#endif
