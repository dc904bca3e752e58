/* Which operations can be answered in slices, and how a slice is cut from each. */
#ifndef SL_CUTS_H
#define SL_CUTS_H

#include "message.h"

/* Some of an operation's items. */
typedef struct sl_cut {
    size_t total;
    size_t first;
    size_t count;
    sl_arena *arena; /* For the slice's messages. Its columns point into the operation's. */
    bool failed;     /* Memory ran out, or a column does not have an entry for each item. */
} sl_cut;

typedef struct sl_cutter {
    size_t item_ns; /* A guess, until a slice has been timed. */
    /* Gives the query for these items. */
    void *(*cut)(const void *query, sl_cut *cut);
    /* NULL, or turns the joined results into the whole query's. False when memory ran out. */
    bool (*finish)(const void *query, void *result, sl_arena *arena);
} sl_cutter;

/* NULL if the operation is to be answered whole. Otherwise gives its number of items too. */
const sl_cutter *sl_cutter_find(const sl_wire_operation *operation, size_t *total);

/* A copy of a message that may be changed. NULL stays NULL. */
void *sl_cut_copy(sl_cut *cut, const void *message);

/* all_pairs.c */
const sl_cutter *sl_all_pairs_cutter(const Sightline__V1__SightQuery *query, size_t *total);

#endif
