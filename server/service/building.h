/* Building a world for the daemon: within its limit on memory, and with its progress shown. */
#ifndef SL_BUILDING_H
#define SL_BUILDING_H

#include "service/limits.h"

#include <sightline/world.h>

typedef struct sl_building {
    const char *name;   /* The world's. */
    const char *source; /* Begins a refusal. */
    const sl_limits *limits;
    size_t threads;
} sl_building;

sl_status sl_build_within_limits(const sl_building *building, const sl_scene *scene,
                                 sl_world **world, sl_error *error);

/* With no limit. */
sl_status sl_build_with_progress(const char *name, size_t threads, const sl_scene *scene,
                                 sl_world **world, sl_error *error);

/* A build beside clients leaves one of the daemon's cores to them. */
static inline size_t sl_threads_beside_clients(size_t core_count) {
    return core_count > 1 ? core_count - 1 : 1;
}

/* Lowers the calling thread's priority, and so that of the threads and readers that it starts. */
void sl_give_way_to_clients(void);

#endif
