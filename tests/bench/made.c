#include "bench/made.h"

#include "bench/measure.h"

#include <math.h>
#include <string.h>

static void *take(sl_pool *pool, size_t count, size_t item_bytes) {
    void *items = sl_pool_allocate(pool, count, item_bytes);
    if (!items) {
        quit("out of memory");
    }
    return items;
}

static float hill_height(double x, double y) {
    return (float)(9 * sin(x / 37) * cos(y / 29) + 3 * sin(x / 11 + y / 17) +
                   0.3 * sin(x / 2.3) * sin(y / 3.1));
}

static size_t side_for(size_t squares) {
    return (size_t)lround(sqrt((double)squares));
}

sl_scene made_terrain(sl_pool *pool, size_t triangle_count) {
    static const size_t around[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    size_t side = side_for(triangle_count / 2);
    size_t vertex_count = 6 * side * side;
    float *vertices = take(pool, vertex_count, sizeof(float[3]));
    for (size_t i = 0; i < vertex_count; i++) {
        size_t x = i / 6 % side + around[i % 6][0];
        size_t y = i / 6 / side + around[i % 6][1];
        vertices[3 * i] = (float)x;
        vertices[3 * i + 1] = (float)y;
        vertices[3 * i + 2] = hill_height((double)x, (double)y);
    }
    sl_object *hills = take(pool, 1, sizeof *hills);
    hills->flags = SL_OBJECT_SOLID;
    hills->mesh = (sl_mesh){vertices, vertex_count, .triangle_count = vertex_count / 3};
    return (sl_scene){.objects = hills, .object_count = 1};
}

void made_terrain_point(const sl_scene *terrain, rng *random, const float *near, float reach,
                        float point[3]) {
    double side = (double)side_for(terrain->objects->mesh.triangle_count / 2);
    for (int axis = 0; axis < 2; axis++) {
        point[axis] = rng_between(random, near ? fmax(0, near[axis] - reach) : 0,
                                  near ? fmin(side, near[axis] + reach) : side);
    }
    point[2] = hill_height(point[0], point[1]) + 2;
}

static sl_portal doorway(sl_pool *pool, rng *random, const float corner[2], int axis) {
    float(*corners)[3] = take(pool, 4, sizeof *corners);
    float start = corner[!axis] + rng_between(random, 1, MADE_ROOM_SIZE - 3);
    for (int i = 0; i < 4; i++) {
        corners[i][axis] = corner[axis];
        corners[i][!axis] = start + (i == 1 || i == 2 ? 2.0F : 0.0F);
        corners[i][2] = i >= 2 ? 2.5F : 0;
    }
    return (sl_portal){.mesh = {.vertices = (const float *)corners, .vertex_count = 4}};
}

sl_scene made_rooms(sl_pool *pool, size_t room_count) {
    size_t side = side_for(room_count);
    sl_cluster *rooms = take(pool, side * side, sizeof *rooms);
    sl_portal *portals = take(pool, 2 * side * side, sizeof *portals);
    sl_scene scene = {.clusters = rooms, .cluster_count = side * side, .portals = portals};
    rng random = {1};
    for (size_t i = 0; i < side * side; i++) {
        size_t row = i / side;
        const float low[2] = {(float)(MADE_ROOM_SIZE * (i % side)), (float)(MADE_ROOM_SIZE * row)};
        const double planes[6][4] = {{-1, 0, 0, low[0]}, {1, 0, 0, -low[0] - MADE_ROOM_SIZE},
                                     {0, -1, 0, low[1]}, {0, 1, 0, -low[1] - MADE_ROOM_SIZE},
                                     {0, 0, -1, 0},      {0, 0, 1, -3}};
        rooms[i].planes = memcpy(take(pool, 6, sizeof *planes), planes, sizeof planes);
        rooms[i].plane_count = 6;
        for (int axis = 0; axis < 2; axis++) {
            if (low[axis] > 0) {
                portals[scene.portal_count++] = doorway(pool, &random, low, axis);
            }
        }
    }
    return scene;
}

/* From one corner to the opposite one. It must be level or upright. Returns the next vertex. */
static float *add_rectangle(float *vertex, const float from[3], const float to[3]) {
    static const bool corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    size_t second_axis = from[2] == to[2] ? 1 : 2;
    for (size_t i = 0; i < 6; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            *vertex++ = corners[i][axis == second_axis] ? to[axis] : from[axis];
        }
    }
    return vertex;
}

sl_mesh made_room_triangles(sl_pool *pool, size_t room_count) {
    const float wall_height = 4;
    const float doorway = 2;
    size_t side = side_for(room_count);
    float *vertices = take(pool, 10 * side * side, sizeof(float[9]));
    rng random = {0};
    float *next = vertices;
    for (size_t i = 0; i < side * side; i++) {
        size_t row = i / side;
        const float low[3] = {(float)(MADE_ROOM_SIZE * (i % side)), (float)(MADE_ROOM_SIZE * row),
                              0};
        next = add_rectangle(next, low,
                             (float[]){low[0] + MADE_ROOM_SIZE, low[1] + MADE_ROOM_SIZE, 0});
        for (size_t axis = 0; axis < 2; axis++) {
            float from[3] = {low[0], low[1], 0};
            float to[3] = {low[0], low[1], wall_height};
            to[axis] += rng_between(&random, 1, MADE_ROOM_SIZE - doorway - 1);
            next = add_rectangle(next, from, to);
            from[axis] = to[axis] + doorway;
            to[axis] = low[axis] + MADE_ROOM_SIZE;
            next = add_rectangle(next, from, to);
        }
    }
    return (sl_mesh){
        .vertices = vertices, .vertex_count = 30 * side * side, .triangle_count = 10 * side * side};
}

void made_rooms_point(const sl_scene *rooms, rng *random, float point[3]) {
    double width = MADE_ROOM_SIZE * (double)side_for(rooms->cluster_count);
    point[0] = rng_between(random, 0, width);
    point[1] = rng_between(random, 0, width);
    point[2] = 1.7F;
}
