/* Characters on, under and inside movers. */
#include "characters.h"
#include "support/random.h"

#define FALL (-0.01F)

enum {
    LIFT = 7
};

static sl_instance *instance;

/* The lift is 4 across, with its top at z=0 until it moves. */
static const sl_world *with_lift(void) {
    builder_floor(&builder, -50, 50, -50, 50, -20);
    instance = new_instance(builder_world(&builder));
    put_mover(instance, LIFT, SL_OBJECT_SOLID, (sl_box){{-2, -2, -0.2F}, {2, 2, 0}});
    return sl_instance_world(instance);
}

static void it_neither_sinks_into_a_lift_nor_bounces_on_it(void **state) {
    static const float speeds[] = {0.001F, 0.05F, 0.7F, 3};
    character one = person_at(with_lift(), 1, 0.5F, 0);
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        for (int j = 1; j <= 40; j++) {
            float height = speeds[i] * (float)(j <= 20 ? j : 40 - j);
            place_mover(instance, LIFT, 0, 0, height);
            assert_int_equal(tick(&one, j % 2 ? 0.125F : -0.125F, 0, FALL), SL_MOVE_GROUNDED);
            assert_true(one.feet[2] == height && one.result.movers[0] == LIFT);
        }
        assert_point(one.feet, 1, 0.5F, 0);
    }
    place_mover(instance, LIFT, 0, 0, 0.5F);
    assert_int_equal(tick(&one, 0, 0, 0.1F), SL_MOVE_AIRBORNE);
    assert_point(one.feet, 1, 0.5F, 0.6F);
    place_mover(instance, LIFT, 0, 0, 1);
    assert_int_equal(tick(&one, 0, 0, 0), SL_MOVE_GROUNDED);
    assert_point(one.feet, 1, 0.5F, 1);
}

static void it_is_carried_once_however_often_either_is_updated(void **state) {
    const sl_world *world = with_lift();
    character often = person_at(world, 1, 1, 0);
    character seldom = person_at(world, -1, -1, 0);
    assert_int_equal(tick(&seldom, 0, 0, FALL), SL_MOVE_GROUNDED);
    for (int i = 1; i <= 2000; i++) {
        place_mover(instance, LIFT, (float)i / 128, 0, 0);
        ticks(&often, 2, FLOATS(0, 0, FALL), SL_MOVE_GROUNDED);
        ticks(&seldom, i % 1000 == 0, FLOATS(0, 0, FALL), SL_MOVE_GROUNDED);
    }
    ticks(&often, 10, FLOATS(0, -0.1F, FALL), SL_MOVE_GROUNDED);
    assert_point(often.feet, 16.625F, 0, 0);
    assert_point(seldom.feet, 14.625F, -1, 0);
    assert_true(sl_instance_count(instance).bytes < 200000);
}

static void a_repeated_request_gets_the_same_answer(void **state) {
    character one = person_at(with_lift(), 0, 0, 0);
    tick(&one, 0, 0, FALL);
    place_mover(instance, LIFT, 0.5F, 0, 0);
    place_mover(instance, LIFT, 1, 0, 3);
    character again = one;
    character later = one;
    tick(&one, 0, 0, FALL);
    tick(&again, 0, 0, FALL);
    assert_point(one.feet, 1, 0, 3);
    assert_point(again.feet, 1, 0, 3);
    place_mover(instance, LIFT, 1, 0, 4);
    assert_int_equal(tick(&later, 0, 0, FALL), SL_MOVE_AIRBORNE);
}

static void rounded_feet_are_carried_once_and_rest_on_a_lift_that_has_stopped(void **state) {
    const sl_world *world = with_lift();
    for (int digits = 2; digits <= 4; digits++) {
        place_mover(instance, LIFT, 0, 0, 0);
        character one = person_at(world, (float)digits - 3, 0, 0);
        tick(&one, 0, 0, FALL);
        for (int i = 1; i <= 400; i++) {
            float travel = 0.25F * (float)(i < 300 ? i : 300);
            if (i <= 300) {
                place_mover(instance, LIFT, travel, 0, travel / 70);
            }
            character again = one;
            float y = one.feet[1];
            float dy = i % 2 ? 0.12345F : -0.12345F;
            assert_int_equal(tick(&one, 0.00001F, dy, FALL), SL_MOVE_GROUNDED);
            assert_point(one.feet, (float)digits - 3 + travel, y + dy, travel / 70);
            tick(&again, 0.00001F, dy, FALL);
            assert_memory_equal(again.feet, one.feet, sizeof one.feet);
            round_feet(&one, digits);
        }
    }
}

