/* Running programs, with their output captured. */
#ifndef TEST_PROCESS_H
#define TEST_PROCESS_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

enum {
    /* For what should happen at once. It turns a hang into a failure, and measures nothing. */
    PATIENCE_MS = 60000
};

/* A list ended by NULL. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct process {
    pid_t id; /* 0 once it has been waited for. */
    FILE *output;
    FILE *errors;
} process;

/* Its texts are valid until the next process is waited for. */
typedef struct outcome {
    int status; /* The exit status, or 128 plus the signal. */
    const char *output;
    const char *errors;
} outcome;

/* Runs the first list followed by the second. Either `more` or `input` may be NULL. The process is
 * killed if the test program ends first. */
process process_start(const char *const *words, const char *const *more, const char *input);

/* What it has written to standard error so far. Valid until the next call. */
const char *process_errors(const process *child);

/* Waits for a whole line that holds the part, and returns the text above from that part onward. */
const char *process_await_line(const process *child, const char *part);

outcome process_wait(process *child);

/* Starts and waits. */
outcome process_run(const char *const *words, const char *const *more, const char *input);

#endif
