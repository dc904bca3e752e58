/* Timing rivals against each other. Anything that goes wrong ends the program. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <sightline/base.h>

#include <time.h>

__attribute__((format(printf, 1, 2))) _Noreturn void quit(const char *format, ...);
void must(sl_status status, const sl_error *error);
void *allocate(size_t count, size_t item_bytes);

/* Makes a new file, whose name replaces the XXXXXX in the path. */
void write_temporary(char *path, const void *bytes, size_t size);

double clock_ns(clockid_t clock);
double now_ns(void);
double thread_cpu_ns(void);

/* Sorts the values. A share of 0.5 gives the median. */
double percentile(double *values, size_t count, double share);

enum {
    MAX_RIVALS = 8
};

/* Each round prepares fresh queries, gives every rival a turn at them, and checks the answers. The
 * order of the turns rotates, and the first round only warms up. */
typedef struct comparison {
    void *state;
    size_t rounds;
    size_t rival_count;           /* Rival 0 is Sightline. */
    void (*prepare)(void *state); /* May be NULL. */
    void (*run)(void *state, size_t rival);
    void (*check)(void *state); /* May be NULL. */
    /* May be NULL. Runs untimed before each turn, on other queries, so that no rival is charged for
     * what the one before did to the caches. */
    void (*warm_up)(void *state, size_t rival);
} comparison;

/* One row of the report, for one level. */
typedef struct figures {
    double ours;
    double peer;
    char remark[120];
    const char *unit; /* NULL for nanoseconds. */
} figures;

/* Nanoseconds an item: our median, and the median of the peer that was fastest. `medians` may be
 * NULL, or gets every rival's time for a whole round. */
figures comparison_run(const comparison *match, size_t items, double *medians);

#endif