static void assert_new_feet_stay(const sl_world *world, float x) {
    character one = person_at(world, x, 1, 0);
    ticks(&one, 3, FLOATS(0, 0, FALL), SL_MOVE_GROUNDED);
    assert_point(one.feet, x, 1, 0);
}

static void new_feet_are_not_carried_by_a_change_that_is_old(void **state) {
    const sl_world *world = with_lift();
    character rider = person_at(world, 0, 0, 0);
    tick(&rider, 0, 0, FALL);
    /* A known character has been moved since. */
    place_mover(instance, LIFT, 0.5F, 0, 0);
    tick(&rider, 0, 0, FALL);
    assert_new_feet_stay(world, 0.1F);
    /* Another update has come since. */
    place_mover(instance, LIFT, 1, 0, 0);
    put_mover(instance, LIFT + 1, 0, (sl_box){{9, 9, 9}, {10, 10, 10}});
    assert_new_feet_stay(world, 0.7F);
    /* The lift has been running with no one to carry. */
    place_mover(instance, LIFT, 1.5F, 0, 0);
    place_mover(instance, LIFT, 2, 0, 0);
    assert_new_feet_stay(world, 1.3F);
    tick(&rider, 0, 0, FALL);
    assert_point(rider.feet, 2, 0, 0);
}

static void new_feet_are_carried_in_their_first_tick(void **state) {
    const sl_world *world = with_lift();
    place_mover(instance, LIFT, 0.5F, 0, -1);
    for (int i = 0; i < 6; i++) {
        character one = person_at(world, 0, (float)(i % 3 - 1), 0);
        assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
        assert_point(one.feet, 0.5F, (float)(i % 3 - 1), -1);
    }
}

static void a_lift_that_is_level_with_the_floor_takes_it_up(void **state) {
    builder_floor(&builder, -50, 50, -50, 50, 0);
    const sl_world *world = with_lift();
    static const float rises[] = {0.1F, 1, 1.5F, 2.5F, 30};
    for (size_t i = 0; i < COUNT_OF(rises); i++) {
        place_mover(instance, LIFT, 0, 0, 0);
        character known = person_at(world, 1, 0, 0);
        character unknown = person_at(world, -1, 0, 0);
        tick(&known, 0, 0, FALL);
        place_mover(instance, LIFT, 0, 0, rises[i]);
        assert_int_equal(tick(&known, 0, 0, FALL), SL_MOVE_GROUNDED);
        assert_point(known.feet, 1, 0, rises[i]);
        /* Where there is room under the lift, it may as well have walked there since. */
        assert_int_equal(tick(&unknown, 0, 0, FALL), SL_MOVE_GROUNDED);
        assert_point(unknown.feet, -1, 0, rises[i] < 2 ? rises[i] : 0);
    }
}

static void it_comes_up_out_of_a_thin_lift(void **state) {
    character one = person_at(with_lift(), 1, 0.5F, -1.3F);
    assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
    assert_point(one.feet, 1, 0.5F, 0);
}

static void it_falls_past_the_place_where_a_lift_was(void **state) {
    character one = person_at(with_lift(), 0, 0, 0.5F);
    place_mover(instance, LIFT, 0, 0, -3);
    ticks(&one, 8, FLOATS(0, 0, -0.25F), SL_MOVE_AIRBORNE);
    assert_point(one.feet, 0, 0, -1.5F);
}

static void it_turns_with_a_platform(void **state) {
    character one = person_at(with_lift(), 1.5F, 0, 0);
    for (int i = 1; i <= 1000; i++) {
        float angle = (float)i * 0.05F;
        change_mover(instance, (sl_movers_update){
                                   SL_UPDATE_MOVE, .ids = (const uint64_t[]){LIFT},
                                   .rotations = FLOATS(0, 0, sinf(angle / 2), cosf(angle / 2))});
        assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
        assert_point(one.feet, 1.5F * cosf(angle), 1.5F * sinf(angle), 0);
    }
}

static void it_stays_on_a_deck_that_rocks(void **state) {
    character one = person_at(with_lift(), 1.5F, 0, 0);
    for (int i = 1; i <= 628; i++) {
        float angle = 0.3F * sinf((float)i * 0.1F);
        change_mover(instance, (sl_movers_update){
                                   SL_UPDATE_MOVE, .ids = (const uint64_t[]){LIFT},
                                   .rotations = FLOATS(0, sinf(angle / 2), 0, cosf(angle / 2))});
        assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
    }
    assert_near(one.feet[0], 1.5, 0.01);
}

