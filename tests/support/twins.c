#include "support/twins.h"

#include "support/check.h"

#include <string.h>

/* Moves one object, removes another, and gives a third's mesh to a mover. */
static void change(twins *self, int twin) {
    const int32_t *objects = self->changed;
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
    for (size_t i = 0; i < 2 * (size_t)TWIN_ITEMS; i++) {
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

static void twins_begin(twins *self, twins_function *make, rng *random, bool changed) {
    *self = (twins){.random = random};
    sl_error error;
    assert_ok(sl_scratch_create(SL_VECTOR_PORTABLE, &self->scratches[0], &error), &error);
    make(self);
    for (int twin = 0; twin < 2; twin++) {
        self->asked[twin] = self->worlds[twin];
        if (changed) {
            change(self, twin);
        }
    }
    self->triangle_count = sl_world_describe(self->worlds[0])->triangle_count;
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
        self->found += objects[i] >= self->first_counted;
    }
}

static sl_optional_mask random_layers(twins *self) {
    return (sl_optional_mask){rng_below(self->random, 3) == 0, 1 + rng_below(self->random, 6)};
}

void twins_compare_sight(twins *self) {
    int32_t ignored[TWIN_ITEMS];
    for (size_t i = 0; i < TWIN_ITEMS; i++) {
        ignored[i] = (int32_t)rng_below(self->random, self->object_count);
    }
    sl_sight_query query = {.origins = self->points[0],
                            .targets = self->points[1],
                            .count = TWIN_ITEMS,
                            .layers = random_layers(self)};
    if (rng_below(self->random, 3) == 0) {
        query.ignored = (sl_objects){.objects = ignored, .object_count = 3};
        query.at_targets = (sl_objects){.objects = ignored, .object_count = TWIN_ITEMS};
    }
    sl_sight_result results[2];
    ASK(self, sl_world_sight, query, results);
    SAME(results, statuses, TWIN_ITEMS);
    query.hits = true;
    ASK(self, sl_world_sight, query, results);
    SAME(results, statuses, TWIN_ITEMS);
    SAME(results, fractions, TWIN_ITEMS);
    SAME(results, normals, 3 * TWIN_ITEMS);
    SAME_IDS(results, TWIN_ITEMS);
    count_found(self, results->objects, TWIN_ITEMS);
}

void twins_compare_ground(twins *self) {
    for (int pick = SL_PICK_HIGHEST; pick <= SL_PICK_ALL; pick++) {
        sl_ground_query query = {self->points[pick % 2],
                                 TWIN_ITEMS,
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
        SAME(results, statuses, TWIN_ITEMS);
        SAME(results, heights, count);
        SAME(results, normals, 3 * count);
        SAME_IDS(results, count);
        count_found(self, results->objects, count);
    }
}

/* Each world has a memory of its own, since a memory's check depends on the world's hash. */
void twins_compare_walks(twins *self) {
    enum {
        WALKERS = TWIN_ITEMS / 4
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

void twins_compare_snaps(twins *self) {
    sl_snap_query query = {self->points[1], TWIN_ITEMS / 8, .layers = random_layers(self),
                           .through_walls = rng_below(self->random, 2)};
    sl_snap_result results[2];
    ASK(self, sl_world_snap, query, results);
    SAME(results, points, 3 * query.count);
    SAME_IDS(results, query.count);
    count_found(self, results->objects, query.count);
}

void twins_compare_sweeps(twins *self) {
    float radius = (float)self->kind.size / 8;
    const float box[6] = {-radius, -radius, 0, 2 * radius, radius, radius};
    for (int shape = 0; shape < 3; shape++) {
        sl_sweep_query query = {self->points[0],
                                self->points[1],
                                TWIN_ITEMS / 4,
                                .radius = shape < 2 ? radius : 0,
                                .height = shape == 1 ? 4 * radius : 0,
                                .box = box,
                                .box_count = shape == 2 ? 6 : 0,
                                .layers = random_layers(self)};
        sl_sweep_result results[2];
        ASK(self, sl_world_sweep, query, results);
        SAME(results, statuses, query.count);
        SAME(results, fractions, query.count);
        SAME(results, points, 3 * query.count);
        SAME(results, normals, 3 * query.count);
        SAME_IDS(results, query.count);
        count_found(self, results->objects, query.count);
    }
}

void twins_compare_moves(twins *self) {
    enum {
        CHARACTERS = TWIN_ITEMS / 8
    };
    float radius = (float)self->kind.size / 16;
    float feet[3 * CHARACTERS];
    float displacements[3 * CHARACTERS];
    memcpy(feet, self->points[0], sizeof feet);
    sl_move_query query = {feet,
                           displacements,
                           CHARACTERS,
                           radius,
                           4 * radius,
                           .step = radius,
                           .layers = random_layers(self)};
    for (int tick = 0; tick < 4; tick++) {
        for (size_t i = 0; i < COUNT_OF(displacements); i++) {
            displacements[i] = radius * rng_between(self->random, -3, i % 3 == 2 ? 1 : 3);
        }
        sl_move_result results[2];
        ASK(self, sl_world_move, query, results);
        SAME(results, statuses, CHARACTERS);
        SAME(results, feet, 3 * CHARACTERS);
        SAME(results, normals, 3 * CHARACTERS);
        SAME_IDS(results, CHARACTERS);
        SAME(results, first_contacts, CHARACTERS + 1);
        SAME(results, contact_normals, 3 * results->contact_count);
        SAME(results, contact_objects, results->contact_count);
        count_found(self, results->contact_objects, results->contact_count);
        memcpy(feet, results->feet, sizeof feet);
    }
}

void twins_compare_places(twins *self) {
    float radius = (float)self->kind.size / 32;
    sl_snap_query snap = {self->points[1],  TWIN_ITEMS / 16,      {true, 16 * radius},
                          .radius = radius, .height = 4 * radius, .step = radius};
    sl_snap_result snapped[2];
    ASK(self, sl_world_snap, snap, snapped);
    SAME(snapped, points, 3 * snap.count);
    SAME_IDS(snapped, snap.count);
    count_found(self, snapped->objects, snap.count);
    sl_random_points_query query = {
        self->points[1],        snap.count,     8 * radius,           3,
        rng_next(self->random), .step = radius, .height = 4 * radius, .radius = radius};
    sl_random_points_result results[2];
    ASK(self, sl_world_random_points, query, results);
    SAME(results, first_points, query.count + 1);
    SAME(results, points, 3 * results->point_count);
}

void twins_compare_geometry(twins *self) {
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

void twins_compare(twins_function *make, twins_function *compare, uint64_t seed, int rounds) {
#ifdef SIGHTLINE_SANITIZED
    /* Exact arithmetic is ten times slower there, and the plain build runs every round. */
    rounds = rounds > 6 ? 3 : (rounds + 1) / 2;
#endif
    rng random = rng_seeded(seed);
    size_t found = 0;
    for (int round = 0; round < rounds; round++) {
        twins self;
        twins_begin(&self, make, &random, round % 3 == 2);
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
