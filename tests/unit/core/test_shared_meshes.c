/* A world that stores its meshes once must answer as the same world does when it is flattened. */
#include "support/check.h"
#include "support/twins.h"

#include <math.h>
#include <string.h>

enum {
    MODELS = 4,
    PLACEMENTS = 40,
    BALLAST_TRIANGLES = 1024,
};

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

/* The second world has hidden copies of one more mesh after its objects, which are too many to
 * flatten, so that every mesh of its scene is shared. */
static void make_twins(twins *self) {
    self->kind = soup_choose(self->random);
    fill_scene(self);
    self->object_count = self->builder.objects.count;
    self->first_counted = MODELS;
    memcpy(self->changed, (int32_t[]){MODELS + 1, MODELS + 6, MODELS + 2}, sizeof self->changed);
    self->worlds[0] = sl_world_retain(builder_world(&self->builder));
    add_ballast(&self->builder, BALLAST_TRIANGLES, SL_MAX_COPIED_TRIANGLES / BALLAST_TRIANGLES + 2);
    self->worlds[1] = sl_world_retain(builder_world(&self->builder));
    assert_true(sl_world_bytes(self->worlds[1]) < 2 << 20);
}

static void sight_is_that_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_sight, 1, 24);
}

static void ground_is_that_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_ground, 2, 18);
}

static void walks_and_memories_are_those_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_walks, 3, 9);
}

static void snaps_are_those_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_snaps, 4, 6);
}

static void triangles_and_bounds_are_those_of_the_flattened_world(void **state) {
    twins_compare(make_twins, twins_compare_geometry, 5, 12);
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