static void it_is_not_carried_through_a_wall(void **state) {
    builder_wall(&builder, 3, -5, 5, 0.1F, 5);
    const sl_world *world = with_lift();
    character one = person_at(world, 1, 0, 0);
    place_mover(instance, LIFT, 3, 1, 0);
    assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
    assert_point(one.feet, 2.7F, 1, 0);
    assert_true(touched(&one, -1, 0, 0));
    place_mover(instance, LIFT, 40, 1, 0);
    assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_AIRBORNE);
    assert_point(one.feet, 2.7F, 1, FALL);
}

static void a_mover_that_is_added_again_leaves_it_behind(void **state) {
    character one = person_at(with_lift(), 1, 0, 0);
    tick(&one, 0, 0, FALL);
    change_mover(instance, (sl_movers_update){.ids = (const uint64_t[]){LIFT},
                                              .positions = FLOATS(3.5F, 0, 0),
                                              .boxes = FLOATS(-2, -2, -0.2F, 2, 2, 0),
                                              .flags = (const uint32_t[]){SL_OBJECT_SOLID}});
    assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_AIRBORNE);
    assert_point(one.feet, 1, 0, FALL);
}

static void a_movable_object_carries_it_from_its_first_move(void **state) {
    builder_box((sl_box){{4, 4, -1}, {6, 6, 0}})->flags |= SL_OBJECT_MOVABLE;
    instance = new_instance(builder_world(&builder));
    character one = person_at(sl_instance_world(instance), 5, 5, 0);
    for (int i = 0; i < 10; i++) {
        assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
        assert_point(one.feet, 5 + 0.3F * (float)i, 5, -0.5F * (float)i);
        change_mover(instance, (sl_movers_update){SL_UPDATE_MOVE, .objects = (const int32_t[]){0},
                                                  .positions = FLOATS(0.3F * (float)(i + 1), 0,
                                                                      -0.5F * (float)(i + 1))});
    }
}

static void a_first_move_carries_it_although_another_update_follows(void **state) {
    builder_box((sl_box){{4, 4, -1}, {6, 6, 0}})->flags |= SL_OBJECT_MOVABLE;
    instance = new_instance(builder_world(&builder));
    for (int i = 0; i < 2; i++) {
        character one = person_at(sl_instance_world(instance), 5, 5, 0);
        assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
        change_mover(instance, (sl_movers_update){SL_UPDATE_MOVE, .objects = (const int32_t[]){0},
                                                  .positions = FLOATS(0.5F, 0, 0)});
        put_mover(instance, LIFT, SL_OBJECT_SOLID, (sl_box){{-2, -2, -1}, {2, 2, 0}});
        assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
        assert_point(one.feet, 5.5F, 5, 0);
        sl_instance_reset(instance);
    }
}

static void a_lift_crushes_it_against_a_ceiling(void **state) {
    builder_floor(&builder, -5, 5, -5, 5, 3);
    character one = person_at(with_lift(), 0, 0, 0);
    for (int i = 1; i <= 8; i++) {
        place_mover(instance, LIFT, 0, 0, 0.25F * (float)i);
        assert_int_equal(tick(&one, 0, 0, FALL), i <= 4 ? SL_MOVE_GROUNDED : SL_MOVE_CRUSHED);
        assert_point(one.feet, 0, 0, fminf(0.25F * (float)i, 1.2F));
    }
    place_mover(instance, LIFT, 0, 0, 1.2F);
    assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
}

static void a_mover_pushes_it_and_crushes_it_against_a_wall(void **state) {
    builder_floor(&builder, -50, 50, -50, 50, 0);
    builder_wall(&builder, 4, -5, 5, 0, 5);
    const sl_world *world = with_lift();
    static const float speeds[] = {0.1F, 0.5F, 1};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        put_mover(instance, LIFT, SL_OBJECT_BLOCKS_MOVEMENT, (sl_box){{-3, -3, 0}, {0, 3, 3}});
        character one = person_at(world, 0.3F, 0, 0);
        for (int j = 1; speeds[i] * (float)j <= 3.01; j++) {
            place_mover(instance, LIFT, speeds[i] * (float)j, 0, 0);
            assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
            assert_point(one.feet, speeds[i] * (float)j + 0.3F, 0, 0);
        }
        place_mover(instance, LIFT, 3.5F + speeds[i] / 2, 0, 0);
        assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_CRUSHED);
        assert_point(one.feet, 3.7F, 0, 0);
    }
}

