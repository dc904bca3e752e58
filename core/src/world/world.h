/* A built world. Everything that it points to lives in its pool. */
#ifndef SL_WORLD_WORLD_H
#define SL_WORLD_WORLD_H

#include "accel/grid.h"
#include "accel/triangle_tree.h"
#include "games/billboards/sets.h"
#include "games/tfrags/tfrags.h"
#include "world/graph.h"

#include <sightline/sightline.h>

#include <stdatomic.h>

#define SL_KNOWN_OBJECT_FLAGS ((uint32_t)SL_OBJECT_BLOCKS_SIGHT_BY_LAYER * 2 - 1)

typedef struct sl_door_name {
    const char *name;
    int32_t portal;
} sl_door_name;

typedef struct sl_door_index {
    sl_door_name *names; /* Sorted. */
    size_t count;
    sl_triangle_tree tree;
    int32_t *triangle_portals;
} sl_door_index;

struct sl_world {
    atomic_size_t *references;
    const struct sl_state *changes; /* Set only in an instance's copy. */
    sl_pool pool;
    sl_description description;

    sl_triangle *triangles; /* Placed. */
    int32_t *triangle_objects;
    uint16_t *triangle_surfaces;

    sl_graph graph;
    sl_door_index doors;
    sl_triangle_tree sight;
    sl_triangle_tree sight_by_layer;         /* What blocks only the lines that name its layer. */
    const struct sl_occluder_cache *screens; /* NULL if none is worth trying. */
    sl_grid ground;
    bool has_tied_ground;
    sl_tfrags tfrags;
    const struct sl_solids *solids; /* What walkers stand on and run into. */
    const struct sl_ff7 *ff7;       /* NULL in other worlds. */
    sl_billboard_sets billboards;
};

#endif
