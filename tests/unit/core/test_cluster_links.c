/* Movers' clusters, found when a query needs them, against those found after every single move. */
#include "support/check.h"
#include "support/maze.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

enum {
    BUILDINGS = 6,
    TICKS = 20,
    MOVERS = 200,
    BATCH = 100,
    CAMERAS = 6,
    READERS = 4,
};

/* All that the links decide, as one thread found it. */
typedef struct reader {
    sl_scratch *scratch;
    const sl_world *world;
    const sl_camera *cameras;
    size_t first_query;
    sl_status status;
    struct {
        bool seen[CAMERAS][MOVERS];
        int32_t systems[MOVERS];
        sl_box bounds[MOVERS];
        int32_t verdicts[CAMERAS]; /* Of the mover with the camera's number, or SL_NONE. */
    } found;
} reader;

typedef struct history {
    rng random;
    scene_builder builder;
    maze building;
    sl_instance *lazy, *eager;
    float positions[MOVERS][3];
    sl_camera cameras[CAMERAS];
    reader expected, readers[READERS];
} history;

static sl_status read_movers(reader *self) {
    sl_movers_result result;
    sl_status status = sl_world_movers(self->world, self->scratch, &result, NULL);
    for (size_t i = 0; i < result.count; i++) {
        self->found.systems[result.ids[i]] = result.systems[i];
        memcpy(&self->found.bounds[result.ids[i]], &result.bounds[6 * i], sizeof(sl_box));
    }
    return status;
}

static sl_status read_view(reader *self, size_t camera) {
    sl_visible_query query = {.camera = self->cameras[camera]};
    sl_visible_result result;
    sl_status status = sl_world_visible(self->world, self->scratch, &query, &result, NULL);
    for (size_t i = 0; i < result.mover_count; i++) {
        self->found.seen[camera][result.movers[i]] = true;
    }
    return status;
}

static sl_status read_verdict(reader *self, size_t camera) {
    sl_explain_query query = {
        .view.camera = self->cameras[camera], .object = SL_MOVER, .mover = camera};
    sl_explain_result result;
    sl_status status = sl_world_explain(self->world, self->scratch, &query, &result, NULL);
    self->found.verdicts[camera] = status == SL_OK ? (int32_t)result.verdict : SL_NONE;
    return status == SL_NOT_FOUND ? SL_OK : status;
}

/* Any of the three kinds of query may be the one that finds the links stale. */
static void *read_all(void *data) {
    reader *self = data;
    memset(&self->found, 0, sizeof self->found);
    self->status = SL_OK;
    for (size_t i = 0; i < 3 * CAMERAS && self->status == SL_OK; i++) {
        size_t kind = (self->first_query + i) % 3;
        self->status = kind == 0   ? read_movers(self)
                       : kind == 1 ? read_view(self, i / 3)
                                   : read_verdict(self, i / 3);
    }
    return NULL;
}

static void assert_as_expected(const history *game, const reader *self) {
    assert_int_equal(self->status, SL_OK);
    assert_memory_equal(&self->found, &game->expected.found, sizeof self->found);
}

static uint8_t apply(sl_instance *instance, sl_scratch *scratch, sl_movers_update update,
                     uint8_t *statuses) {
    sl_update_result result;
    sl_error error;
    assert_ok(sl_instance_set_movers(instance, scratch, &update, &result, &error), &error);
    if (statuses) {
        memcpy(statuses, result.statuses, update.count);
    }
    return result.statuses[0];
}

/* Mostly a step, at times a jump, and now and then a place that is refused. */
static void choose_position(history *game, uint64_t id, float position[3]) {
    rng *random = &game->random;
    if (rng_below(random, 8) == 0) {
        maze_point(&game->building, random, game->positions[id]);
    }
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = game->positions[id][axis] += rng_between(random, -0.5, 0.5);
    }
    if (rng_below(random, 30) == 0) {
        position[0] = rng_below(random, 2) ? NAN : SL_MAX_COORDINATE;
    }
}

/* The eager instance gets one item at a time, and is read after each. Its column of layers changes
 * nothing, but has each mover posed anew. */
