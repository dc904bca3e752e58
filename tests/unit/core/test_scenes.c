/* What a scene must be, and what is said when it is not. */
#include "support/check.h"
#include "support/scene_builder.h"

#include <math.h>

static const sl_box left = {{-10, -5, 0}, {0, 5, 3}};
static const sl_box right = {{0, -5, 0}, {10, 5, 3}};

static void assert_refused(scene_builder *builder, sl_status status, const char *message) {
    assert_contains(builder_refusal(builder, status), message);
    builder_free(builder);
}

static void bad_meshes_are_named_with_their_source(void **state) {
    scene_builder builder = {0};
    sl_object *object = builder_floor(&builder, 0, 1, 0, NAN, 0);
    object->name = "deck";
    object->source = "dock.obj:41";
    assert_refused(&builder, SL_INVALID,
                   "dock.obj:41: object \"deck\" has a vertex that is not finite");
    builder_floor(&builder, 0, 3e9F, 0, 1, 0);
    assert_refused(&builder, SL_LIMIT, "object 0 has a vertex beyond 2^30");
    builder_floor(&builder, 0, 1, 0, 1, 0)->mesh.vertex_count = 3;
    assert_refused(&builder, SL_INVALID, "uses vertex 3 of 3 in triangle 1");
    builder_floor(&builder, 0, 1, 0, 1, 0)->surface = 7;
    assert_refused(&builder, SL_INVALID, "uses surface 7 of 1");
    builder_floor(&builder, 0, 1, 0, 1, 0)->system = 2;
    assert_refused(&builder, SL_INVALID, "is in system 2 of 1");
    builder_floor(&builder, 0, 1, 0, 1, 0)->mesh.triangle_count = SL_MAX_TRIANGLES + 1;
    assert_refused(&builder, SL_LIMIT, "past the limit");
}

/* Two tetrahedra on one base. The top is concave when its apex is pushed through the base. */
static sl_mesh spindle(const float *vertices, size_t triangle_count) {
    static const uint32_t faces[] = {0, 1, 3, 1, 2, 3, 2, 0, 3, 1, 0, 4, 2, 1, 4, 0, 2, 4};
    return (sl_mesh){vertices, 5, faces, triangle_count, false};
}

static void a_cluster_must_be_convex_and_closed(void **state) {
    float vertices[] = {0, 0, 0, 4, 0, 0, 0, 4, 0, 1, 1, 2, 1, 1, -2};
    scene_builder builder = {0};
    *builder_room(&builder, NULL, left) =
        (sl_cluster){.name = "hall", .mesh = spindle(vertices, 6)};
    assert_near(sl_world_describe(builder_world(&builder))->clusters[0].bounds.max[2], 2, 1e-6);
    vertices[11] = -1;
    assert_refused(&builder, SL_INVALID, "cluster \"hall\" is not convex");
    builder_room(&builder, "yard", left)->plane_count = 5;
    assert_refused(&builder, SL_INVALID, "cluster \"yard\" is not closed");
    builder_room(&builder, "void", (sl_box){{1, 1, 1}, {0, 0, 0}});
    assert_refused(&builder, SL_INVALID, "cluster \"void\" has no inside");
}

static scene_builder with_portal(const float *corners, size_t count) {
    scene_builder builder = {0};
    builder_room(&builder, "A", left);
    builder_room(&builder, "B", right);
    builder_portal(&builder, "arch", 0, (sl_box){0})->mesh =
        (sl_mesh){corners, count, NULL, 0, false};
    return builder;
}

static void a_portal_must_be_flat_convex_and_in_two_clusters(void **state) {
    scene_builder builder = with_portal(FLOATS(0, 0, 0, 0, 2, 0, 0.5F, 2, 2, 0, 0, 2), 4);
    assert_refused(&builder, SL_INVALID, "portal \"arch\" is not flat");
    builder = with_portal(FLOATS(0, 0, 0, 0, 2, 0, 0, 2, 2, 0, 1, 0.5F, 0, 0, 2), 5);
    assert_refused(&builder, SL_INVALID, "is not convex");
    builder = with_portal(FLOATS(0, 0, 0, 0, 1, 0, 0, 2, 0), 3);
    assert_refused(&builder, SL_INVALID, "has no area");
    builder = with_portal(FLOATS(-3, 0, 0, -3, 1, 0, -3, 1, 1), 3);
    assert_refused(&builder, SL_INVALID, "is in \"A\" alone");
    builder = with_portal(FLOATS(0, 0, 0, 0, 1, 0, 0, 1, 1), 3);
    builder_room(&builder, "C", (sl_box){{-1, -1, 0}, {1, 1, 3}});
    for (int i = 1; i < 40; i++) {
        builder_room(&builder, "later", (sl_box){{-1 - (float)i, -1, 0}, {1, 1, 3}});
    }
    assert_refused(&builder, SL_INVALID, "two clusters, but is in \"A\", \"B\" and \"C\"");
}

static void a_cycle_of_systems_is_named(void **state) {
    scene_builder builder = {0};
    builder_system(&builder, "ship", 1);
    builder_system(&builder, "harbour", 0);
    assert_refused(&builder, SL_INVALID, "system \"ship\" is its own ancestor");
}

static void a_world_with_no_ground_says_why(void **state) {
    scene_builder builder = {0};
    builder_floor(&builder, 0, 1, 1, 0, 0);
    assert_contains(sl_world_describe(builder_world(&builder))->warnings[0], "winding");
    builder.scene.up = SL_AXIS_Y;
    assert_contains(sl_world_describe(builder_world(&builder))->warnings[0],
                    "up axis is probably Z");
    builder.scene.up = SL_AXIS_Z;
    builder.objects.items[0].mesh.clockwise = true;
    assert_int_equal(sl_world_describe(builder_world(&builder))->warning_count, 0);
    builder_free(&builder);
}

static void the_hash_follows_the_content(void **state) {
    scene_builder builder = {0};
    sl_object *object = builder_floor(&builder, 0, 1, 0, 1, 0);
    uint64_t hash = sl_world_describe(builder_world(&builder))->hash;
    object->source = "elsewhere.obj";
    assert_int_equal(sl_world_describe(builder_world(&builder))->hash, hash);
    object->layers = 2;
    assert_int_not_equal(sl_world_describe(builder_world(&builder))->hash, hash);
    builder_free(&builder);
}

static void the_environment_forces_a_vector_path(void **state) {
    sl_scratch *scratch;
    sl_error error;
    setenv("SIGHTLINE_VECTOR", "portable", 1);
    assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &scratch, &error), &error);
    assert_int_equal(sl_scratch_vector_path(scratch), SL_VECTOR_PORTABLE);
    sl_scratch_destroy(scratch);
    setenv("SIGHTLINE_VECTOR", "mmx", 1);
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &scratch, &error), SL_INVALID);
    assert_contains(error.message, "SIGHTLINE_VECTOR is \"mmx\"");
    unsetenv("SIGHTLINE_VECTOR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_meshes_are_named_with_their_source),
        cmocka_unit_test(a_cluster_must_be_convex_and_closed),
        cmocka_unit_test(a_portal_must_be_flat_convex_and_in_two_clusters),
        cmocka_unit_test(a_cycle_of_systems_is_named),
        cmocka_unit_test(a_world_with_no_ground_says_why),
        cmocka_unit_test(the_hash_follows_the_content),
        cmocka_unit_test(the_environment_forces_a_vector_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
