/* The four exports of tests/blender/two_rooms.py, which says how to run this. */
#include "alike.h"

static const char *export_path(const char *name) {
    return outside_path("SIGHTLINE_TEST_BLENDER", name);
}

static void the_collada_export_is_the_level_as_it_was_built(void **state) {
    const sl_description *world = load(export_path("two_rooms.dae"));
    assert_int_equal(world->up, SL_AXIS_Z);
    assert_int_equal(world->cluster_count, 2);
    assert_near(ground_at(XYZ(4, 1, 2)), 0, 1e-6);
    assert_near(ground_at(XYZ(1.2F, 3, 2)), 0.75, 1e-6);
    assert_near(ground_at(XYZ(6.75F, 0.5F, 2)), 1, 1e-6);
    assert_false(is_blocked(XYZ(1, 2, 1), XYZ(9, 2, 1)));
    assert_true(is_blocked(XYZ(1, 1, 1), XYZ(9, 1, 1)));
    assert_true(sees(XYZ(1, 2, 1), XYZ(1, 0, 0), NULL, "key"));
    assert_false(sees(XYZ(1, 2, 1), XYZ(1, 0, 0), "gate", "key"));
    assert_false(sees(XYZ(1, 2, 1), XYZ(1, 0, 0), NULL, "barrel"));
}

static void the_other_exports_give_the_same_answers(void **state) {
    static const struct {
        const char *name;
        float scale;
    } exports[] = {{"two_rooms.obj", 1}, {"two_rooms.glb", 1}, {"two_rooms.fbx", 100}};
    sl_world *original = read_world(export_path("two_rooms.dae"), 0);
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        sl_world *copy =
            read_world(export_path(exports[i].name), SL_DEFAULT_TOLERANCE * exports[i].scale);
        assert_int_equal(sl_world_describe(copy)->up, SL_AXIS_Y);
        assert_int_equal(load(export_path(exports[i].name))->warning_count, 0);
        assert_alike(original, copy, exports[i].scale);
        sl_world_release(copy);
    }
    sl_world_release(original);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_collada_export_is_the_level_as_it_was_built),
        cmocka_unit_test(the_other_exports_give_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
