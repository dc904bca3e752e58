/* A world that stores its meshes once must answer as the same world does when it is flattened. */
#include "support/check.h"
#include "support/soup.h"

#include <math.h>
#include <string.h>

enum {
    MODELS = 4,
    PLACEMENTS = 40,
    ITEMS = 300,
    BALLAST_TRIANGLES = 1024,
};

/* The same scene twice. The second has hidden copies of one more mesh after its objects, which are
 * too many to flatten, so that every mesh of its scene is shared. */
typedef struct twins {
    scene_builder builder;
    sl_world *worlds[2];
    sl_instance *instances[2];
    const sl_world *asked[2];
    sl_scratch
        *scratches[2]; /* The first is of the portable path, and the second of each in turn. */
    soup kind;
    rng *random;
    size_t object_count; /* Without those copies. */
    size_t triangle_count;
    float points[2][3 * ITEMS];
    size_t found; /* Items that met something. */
} twins;

static void add_ballast(scene_builder *builder, size_t triangle_count, size_t copies) {
    float *vertices = sl_pool_allocate(&builder->pool, 9 * triangle_count, sizeof *vertices);
    require(vertices);
    for (size_t i = 0; i < triangle_count; i++) {
        float x = (float)(i % 512);
        float y = (float)(i >> 9);
        memcpy(&vertices[9 * i], FLOATS(x, y, 0, x + 1, y, 0, x, y + 1, 0), sizeof(float[9]));
    }
    /* It shrinks to a vertex of the first object, and so leaves the world's bounds as they are. */
    const float *point = builder->objects.items[0].mesh.vertices;
    const double shrunk[12] = {[3] = point[0], [7] = point[1], [11] = point[2]};
    const double *placement = sl_pool_copy(&builder->pool, shrunk, 12, sizeof *shrunk);
    for (size_t i = 0; i < copies; i++) {
        sl_object *object = builder_marker(builder, "ballast", 0, 0, 0);
        object->placement = placement;
        object->flags = SL_OBJECT_HIDDEN;
        object->mesh = (sl_mesh){vertices, 3 * triangle_count, NULL, triangle_count, false};
    }
}

/* Whole moves and quarter turns keep a lattice on itself, so that placements tie. */
static const double *random_placement(twins *self) {
    rng *random = self->random;
    double *rows = sl_pool_allocate(&self->builder.pool, 12, sizeof *rows);
    require(rows);
    uint32_t kind = self->kind.lattice ? rng_below(random, 3) : rng_below(random, 8);
    double angle = kind < 3 ? acos(0) * rng_below(random, 4) : rng_between(random, 0, 7);
    double scale = kind < 3 ? 1 : rng_between(random, 0.2, 1.5);
    rows[0] = rows[5] = kind < 3 ? round(cos(angle)) : scale * cos(angle);
    rows[4] = kind < 3 ? round(sin(angle)) : scale * sin(angle);
    rows[1] = -rows[4];
    rows[10] = kind == 2 ? -1 : kind == 6 ? 0 : kind == 7 ? 1e-5 : scale;
    for (int row = 0; row < 12; row += 4) {
        double moved = self->kind.center + self->kind.size * ((int)rng_below(random, 9) - 4) / 2;
        for (int i = row; i < row + 3; i++) {
            rows[i] += kind == 5 ? rng_between(random, -1, 1) : 0;
            moved -= rows[i] * self->kind.center;
        }
        rows[row + 3] = moved;
    }
    return rows;
}

static void fill_scene(twins *self) {
    scene_builder *builder = &self->builder;
    soup_fill(&self->kind, self->random, builder, MODELS);
    for (size_t i = 0; i < PLACEMENTS; i++) {
        if (i % 8 == 3) {
            soup_fill(&self->kind, self->random, builder, 1);
            continue;
        }
        sl_object copy = builder->objects.items[rng_below(self->random, MODELS)];
        copy.placement = random_placement(self);
        copy.flags = i % 3 ? SL_OBJECT_SOLID : copy.flags;
        copy.flags |= i % 5 == 0 ? SL_OBJECT_TWO_SIDED : i % 5 == 1 ? SL_OBJECT_MOVABLE : 0;
        copy.layers = 1U << rng_below(self->random, SOUP_LAYERS);
        *builder_marker(builder, "", 0, 0, 0) = copy;
    }
}

