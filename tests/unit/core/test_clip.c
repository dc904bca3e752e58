/* Tfrags cut from meshes, and their classification. */
#include "oracle/points.h"
#include "support/paths.h"
#include "support/soup.h"

#include <string.h>

enum {
    MAX_TFRAGS = 512
};

typedef struct terrain {
    scene_builder builder;
    sl_scratch *keeper; /* Holds the result below. */
    sl_tfrags_result tfrags;
} terrain;

static terrain cut_terrain(rng *random) {
    terrain land = {0};
    builder_surfaces(&land.builder, 1);
    for (int i = 0; i < 3000; i++) {
        float x = rng_between(random, -100, 100);
        float y = rng_between(random, -100, 100);
        float z = rng_between(random, -5, 5);
        builder_ramp(&land.builder, x, x + 3, y, y + 3, z, z + rng_between(random, -2, 2));
    }
    assert_int_equal(sl_scratch_create(SL_VECTOR_PORTABLE, &land.keeper, NULL), SL_OK);
    sl_tfrags_query all = {.vertices = true};
    assert_int_equal(
        sl_world_tfrags(builder_world(&land.builder), land.keeper, &all, &land.tfrags, NULL),
        SL_OK);
    assert_in_range(land.tfrags.count, 6000 / 64, MAX_TFRAGS);
    return land;
}

static void free_terrain(terrain *land) {
    sl_scratch_destroy(land->keeper);
    builder_free(&land->builder);
}

static sl_clip_query some_query(rng *random) {
    sl_clip_query query = {
        .camera = {.fov_degrees = {true, rng_between(random, 30, 140)},
                   .near_distance = rng_between(random, 0, 2),
                   .far_distance = {rng_below(random, 2), rng_between(random, 20, 200)}},
        .draw_distance = {rng_below(random, 2), rng_between(random, 20, 200)},
        .guard_band = {rng_below(random, 2), rng_between(random, 1, 6)},
        .lod_base = {rng_below(random, 2), rng_between(random, 1, 30)},
    };
    for (int axis = 0; axis < 3; axis++) {
        query.camera.eye[axis] = rng_between(random, -1, 1) * (axis < 2 ? 100.0F : 20.0F);
        query.camera.forward[axis] = rng_between(random, -1, 1);
    }
    return query;
}

static oracle_clip_rules rules_of(const sl_clip_query *query) {
    return (oracle_clip_rules){oracle_camera_from(&query->camera, SL_AXIS_Z),
                               query->draw_distance.set ? query->draw_distance.value : INFINITY,
                               query->guard_band.set ? query->guard_band.value : 4,
                               query->lod_base.set ? query->lod_base.value : INFINITY};
}

/* 0 for those culled. */
static void find_modes(const terrain *land, const sl_clip_query *query, uint8_t modes[MAX_TFRAGS]) {
    sl_clip_result result;
    assert_int_equal(sl_world_clip(land->builder.world, scratch, query, &result, NULL), SL_OK);
    memset(modes, 0, MAX_TFRAGS);
    for (size_t i = 0; i < result.count; i++) {
        uint8_t mode = modes[result.tfrags[i]] = result.modes[i];
        assert_int_equal(result.lods[i], mode == 0x06 ? 2 : mode == 0x08 || mode == 0x0A);
    }
}

