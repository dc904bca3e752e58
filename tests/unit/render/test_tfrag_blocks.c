/* A scene's own tfrags: what is checked, how they are placed, and what can be fetched. */
#include "support/paths.h"
#include "support/scene_builder.h"

#include <math.h>
#include <string.h>

/* Two tfrags of two triangles each, after one other object. LOD 1 is left to LOD 0. */
typedef struct pair {
    scene_builder builder;
    sl_tfrag_block blocks[2];
    float spheres[8];
    float corners[48];
    float coarse[9];
    float minis[12];
    float distances[3];
    uint32_t mini_counts[2];
} pair;

static void make_pair(pair *two) {
    static const uint32_t coarse_counts[2] = {0, 1};
    *two = (pair){.spheres = {1, 1, 0, 2, 3, 1, 0, 0},
                  .coarse = {2, 0, 0, 4, 0, 0, 4, 2, 0},
                  .minis = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
                  .distances = {10, 20, 30},
                  .mini_counts = {1, 2}};
    for (size_t i = 0; i < COUNT_OF(two->corners); i++) {
        two->corners[i] = (float)i;
    }
    builder_wall(&two->builder, -5, 0, 1, 0, 1);
    builder_floor(&two->builder, 0, 2, 0, 2, 0);
    builder_floor(&two->builder, 2, 4, 0, 2, 0);
    two->blocks[0] = (sl_tfrag_block){
        .name = "hills",
        .source = "level.bin",
        .count = 2,
        .spheres = two->spheres,
        .corners = two->corners,
        .base_only = (const uint8_t *)"\0\3",
        .lod_base = {true, 16},
        .first_object = {true, 1},
        .coarser[1] = {coarse_counts, 1, two->coarse},
        .mini_spheres = {two->mini_counts, 3, two->minis, two->distances,
                         (const uint8_t *)"\7\10\11"},
    };
    two->builder.scene.tfrag_blocks = two->blocks;
    two->builder.scene.tfrag_block_count = 1;
}

static sl_tfrags_result fetch(const sl_world *world, sl_tfrags_query query) {
    sl_tfrags_result result;
    sl_error error;
    assert_ok(sl_world_tfrags(world, scratch, &query, &result, &error), &error);
    return result;
}

#define assert_words(column, ...)                                                                  \
    assert_memory_equal(column, ((const int32_t[]){__VA_ARGS__}), sizeof((int32_t[]){__VA_ARGS__}))

static void a_block_comes_back_as_it_was_given(void **state) {
    pair two;
    make_pair(&two);
    const sl_world *world = builder_world(&two.builder);
    const sl_description *description = sl_world_describe(world);
    assert_int_equal(description->tfrag_count, 2);
    assert_int_equal(description->tfrag_block_count, 1);
    assert_string_equal(description->tfrag_blocks[0].name, "hills");
    assert_int_equal(description->tfrag_blocks[0].first_object.value, 1);

    sl_tfrags_result all = fetch(world, (sl_tfrags_query){.lod = 1});
    assert_memory_equal(all.spheres, two.spheres, sizeof two.spheres);
    assert_memory_equal(all.corners, two.corners, sizeof two.corners);
    assert_memory_equal(all.base_only, "\0\1", 2);
    assert_words(all.triangle_counts, 2, 2, 0, 2, 2, 1);
    assert_words(all.first_triangles, 0, 2, 4);
    assert_words(all.triangles, 2, 3, 4, 5);
    assert_words(all.first_mini_spheres, 0, 1, 3);
    assert_null(all.vertices);

    sl_tfrags_result last = fetch(world, (sl_tfrags_query){.first = 1, .vertices = true, .lod = 2});
    assert_int_equal(last.count, 1);
    assert_words(last.first_triangles, 0, 1);
    assert_words(last.triangles, SL_NONE);
    assert_memory_equal(last.vertices, two.coarse, sizeof two.coarse);
    assert_int_equal(last.mini_sphere_count, 2);
    assert_memory_equal(last.mini_spheres, two.minis + 4, sizeof(float[8]));
    assert_memory_equal(last.mini_distances, two.distances + 1, sizeof(float[2]));
    assert_memory_equal(last.mini_textures, "\10\11", 2);

    assert_int_equal(fetch(world, (sl_tfrags_query){.first = 2}).count, 0);
    assert_int_equal(sl_world_tfrags(world, scratch, &(sl_tfrags_query){.first = 3}, &all, NULL),
                     SL_NOT_FOUND);
    assert_int_equal(sl_world_tfrags(world, scratch, &(sl_tfrags_query){.lod = 3}, &all, NULL),
                     SL_INVALID);
    builder_free(&two.builder);
}

