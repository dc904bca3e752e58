/* The index of doors by name. */
#include "build/build.h"

#include <stdlib.h>

static int by_name(const void *left, const void *right) {
    const sl_door_name *a = left;
    const sl_door_name *b = right;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : a->portal - b->portal;
}

sl_status sl_build_doors(sl_build *build) {
    sl_world_data *world = build->world;
    const sl_description *description = &world->description;
    sl_door_name *names = sl_pool_allocate(&world->pool, description->portal_count, sizeof *names);
    if (!names) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < description->portal_count; i++) {
        if (description->portals[i].flags & SL_PORTAL_DOOR) {
            names[world->door_count++] = (sl_door_name){description->portals[i].name, (int32_t)i};
        }
    }
    qsort(names, world->door_count, sizeof *names, by_name);
    world->door_names = names;
    return SL_OK;
}