static void every_triangle_is_in_one_tfrag_that_bounds_it(void **state) {
    rng random = rng_seeded(9);
    terrain land = cut_terrain(&random);
    const sl_tfrags_result *tfrags = &land.tfrags;
    bool seen[6000] = {false};
    assert_int_equal(tfrags->triangle_count, COUNT_OF(seen));
    for (size_t i = 0; i < tfrags->count; i++) {
        const float *sphere = &tfrags->spheres[4 * i];
        const float *corners = &tfrags->corners[24 * i];
        for (size_t j = tfrags->first_triangles[i]; j < tfrags->first_triangles[i + 1]; j++) {
            assert_false(seen[tfrags->triangles[j]]);
            seen[tfrags->triangles[j]] = true;
            for (size_t k = 0; k < 9; k++) {
                const float *vertex = &tfrags->vertices[9 * j + k - k % 3];
                oracle_point offset = minus(point_at(vertex), point_at(sphere));
                assert_true(sqrt(inner(offset, offset)) <= sphere[3]);
                assert_true(corners[k % 3] <= vertex[k % 3] &&
                            vertex[k % 3] <= corners[21 + k % 3]);
            }
        }
    }
    free_terrain(&land);
}

static void modes_agree_with_the_oracle(void **state) {
    rng random = rng_seeded(10);
    terrain land = cut_terrain(&random);
    size_t tally[SL_MODE_LOD0 + 1] = {0};
    for (int round = 0; round < 1000; round++) {
        sl_clip_query query = some_query(&random);
        oracle_clip_rules rules = rules_of(&query);
        uint8_t modes[MAX_TFRAGS];
        find_modes(&land, &query, modes);
        for (size_t i = 0; i < land.tfrags.count; i++) {
            double margin;
            int mode = oracle_clip(&rules, &land.tfrags.spheres[4 * i],
                                   &land.tfrags.corners[24 * i], &margin);
            if (margin > 1e-3) {
                assert_int_equal(modes[i], mode);
                tally[mode]++;
            }
        }
    }
    const int modes[] = {0, 0x02, 0x06, 0x08, 0x0A, 0x0E, 0x10, 0x14};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        assert_true(tally[modes[i]] > 20);
    }
    free_terrain(&land);
}

static bool is_within(const oracle_camera *camera, oracle_point point, double widths, double far) {
    oracle_point offset = minus(point, camera->eye);
    double depth = inner(offset, camera->forward);
    return depth >= camera->near && depth <= far &&
           fabs(inner(offset, camera->right)) <= widths * camera->half_width * depth &&
           fabs(inner(offset, camera->up)) <= widths * camera->half_height * depth;
}

static void nothing_in_view_is_culled_and_nothing_drawn_leaves_the_guard_band(void **state) {
    rng random = rng_seeded(11);
    terrain land = cut_terrain(&random);
    const sl_tfrags_result *tfrags = &land.tfrags;
    size_t in_view = 0;
    for (int round = 0; round < 100; round++) {
        sl_clip_query query = some_query(&random);
        oracle_clip_rules rules = rules_of(&query);
        uint8_t modes[MAX_TFRAGS];
        find_modes(&land, &query, modes);
        for (size_t i = 0; i < tfrags->count; i++) {
            for (size_t j = 3 * tfrags->first_triangles[i]; j < 3 * tfrags->first_triangles[i + 1];
                 j++) {
                oracle_point vertex = point_at(&tfrags->vertices[3 * j]);
                oracle_point other = point_at(&tfrags->vertices[3 * (j - j % 3 + (j + 1) % 3)]);
                oracle_point between =
                    plus(vertex, times(rng_below(&random, 4) / 4.0, minus(other, vertex)));
                if (is_within(&rules.camera, between, 1,
                              fmin(rules.camera.far, rules.draw_distance))) {
                    assert_int_not_equal(modes[i], 0);
                    in_view++;
                }
                if (!is_within(&rules.camera, vertex, rules.guard_band, rules.camera.far)) {
                    assert_true(modes[i] == 0 || modes[i] == SL_MODE_CLIPPED);
                }
            }
        }
    }
    assert_true(in_view > 10000);
    free_terrain(&land);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_triangle_is_in_one_tfrag_that_bounds_it),
        cmocka_unit_test(modes_agree_with_the_oracle),
        cmocka_unit_test(nothing_in_view_is_culled_and_nothing_drawn_leaves_the_guard_band),
    };
    return run_on_every_path(tests);
}
