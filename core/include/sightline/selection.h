/* Naming doors and objects in a query. */
#ifndef SIGHTLINE_SELECTION_H
#define SIGHTLINE_SELECTION_H

#include <sightline/base.h>

/* A name stands for every door that has it. An unknown name or index is
 * SL_NOT_FOUND, and a portal that is no door is SL_INVALID. */
typedef struct sl_doors {
    const int32_t *portals;
    size_t portal_count;
    const char *const *names;
    size_t name_count;
} sl_doors;

/* The world's objects by index, and an instance's movers by id. */
typedef struct sl_objects {
    const int32_t *objects;
    size_t object_count;
    const uint64_t *movers;
    size_t mover_count;
} sl_objects;

#endif