static void update_both(history *game) {
    static const uint32_t some_flags[] = {0, 0, SL_OBJECT_SOLID, SL_OBJECT_HIDDEN,
                                          SL_OBJECT_UNCLUSTERED};
    static const sl_update_action actions[] = {SL_UPDATE_ADD,  SL_UPDATE_ADD,  SL_UPDATE_MOVE,
                                               SL_UPDATE_MOVE, SL_UPDATE_MOVE, SL_UPDATE_REMOVE};
    rng *random = &game->random;
    uint64_t ids[BATCH];
    float positions[BATCH][3];
    sl_box boxes[BATCH];
    uint32_t flags[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        ids[i] = rng_below(random, MOVERS);
        choose_position(game, ids[i], positions[i]);
        float half = rng_below(random, 20) ? rng_between(random, 0, 3) : SL_MAX_COORDINATE / 64;
        boxes[i] = (sl_box){{-half, -half, -half}, {half, half, half}};
        flags[i] = some_flags[rng_below(random, COUNT_OF(some_flags))];
    }
    sl_update_action action = actions[rng_below(random, COUNT_OF(actions))];
    bool reshapes = action == SL_UPDATE_ADD || rng_below(random, 4) == 0;
    sl_scratch *scratch = game->expected.scratch;
    uint8_t statuses[BATCH];
    apply(game->lazy, scratch,
          (sl_movers_update){action, BATCH, ids, .positions = positions[0],
                             .boxes = reshapes ? (const float *)boxes : NULL,
                             .flags = reshapes ? flags : NULL},
          statuses);
    for (size_t i = 0; i < BATCH; i++) {
        sl_movers_update item = {action,
                                 1,
                                 &ids[i],
                                 .positions = positions[i],
                                 .boxes = reshapes ? (const float *)&boxes[i] : NULL,
                                 .flags = reshapes ? &flags[i] : NULL,
                                 .layers = &(uint32_t){1}};
        assert_int_equal(apply(game->eager, scratch, item, NULL), statuses[i]);
        assert_int_equal(read_movers(&game->expected), SL_OK);
    }
}

static void reader_begin(history *game, reader *self, const sl_instance *instance) {
    *self = (reader){.world = sl_instance_world(instance), .cameras = game->cameras};
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &self->scratch, NULL), SL_OK);
}

static void history_begin(history *game) {
    game->builder = (scene_builder){0};
    game->building = maze_build(&game->random, &game->builder);
    sl_world *world = builder_world(&game->builder);
    assert_int_equal(sl_instance_create(world, NULL, &game->lazy, NULL), SL_OK);
    assert_int_equal(sl_instance_create(world, NULL, &game->eager, NULL), SL_OK);
    reader_begin(game, &game->expected, game->eager);
    for (size_t i = 0; i < READERS; i++) {
        reader_begin(game, &game->readers[i], game->lazy);
    }
    for (size_t i = 0; i < MOVERS; i++) {
        maze_point(&game->building, &game->random, game->positions[i]);
    }
}

static void history_end(history *game) {
    for (size_t i = 0; i < READERS; i++) {
        sl_scratch_destroy(game->readers[i].scratch);
    }
    sl_scratch_destroy(game->expected.scratch);
    sl_instance_destroy(game->lazy);
    sl_instance_destroy(game->eager);
    builder_free(&game->builder);
}

static void play(uint64_t seed, void (*read)(history *game)) {
    static history game;
    game.random = rng_seeded(seed);
    size_t seen = 0;
    for (int building = 0; building < BUILDINGS; building++) {
        history_begin(&game);
        for (int tick = 0; tick < TICKS; tick++) {
            for (uint32_t updates = rng_below(&game.random, 4); updates > 0; updates--) {
                update_both(&game);
            }
            for (size_t i = 0; i < CAMERAS; i++) {
                game.cameras[i] = maze_camera(&game.building, &game.random);
            }
            for (size_t i = 0; i < READERS; i++) {
                game.readers[i].first_query = rng_below(&game.random, 3);
            }
            read_all(&game.expected);
            assert_int_equal(game.expected.status, SL_OK);
            for (size_t i = 0; i < MOVERS; i++) {
                seen += game.expected.found.seen[0][i];
            }
            read(&game);
        }
        history_end(&game);
    }
    assert_in_range(seen, BUILDINGS * TICKS, BUILDINGS * TICKS * MOVERS / 2);
}

static void read_at_once(history *game) {
    pthread_t threads[READERS];
    for (size_t i = 0; i < READERS; i++) {
        require(pthread_create(&threads[i], NULL, read_all, &game->readers[i]) == 0);
    }
    for (size_t i = 0; i < READERS; i++) {
        pthread_join(threads[i], NULL);
    }
    for (size_t i = 0; i < READERS; i++) {
        assert_as_expected(game, &game->readers[i]);
    }
}

static void readers_on_several_threads_agree(void **state) {
    play(1, read_at_once);
}

