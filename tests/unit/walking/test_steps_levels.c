/* Random walks through Recast's dungeon and a Cube 2 level from Godot's demos. */
#include "fixture.h"
#include "steps.h"
#include "support/files.h"

static void the_dungeon(void **state) {
    check_walking_in_file(outside_path("SIGHTLINE_TEST_DATA", "levels/recast/dungeon.obj"), 2, 800);
}

static void zdm2(void **state) {
    check_walking_in_file(outside_path("SIGHTLINE_TEST_DATA", "levels/godot/zdm2.glb"), 1.75F, 400);
}

static void zdm2_has_shelves_and_a_steep_face(void **state) {
    sl_world *world = load_world(outside_path("SIGHTLINE_TEST_DATA", "levels/godot/zdm2.glb"));
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL), SL_OK);
    sl_walk_query query = {.step = 0.56F, .height = 1.75F, .radius = 0.47F};
    const float *shelf = FLOATS(32.7136F, -0.7912F, 17.5896F);
    assert_end(walk(world, query, shelf, shelf), SL_WALK_REACHED, 32.7136F, -0.7912F, 17.5896F);
    assert_near(walk(world, query, shelf, FLOATS(32.7136F, 0, 17.6F)).ends[1], -0.7912, 1e-3);

    query.max_slope_degrees = (sl_optional_float){true, 46};
    query.drop = (sl_optional_float){true, INFINITY};
    sl_walk_result result = walk(world, query, FLOATS(7.020689F, -4.416216F, -6.9579096F),
                                 FLOATS(6.9065F, 0, -6.8512F));
    assert_int_equal(result.statuses[0], SL_WALK_SLOPE);
    assert_near(result.ends[1], -4.4162, 1e-3);
    sl_scratch_destroy(scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_dungeon),
        cmocka_unit_test(zdm2),
        scene_test(zdm2_has_shelves_and_a_steep_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
