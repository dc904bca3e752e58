#include "queries/doors.h"

#include "build/build.h"
#include "update/instance.h"

#include <stdlib.h>

static int by_name(const void *left, const void *right) {
    const sl_door_name *a = left;
    const sl_door_name *b = right;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : a->portal - b->portal;
}

sl_status sl_build_doors(sl_build *build) {
    sl_world *world = build->world;
    const sl_description *description = &world->description;
    sl_door_index *doors = &world->doors;
    size_t count = build->door_triangles.count;
    const sl_triangle *triangles =
        sl_pool_copy(&world->pool, build->door_triangles.items, count, sizeof *triangles);
    uint32_t *layers = sl_pool_allocate(&build->temporary, count, sizeof *layers);
    doors->triangle_portals =
        sl_pool_copy(&world->pool, build->door_triangle_portals.items, count, sizeof(int32_t));
    doors->names = sl_pool_allocate(&world->pool, description->portal_count, sizeof *doors->names);
    if (!triangles || !layers || !doors->triangle_portals || !doors->names) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < description->portal_count; i++) {
        if (description->portals[i].flags & SL_PORTAL_DOOR) {
            doors->names[doors->count++] = (sl_door_name){description->portals[i].name, (int32_t)i};
        }
    }
    qsort(doors->names, doors->count, sizeof *doors->names, by_name);
    memset(layers, 0xFF, count * sizeof *layers);
    return sl_triangle_tree_build(&doors->tree, &world->pool, world->description.up, triangles,
                                  layers, count)
               ? SL_OK
               : SL_FAIL_MEMORY(build->error);
}

static sl_status add_by_name(const sl_door_index *doors, const char *name, sl_sparse_set *portals,
                             sl_error *error) {
    size_t low = 0;
    for (size_t high = doors->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(doors->names[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    size_t next = low;
    for (; next < doors->count && strcmp(doors->names[next].name, name) == 0; next++) {
        sl_sparse_set_add(portals, (uint32_t)doors->names[next].portal);
    }
    return next > low ? SL_OK : SL_FAIL(error, SL_NOT_FOUND, "there is no door \"%.200s\"", name);
}

sl_status sl_doors_find(const sl_world *world, const sl_doors *doors, sl_sparse_set *portals,
                        sl_error *error) {
    const sl_description *description = &world->description;
    if (!sl_sparse_set_reset(portals, description->portal_count)) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < doors->portal_count; i++) {
        int32_t portal = doors->portals[i];
        if (portal < 0 || portal >= (int32_t)description->portal_count) {
            return SL_FAIL(error, SL_NOT_FOUND, "there is no portal %d; the world has %zu", portal,
                           description->portal_count);
        }
        if (!(description->portals[portal].flags & SL_PORTAL_DOOR)) {
            return SL_FAIL(error, SL_INVALID, "portal %d, \"%.200s\", is not a door", portal,
                           description->portals[portal].name);
        }
        sl_sparse_set_add(portals, (uint32_t)portal);
    }
    for (size_t i = 0; i < doors->name_count; i++) {
        SL_TRY(add_by_name(&world->doors, doors->names[i] ? doors->names[i] : "", portals, error));
    }
    return SL_OK;
}

sl_status sl_doors_find_shut(const sl_world *world, const sl_doors *doors, sl_sparse_set *portals,
                             sl_error *error) {
    SL_TRY(sl_doors_find(world, doors, portals, error));
    for (size_t i = 0; world->changes && i < world->changes->shut_doors.count; i++) {
        sl_sparse_set_add(portals, (uint32_t)world->changes->shut_doors.items[i]);
    }
    return SL_OK;
}
