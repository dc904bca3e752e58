/* Builds small scenes, with Z up. A builder filled with zeros is empty. The pointers that these
 * return let a test change a part, and are good until the next part of that kind is added. */
#ifndef TEST_SCENE_BUILDER_H
#define TEST_SCENE_BUILDER_H

#include "array.h"
#include "pool.h"

#include <sightline/sightline.h>

/* Float arrays from plain numbers. */
#define FLOATS(...) ((const float[]){__VA_ARGS__})

typedef struct scene_builder {
    sl_scene scene; /* Always up to date. */
    SL_ARRAY(sl_object) objects;
    SL_ARRAY(sl_cluster) clusters;
    SL_ARRAY(sl_portal) portals;
    SL_ARRAY(sl_system) systems;
    int32_t system; /* That new parts go in. */
    sl_pool pool;
    sl_world *world;
} scene_builder;

/* Solid objects. A polygon becomes a fan. */
sl_object *builder_triangles(scene_builder *builder, const float *vertices, size_t triangle_count);
sl_object *builder_polygon(scene_builder *builder, const float *corners, size_t corner_count);
sl_object *builder_floor(scene_builder *builder, float x0, float x1, float y0, float y1, float z);
sl_object *builder_ramp(scene_builder *builder, float x0, float x1, float y0, float y1, float z0,
                        float z1);
sl_object *builder_wall(scene_builder *builder, float x, float y0, float y1, float z0, float z1);

sl_object *builder_marker(scene_builder *builder, const char *name, float x, float y, float z);

/* A box, given by planes. */
sl_cluster *builder_room(scene_builder *builder, const char *name, sl_box box);

/* A rectangle: a box that is flat along one axis. */
sl_portal *builder_portal(scene_builder *builder, const char *name, uint32_t flags, sl_box box);

/* New parts then go in it. */
sl_system *builder_system(scene_builder *builder, const char *name, int32_t parent);

/* Names the surfaces 0 to count - 1. */
void builder_surfaces(scene_builder *builder, size_t count);

/* Builds the world as the scene now stands. It lasts until the next call or builder_free. */
sl_world *builder_world(scene_builder *builder);

/* The message with which the scene is refused. */
const char *builder_refusal(scene_builder *builder, sl_status expected);

void builder_free(scene_builder *builder);

#endif
