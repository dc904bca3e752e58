/* Random operations on the sample, of every kind that can be split and with every column in use. */
#ifndef TEST_LARGE_QUERIES_H
#define TEST_LARGE_QUERIES_H

#include "support/random.h"

#include <sightline/client.h>

enum {
    QUERY_KINDS = 14,
    MOVE_KIND = 13, /* The core spreads it, so it has no slices. */
    MOST_QUERY_ITEMS = 4096,
    MOVER_COUNT = 40,
};

/* Creates the batch's instance, with movers that block sight and are ground. */
void add_instance_with_movers(sl_batch *batch, rng *random);

void add_large_query(sl_batch *batch, size_t kind, size_t item_count, rng *random);

#endif
