#include "support/maze.h"

#include <math.h>

static const int rooms[3] = {5, 4, 2};
static const float room_size = 8;

/* On a grid that floats hold exactly at any corner used. */
static float fine(rng *random, double low, double high) {
    return roundf(rng_between(random, low, high) * 64) / 64;
}

/* In the room's low wall on that axis. */
static sl_box opening(rng *random, sl_box room, int wall) {
    for (int axis = 0; axis < 3; axis++) {
        room.max[axis] = axis == wall ? room.min[axis] : room.max[axis] - fine(random, 0.25, 3.5);
        room.min[axis] += axis == wall ? 0 : fine(random, 0.25, 3.5);
    }
    return room;
}

static void add_openings(maze *building, rng *random, scene_builder *builder, sl_box room,
                         int wall) {
    bool outer = room.min[wall] == building->corner;
    for (uint32_t count = outer ? rng_below(random, 6) == 0 : rng_below(random, 3); count > 0;
         count--) {
        sl_box box = opening(random, room, wall);
        bool door = rng_below(random, 3) == 0;
        if (door) {
            building->doors[building->door_count++] = (int32_t)builder->scene.portal_count;
        }
        builder_portal(builder, NULL, door ? SL_PORTAL_DOOR : 0, box);
        if (outer) {
            box.min[wall] -= 1;
            builder_room(builder, NULL, box)->flags =
                rng_below(random, 3) ? SL_CLUSTER_PORCH : rng_below(random, 3);
        }
    }
}

maze maze_build(rng *random, scene_builder *builder) {
    maze building = {.corner = rng_below(random, 3) == 0 ? 4096 : -16};
    for (int i = 0; i < rooms[0] * rooms[1] * rooms[2]; i++) {
        const int place[3] = {i % rooms[0], i / rooms[0] % rooms[1], i / rooms[0] / rooms[1]};
        sl_box room;
        for (int axis = 0; axis < 3; axis++) {
            room.min[axis] = building.corner + room_size * (float)place[axis];
            room.max[axis] = room.min[axis] + room_size;
        }
        builder_room(builder, NULL, room);
        for (int wall = 0; wall < 3; wall++) {
            add_openings(&building, random, builder, room, wall);
        }
    }
    return building;
}

void maze_point(const maze *building, rng *random, float point[3]) {
    double margin = rng_below(random, 4) == 0 ? 20 : 0;
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = building->corner +
                      rng_between(random, -margin, room_size * (float)rooms[axis] + margin);
    }
}

sl_camera maze_camera(const maze *building, rng *random) {
    sl_camera camera = {
        .fov_degrees = {true, rng_between(random, 20, 170)},
        .aspect = {rng_below(random, 2), rng_between(random, 0.5, 2)},
        .near_distance = rng_between(random, 0, 3),
        .far_distance = {rng_below(random, 3) == 0, rng_between(random, 5, 40)},
    };
    bool rolled = rng_below(random, 2);
    maze_point(building, random, camera.eye);
    maze_point(building, random, camera.forward);
    for (int axis = 0; axis < 3; axis++) {
        camera.forward[axis] -= camera.eye[axis];
        camera.up[axis] = rolled ? rng_between(random, -1, 1) : 0;
    }
    return camera;
}