static sl_status read_meanwhile(void *data, sl_error *error) {
    history *game = data;
    if (!game->readers[1].cameras) {
        game->readers[1].cameras = game->cameras;
        read_all(&game->readers[1]);
        assert_as_expected(game, &game->readers[1]);
    }
    return SL_OK;
}

static void read_within_a_pause(history *game) {
    game->readers[1].cameras = NULL;
    sl_scratch_set_checkpoint(game->readers[0].scratch, 1 + rng_below(&game->random, 2000),
                              read_meanwhile, game);
    read_all(&game->readers[0]);
    assert_as_expected(game, &game->readers[0]);
    require(game->readers[1].cameras || sl_instance_count(game->lazy).movers == 0);
}

static void a_paused_reader_holds_up_no_other(void **state) {
    play(2, read_within_a_pause);
}

static sl_status stop(void *data, sl_error *error) {
    *error = (sl_error){.status = SL_LIMIT};
    return SL_LIMIT;
}

/* Every other time, the next moves come while only some movers are linked. */
static void read_after_a_stop(history *game) {
    sl_scratch_set_checkpoint(game->readers[0].scratch, 1 + rng_below(&game->random, 2000), stop,
                              NULL);
    read_all(&game->readers[0]);
    if (rng_below(&game->random, 2)) {
        read_all(&game->readers[1]);
        assert_as_expected(game, &game->readers[1]);
    }
}

static void a_stopped_reader_leaves_the_links_right(void **state) {
    play(3, read_after_a_stop);
}

static uint64_t steps_of_a_view(reader *self) {
    uint64_t before = sl_scratch_steps(self->scratch);
    assert_int_equal(read_view(self, 0), SL_OK);
    return sl_scratch_steps(self->scratch) - before;
}

static void a_view_pays_only_for_what_has_moved(void **state) {
    static history game;
    game.random = rng_seeded(4);
    history_begin(&game);
    reader *self = game.readers;
    game.cameras[0] = maze_camera(&game.building, &game.random);
    uint64_t id = 0;
    for (; id < MOVERS; id++) {
        apply(game.lazy, self->scratch,
              (sl_movers_update){SL_UPDATE_ADD, 1, &id, .positions = game.positions[id]}, NULL);
    }
    uint64_t after_all = steps_of_a_view(self);
    uint64_t after_none = steps_of_a_view(self);
    id = 0;
    apply(game.lazy, self->scratch, (sl_movers_update){SL_UPDATE_MOVE, 1, .ids = &id}, NULL);
    assert_in_range(steps_of_a_view(self) - after_none, 1, (after_all - after_none) / 20);
    history_end(&game);
}

static void a_mover_keeps_the_system_of_the_ground_that_it_was_put_on(void **state) {
    scene_builder builder = {0};
    builder_system(&builder, "ship", SL_OUTDOORS);
    builder_room(&builder, "hold", (sl_box){{0, 0, 0}, {9, 9, 9}});
    sl_object *gangway = builder_floor(&builder, 20, 30, 0, 9, 0);
    gangway->ground_of = (sl_optional_index){true, 0};
    gangway->flags |= SL_OBJECT_MOVABLE;
    sl_instance *instance;
    assert_int_equal(sl_instance_create(builder_world(&builder), NULL, &instance, NULL), SL_OK);
    reader self = {.world = sl_instance_world(instance)};
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &self.scratch, NULL), SL_OK);
    uint64_t id = 0;
    sl_movers_update add = {SL_UPDATE_ADD, 1, &id, .positions = FLOATS(25, 5, 1)};
    apply(instance, self.scratch, add, NULL);
    apply(instance, self.scratch, (sl_movers_update){SL_UPDATE_REMOVE, 1, .objects = &(int32_t){0}},
          NULL);
    id = 1;
    apply(instance, self.scratch, add, NULL);
    assert_int_equal(read_movers(&self), SL_OK);
    assert_int_equal(self.found.systems[0], 0);
    assert_int_equal(self.found.systems[1], SL_OUTDOORS);
    sl_scratch_destroy(self.scratch);
    sl_instance_destroy(instance);
    builder_free(&builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readers_on_several_threads_agree),
        cmocka_unit_test(a_paused_reader_holds_up_no_other),
        cmocka_unit_test(a_stopped_reader_leaves_the_links_right),
        cmocka_unit_test(a_view_pays_only_for_what_has_moved),
        cmocka_unit_test(a_mover_keeps_the_system_of_the_ground_that_it_was_put_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
