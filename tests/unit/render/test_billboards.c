/* Billboards that travel with the query: their order, culling and mesh. */
#include "cameras.h"
#include "oracle/billboards.h"
#include "support/paths.h"
#include "support/scene_builder.h"

#include <string.h>

static scene_builder empty;

static sl_billboards_result sort_with(sl_scratch *worker, const sl_billboards_query *query) {
    sl_billboards_result result;
    sl_error error;
    assert_ok(sl_world_billboards(empty.world, worker, query, &result, &error), &error);
    return result;
}

static sl_billboards_result sort(sl_billboards_query query) {
    return sort_with(scratch, &query);
}

static void one_that_reaches_into_the_view_is_kept_though_its_centre_is_not(void **state) {
    sl_billboards_query query = {
        .camera = {.eye = {0, 0, 1}, .forward = {1, 0, 0}, .aspect = {true, 1}},
        .billboards = {.count = 4,
                       .pivots = FLOATS(10, 11, 1, 10, 15, 1, 20, 0, 1, -1, 0, 1),
                       .sizes = FLOATS(4, 4, 4, 4, 4, 4, 4, 4)},
        .cull_by_view = true};
    sl_billboards_result result = sort(query);
    assert_int_equal(result.count, 2);
    assert_memory_equal(result.indices, ((int32_t[]){2, 0}), sizeof(int32_t[2]));
    assert_memory_equal(result.depths, FLOATS(20, 10), sizeof(float[2]));
    assert_memory_equal(result.statuses, "\0\1\0\1", 4);
    assert_null(result.sets);
    assert_null(result.positions);

    query.cull_by_view = false;
    assert_int_equal(sort(query).count, 3);
    query.camera.near_distance = 10;
    assert_int_equal(sort(query).count, 1);
}

static void the_mesh_is_anticlockwise_with_the_atlas_origin_at_the_top_left(void **state) {
    sl_billboards_query query = {.camera = {.forward = {1, 0, 0}},
                                 .billboards = {.count = 2, .pivots = FLOATS(5, 0, 0, 10, -3, 1)},
                                 .mesh = true};
    sl_billboards_result result = sort(query);
    assert_memory_equal(result.positions,
                        FLOATS(2.5F, 0.5F, -10, 3.5F, 0.5F, -10, 3.5F, 1.5F, -10, 2.5F, 1.5F, -10),
                        sizeof(float[12]));
    assert_memory_equal(result.atlas_coordinates, FLOATS(0, 1, 1, 1, 1, 0, 0, 0), sizeof(float[8]));
    assert_memory_equal(result.colors + 28, "\xFF\xFF\xFF\xFF", 4);
    assert_memory_equal(result.mesh_indices, ((uint32_t[]){0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7}),
                        sizeof(uint32_t[12]));
    query.z_ahead = true;
    assert_memory_equal(sort(query).positions, FLOATS(2.5F, 0.5F, 10), sizeof(float[3]));
}

static void *column_of(rng *random, size_t count, double low, double high) {
    /* Of the exact size, so that the sanitizer sees a read past its end. */
    float *column = malloc(count * sizeof *column + (count == 0));
    require(column);
    for (size_t i = 0; i < count; i++) {
        column[i] = rng_between(random, low, high);
    }
    return column;
}

static sl_billboards some_puffs(rng *random, size_t count, double center, double reach) {
    sl_billboards puffs = {.count = count};
    float *pivots = column_of(random, 3 * count, center - reach, center + reach);
    for (size_t i = 1; i < count; i += 1 + rng_below(random, 8)) {
        memcpy(&pivots[3 * i], &pivots[3 * rng_below(random, i)], sizeof(float[3]));
    }
    puffs.pivots = pivots;
    puffs.sizes = column_of(random, 2 * count, 0, reach / 2);
    puffs.atlas_rectangles = column_of(random, 4 * count, 0, 1);
    puffs.colors = column_of(random, count, 0, 1);
    return puffs;
}

static void free_puffs(const sl_billboards *puffs) {
    free((void *)puffs->pivots);
    free((void *)puffs->sizes);
    free((void *)puffs->atlas_rectangles);
    free((void *)puffs->colors);
}

/* Returns how many ties it met. */
static size_t assert_in_order(const sl_billboards_result *result, sl_billboard_order order) {
    size_t ties = 0;
    size_t drawn = 0;
    for (size_t i = 0; i < result->status_count; i++) {
        drawn += result->statuses[i] == SL_BILLBOARD_DRAWN;
    }
    assert_int_equal(drawn, result->count);
    for (size_t i = 0; i < result->count; i++) {
        require(result->statuses[result->indices[i]] == SL_BILLBOARD_DRAWN);
        if (i > 0 && result->depths[i - 1] == result->depths[i]) {
            require(result->indices[i - 1] < result->indices[i]);
            ties++;
        } else if (i > 0) {
            require((result->depths[i - 1] < result->depths[i]) == (order == SL_NEAREST_FIRST));
        }
    }
    return ties;
}