/* Moves one object, removes another, and gives a third's mesh to a mover. */
static void change(twins *self, int twin) {
    const int32_t objects[] = {MODELS + 1, MODELS + 6, MODELS + 2};
    const float position[3] = {(float)self->kind.size / 2, 0, 0};
    const sl_movers_update updates[] = {
        {SL_UPDATE_MOVE, .count = 1, .objects = objects, .positions = position},
        {SL_UPDATE_REMOVE, .count = 1, .objects = objects + 1},
        {SL_UPDATE_ADD, .count = 1, .ids = (const uint64_t[]){7}, .meshes = objects + 2,
         .positions = position, .flags = (const uint32_t[]){SL_OBJECT_SOLID}},
    };
    sl_error error;
    assert_ok(sl_instance_create(self->worlds[twin], NULL, &self->instances[twin], &error), &error);
    for (size_t i = 0; i < COUNT_OF(updates); i++) {
        assert_ok(sl_instance_set_movers(self->instances[twin], self->scratches[0], &updates[i],
                                         &(sl_update_result){0}, &error),
                  &error);
    }
    self->asked[twin] = sl_instance_world(self->instances[twin]);
}

/* On or near a corner, an edge or a face of the flattened world, or anywhere. */
static void choose_points(twins *self) {
    sl_error error;
    sl_triangles_result all;
    assert_ok(sl_world_triangles(self->worlds[0], self->scratches[0], &(sl_triangles_query){0},
                                 &all, &error),
              &error);
    for (size_t i = 0; i < 2 * (size_t)ITEMS; i++) {
        const float *corners = &all.vertices[9 * (size_t)rng_below(self->random, all.count)];
        uint32_t kind = rng_below(self->random, 5);
        float u = kind == 0 ? 0 : rng_between(self->random, 0, 0.5);
        float v = kind <= 1 ? 0 : rng_between(self->random, 0, 0.5);
        for (int axis = 0; axis < 3; axis++) {
            float aside = rng_between(self->random, -1, 1) * (float)self->kind.size;
            self->points[i % 2][3 * (i / 2) + (size_t)axis] =
                corners[axis] + u * (corners[3 + axis] - corners[axis]) +
                v * (corners[6 + axis] - corners[axis]) +
                (kind == 4 || (kind == 3 && axis == 2) ? aside : 0);
        }
    }
}

static void twins_begin(twins *self, rng *random, bool changed) {
    *self = (twins){.kind = soup_choose(random), .random = random};
    sl_error error;
    assert_ok(sl_scratch_create(SL_VECTOR_PORTABLE, &self->scratches[0], &error), &error);
    fill_scene(self);
    self->object_count = self->builder.objects.count;
    for (int twin = 0; twin < 2; twin++) {
        self->asked[twin] = self->worlds[twin] = sl_world_retain(builder_world(&self->builder));
        add_ballast(&self->builder, BALLAST_TRIANGLES,
                    SL_MAX_COPIED_TRIANGLES / BALLAST_TRIANGLES + 2);
        if (changed) {
            change(self, twin);
        }
    }
    self->triangle_count = sl_world_describe(self->worlds[0])->triangle_count;
    assert_true(sl_world_bytes(self->worlds[1]) < 2 << 20);
    choose_points(self);
}

static void twins_end(twins *self) {
    for (int twin = 0; twin < 2; twin++) {
        sl_instance_destroy(self->instances[twin]);
        sl_world_release(self->worlds[twin]);
    }
    sl_scratch_destroy(self->scratches[0]);
    builder_free(&self->builder);
}

