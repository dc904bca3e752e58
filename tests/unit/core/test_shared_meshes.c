/* A world that stores its meshes once must answer as the same world does when it is flattened. */
#include "support/ballast.h"
#include "support/check.h"
#include "support/twins.h"

#include <math.h>
#include <string.h>

enum {
    MODELS = 4,
    PLACEMENTS = 40,
    MERGED_MODELS = 12, /* In the first, so that its tree has several leaves. */
};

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

static void add_merged_model(twins *self) {
    scene_builder *builder = &self->builder;
    soup_fill(&self->kind, self->random, builder, MERGED_MODELS);
    sl_object *models = builder->objects.items;
    size_t each = models->mesh.triangle_count;
    float *vertices = sl_pool_allocate(&builder->pool, MERGED_MODELS * each, sizeof(float[9]));
    uint16_t *surfaces = sl_pool_allocate(&builder->pool, MERGED_MODELS * each, sizeof *surfaces);
    require(vertices && surfaces);
    for (size_t i = 0; i < MERGED_MODELS * each; i++) {
        memcpy(&vertices[9 * i], &models[i / each].mesh.vertices[9 * (i % each)], sizeof(float[9]));
        surfaces[i] = models[i / each].surface;
    }
    models->mesh = (sl_mesh){vertices, 3 * each * MERGED_MODELS, NULL, each * MERGED_MODELS,
                             rng_below(self->random, 2)};
    models->surfaces = surfaces;
    builder->scene.object_count = builder->objects.count = 1;
}

static void fill_scene(twins *self) {
    scene_builder *builder = &self->builder;
    add_merged_model(self);
    soup_fill(&self->kind, self->random, builder, MODELS - 1);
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

/* The second world has hidden copies of one more mesh after its objects, which are too many to
 * flatten, so that every mesh of its scene is shared. */
static void build_both(twins *self) {
    self->object_count = self->builder.objects.count;
    self->first_counted = MODELS;
    memcpy(self->changed, (int32_t[]){MODELS + 1, MODELS + 6, MODELS + 2}, sizeof self->changed);
    self->worlds[0] = sl_world_retain(builder_world(&self->builder));
    ballast_add_enough(&self->builder);
    self->worlds[1] = sl_world_retain(builder_world(&self->builder));
    assert_true(sl_world_bytes(self->worlds[1]) < 2 << 20);
}

static void make_twins(twins *self) {
    self->kind = soup_choose(self->random);
    fill_scene(self);
    build_both(self);
}

static void sight_is_that_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_sight, 1, 15);
}

static void ground_is_that_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_ground, 2, 9);
}

static void walks_and_memories_are_those_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_walks, 3, 6);
}

static void snaps_are_those_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_snaps, 4, 3);
}

static void sweeps_are_those_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_sweeps, 6, 6);
}

static void moves_are_those_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_moves, 7, 3);
}

static void places_are_those_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_places, 8, 3);
}

static void make_twins_with_rooms(twins *self) {
    self->kind = (soup){0, 4, true};
    fill_scene(self);
    builder_room(&self->builder, "west", (sl_box){{-9, -20, -20}, {0, 20, 20}});
    builder_room(&self->builder, "east", (sl_box){{0, -6, -6}, {12, 12, 12}});
    build_both(self);
}

/* With no portal, a camera sees only the members of its own room, or of the outdoors. */
static void compare_members(twins *self) {
    static const float eyes[][3] = {{-1, 0, 0}, {1, 0, 0}, {40, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(eyes); i++) {
        sl_visible_query query = {.camera = {.kind = SL_CAMERA_ALL_ROUND}};
        memcpy(query.camera.eye, eyes[i], sizeof *eyes);
        sl_visible_result seen[2];
        for (int twin = 0; twin < 2; twin++) {
            sl_error error;
            assert_ok(sl_world_visible(self->asked[twin], self->scratches[twin], &query,
                                       &seen[twin], &error),
                      &error);
        }
        assert_int_equal(seen[0].object_count, seen[1].object_count);
        assert_memory_equal(seen[0].objects, seen[1].objects,
                            seen->object_count * sizeof *seen->objects);
        self->found += seen->object_count;
    }
}

static void clusters_have_the_members_of_the_flattened_worlds(void **state) {
    twins_compare(make_twins_with_rooms, compare_members, 9, 6);
}

static void triangles_and_bounds_are_those_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_geometry, 5, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sight_is_that_of_the_flattened_world),
        cmocka_unit_test(ground_is_that_of_the_flattened_world),
        cmocka_unit_test(walks_and_memories_are_those_of_the_flattened_world),
        cmocka_unit_test(snaps_are_those_of_the_flattened_world),
        cmocka_unit_test(sweeps_are_those_of_the_flattened_world),
        cmocka_unit_test(moves_are_those_of_the_flattened_world),
        cmocka_unit_test(places_are_those_of_the_flattened_world),
        cmocka_unit_test(clusters_have_the_members_of_the_flattened_worlds),
        cmocka_unit_test(triangles_and_bounds_are_those_of_the_flattened_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
