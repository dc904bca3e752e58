/* The wire form of a scene. */
#include "codec/scene.h"
#include "frames.h"
#include "support/check.h"
#include "support/random.h"
#include "support/scene_builder.h"

#include <string.h>

static scene_builder builder;
static sl_buffer bytes;
static sl_arena arena = {.limit_bytes = 1 << 24};

static const double placement[12] = {-1, 0, 0, 0.1, 0, 1, 0, 0.2, 0, 0, 1, 0.3};

static void add_tfrags_and_billboards(void) {
    static const float numbers[24] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 9};
    static const uint32_t counts[] = {1, 2};
    static const uint8_t small[] = {1, 2, 3, 4};
    static const sl_tfrag_block block = {
        "hills",
        "a:4",
        placement,
        1,
        1,
        numbers,
        numbers,
        small,
        .lod_base = {true, 16},
        .first_object = {true, 1},
        .coarser = {{counts + 1, 2, numbers}, {counts, 1, numbers + 1}},
        .mini_spheres = {counts + 1, 2, numbers, numbers + 3, small + 1}};
    static const sl_billboard_set clouds = {
        "clouds", "a:5", placement, 1, {1, numbers, numbers + 1, numbers + 2, small}};
    builder.scene.tfrag_blocks = &block;
    builder.scene.tfrag_block_count = 1;
    builder.scene.billboard_sets = &clouds;
    builder.scene.billboard_set_count = 1;
}

static void add_height_fields(void) {
    static const uint16_t samples[] = {1, 2, 3, 4, 5, 600};
    static const float floats[] = {1, 2, 3, 4.5F, 5, 6};
    static const uint8_t holes[] = {0, 1, 0, 0, 0, 0};
    static const sl_height_field fields[] = {
        {3, 2, samples, NULL, {2, 3}, 0.5, .sample_holes = holes},
        {2, 3, NULL, floats, {1, 4}, -2, .cell_holes = holes}};
    for (size_t i = 0; i < 3; i++) {
        sl_object *land = builder_marker(&builder, "land", 0, 0, 0);
        land->flags = SL_OBJECT_SOLID;
        land->height_field = &fields[i > 0];
        land->surfaces = i == 1 ? samples : NULL;
        land->translucent = i == 2 ? holes : NULL;
    }
}

/* A scene with no field at its default. */
static int start(void **state) {
    (void)state;
    static const uint16_t surfaces[] = {299, 1};
    static const uint8_t translucent[] = {0, 1};
    static const int32_t clusters[] = {1};
    static const char *const warnings[] = {"odd"};
    builder_surfaces(&builder, 300);
    builder_system(&builder, "ship", SL_OUTDOORS)->placement = placement;
    builder_system(&builder, "cabin", 0)->source = "a:1";
    builder_room(&builder, "A", (sl_box){{-9, -5, 0}, {0, 5, 3}})->flags = SL_CLUSTER_PORCH;
    builder_room(&builder, "B", (sl_box){{0, -5, 0}, {9, 5, 3}})->source = "a:2";
    sl_portal *door =
        builder_portal(&builder, "door", SL_PORTAL_DOOR, (sl_box){{0, -1, 0}, {0, 1, 2}});
    door->clusters_stated = true;
    door->clusters[0] = 1;
    door->placement = placement;
    sl_object *floor = builder_floor(&builder, 0, 1, 0, 1, 0);
    *floor = (sl_object){"caf\xe9",
                         "a:3",
                         placement,
                         1,
                         SL_OBJECT_SOLID,
                         6,
                         floor->mesh,
                         .surfaces = surfaces,
                         .translucent = translucent,
                         .clusters = clusters,
                         .cluster_count = 1,
                         .ground_of = {true, 0}};
    floor->mesh.clockwise = true;
    builder_triangles(&builder, FLOATS(0, 0, 0, 1, 0, 0, 0, 1, 0), 1)->surface = 7;
    builder_marker(&builder, "spawn", 1, 2, 3)->system = SL_OUTDOORS;
    add_height_fields();
    add_tfrags_and_billboards();
    builder.scene.source = "a";
    builder.scene.up = SL_AXIS_Y;
    builder.scene.tolerance = 0.25F;
    builder.scene.step = 0.5F;
    builder.scene.layer_names[31] = "last";
    builder.scene.warnings = warnings;
    builder.scene.warning_count = 1;
    return 0;
}

static int stop(void **state) {
    (void)state;
    builder_free(&builder);
    sl_buffer_free(&bytes);
    sl_arena_free(&arena);
    return 0;
}

static sl_scene round_trip(void) {
    sl_scene copy;
    sl_error error;
    assert_ok(sl_scene_encode(&builder.scene, &bytes, &error), &error);
    assert_ok(sl_scene_decode(bytes.block, bytes.end, &arena, &copy, &error), &error);
    return copy;
}