#define ASK(self, function, query, results)                                                        \
    for (int twin = 0; twin < 2; twin++) {                                                         \
        sl_error error;                                                                            \
        assert_ok(function((self)->asked[twin], (self)->scratches[twin], &(query),                 \
                           &(results)[twin], &error),                                              \
                  &error);                                                                         \
    }

#define SAME(results, column, count)                                                               \
    assert_memory_equal((results)[0].column, (results)[1].column,                                  \
                        (count) * sizeof *(results)[0].column)

#define SAME_IDS(results, count)                                                                   \
    (SAME(results, objects, count), SAME(results, triangles, count),                               \
     SAME(results, object_triangles, count), SAME(results, surfaces, count))

static void count_found(twins *self, const int32_t *objects, size_t count) {
    for (size_t i = 0; i < count; i++) {
        self->found += objects[i] >= MODELS;
    }
}

static sl_optional_mask random_layers(twins *self) {
    return (sl_optional_mask){rng_below(self->random, 3) == 0, 1 + rng_below(self->random, 6)};
}

static void compare_sight(twins *self) {
    int32_t ignored[ITEMS];
    for (size_t i = 0; i < ITEMS; i++) {
        ignored[i] = (int32_t)rng_below(self->random, self->object_count);
    }
    sl_sight_query query = {.origins = self->points[0],
                            .targets = self->points[1],
                            .count = ITEMS,
                            .layers = random_layers(self)};
    if (rng_below(self->random, 3) == 0) {
        query.ignored = (sl_objects){.objects = ignored, .object_count = 3};
        query.at_targets = (sl_objects){.objects = ignored, .object_count = ITEMS};
    }
    sl_sight_result results[2];
    ASK(self, sl_world_sight, query, results);
    SAME(results, statuses, ITEMS);
    query.hits = true;
    ASK(self, sl_world_sight, query, results);
    SAME(results, statuses, ITEMS);
    SAME(results, fractions, ITEMS);
    SAME(results, normals, 3 * ITEMS);
    SAME_IDS(results, ITEMS);
    count_found(self, results->objects, ITEMS);
}

static void compare_ground(twins *self) {
    for (int pick = SL_PICK_HIGHEST; pick <= SL_PICK_ALL; pick++) {
        sl_ground_query query = {self->points[pick % 2],
                                 ITEMS,
                                 (sl_ground_pick)pick,
                                 .above = {rng_below(self->random, 2), (float)self->kind.size},
                                 .max_slope_degrees = {rng_below(self->random, 3) == 0, 50},
                                 .layers = random_layers(self),
                                 .normals = true,
                                 .ids = true};
        sl_ground_result results[2];
        ASK(self, sl_world_ground, query, results);
        size_t count = results[0].floor_count;
        assert_int_equal(results[1].floor_count, count);
        SAME(results, statuses, ITEMS);
        SAME(results, heights, count);
        SAME(results, normals, 3 * count);
        SAME_IDS(results, count);
        count_found(self, results->objects, count);
    }
}

