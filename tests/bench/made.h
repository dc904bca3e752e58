/* Levels that the benchmark makes itself, in any size. Z is up. */
#ifndef BENCH_MADE_H
#define BENCH_MADE_H

#include "pool.h"
#include "support/random.h"

#include <sightline/sightline.h>

/* A pool filled with zeros is empty. It holds all that a scene points to. */

/* Rolling hills of about that many triangles, a unit to the square, as one object. */
sl_scene made_terrain(sl_pool *pool, size_t triangle_count);

/* A point at eye height over such a terrain, within `reach` of `near` if that is not NULL. */
void made_terrain_point(const sl_scene *terrain, rng *random, const float *near, float reach,
                        float point[3]);

enum {
    MADE_ROOM_SIZE = 10
};

/* A square storey of about that many rooms, with a doorway somewhere in each inner wall. */
sl_scene made_rooms(sl_pool *pool, size_t room_count);

/* Such a storey as floors and walls, with nine floats a triangle and no indices. */
sl_mesh made_room_triangles(sl_pool *pool, size_t room_count);

void made_rooms_point(const sl_scene *rooms, rng *random, float point[3]);

#endif