static void assert_quad(const sl_billboards_result *result, size_t place,
                        const sl_billboards *puffs, const oracle_billboard *reference,
                        double rounding) {
    size_t index = (size_t)result->indices[place];
    const float *rectangle = &puffs->atlas_rectangles[4 * index];
    const float atlas[8] = {rectangle[0], rectangle[3], rectangle[2], rectangle[3],
                            rectangle[2], rectangle[1], rectangle[0], rectangle[1]};
    assert_memory_equal(&result->atlas_coordinates[8 * place], atlas, sizeof atlas);
    for (size_t i = 0; i < 4; i++) {
        const float *position = &result->positions[12 * place + 3 * i];
        assert_near(position[0], reference->corners[i].x, rounding);
        assert_near(position[1], reference->corners[i].y, rounding);
        assert_near(position[2], -result->depths[place], 0);
        assert_memory_equal(&result->colors[16 * place + 4 * i], &puffs->colors[4 * index], 4);
    }
}

static void assert_agrees(const sl_billboards_query *query, const oracle_camera *camera,
                          const sl_billboards_result *result, double rounding) {
    const sl_billboards *puffs = &query->billboards;
    assert_int_equal(result->status_count, puffs->count);
    for (size_t i = 0; i < puffs->count; i++) {
        oracle_billboard reference = oracle_billboard_at(camera, &puffs->pivots[3 * i],
                                                         &puffs->sizes[2 * i], query->cull_by_view);
        require(reference.margin < rounding ||
                result->statuses[i] ==
                    (reference.drawn ? SL_BILLBOARD_DRAWN : SL_BILLBOARD_DROPPED));
    }
    for (size_t place = 0; place < result->count; place++) {
        size_t i = (size_t)result->indices[place];
        oracle_billboard reference =
            oracle_billboard_at(camera, &puffs->pivots[3 * i], &puffs->sizes[2 * i], false);
        assert_near(result->depths[place], reference.corners[0].z, rounding);
        if (query->mesh) {
            assert_quad(result, place, puffs, &reference, rounding);
        }
    }
}

static void random_skies_agree_with_the_oracle_and_the_portable_path(void **state) {
    rng random = rng_seeded(55);
    sl_scratch *portable;
    assert_int_equal(sl_scratch_create(SL_VECTOR_PORTABLE, &portable, NULL), SL_OK);
    size_t drawn = 0;
    size_t ties = 0;
    for (size_t round = 0; round < 300; round++) {
        double reach = pow(10, rng_between(&random, -3, 5));
        bool matrix = round % 5 == 0;
        double center = matrix || rng_below(&random, 2) ? 0 : 1000 * reach;
        sl_billboards_query query = {.camera = some_camera(&random, center, reach)};
        query.billboards =
            some_puffs(&random, round < 200 ? round : rng_below(&random, 2000), center, reach);
        query.order = rng_below(&random, 2);
        query.cull_by_view = rng_below(&random, 2);
        query.mesh = rng_below(&random, 2);
        query.camera.near_distance += matrix ? (float)reach / 20 : 0;
        query.camera.far_distance.set |= matrix;
        oracle_camera camera = oracle_camera_from(&query.camera, SL_AXIS_Z);
        query.camera = matrix ? matrix_of(&camera, 0) : query.camera;
        sl_billboards_result result = sort(query);
        ties += assert_in_order(&result, query.order);
        drawn += result.count;
        assert_agrees(&query, &camera, &result, (matrix ? 1e-3 : 1e-5) * reach);
        sl_billboards_result plain = sort_with(portable, &query);
        assert_int_equal(plain.count, result.count);
        assert_memory_equal(plain.indices, result.indices, result.count * sizeof(int32_t));
        assert_memory_equal(plain.depths, result.depths, result.count * sizeof(float));
        free_puffs(&query.billboards);
    }
    sl_scratch_destroy(portable);
    assert_true(drawn > 10000 && ties > 1000);
}

static void depths_sort_whether_they_span_every_float_or_one(void **state) {
    enum {
        COUNT = 5000
    };
    rng random = rng_seeded(56);
    static float pivots[COUNT][3];
    const double spans[] = {0, 1e-6, 1, 175};
    for (size_t round = 0; round < 2 * COUNT_OF(spans); round++) {
        for (size_t i = 0; i < COUNT; i++) {
            pivots[i][0] = (float)exp2(29.0 - rng_between(&random, 0, spans[round / 2]));
        }
        sl_billboards_query query = {.camera.forward = {1, 0, 0},
                                     .billboards = {.count = COUNT, .pivots = (float *)pivots},
                                     .order = round % 2};
        sl_billboards_result result = sort(query);
        assert_int_equal(result.count, COUNT);
        assert_in_order(&result, query.order);
        for (size_t i = 0; i < COUNT; i++) {
            require(result.depths[i] == pivots[result.indices[i]][0]);
        }
    }
}

