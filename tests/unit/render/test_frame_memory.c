/* A renderer's frame, when memory runs out at each point of it, and once it is warm. */
#include "fail.h"
#include "failing_allocator.h"
#include "support/check.h"
#include "support/scene_builder.h"

enum {
    PUFFS = 100
};

typedef struct renderer {
    sl_instance *instance;
    sl_scratch *scratch;
    size_t drawn;
} renderer;

static float pivots[PUFFS][3];

static void make_house(scene_builder *builder) {
    static const sl_billboard_set smoke = {
        .name = "smoke", .members = {.count = PUFFS / 2, .pivots = (const float *)pivots}};
    for (size_t i = 0; i < PUFFS; i++) {
        pivots[i][0] = 2 + (float)i / 6;
        pivots[i][1] = pivots[i][2] = 5;
    }
    builder_room(builder, "hall", (sl_box){{0, 0, 0}, {10, 10, 10}});
    builder_room(builder, "vault", (sl_box){{10, 0, 0}, {20, 10, 10}});
    builder_portal(builder, "arch", 0, (sl_box){{10, 2, 2}, {10, 8, 8}});
    builder_wall(builder, 20, 0, 10, 0, 10);
    builder->scene.billboard_sets = &smoke;
    builder->scene.billboard_set_count = 1;
    builder_world(builder);
}

static sl_status draw_frame(renderer *own) {
    const sl_world *world = sl_instance_world(own->instance);
    const sl_camera camera = {.eye = {1, 5, 5}, .forward = {1, 0, 0}};
    const sl_billboards puffs = {.count = PUFFS, .pivots = (const float *)pivots};
    sl_update_result updated;
    SL_TRY(sl_instance_set_billboards(
        own->instance, own->scratch, &(sl_billboards_update){.set = "smoke", .shift = {0.1F, 0, 0}},
        &updated, NULL));
    SL_TRY(sl_instance_set_billboards(own->instance, own->scratch,
                                      &(sl_billboards_update){.set = "smoke", .members = puffs},
                                      &updated, NULL));
    sl_billboard_set_result builder;
    SL_TRY(sl_world_billboard_set(world, own->scratch, &(sl_billboard_set_query){"smoke"}, &builder,
                                  NULL));
    sl_tfrags_result tfrags;
    SL_TRY(
        sl_world_tfrags(world, own->scratch, &(sl_tfrags_query){.vertices = true}, &tfrags, NULL));
    sl_clip_result clipped;
    SL_TRY(sl_world_clip(world, own->scratch,
                         &(sl_clip_query){.camera = camera, .cull_by_portals = true}, &clipped,
                         NULL));
    sl_clip_views_result views;
    SL_TRY(sl_world_clip_views(world, own->scratch,
                               &(sl_clip_views_query){.cameras = {.shared = camera, .count = 40}},
                               &views, NULL));
    own->drawn =
        builder.members.count + tfrags.triangle_count + clipped.count + views.first_tfrags[40];
    sl_billboards_query query = {.camera = camera,
                                 .sets = (const char *[]){"smoke"},
                                 .set_count = 1,
                                 .billboards = puffs,
                                 .cull_by_portals = true,
                                 .mesh = true};
    sl_billboards_result sorted;
    SL_TRY(sl_world_billboards(world, own->scratch, &query, &sorted, NULL));
    own->drawn += sorted.count;
    return SL_OK;
}

static void a_frame_survives_each_failed_allocation_and_then_needs_none(void **state) {
    const size_t expected = PUFFS + 2 + 1 + 40 + 2 * PUFFS;
    scene_builder builder = {0};
    make_house(&builder);
    size_t successes = 0;
    for (bool failed = true; failed; successes++) {
        long live = live_allocations();
        renderer own = {0};
        assert_int_equal(sl_instance_create(builder.world, NULL, &own.instance, NULL), SL_OK);
        assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &own.scratch, NULL), SL_OK);
        fail_allocation_after(successes, false);
        sl_status status = draw_frame(&own);
        failed = stop_failing_allocations();
        assert_true(status == SL_OK ? own.drawn == expected : failed && status == SL_NO_MEMORY);

        assert_int_equal(draw_frame(&own), SL_OK);
        fail_allocation_after(0, true);
        status = draw_frame(&own);
        assert_false(stop_failing_allocations());
        assert_int_equal(status, SL_OK);
        assert_int_equal(own.drawn, expected);
        sl_scratch_destroy(own.scratch);
        sl_instance_destroy(own.instance);
        assert_int_equal(live_allocations(), live);
    }
    assert_true(successes > 20);
    builder_free(&builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_survives_each_failed_allocation_and_then_needs_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
