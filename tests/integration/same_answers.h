/* Comparing a daemon's answers with those of the library in this process, bit for bit. */
#ifndef TEST_SAME_ANSWERS_H
#define TEST_SAME_ANSWERS_H

#include "harness/daemon.h"
#include "support/random.h"

/* The daemon must serve the file as `name`. Each request holds a random query of every kind, and
 * every other one goes to an instance with movers. */
void assert_same_answers(sl_client *client, const char *name, const char *path, rng *random,
                         int request_count);

#endif
