/* Random walks through OpenArena's maps. */
#include "fixture.h"
#include "steps.h"
#include "support/files.h"

static void oa_dm1(void **state) {
    check_walking_in_file(outside_path("SIGHTLINE_TEST_MAPS", "oa_dm1.bsp"), 56, 800);
}

static void am_galmevish(void **state) {
    check_walking_in_file(outside_path("SIGHTLINE_TEST_MAPS", "am_galmevish.bsp"), 56, 400);
}

static void oa_dm4(void **state) {
    check_walking_in_file(outside_path("SIGHTLINE_TEST_MAPS", "oa_dm4.bsp"), 56, 400);
}

static void snaps_stay_in_the_map(void **state) {
    sl_world *world = load_world(outside_path("SIGHTLINE_TEST_MAPS", "oa_dm1.bsp"));
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL), SL_OK);
    const float *point = FLOATS(262.6F, 649.2F, 113.1F);
    sl_snap_query query = {.distance = {true, 64}};
    assert_int_equal(snap(world, query, point).statuses[0], SL_GROUND_NONE);
    assert_true(snap(world, (sl_snap_query){0}, point).points[2] < point[2]);
    query.through_walls = true;
    assert_int_equal(snap(world, query, point).statuses[0], SL_GROUND_FOUND);
    sl_scratch_destroy(scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(oa_dm1),
        cmocka_unit_test(am_galmevish),
        cmocka_unit_test(oa_dm4),
        scene_test(snaps_stay_in_the_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
