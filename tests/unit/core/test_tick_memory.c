/* Once an instance and a scratch have grown, a tick of moves and views takes no more memory. */
#include "failing_allocator.h"
#include "support/check.h"
#include "support/maze.h"

#include <math.h>

enum {
    BODIES = 200,
    LAP_TICKS = 32,
    FIRST_LAPS = 8,
};

typedef struct race {
    sl_instance *instance;
    sl_scratch *scratch;
    sl_visible_query view;
    uint64_t ids[BODIES];
    float centers[BODIES][3];
} race;

/* Each body runs round its centre. */
static sl_status run_lap(race *game) {
    sl_status status = SL_OK;
    for (int tick = 0; tick < LAP_TICKS && status == SL_OK; tick++) {
        float angle = 4 * acosf(0) * (float)tick / LAP_TICKS;
        float positions[BODIES][3];
        for (size_t i = 0; i < BODIES; i++) {
            positions[i][0] = game->centers[i][0] + 2 * cosf(angle);
            positions[i][1] = game->centers[i][1] + 2 * sinf(angle);
            positions[i][2] = game->centers[i][2];
        }
        sl_movers_update moves = {SL_UPDATE_MOVE, BODIES, game->ids, .positions = positions[0]};
        status = sl_instance_set_movers(game->instance, game->scratch, &moves,
                                        &(sl_update_result){0}, NULL);
        if (status == SL_OK) {
            status = sl_world_visible(sl_instance_world(game->instance), game->scratch, &game->view,
                                      &(sl_visible_result){0}, NULL);
        }
    }
    return status;
}

static void a_steady_tick_allocates_nothing(void **state) {
    rng random = rng_seeded(1);
    scene_builder builder = {0};
    maze building = maze_build(&random, &builder);
    race game = {.view.camera = maze_camera(&building, &random)};
    assert_int_equal(sl_instance_create(builder_world(&builder), NULL, &game.instance, NULL),
                     SL_OK);
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &game.scratch, NULL), SL_OK);
    for (size_t i = 0; i < BODIES; i++) {
        game.ids[i] = i;
        maze_point(&building, &random, game.centers[i]);
        sl_movers_update add = {SL_UPDATE_ADD, 1, &game.ids[i],
                                .boxes = FLOATS(-0.5F, -0.5F, 0, 0.5F, 0.5F, 2),
                                .flags = &(uint32_t){i % 2 ? SL_OBJECT_SOLID : 0}};
        assert_int_equal(
            sl_instance_set_movers(game.instance, game.scratch, &add, &(sl_update_result){0}, NULL),
            SL_OK);
    }
    for (int lap = 0; lap < FIRST_LAPS; lap++) {
        assert_int_equal(run_lap(&game), SL_OK);
    }
    fail_allocation_after(0, true);
    sl_status status = run_lap(&game);
    assert_false(stop_failing_allocations());
    assert_int_equal(status, SL_OK);
    sl_scratch_destroy(game.scratch);
    sl_instance_destroy(game.instance);
    builder_free(&builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_steady_tick_allocates_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
