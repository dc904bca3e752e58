/* The four exports that Blender makes of tests/blender/two_rooms.py, just before this runs. */
#include "alike.h"

static void the_collada_export_is_the_level_as_it_was_built(void **state) {
    const sl_description *world = load(EXPORTS "/two_rooms.dae");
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

static void modifiers_and_skins_are_applied(void **state) {
    load(EXPORTS "/two_rooms.dae");
    assert_box(object_named("bench")->bounds, XYZ(1, 0.1F, 0), XYZ(4, 0.4F, 0.5F), 1e-5);
    assert_box(object_named("chest")->bounds, XYZ(8, 3, 0.25F), XYZ(9, 3.5F, 0.75F), 1e-5);
}

static void the_other_exports_give_the_same_answers(void **state) {
    static const struct {
        const char *path;
        float scale;
    } exports[] = {{EXPORTS "/two_rooms.obj", 1},
                   {EXPORTS "/two_rooms.glb", 1},
                   {EXPORTS "/two_rooms.fbx", 100}};
    sl_world *original = read_world(EXPORTS "/two_rooms.dae", 0);
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        sl_world *copy = read_world(exports[i].path, SL_DEFAULT_TOLERANCE * exports[i].scale);
        assert_int_equal(sl_world_describe(copy)->up, SL_AXIS_Y);
        assert_int_equal(load(exports[i].path)->warning_count, 0);
        assert_alike(original, copy, exports[i].scale);
        sl_world_release(copy);
    }
    sl_world_release(original);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_collada_export_is_the_level_as_it_was_built),
        cmocka_unit_test(modifiers_and_skins_are_applied),
        cmocka_unit_test(the_other_exports_give_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