/* Each world has a memory of its own, since a memory's check depends on the world's hash. */
static void compare_walks(twins *self) {
    enum {
        WALKERS = ITEMS / 4
    };
    float size = (float)self->kind.size;
    float feet[3 * WALKERS];
    uint32_t memories[2][SL_MEMORY_WORDS * WALKERS] = {{0}};
    memcpy(feet, self->points[0], sizeof feet);
    sl_walk_query query = {feet,
                           self->points[1],
                           WALKERS,
                           size / 4,
                           {true, size},
                           size / 3,
                           size / 16 * (float)rng_below(self->random, 2),
                           .slide = true,
                           .ids = true};
    for (int leg = 0; leg < 3; leg++, query.targets += 3 * WALKERS) {
        sl_walk_result results[2];
        sl_ground_result floors[2];
        sl_error error;
        for (int twin = 0; twin < 2; twin++) {
            query.memories = memories[twin];
            assert_ok(sl_world_walk(self->asked[twin], self->scratches[twin], &query,
                                    &results[twin], &error),
                      &error);
            memcpy(memories[twin], results[twin].memories, sizeof *memories);
        }
        SAME(results, statuses, WALKERS);
        SAME(results, ends, 3 * WALKERS);
        SAME(results, stop_normals, 3 * WALKERS);
        SAME(results, stop_objects, WALKERS);
        SAME_IDS(results, WALKERS);
        count_found(self, results->objects, WALKERS);
        memcpy(feet, results->ends, sizeof feet);
        for (int twin = 0; twin < 2; twin++) {
            sl_ground_query recalling = {feet, WALKERS, .ids = true, .probe_radius = size / 8,
                                         .memories = memories[twin]};
            assert_ok(sl_world_ground(self->asked[twin], self->scratches[twin], &recalling,
                                      &floors[twin], &error),
                      &error);
        }
        SAME(floors, probe_heights, SL_PROBE_COUNT * WALKERS);
        SAME(floors, stale, WALKERS);
        SAME_IDS(floors, WALKERS);
    }
}

static void compare_snaps(twins *self) {
    sl_snap_query query = {self->points[1], ITEMS / 8, .layers = random_layers(self),
                           .through_walls = rng_below(self->random, 2)};
    sl_snap_result results[2];
    ASK(self, sl_world_snap, query, results);
    SAME(results, points, 3 * query.count);
    SAME_IDS(results, query.count);
    count_found(self, results->objects, query.count);
}

static void compare_geometry(twins *self) {
    sl_triangles_query query = {.count = self->triangle_count};
    sl_triangles_result results[2];
    ASK(self, sl_world_triangles, query, results);
    SAME(results, vertices, 9 * query.count);
    SAME(results, surfaces, query.count);
    for (size_t i = 0; i < self->object_count; i++) {
        const sl_object_info *flat = &sl_world_describe(self->worlds[0])->objects[i];
        const sl_object_info *shared = &sl_world_describe(self->worlds[1])->objects[i];
        assert_memory_equal(&flat->bounds, &shared->bounds, sizeof flat->bounds);
        assert_int_equal(flat->first_triangle, shared->first_triangle);
    }
    self->found += query.count;
}

static void compare_on_every_path(void compare(twins *), uint64_t seed, int rounds) {
    rng random = rng_seeded(seed);
    size_t found = 0;
    for (int round = 0; round < rounds; round++) {
        twins self;
        twins_begin(&self, &random, round % 3 == 2);
        for (int path = SL_VECTOR_PORTABLE; path <= SL_VECTOR_AVX512; path++) {
            if (sl_scratch_create((sl_vector_path)path, &self.scratches[1], NULL) == SL_OK) {
                compare(&self);
                sl_scratch_destroy(self.scratches[1]);
            }
        }
        found += self.found;
        twins_end(&self);
    }
    assert_true(found > 10 * (size_t)rounds);
}

static void sight_is_that_of_the_flattened_world(void **state) {
    compare_on_every_path(compare_sight, 1, 24);
}

static void ground_is_that_of_the_flattened_world(void **state) {
    compare_on_every_path(compare_ground, 2, 18);
}

static void walks_and_memories_are_those_of_the_flattened_world(void **state) {
    compare_on_every_path(compare_walks, 3, 9);
}

static void snaps_are_those_of_the_flattened_world(void **state) {
    compare_on_every_path(compare_snaps, 4, 6);
}

static void triangles_and_bounds_are_those_of_the_flattened_world(void **state) {
    compare_on_every_path(compare_geometry, 5, 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sight_is_that_of_the_flattened_world),
        cmocka_unit_test(ground_is_that_of_the_flattened_world),
        cmocka_unit_test(walks_and_memories_are_those_of_the_flattened_world),
        cmocka_unit_test(snaps_are_those_of_the_flattened_world),
        cmocka_unit_test(triangles_and_bounds_are_those_of_the_flattened_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
