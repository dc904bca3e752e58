/* Timing requests. */
#ifndef CLI_STOPWATCH_H
#define CLI_STOPWATCH_H

#include "clock.h"
#include "table.h"

#include <math.h>

static inline double cli_now_us(void) {
    return (double)sl_now_ns() / 1e3;
}

/* One cell, to a tenth. */
static inline void cli_put_tenths(cli_table *table, double value) {
    cli_put_floats(table, &(float){(float)(round(10 * value) / 10)}, 1);
}

#endif