static void nothing_is_lost(void **state) {
    (void)state;
    sl_scene copy = round_trip();
    sl_world *world = NULL;
    sl_error error;
    assert_ok(sl_world_create(&copy, &world, &error), &error);
    assert_int_equal(sl_world_describe(world)->hash,
                     sl_world_describe(builder_world(&builder))->hash);
    sl_world_release(world);

    /* What the hash does not cover. */
    assert_string_equal(copy.source, "a");
    assert_string_equal(copy.systems[1].source, "a:1");
    assert_string_equal(copy.clusters[1].source, "a:2");
    assert_string_equal(copy.objects[0].source, "a:3");
    assert_string_equal(copy.tfrag_blocks[0].source, "a:4");
    assert_string_equal(copy.billboard_sets[0].source, "a:5");
    assert_string_equal(copy.warnings[0], "odd");
    assert_memory_equal(copy.systems[0].placement, placement, sizeof placement);
    assert_true(copy.portals[0].clusters_stated && copy.portals[0].clusters[0] == 1);
    assert_true(copy.objects[0].ground_of.set && !copy.objects[1].ground_of.set);
    assert_true(copy.objects[0].cluster_count == 1 && copy.objects[0].clusters[0] == 1);
}

static void a_shared_array_is_written_once(void **state) {
    (void)state;
    static const float zeros[9 * 1000];
    sl_object shared = *builder_triangles(&builder, zeros, 1000);
    for (size_t i = 1; i <= 100; i++) {
        shared.mesh.triangle_count = i;
        shared.mesh.vertex_count = 3 * i;
        *builder_marker(&builder, NULL, 0, 0, 0) = shared;
    }
    sl_scene copy = round_trip();
    assert_in_range(bytes.end, sizeof zeros, 2 * sizeof zeros);
    assert_ptr_equal(copy.objects[4].height_field, copy.objects[5].height_field);
    assert_int_equal(copy.objects[7].mesh.vertex_count, 3);
    assert_ptr_equal(copy.objects[7].mesh.vertices, copy.objects[6].mesh.vertices);
}

static void assert_refused(const uint8_t *message, size_t size, sl_status status,
                           const char *cause) {
    sl_scene scene;
    sl_error error;
    assert_int_equal(sl_scene_decode(message, size, &arena, &scene, &error), status);
    assert_contains(error.message, cause);
}

static void arrays_shorter_than_they_claim_are_refused(void **state) {
    (void)state;
    assert_refused(BYTES("\x4a\x04\x32\x02\x10\x01"), SL_INVALID,
                   "objects[0]: its mesh runs past the end of the vertices");
    assert_refused(BYTES("\x4a\x06\x32\x04\x18\x00\x20\x01"), SL_INVALID,
                   "past the end of the indices");
    assert_refused(BYTES("\x4a\x04\x32\x02\x20\x01"), SL_INVALID, "three vertices for each");
    assert_refused(BYTES("\x4a\x03\x4a\x01\x00"), SL_INVALID, "a surface for each triangle");
    assert_refused(BYTES("\x32\x0a\x1a\x08\0\0\0\0\0\0\0\0"), SL_INVALID,
                   "systems[0]: a placement");
    assert_refused(BYTES("\x72\x06\x2a\x04\0\0\0\0"), SL_INVALID, "tfrag_blocks[0]: a tfrag needs");
    assert_refused(BYTES("\x72\x03\x3a\x01\x01"), SL_INVALID, "base_only needs");
    assert_refused(BYTES("\x72\x08\x52\x06\x0a\x04\0\0\0\0"), SL_INVALID, "a LOD needs");
    assert_refused(BYTES("\x72\x05\x62\x03\x22\x01\x01"), SL_INVALID, "each mini sphere");
    assert_refused(BYTES("\x7a\x07\x2a\x05\x08\x02\x2a\x01\x01"), SL_INVALID,
                   "billboard_sets[0]: colors has 1 values");
    assert_refused(BYTES("\x8a\x01\x08\x08\x02\x10\x02\x1a\x02\0\0"), SL_INVALID,
                   "height_fields[0]: it needs either two bytes or a float for each sample");
    assert_refused(BYTES("\x4a\x03\x98\x01\x00"), SL_INVALID, "past the end of height_fields");
    assert_refused(BYTES("\x0a\x01\x00"), SL_INVALID, "NUL");
    assert_refused(BYTES("\xf8\x07\x01"), SL_UNSUPPORTED, "field 127");
}

/* The sanitizers judge the reads. */
static void damaged_bytes_give_a_world_or_a_message(void **state) {
    (void)state;
    builder.scene.surface_count = 8;
    builder.objects.items[0].surfaces = (const uint16_t[]){1, 2};
    round_trip();
    rng random = rng_seeded(8);
    size_t built_count = 0;
    for (size_t trial = 0; trial < 3000; trial++) {
        uint8_t *damaged = &bytes.block[rng_below(&random, bytes.end)];
        uint8_t kept = *damaged;
        *damaged = (uint8_t)rng_next(&random);
        sl_scene scene;
        sl_world *world = NULL;
        sl_error error = {0};
        sl_arena_reset(&arena);
        if (sl_scene_decode(bytes.block, bytes.end, &arena, &scene, &error) == SL_OK) {
            sl_world_create(&scene, &world, &error);
        }
        assert_true(world || strlen(error.message) > 0);
        built_count += world != NULL;
        sl_world_release(world);
        *damaged = kept;
    }
    assert_in_range(built_count, 1, 2999);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(nothing_is_lost, start, stop),
        cmocka_unit_test_setup_teardown(a_shared_array_is_written_once, start, stop),
        cmocka_unit_test_setup_teardown(arrays_shorter_than_they_claim_are_refused, start, stop),
        cmocka_unit_test_setup_teardown(damaged_bytes_give_a_world_or_a_message, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
