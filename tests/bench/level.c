#include "bench/level.h"

#include "bench/made.h"
#include "bench/measure.h"

#include <sightline/formats.h>

#include <string.h>
#include <unistd.h>

enum {
    TERRAIN_TRIANGLES = 1 << 17
};

/* As a file, so that a daemon can load it too. */
static void write_terrain(level *map) {
    snprintf(map->own_file, sizeof map->own_file, "/tmp/sightline-terrain-XXXXXX.tri");
    sl_pool pool = {0};
    const sl_mesh *mesh = &made_terrain(&pool, TERRAIN_TRIANGLES).objects->mesh;
    write_temporary(map->own_file, mesh->vertices, mesh->triangle_count * sizeof(float[9]));
    sl_pool_free(&pool);
    map->path = map->own_file;
}

level *level_load(const char *path) {
    level *map = allocate(1, sizeof *map);
    sl_error error;
    const char *slash = strrchr(path, '/');
    map->path = path;
    map->name = slash ? slash + 1 : path;
    if (strcmp(path, "terrain") == 0) {
        write_terrain(map);
    }
    must(sl_scene_read(map->path, NULL, &map->scene, &error), &error);
    must(sl_world_create(map->scene, &map->world, &error), &error);
    must(sl_scratch_create(SL_VECTOR_AUTO, &map->scratch, &error), &error);
    if (sl_world_describe(map->world)->ground_triangle_count == 0) {
        quit("%s has no ground to stand on", path);
    }
    map->reference = oracle_create(map->scene);
    map->standing = places_create(&map->reference);
    for (size_t i = 0; i < LEVEL_POINTS; i++) {
        places_pick(&map->standing, &map->random, map->points[i]);
    }
    return map;
}

void level_free(level *map) {
    if (map->path == map->own_file) {
        unlink(map->own_file);
    }
    places_destroy(&map->standing);
    oracle_destroy(&map->reference);
    sl_scratch_destroy(map->scratch);
    sl_world_release(map->world);
    sl_scene_destroy(map->scene);
    free(map);
}

void level_points(level *map, float *points, size_t count) {
    double jitter = map->standing.eye_height / 8;
    for (size_t i = 0; i < count; i++) {
        const float *point = map->points[rng_below(&map->random, LEVEL_POINTS)];
        for (size_t axis = 0; axis < 3; axis++) {
            points[3 * i + axis] = point[axis] + rng_between(&map->random, -jitter, jitter);
        }
    }
}

void level_clear_lines(level *map, float *origins, float *targets, size_t count) {
    enum {
        DRAW = 1024
    };
    float ends[2][3 * DRAW];
    sl_sight_query query = {.origins = ends[0], .targets = ends[1], .count = DRAW};
    for (size_t kept = 0; kept < count;) {
        level_points(map, ends[0], DRAW);
        level_points(map, ends[1], DRAW);
        sl_sight_result result;
        sl_error error;
        must(sl_world_sight(map->world, map->scratch, &query, &result, &error), &error);
        for (size_t i = 0; i < DRAW && kept < count; i++) {
            if (result.statuses[i] == SL_SIGHT_CLEAR || kept % 10 == 0) {
                memcpy(&origins[3 * kept], &ends[0][3 * i], sizeof(float[3]));
                memcpy(&targets[3 * kept++], &ends[1][3 * i], sizeof(float[3]));
            }
        }
    }
}