static void a_placement_moves_points_and_scales_lengths(void **state) {
    pair two;
    make_pair(&two);
    /* A quarter turn, after scaling x by 3. */
    two.blocks[0].placement = (const double[]){0, -1, 0, 100, 3, 0, 0, 0, 0, 0, 1, 0};
    sl_tfrags_result all =
        fetch(builder_world(&two.builder), (sl_tfrags_query){.vertices = true, .lod = 2});
    assert_memory_equal(all.spheres, FLOATS(99, 3, 0, 6), sizeof(float[4]));
    assert_memory_equal(all.corners + 3, FLOATS(96, 9, 5), sizeof(float[3]));
    assert_memory_equal(all.vertices, FLOATS(100, 6, 0), sizeof(float[3]));
    assert_memory_equal(all.mini_spheres, FLOATS(98, 3, 3, 12), sizeof(float[4]));
    assert_near(all.mini_distances[0], 30, 0);
    assert_near(sl_world_describe(two.builder.world)->tfrag_blocks[0].lod_base.value, 48, 0);
    builder_free(&two.builder);
}

static void the_hash_follows_every_column(void **state) {
    pair two;
    make_pair(&two);
    uint64_t hash = sl_world_describe(builder_world(&two.builder))->hash;
    assert_true(sl_world_describe(builder_world(&two.builder))->hash == hash);
    float *numbers[] = {&two.spheres[5],
                        &two.spheres[7],
                        &two.corners[47],
                        &two.coarse[8],
                        &two.minis[11],
                        &two.distances[2],
                        &two.blocks[0].lod_base.value};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        *numbers[i] += 1;
        assert_true(sl_world_describe(builder_world(&two.builder))->hash != hash);
        *numbers[i] -= 1;
    }
    builder_free(&two.builder);
}

static const char *spoil(pair *two, int fault, sl_status *status) {
    sl_tfrag_block *block = &two->blocks[0];
    switch (fault) {
    case 0:
        two->spheres[4] = NAN;
        return "level.bin: tfrag block \"hills\" has a centre at (nan, 1, 0) in tfrag 1";
    case 1:
        two->spheres[3] = -1;
        return "a radius of -1 in tfrag 0";
    case 2:
        two->corners[47] = 2e9F;
        return "a corner at (45, 46, 2e+09) in tfrag 1";
    case 3:
        block->corners = NULL;
        return "needs a sphere and eight corners";
    case 4:
        block->lod_base.value = NAN;
        return "a LOD base of nan";
    case 5:
        block->first_object.value = 2;
        return "needs 2 objects from object 2, of 3";
    case 6:
        two->blocks[two->builder.scene.tfrag_block_count++] = *block;
        return "shares object 1 with an earlier block";
    case 7:
        two->mini_counts[0] = UINT32_MAX;
        two->mini_counts[1] = 4;
        return "has 3 mini spheres, but its tfrags count 4294967299";
    case 8:
        block->coarser[1].vertices = NULL;
        return "1 triangles at LOD 2 but points to none";
    case 9:
        two->coarse[0] = INFINITY;
        return "not finite";
    case 10:
        two->distances[1] = -2;
        return "distance of -2 in tfrag 1";
    case 11:
        block->system = 4;
        return "is in system 4 of 1";
    case 12:
        block->count = SL_MAX_TFRAGS + 1;
        *status = SL_LIMIT;
        return "limit of 4194304 tfrags";
    default:
        return NULL;
    }
}

static void count_errors(void *count, const sl_error *problem) {
    *(int *)count += problem->status != SL_OK;
}

static void a_bad_block_is_refused_by_place_and_cause(void **state) {
    const char *cause = "";
    for (int fault = 0; cause; fault++) {
        pair two;
        make_pair(&two);
        sl_status status = SL_INVALID;
        cause = spoil(&two, fault, &status);
        if (cause) {
            assert_contains(builder_refusal(&two.builder, status), cause);
            /* A check goes on past other faults, and finds this one too. */
            two.builder.objects.items[1].surface = 9;
            int errors = 0;
            assert_int_equal(sl_scene_check(&two.builder.scene, count_errors, &errors), SL_INVALID);
            assert_int_equal(errors, 2);
        }
        builder_free(&two.builder);
    }
}

static void many_cameras_are_limited_in_work_and_in_results(void **state) {
    enum {
        COUNT = 1 << 14
    };
    float *zeros = calloc(COUNT, sizeof(float[24]));
    scene_builder builder = {
        .scene = {.tfrag_blocks =
                      &(sl_tfrag_block){.count = COUNT, .spheres = zeros, .corners = zeros},
                  .tfrag_block_count = 1}};
    sl_clip_views_query query = {
        .cameras = {.shared = {.eye = {-1, 0, 0}, .forward = {1, 0, 0}}, .count = COUNT + 1}};
    sl_clip_views_result result;
    sl_error error;
    assert_int_equal(sl_world_clip_views(builder_world(&builder), scratch, &query, &result, &error),
                     SL_LIMIT);
    assert_contains(error.message, "the limit with 16384 tfrags is 16384");
    query.cameras.count = COUNT;
    assert_int_equal(sl_world_clip_views(builder.world, scratch, &query, &result, &error),
                     SL_LIMIT);
    assert_contains(error.message, "the first 1025 cameras");
    builder_free(&builder);
    free(zeros);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_comes_back_as_it_was_given),
        cmocka_unit_test(a_placement_moves_points_and_scales_lengths),
        cmocka_unit_test(the_hash_follows_every_column),
        cmocka_unit_test(a_bad_block_is_refused_by_place_and_cause),
        cmocka_unit_test(many_cameras_are_limited_in_work_and_in_results),
    };
    return run_on_every_path(tests);
}