static void two_characters_at_one_place_part(void **state) {
    builder_floor(&builder, -50, 50, -50, 50, 0);
    instance = new_instance(builder_world(&builder));
    static const uint64_t ids[] = {1, 2};
    character both[2];
    for (size_t i = 0; i < 2; i++) {
        put_mover(instance, ids[i], SL_OBJECT_BLOCKS_MOVEMENT,
                  (sl_box){{-0.3F, -0.3F, 0}, {0.3F, 0.3F, 1.8F}});
        both[i] = person_at(sl_instance_world(instance), 0, 0, 0);
        both[i].query.bodies = (sl_objects){.movers = &ids[i], 1};
    }
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(tick(&both[i], 0, 0, FALL), SL_MOVE_GROUNDED);
        assert_point(both[i].feet, i == 0 ? 0.6F : -0.6F, 0, 0);
    }
    place_mover(instance, 1, 0.6F, 0, 0);
    place_mover(instance, 2, -0.6F, 0, 0);
    assert_int_equal(tick(&both[0], -5, 0, FALL), SL_MOVE_GROUNDED);
    assert_point(both[0].feet, 0, 0, 0);
    assert_int_equal(both[0].result.contact_movers[0], 2);
}

/* The movers go through the room's thin walls, floor and ceiling. Each tick checks that the
 * character fits where it ends, unless it is crushed. */
static void no_mover_takes_it_out_of_a_room(void **state) {
    enum {
        MOVERS = 6
    };
    rng random = rng_seeded(9);
    builder_floor(&builder, -3, 3, -3, 3, 0);
    builder_floor(&builder, -3, 3, -3, 3, 4);
    for (int i = 0; i < 2; i++) {
        float side = i == 0 ? -3 : 3;
        builder_wall(&builder, side, -3, 3, 0, 4);
        builder_polygon(&builder, FLOATS(-3, side, 0, 3, side, 0, 3, side, 4, -3, side, 4), 4);
    }
    instance = new_instance(builder_world(&builder));
    float rates[MOVERS][4];
    for (uint64_t id = 0; id < MOVERS; id++) {
        float width = rng_between(&random, 0.1, 2);
        float depth = rng_between(&random, 0.05, 1);
        put_mover(instance, id, SL_OBJECT_SOLID, (sl_box){{-width, -1, -depth}, {width, 1, 0}});
        for (int i = 0; i < 4; i++) {
            rates[id][i] = rng_between(&random, 0, id < 2 ? 0.2 : 0.02);
        }
    }
    character one = person_at(sl_instance_world(instance), 0, 0, 1);
    one.may_be_overrun = true;
    size_t crushed = 0;
    size_t carried = 0;
    for (int i = 0; i < 2000; i++) {
        float time = (float)i;
        for (uint64_t id = 0; id < MOVERS; id++) {
            const float *rate = rates[id];
            change_mover(instance,
                         (sl_movers_update){
                             SL_UPDATE_MOVE, .ids = &id,
                             .positions = FLOATS(4 * sinf(rate[0] * time), 4 * sinf(rate[1] * time),
                                                 1 + 2 * sinf(rate[2] * time)),
                             .rotations = FLOATS((float)(id % 2) / 5, 0, sinf(rate[3] * time),
                                                 cosf(rate[3] * time))});
        }
        sl_move_status status =
            tick(&one, 0.1F * sinf(time / 30), 0.1F * cosf(time / 47), i % 60 < 12 ? 0.1F : -0.1F);
        crushed += status == SL_MOVE_CRUSHED;
        carried += one.result.objects[0] == SL_MOVER;
        assert_true(fabsf(one.feet[0]) < 2.701 && fabsf(one.feet[1]) < 2.701);
        assert_true(one.feet[2] > -0.001 && one.feet[2] < 2.201);
    }
    assert_true(crushed > 0 && carried > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(it_neither_sinks_into_a_lift_nor_bounces_on_it),
        scene_test(it_is_carried_once_however_often_either_is_updated),
        scene_test(a_repeated_request_gets_the_same_answer),
        scene_test(rounded_feet_are_carried_once_and_rest_on_a_lift_that_has_stopped),
        scene_test(new_feet_are_not_carried_by_a_change_that_is_old),
        scene_test(new_feet_are_carried_in_their_first_tick),
        scene_test(a_lift_that_is_level_with_the_floor_takes_it_up),
        scene_test(it_comes_up_out_of_a_thin_lift),
        scene_test(it_falls_past_the_place_where_a_lift_was),
        scene_test(it_turns_with_a_platform),
        scene_test(it_stays_on_a_deck_that_rocks),
        scene_test(it_is_not_carried_through_a_wall),
        scene_test(a_mover_that_is_added_again_leaves_it_behind),
        scene_test(a_movable_object_carries_it_from_its_first_move),
        scene_test(a_first_move_carries_it_although_another_update_follows),
        scene_test(a_lift_crushes_it_against_a_ceiling),
        scene_test(a_mover_pushes_it_and_crushes_it_against_a_wall),
        scene_test(no_mover_takes_it_out_of_a_room),
        scene_test(two_characters_at_one_place_part),
    };
    return run_on_every_path(tests);
}
