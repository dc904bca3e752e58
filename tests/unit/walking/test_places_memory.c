/* Running out of memory at each point of a search for places. */
#include "failing_allocator.h"
#include "fixture.h"
#include "site.h"

enum {
    POINTS = 4
};

typedef sl_status place_call(const sl_world *world, sl_scratch *own, const float **points);

static const float centers[3 * POINTS] = {6, 12, 0, 20, 20, 0.2F, 10, 30, 1, 25, 25, 0};

static sl_status snap_bodies(const sl_world *world, sl_scratch *own, const float **points) {
    sl_snap_query query = {centers, POINTS, .radius = 0.8F, .height = 2, .wade = {true, 0}};
    sl_snap_result result = {0};
    sl_status status = sl_world_snap(world, own, &query, &result, NULL);
    *points = result.points;
    return status;
}

static sl_status draw_points(const sl_world *world, sl_scratch *own, uint32_t count,
                             const float **points) {
    sl_random_points_query query = {centers,       1, 6, count, .step = 0.5F, .height = 2,
                                    .radius = 0.3F};
    sl_random_points_result result = {0};
    sl_status status = sl_world_random_points(world, own, &query, &result, NULL);
    *points = result.point_count == count ? result.points : centers;
    return status;
}

static sl_status draw_few(const sl_world *world, sl_scratch *own, const float **points) {
    return draw_points(world, own, POINTS, points);
}

/* These come from a whole flood. */
static sl_status draw_many(const sl_world *world, sl_scratch *own, const float **points) {
    return draw_points(world, own, 200, points);
}

/* Each try must be right or refused, and must leave its scratch fit for use. */
static void fail_each_allocation(const sl_world *world, place_call *call) {
    float expected[3 * POINTS];
    const float *points;
    assert_int_equal(call(world, scratch, &points), SL_OK);
    assert_true(points != centers);
    memcpy(expected, points, sizeof expected);
    long live = live_allocations();
    size_t successes = 0;
    for (bool has_failed = true; has_failed; successes++) {
        sl_scratch *own;
        assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &own, NULL), SL_OK);
        fail_allocation_after(successes, false);
        sl_status status = call(world, own, &points);
        has_failed = stop_failing_allocations();
        if (status == SL_NO_MEMORY && has_failed) {
            status = call(world, own, &points);
        }
        assert_int_equal(status, SL_OK);
        assert_memory_equal(points, expected, sizeof expected);
        sl_scratch_destroy(own);
    }
    assert_true(successes > 10);
    assert_int_equal(live_allocations(), live);
}

static void lack_of_memory_is_reported(void **state) {
    site made;
    site_make(&made, 1, 0, 1);
    builder = made.builder;
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &scratch, NULL), SL_OK);
    fail_each_allocation(builder_world(&builder), snap_bodies);
    fail_each_allocation(builder.world, draw_few);
    fail_each_allocation(builder.world, draw_many);
    sl_scratch_destroy(scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(lack_of_memory_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
