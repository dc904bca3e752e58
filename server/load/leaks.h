/* Leaks: clear sight lines that the portals do not admit, so that something in plain view is
 * reported as not visible. */
#ifndef SL_LEAKS_H
#define SL_LEAKS_H

#include "vec3.h"

#include <sightline/world.h>

enum {
    SL_MAX_LEAKS = 10
};

typedef struct sl_leak {
    sl_vec3 eye;
    bool eye_in_no_cluster;
    int32_t object;
    sl_vec3 target; /* Where the line meets the object. */
    /* The object is hidden from this eye whichever way it looks. Otherwise, another part of it
     * shows, and what is hidden is anything that stands at the target. */
    bool hides_object;

    /* Where the line leaves the clusters that the view reaches, and the clusters on either side.
     * If it never does, they are equal, and the object belongs to none of them. */
    sl_vec3 crossing;
    int32_t from;
    int32_t to;
} sl_leak;

typedef struct sl_leaks {
    sl_leak items[SL_MAX_LEAKS]; /* One for each pair of clusters. */
    size_t count;
    bool has_more;
    size_t place_count;
    size_t line_count;
    bool reached_limit; /* The work ran out before every cluster had its share of lines. */
} sl_leaks;

/* Takes a scene with clusters, and the world built from it. It always gives the same leaks. */
sl_status sl_leaks_find(const sl_scene *scene, const sl_world *world, sl_leaks *leaks,
                        sl_error *error);

#endif
