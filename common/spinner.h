/* When to wait by looking again and again, and not by sleeping.
 *
 * Waking a thread takes longer than answering a thousand sight lines. So while requests follow each
 * other back to back, both ends spin briefly for the other's next message. A client that asks once
 * a tick never spins, nor makes the daemon spin. Spinning fails when the other end is slow, or
 * needs this processor, and then it is tried less and less often. */
#ifndef SL_SPINNER_H
#define SL_SPINNER_H

#include <stdbool.h>
#include <stdint.h>

enum {
    /* A request is back to back if it comes this soon after the last reply. */
    SL_BACK_TO_BACK_NS = 100000,
    SL_MOST_SPINS_SKIPPED = 1023,
};

/* Begin with zeros. */
typedef struct sl_spinner {
    unsigned skips_left;
    unsigned penalty; /* The skips that the last failure cost. */
} sl_spinner;

/* Whether to spin for this wait. If so, report how it went. */
static inline bool sl_spinner_allows(sl_spinner *spinner) {
    bool skips = spinner->skips_left > 0;
    spinner->skips_left -= skips;
    return !skips;
}

/* What is there at the first look did not need spinning, so that counts as neither. */
static inline void sl_spinner_report(sl_spinner *spinner, unsigned looks, bool succeeded) {
    if (succeeded) {
        spinner->penalty -= looks > 1 && spinner->penalty > 0;
    } else if (looks > 1) {
        unsigned doubled = 2 * spinner->penalty + 1;
        spinner->penalty = doubled < SL_MOST_SPINS_SKIPPED ? doubled : SL_MOST_SPINS_SKIPPED;
        spinner->skips_left = spinner->penalty;
    }
}

#endif
