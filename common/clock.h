/* The monotonic clock. */
#ifndef SL_CLOCK_H
#define SL_CLOCK_H

#include <stdint.h>
#include <time.h>

enum {
    SL_NS_PER_MS = 1000000,
    SL_NS_PER_SECOND = 1000000000,
};

static inline uint64_t sl_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SL_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static inline uint64_t sl_now_ms(void) {
    return sl_now_ns() / SL_NS_PER_MS;
}

#endif
