/* A large height field against Embree, and how time and memory grow with one. */
#include "bench/outdoors.h"
#include "bench/rows.h"

#include <string.h>

enum {
    SIGHT_REACH = 300
};

static outdoors *terrain_create(size_t side) {
    outdoors *run = outdoors_create(side, SIGHT_REACH);
    sl_object object = {.flags = SL_OBJECT_SOLID, .height_field = run->field};
    outdoors_build(run, &(sl_scene){.objects = &object, .object_count = 1});
    return run;
}

static double bytes_a_sample(const outdoors *run) {
    return (double)sl_world_bytes(run->world) / (double)(run->field->columns * run->field->rows);
}

static figures bench(ray_kind kind) {
    outdoors *run = terrain_create(OUTDOOR_SIDE);
    figures found = outdoors_compare(
        run, kind, embree_from_height_field(run->field, sl_scratch_vector_path(run->scratch)));
    size_t used = strlen(found.remark);
    snprintf(found.remark + used, sizeof found.remark - used, ", %.2f bytes a sample",
             bytes_a_sample(run));
    outdoors_free(run);
    return found;
}

figures row_terrain(level *map) {
    (void)map;
    return bench(ANY_LINES);
}

figures row_terrain_hit(level *map) {
    (void)map;
    return bench(NEAREST_HITS);
}

figures row_terrain_ground(level *map) {
    (void)map;
    return bench(FLOORS);
}

figures row_terrain_growth(level *map) {
    (void)map;
    static const size_t sides[] = {1297, OUTDOOR_SIDE, 12957}; /* Each has ten times the samples. */
    fputs("      side build (ms)        MiB bytes each sight (ns)        hit     ground\n", stderr);
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        outdoors *run = terrain_create(sides[i]);
        fprintf(stderr, "%10zu %10.0f %10.1f %10.2f", sides[i], run->build_ns / 1e6,
                (double)sl_world_bytes(run->world) / (1 << 20), bytes_a_sample(run));
        outdoors_print_times(run);
        outdoors_free(run);
    }
    return (figures){0};
}
