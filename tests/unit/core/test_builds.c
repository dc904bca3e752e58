/* Builds on several threads, their progress and their size. */
#include "support/check.h"
#include "support/random.h"

#include <sightline/sightline.h>

#include <math.h>
#include <string.h>

enum {
    ITEMS = 2000,
    SMALL_SIDE = 110, /* In cells of two triangles. */
    LARGE_SIDE = 370, /* Too many for planes, or for a fitted tree. */
};

typedef struct hills {
    float *vertices;
    sl_object object;
    sl_scene scene;
} hills;

/* The cells crowd toward one corner, so that the ground's grid is nested. */
static void make_hills(hills *made, size_t side) {
    static const size_t around[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    size_t count = 6 * side * side;
    made->vertices = malloc(count * sizeof(float[3]));
    require(made->vertices);
    for (size_t i = 0; i < count; i++) {
        size_t cell[2] = {i / 6 % side + around[i % 6][0], i / 6 / side + around[i % 6][1]};
        float *vertex = &made->vertices[3 * i];
        for (int axis = 0; axis < 2; axis++) {
            vertex[axis] = 100 * (float)(cell[axis] * cell[axis]) / (float)(side * side);
        }
        vertex[2] = 3 * sinf(vertex[0] / 5) * cosf(vertex[1] / 7);
    }
    made->object = (sl_object){.flags = SL_OBJECT_SOLID,
                               .mesh = {made->vertices, count, .triangle_count = count / 3}};
    made->scene = (sl_scene){.objects = &made->object, .object_count = 1};
}

/* A query's steps tell one tree or grid from another, where its answers cannot. */
typedef struct fingerprint {
    uint64_t bytes, hash, steps;
    int32_t hits[ITEMS];
    float heights[ITEMS];
} fingerprint;

static void take_fingerprint(const sl_scene *scene, size_t threads, fingerprint *print) {
    static float points[2][3 * ITEMS];
    rng random = {1};
    for (size_t i = 0; i < 6 * ITEMS; i++) {
        points[i % 2][i / 2] = i / 2 % 3 == 2 ? 2 : rng_between(&random, 0, 100);
    }
    sl_world *world;
    sl_scratch *scratch;
    sl_sight_result seen;
    sl_ground_result found;
    assert_int_equal(sl_world_build(scene, &(sl_build_options){.threads = threads}, &world, NULL),
                     SL_OK);
    assert_int_equal(sl_scratch_create(SL_VECTOR_PORTABLE, &scratch, NULL), SL_OK);
    sl_sight_query lines = {
        .origins = points[0], .targets = points[1], .count = ITEMS, .hits = true};
    assert_int_equal(sl_world_sight(world, scratch, &lines, &seen, NULL), SL_OK);
    memcpy(print->hits, seen.triangles, sizeof print->hits);
    lines.hits = false;
    assert_int_equal(sl_world_sight(world, scratch, &lines, &seen, NULL), SL_OK);
    assert_int_equal(sl_world_ground(world, scratch,
                                     &(sl_ground_query){.points = points[0], .count = ITEMS},
                                     &found, NULL),
                     SL_OK);
    memcpy(print->heights, found.heights, sizeof print->heights);
    print->bytes = sl_world_bytes(world);
    print->hash = sl_world_describe(world)->hash;
    print->steps = sl_scratch_steps(scratch);
    sl_scratch_destroy(scratch);
    sl_world_release(world);
}

static void the_world_is_the_same_on_any_threads(void **state) {
    static fingerprint alone, shared;
    for (int is_large = 0; is_large < 2; is_large++) {
        hills level;
        make_hills(&level, is_large ? LARGE_SIDE : SMALL_SIDE);
        take_fingerprint(&level.scene, 1, &alone);
        for (size_t threads = is_large ? 7 : 2; threads <= 7; threads += 5) {
            take_fingerprint(&level.scene, threads, &shared);
            assert_memory_equal(&alone, &shared, sizeof alone);
        }
        free(level.vertices);
    }
}

/* The queries run on one path, whichever built the world. */
static void the_world_is_the_same_from_any_vector_path(void **state) {
    static fingerprint portable, wide;
    hills level;
    make_hills(&level, SMALL_SIDE);
    setenv("SIGHTLINE_VECTOR", "portable", 1);
    take_fingerprint(&level.scene, 1, &portable);
    for (sl_vector_path path = SL_VECTOR_AVX2; path <= SL_VECTOR_AVX512; path++) {
        setenv("SIGHTLINE_VECTOR", sl_vector_path_name(path), 1);
        take_fingerprint(&level.scene, 1, &wide);
        assert_memory_equal(&portable, &wide, sizeof wide);
    }
    unsetenv("SIGHTLINE_VECTOR");
    free(level.vertices);
}

static void the_first_bad_triangle_is_named_on_any_threads(void **state) {
    hills level;
    make_hills(&level, SMALL_SIDE);
    level.vertices[9 * 16000] = 0x1p31F;
    level.vertices[9 * 16400] = NAN;
    sl_world *world;
    sl_error error;
    assert_int_equal(
        sl_world_build(&level.scene, &(sl_build_options){.threads = 4}, &world, &error), SL_LIMIT);
    assert_contains(error.message, "has a vertex beyond 2^30");
    free(level.vertices);
}

typedef struct reports {
    unsigned last, count, faults;
} reports;

/* cmocka's assertions are for the main thread alone. */
static void note_progress(void *context, unsigned percent) {
    reports *seen = context;
    seen->faults += percent <= seen->last || percent > seen->last + 10 || percent > 99;
    seen->last = percent;
    seen->count++;
}

static void a_large_build_shows_steady_progress_and_fits_its_estimate(void **state) {
    hills level;
    make_hills(&level, LARGE_SIDE);
    reports seen = {0};
    sl_world *world;
    assert_int_equal(
        sl_world_build(&level.scene, &(sl_build_options){3, note_progress, &seen}, &world, NULL),
        SL_OK);
    assert_int_equal(seen.faults, 0);
    assert_in_range(seen.last, 80, 99);
    sl_scene_size size;
    assert_int_equal(sl_scene_measure(&level.scene, &size, NULL), SL_OK);
    assert_int_equal(size.stored_triangles, level.object.mesh.triangle_count);
    assert_in_range(size.build_bytes, sl_world_bytes(world), sl_world_bytes(world) * 3 / 2);
    sl_world_release(world);
    free(level.vertices);
}

typedef struct sizes {
    size_t estimated, held;
} sizes;

static sizes sizes_of(const sl_scene *scene) {
    sl_world *world;
    sl_scene_size size;
    assert_int_equal(sl_world_create(scene, &world, NULL), SL_OK);
    assert_int_equal(sl_scene_measure(scene, &size, NULL), SL_OK);
    sizes found = {size.build_bytes, sl_world_bytes(world)};
    sl_world_release(world);
    return found;
}

static void assert_fits_estimate(const sl_scene *scene) {
    sizes found = sizes_of(scene);
    assert_in_range(found.estimated, found.held, 3 * found.held);
}

static void volumes_that_share_a_mesh_each_count_in_the_estimate(void **state) {
    hills level;
    make_hills(&level, 16);
    sl_volume lakes[100];
    for (size_t i = 0; i < COUNT_OF(lakes); i++) {
        lakes[i] = (sl_volume){.kind = SL_VOLUME_WATER, .mesh = level.object.mesh};
    }
    level.scene.volumes = lakes;
    level.scene.volume_count = COUNT_OF(lakes);
    assert_fits_estimate(&level.scene);
    free(level.vertices);
}

static void the_walls_of_loose_puddles_count_in_the_estimate(void **state) {
    hills level;
    make_hills(&level, 50);
    for (size_t i = 0; i < level.object.mesh.vertex_count; i++) {
        size_t triangle = i / 3;
        level.vertices[3 * i + 2] = (float)triangle;
    }
    sl_volume puddles = {.kind = SL_VOLUME_WATER, .mesh = level.object.mesh};
    assert_fits_estimate(&(sl_scene){.volumes = &puddles, .volume_count = 1});
    free(level.vertices);
}

static void brushes_count_in_the_estimate(void **state) {
    enum {
        COUNT = 10000
    };
    static float bounds[COUNT][6];
    static uint32_t plane_counts[COUNT];
    static double planes[COUNT][4][4];
    for (size_t i = 0; i < COUNT; i++) {
        memcpy(bounds[i], (float[]){0, 0, 0, 1, 1, 1}, sizeof *bounds);
        memcpy(planes[i], (double[][4]){{-1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}, {1, 1, 1, -1}},
               sizeof *planes);
        plane_counts[i] = 4;
    }
    sl_object rock = {.flags = SL_OBJECT_SOLID,
                      .brushes = {COUNT, *bounds, plane_counts, **planes, 4 * COUNT}};
    assert_fits_estimate(&(sl_scene){.objects = &rock, .object_count = 1});
}

static void a_height_fields_faces_count_once_in_the_estimate(void **state) {
    enum {
        SIDE = 513,
        TILES = 20
    };
    static uint16_t samples[SIDE * SIDE], surfaces[2 * SIDE * SIDE];
    static uint8_t translucent[2 * SIDE * SIDE];
    sl_height_field field = {SIDE, SIDE, samples, .spacing = {1, 1}, .scale = 1};
    sl_object *tiles = calloc(TILES, sizeof *tiles);
    require(tiles);
    for (size_t i = 0; i < TILES; i++) {
        tiles[i] = (sl_object){.flags = SL_OBJECT_SOLID, .height_field = &field};
    }
    sl_scene scene = {.objects = tiles, .object_count = TILES};
    sizes plain = sizes_of(&scene);
    for (size_t i = 0; i < TILES; i++) {
        tiles[i].surfaces = surfaces;
        tiles[i].translucent = translucent;
    }
    sizes marked = sizes_of(&scene);
    size_t once = sizeof surfaces + sizeof translucent;
    assert_int_equal(marked.estimated - plain.estimated, once);
    assert_in_range(marked.held - plain.held, once * 9 / 10, once);
    free(tiles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_world_is_the_same_on_any_threads),
        cmocka_unit_test(the_world_is_the_same_from_any_vector_path),
        cmocka_unit_test(the_first_bad_triangle_is_named_on_any_threads),
        cmocka_unit_test(a_large_build_shows_steady_progress_and_fits_its_estimate),
        cmocka_unit_test(volumes_that_share_a_mesh_each_count_in_the_estimate),
        cmocka_unit_test(the_walls_of_loose_puddles_count_in_the_estimate),
        cmocka_unit_test(brushes_count_in_the_estimate),
        cmocka_unit_test(a_height_fields_faces_count_once_in_the_estimate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
