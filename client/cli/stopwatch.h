/* Timing requests. */
#ifndef CLI_STOPWATCH_H
#define CLI_STOPWATCH_H

#include "table.h"

#include <math.h>
#include <time.h>

static inline double cli_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + (double)now.tv_nsec / 1e3;
}

/* One cell, to a tenth. */
static inline void cli_put_tenths(cli_table *table, double value) {
    cli_put_floats(table, &(float){(float)(round(10 * value) / 10)}, 1);
}

#endif