static void an_off_centre_matrix_culls_to_its_own_sides_but_keeps_camera_space(void **state) {
    sl_camera plain = {.forward = {1, 0, 0}, .near_distance = 1, .far_distance = {true, 100}};
    oracle_camera camera = oracle_camera_from(&plain, SL_AXIS_Z);
    sl_billboards_result result = sort((sl_billboards_query){
        .camera = matrix_of(&camera, 1),
        .billboards = {.count = 4,
                       .pivots = FLOATS(10, 0.6F, 0, 10, 0.4F, 0, 10, -20.4F, 0, 10, -20.6F, 0)},
        .cull_by_view = true,
        .mesh = true});
    assert_memory_equal(result.statuses, "\1\0\0\1", 4);
    assert_near(result.positions[12], 19.9, 1e-5);
}

static void an_invalid_billboard_fails_alone(void **state) {
    enum {
        COUNT = 37
    };
    rng random = rng_seeded(57);
    sl_billboards_query query = {.camera = {.eye = {-10, 0, 0}, .forward = {1, 0, 0}},
                                 .billboards = some_puffs(&random, COUNT, 0, 5),
                                 .mesh = true};
    const sl_billboards *puffs = &query.billboards;
    for (size_t i = 0; i < 9 * COUNT; i++) {
        size_t bad = i / 9;
        size_t field = i % 9;
        float *number = (float *)(field < 3   ? &puffs->pivots[3 * bad + field]
                                  : field < 5 ? &puffs->sizes[2 * bad + field - 3]
                                              : &puffs->atlas_rectangles[4 * bad + field - 5]);
        const float faults[] = {NAN, INFINITY, 2e9F, field == 3 || field == 4 ? -1 : -2e9F};
        float sound = *number;
        *number = faults[i % 4];
        sl_billboards_result result = sort(query);
        assert_int_equal(result.count, COUNT - 1);
        assert_int_equal(result.statuses[bad], SL_BILLBOARD_INVALID);
        assert_in_order(&result, query.order);
        *number = sound;
    }
    free_puffs(puffs);
}

static void assert_refused(sl_billboards_query query, sl_status status, const char *cause) {
    sl_billboards_result result;
    sl_error error;
    query.camera.forward[0] = 1;
    assert_int_equal(sl_world_billboards(empty.world, scratch, &query, &result, &error), status);
    assert_contains(error.message, cause);
}

static void bad_options_name_their_cause(void **state) {
    assert_refused((sl_billboards_query){.order = 2}, SL_UNSUPPORTED, "order 2");
    assert_refused((sl_billboards_query){.camera.kind = SL_CAMERA_ALL_ROUND}, SL_UNSUPPORTED,
                   "perspective");
    assert_refused((sl_billboards_query){.billboards.count = 1}, SL_INVALID, "no pivots");
    assert_refused((sl_billboards_query){.sets = (const char *[]){"rain"}, .set_count = 1},
                   SL_NOT_FOUND, "\"rain\"; the world has none");
    float *zeros = calloc(SL_MAX_BILLBOARDS + 1, sizeof(float[3]));
    sl_billboards_query query = {.camera.eye = {-1, 0, 0},
                                 .billboards = {.count = SL_MAX_BILLBOARDS + 1, .pivots = zeros},
                                 .mesh = true};
    assert_refused(query, SL_LIMIT, "limit of 4194304");
    query.billboards.count = SL_MAX_MESH_BILLBOARDS + 1;
    assert_refused(query, SL_LIMIT, "the limit in a mesh is 1048576");
    free(zeros);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_that_reaches_into_the_view_is_kept_though_its_centre_is_not),
        cmocka_unit_test(the_mesh_is_anticlockwise_with_the_atlas_origin_at_the_top_left),
        cmocka_unit_test(random_skies_agree_with_the_oracle_and_the_portable_path),
        cmocka_unit_test(depths_sort_whether_they_span_every_float_or_one),
        cmocka_unit_test(an_off_centre_matrix_culls_to_its_own_sides_but_keeps_camera_space),
        cmocka_unit_test(an_invalid_billboard_fails_alone),
        cmocka_unit_test(bad_options_name_their_cause),
    };
    builder_world(&empty);
    int status = run_on_every_path(tests);
    builder_free(&empty);
    return status;
}
