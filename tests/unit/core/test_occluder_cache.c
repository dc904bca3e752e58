/* Levels with rooms get an occluder cache, which must shorten blocked lines and change no answer.
 */
#include "support/every_path.h"
#include "support/paths.h"
#include "support/soup.h"

#include <math.h>
#include <string.h>

enum {
    SIDE = 8, /* In rooms. */
    LINES = 600,
    DIVIDER = 0, /* The object that parts the level in two, alone in its layer. */
    DIVIDER_LAYER = 1 << SOUP_LAYERS,
};

typedef struct level {
    soup kind;
    scene_builder builder;
    float points[2][3 * LINES];
} level;

static float at(const level *rooms, double place) {
    return (float)(rooms->kind.center + rooms->kind.size * (2 * place / SIDE - 1));
}

/* Half as wide as a room, and leaning unless it is on the lattice. */
static void add_wall(level *rooms, rng *random, int x, int y, bool along_x) {
    double lean = rooms->kind.lattice ? 0 : rng_between(random, -0.3, 0.3);
    float corners[4][3];
    for (int i = 0; i < 4; i++) {
        double along = i == 1 || i == 2 ? 0.5 : 0;
        double up = i >= 2 ? 1 : 0;
        corners[i][0] = at(rooms, x + (along_x ? along : lean * up));
        corners[i][1] = at(rooms, y + (along_x ? lean * up : along));
        corners[i][2] = at(rooms, up);
    }
    builder_polygon(&rooms->builder, (const float *)corners, 4)->layers =
        1U << rng_below(random, SOUP_LAYERS);
}

static void build_level(level *rooms, soup kind, rng *random) {
    *rooms = (level){.kind = kind};
    float low = at(rooms, 0);
    builder_wall(&rooms->builder, at(rooms, SIDE / 2.0), low, at(rooms, SIDE), low, at(rooms, 1))
        ->layers = DIVIDER_LAYER;
    for (int x = 0; x < SIDE; x++) {
        for (int y = 0; y < SIDE; y++) {
            builder_floor(&rooms->builder, at(rooms, x), at(rooms, x + 1), at(rooms, y),
                          at(rooms, y + 1), low);
            add_wall(rooms, random, x, y, true);
            add_wall(rooms, random, x, y, false);
        }
    }
    builder_world(&rooms->builder);
    /* From one side of the divider to the other. */
    for (size_t i = 0; i < 2 * LINES; i++) {
        float *point = &rooms->points[i % 2][3 * (i / 2)];
        point[0] =
            at(rooms, SIDE / 2.0 + (i % 2 ? 1.0 : -1.0) * rng_between(random, 1, SIDE / 2.0));
        point[1] = at(rooms, rng_between(random, 0, SIDE));
        point[2] = at(rooms, rng_between(random, 0.05, 0.25));
    }
}

static sl_sight_query all_lines(const level *rooms) {
    return (sl_sight_query){
        .origins = rooms->points[0], .targets = rooms->points[1], .count = LINES};
}

static const uint8_t *statuses_of(const level *rooms, sl_sight_query query) {
    sl_sight_result result;
    sl_error error;
    assert_ok(sl_world_sight(rooms->builder.world, scratch, &query, &result, &error), &error);
    return result.statuses;
}

/* The tree alone takes a step at its root and another at a leaf, at the least. */
static void a_line_between_far_rooms_takes_about_one_step(void **state) {
    rng random = rng_seeded(8);
    level rooms;
    build_level(&rooms, (soup){0, 100, false}, &random);
    uint64_t before = sl_scratch_steps(scratch);
    const uint8_t *statuses = statuses_of(&rooms, all_lines(&rooms));
    for (size_t i = 0; i < LINES; i++) {
        assert_int_equal(statuses[i], SL_SIGHT_BLOCKED);
    }
    assert_in_range(sl_scratch_steps(scratch) - before, LINES, 3 * LINES / 2);
    builder_free(&rooms.builder);
}

static void an_ignored_wall_is_as_if_left_out(void **state) {
    rng random = rng_seeded(9);
    level rooms;
    build_level(&rooms, (soup){0, 100, false}, &random);
    oracle reference = oracle_create(&rooms.builder.scene);
    sl_sight_query query = all_lines(&rooms);
    query.layers = (sl_optional_mask){true, ~(uint32_t)DIVIDER_LAYER};
    assert_in_range(assert_sight_on_every_path(rooms.builder.world, &reference, &query), 1,
                    LINES - 10);
    uint8_t without[LINES];
    memcpy(without, statuses_of(&rooms, query), LINES);

    query = all_lines(&rooms);
    query.ignored = (sl_objects){.objects = (int32_t[]){DIVIDER}, .object_count = 1};
    assert_memory_equal(statuses_of(&rooms, query), without, LINES);

    int32_t owners[LINES];
    for (size_t i = 0; i < LINES; i++) {
        owners[i] = i % 3 == 0 ? SL_NONE : DIVIDER;
        without[i] = i % 3 == 0 ? SL_SIGHT_BLOCKED : without[i];
    }
    query = all_lines(&rooms);
    query.at_targets = (sl_objects){.objects = owners, .object_count = LINES};
    assert_memory_equal(statuses_of(&rooms, query), without, LINES);
    oracle_destroy(&reference);
    builder_free(&rooms.builder);
}

/* Some ends lie on walls or are invalid, and some lines start or end far outside the level. */
static void add_trouble(level *rooms, rng *random) {
    for (size_t i = 0; i < 2 * LINES; i++) {
        float *point = &rooms->points[i % 2][3 * (i / 2)];
        uint32_t way = rng_below(random, 8);
        if (way < 3) {
            soup_point(&rooms->kind, random, &rooms->builder, point);
        } else if (way == 3) {
            point[rng_below(random, 3)] +=
                ldexpf(rng_between(random, -1, 1), (int)rng_below(random, 16)) *
                (float)rooms->kind.size;
        }
    }
}

static void sight_among_rooms_agrees_with_the_oracle(void **state) {
    enum {
        LEVELS = 16
    };
    rng random = rng_seeded(10);
    size_t blocked = 0;
    for (int i = 0; i < LEVELS; i++) {
        level rooms;
        build_level(&rooms, soup_choose(&random), &random);
        add_trouble(&rooms, &random);
        oracle reference = oracle_create(&rooms.builder.scene);
        sl_sight_query query = all_lines(&rooms);
        blocked += assert_sight_on_every_path(rooms.builder.world, &reference, &query);
        query.layers = (sl_optional_mask){true, rng_below(&random, 2 * DIVIDER_LAYER)};
        query.form = i % 2 ? SL_SIGHT_PAIRS : SL_SIGHT_ONE_TO_MANY;
        assert_sight_on_every_path(rooms.builder.world, &reference, &query);
        oracle_destroy(&reference);
        builder_free(&rooms.builder);
    }
    assert_in_range(blocked, LEVELS * LINES / 2, LEVELS * LINES * 19 / 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sight_among_rooms_agrees_with_the_oracle)};
    const struct CMUnitTest on_each_path[] = {
        cmocka_unit_test(a_line_between_far_rooms_takes_about_one_step),
        cmocka_unit_test(an_ignored_wall_is_as_if_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_on_every_path(on_each_path);
}
