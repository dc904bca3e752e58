/* Builds small scenes, with Z up. A stage filled with zeros is empty. The pointers that these
 * return let a test change a part, and are good until the next part of that kind is added. */
#ifndef TEST_STAGE_H
#define TEST_STAGE_H

#include "array.h"
#include "pool.h"

#include <sightline/sightline.h>

/* Float arrays from plain numbers. */
#define FLOATS(...) ((const float[]){__VA_ARGS__})

typedef struct stage {
    sl_scene scene; /* Always up to date. */
    SL_ARRAY(sl_object) objects;
    SL_ARRAY(sl_cluster) clusters;
    SL_ARRAY(sl_portal) portals;
    SL_ARRAY(sl_system) systems;
    int32_t system; /* That new parts go in. */
    sl_pool pool;
    sl_world *world;
} stage;

/* Solid objects. A polygon becomes a fan. */
sl_object *stage_triangles(stage *set, const float *vertices, size_t triangle_count);
sl_object *stage_polygon(stage *set, const float *corners, size_t corner_count);
sl_object *stage_floor(stage *set, float x0, float x1, float y0, float y1, float z);
sl_object *stage_ramp(stage *set, float x0, float x1, float y0, float y1, float z0, float z1);
sl_object *stage_wall(stage *set, float x, float y0, float y1, float z0, float z1);

sl_object *stage_marker(stage *set, const char *name, float x, float y, float z);

/* A box, given by planes. */
sl_cluster *stage_room(stage *set, const char *name, sl_box box);

/* A rectangle: a box that is flat along one axis. */
sl_portal *stage_portal(stage *set, const char *name, uint32_t flags, sl_box box);

/* New parts then go in it. */
sl_system *stage_system(stage *set, const char *name, int32_t parent);

/* Names the surfaces 0 to count - 1. */
void stage_surfaces(stage *set, size_t count);

/* Builds the world as the scene now stands. It lasts until the next call or stage_free. */
sl_world *stage_world(stage *set);

/* The message with which the scene is refused. */
const char *stage_refusal(stage *set, sl_status expected);

void stage_free(stage *set);

#endif
