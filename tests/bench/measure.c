#include "bench/measure.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void quit(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

void must(sl_status status, const sl_error *error) {
    if (status != SL_OK) {
        quit("%s", error->message);
    }
}

void *allocate(size_t count, size_t item_bytes) {
    void *items = calloc(count + 1, item_bytes);
    if (!items) {
        quit("out of memory");
    }
    return items;
}

void write_temporary(char *path, const void *bytes, size_t size) {
    int descriptor = mkstemps(path, (int)strlen(strrchr(path, 'X') + 1));
    if (descriptor < 0 || write(descriptor, bytes, size) != (ssize_t)size) {
        quit("cannot write %s", path);
    }
    close(descriptor);
}

double clock_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

double now_ns(void) {
    return clock_ns(CLOCK_MONOTONIC);
}

double thread_cpu_ns(void) {
    return clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double percentile(double *values, size_t count, double share) {
    qsort(values, count, sizeof *values, ascending);
    return values[(size_t)(share * (double)count)];
}

figures comparison_run(const comparison *match, size_t items, double *medians) {
    size_t rounds = match->rounds;
    double *times = allocate(match->rival_count * (rounds + 1), sizeof *times);
    for (size_t round = 0; round <= rounds; round++) {
        if (match->prepare) {
            match->prepare(match->state);
        }
        for (size_t turn = 0; turn < match->rival_count; turn++) {
            size_t rival = (turn + round) % match->rival_count;
            if (match->warm_up) {
                match->warm_up(match->state, rival);
            }
            double start = now_ns();
            match->run(match->state, rival);
            times[rival * (rounds + 1) + round] = now_ns() - start;
        }
        if (match->check) {
            match->check(match->state);
        }
    }
    figures found = {.peer = INFINITY};
    for (size_t rival = 0; rival < match->rival_count; rival++) {
        double median = percentile(&times[rival * (rounds + 1) + 1], rounds, 0.5);
        double *slot = rival == 0 ? &found.ours : &found.peer;
        *slot = rival == 0 ? median / (double)items : fmin(*slot, median / (double)items);
        if (medians) {
            medians[rival] = median;
        }
    }
    free(times);
    return found;
}
