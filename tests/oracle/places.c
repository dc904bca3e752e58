#include "oracle/places.h"

#include "oracle/points.h"

enum {
    /* Only a Quake 3 map has so many. Its cells fill all the room that a player can reach. */
    MANY_CLUSTERS = 16,
    QUAKE_EYE_HEIGHT = 50,
    ATTEMPTS = 1000,
};

places places_create(const oracle *reference) {
    places level = {reference, calloc(reference->triangle_count + 1, sizeof(double)),
                    QUAKE_EYE_HEIGHT};
    if (!level.running_areas) {
        abort();
    }
    double total = 0;
    for (size_t i = 0; i < reference->triangle_count; i++) {
        float(*v)[3] = reference->triangles[i].vertices;
        oracle_point normal =
            outer(minus(point_at(v[1]), point_at(v[0])), minus(point_at(v[2]), point_at(v[0])));
        double up = reference->scene->up == SL_AXIS_Y ? normal.y : normal.z;
        if ((reference->triangles[i].flags & SL_OBJECT_GROUND) && up > 0 &&
            2 * up * up >= inner(normal, normal)) {
            total += up / 2;
        }
        level.running_areas[i] = total;
    }
    /* Other formats have no unit, so a person is taken to be a fiftieth of the level's width. */
    if (reference->scene->cluster_count < MANY_CLUSTERS) {
        level.eye_height = sqrt(total) / 50;
    }
    return level;
}

void places_destroy(places *level) {
    free(level->running_areas);
}

static const oracle_triangle *pick_triangle(const places *level, rng *random) {
    size_t low = 0;
    size_t high = level->reference->triangle_count - 1;
    double area = level->running_areas[high] * (double)(rng_next(random) >> 11) * 0x1p-53;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (level->running_areas[middle] > area) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return &level->reference->triangles[low];
}

void places_pick(const places *level, rng *random, float point[3]) {
    const sl_scene *scene = level->reference->scene;
    int32_t starts[ORACLE_MAX_STARTS] = {SL_OUTDOORS};
    for (int attempt = 0; attempt < ATTEMPTS && starts[0] == SL_OUTDOORS; attempt++) {
        const float(*v)[3] = pick_triangle(level, random)->vertices;
        float across = sqrtf(rng_between(random, 0, 1));
        float along = rng_between(random, 0, 1);
        for (int axis = 0; axis < 3; axis++) {
            point[axis] =
                v[0][axis] + across * (v[1][axis] - v[0][axis] + along * (v[2][axis] - v[1][axis]));
        }
        point[scene->up == SL_AXIS_Y ? 1 : 2] += (float)level->eye_height;
        if (scene->cluster_count < MANY_CLUSTERS) {
            return;
        }
        oracle_start(level->reference, point_at(point), starts);
    }
}

sl_camera places_camera(const places *level, rng *random) {
    sl_camera camera = {0};
    size_t up = level->reference->scene->up == SL_AXIS_Y ? 1 : 2;
    float heading = rng_between(random, 0, 4 * acos(0));
    places_pick(level, random, camera.eye);
    camera.forward[0] = cosf(heading);
    camera.forward[3 - up] = sinf(heading);
    camera.forward[up] = rng_between(random, -0.3, 0.3);
    return camera;
}
