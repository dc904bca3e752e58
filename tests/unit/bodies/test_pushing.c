/* Thin movers that go a long way between two moves of a character. */
#include "characters.h"
#include "support/random.h"

#define FALL (-0.01F)
#define STILL FLOATS(0, 0, FALL)

enum {
    DOOR = 3,
    DECK = 4
};

static sl_instance *instance;

/* The door's front is at x=0 until it moves. */
static const sl_world *with_door(float thickness) {
    builder_floor(&builder, -50, 50, -50, 50, 0);
    instance = new_instance(builder_world(&builder));
    put_mover(instance, DOOR, SL_OBJECT_SOLID, (sl_box){{-thickness, -5, 0}, {0, 5, 3}});
    return sl_instance_world(instance);
}

static void a_thin_door_pushes_it_ahead_at_any_speed(void **state) {
    static const float speeds[] = {0.1F, 0.2F, 0.35F, 0.7F, 3, 20};
    const sl_world *world = with_door(0.02F);
    for (size_t i = 0; i < 2 * COUNT_OF(speeds); i++) {
        put_mover(instance, DOOR, SL_OBJECT_SOLID,
                  (sl_box){{i % 2 ? -0.02F : 0, -5, 0}, {0, 5, 3}});
        character one = person_at(world, 0.35F, (float)i / 4, 0);
        for (int j = 1; j <= 2; j++) {
            float front = speeds[i / 2] * (float)j;
            place_mover(instance, DOOR, front, 0, 0);
            assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
            assert_point(one.feet, front + 0.3F, (float)i / 4, 0);
            assert_true(touched(&one, 1, 0, 0) && one.result.contact_movers[0] == DOOR);
        }
    }
}

static void a_door_pushes_once_and_only_what_was_in_its_way(void **state) {
    const sl_world *world = with_door(0.02F);
    character ahead = person_at(world, 1, 0, 0);
    character aside = person_at(world, 1, 5.5F, 0);
    tick(&ahead, 0, 0, FALL);
    tick(&aside, 0, 0, FALL);
    place_mover(instance, DOOR, 2, 0, 0);
    place_mover(instance, DOOR, 4, 0, 0);
    place_mover(instance, DOOR, 4, 0, 0);
    ticks(&aside, 10, FLOATS(0, -0.25F, FALL), SL_MOVE_GROUNDED);
    assert_point(aside.feet, 1, 3, 0);
    character again = ahead;
    tick(&ahead, 0, 0, FALL);
    tick(&again, 0, 0, FALL);
    assert_point(ahead.feet, 4.3F, 0, 0);
    assert_point(again.feet, 4.3F, 0, 0);
    character fresh = person_at(world, 2, 0, 0);
    tick(&fresh, 0, 0, FALL);
    assert_point(fresh.feet, 2, 0, 0);
}

static void it_is_pushed_although_it_is_moved_less_often_than_others(void **state) {
    const sl_world *world = with_door(0.02F);
    character often = person_at(world, 0.3F, 1, 0);
    character seldom = person_at(world, 0.3F, -1, 0);
    for (int i = 0; i <= 40; i++) {
        place_mover(instance, DOOR, 0.14F * (float)i, 0, 0);
        ticks(&often, 1, STILL, SL_MOVE_GROUNDED);
        ticks(&seldom, i % 4 == 0, STILL, SL_MOVE_GROUNDED);
        round_feet(&seldom, 3);
    }
    assert_point(often.feet, 5.9F, 1, 0);
    assert_point(seldom.feet, 5.9F, -1, 0);
}

static void a_thin_door_crushes_it_for_as_long_as_they_overlap(void **state) {
    static const float speeds[] = {0.05F, 0.25F, 1.3F, 6};
    builder_wall(&builder, 4, -9, 9, 0, 5);
    const sl_world *world = with_door(0.02F);
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        put_mover(instance, DOOR, SL_OBJECT_SOLID, (sl_box){{-0.02F, -5, 0}, {0, 5, 3}});
        character one = person_at(world, 1, (float)i, 0);
        one.may_be_overrun = speeds[i] > 4;
        tick(&one, 0, 0, FALL);
        for (int j = 1; j == 1 || speeds[i] * (float)j < 3.99; j++) {
            float front = speeds[i] * (float)j;
            place_mover(instance, DOOR, front, 0, 0);
            assert_int_equal(tick(&one, 0, 0, FALL),
                             front > 3.41 ? SL_MOVE_CRUSHED : SL_MOVE_GROUNDED);
            assert_point(one.feet, fminf(fmaxf(front + 0.3F, 1), 3.7F), (float)i, 0);
        }
        assert_true(touched(&one, 1, 0, 0) || touched(&one, -1, 0, 0));
        place_mover(instance, DOOR, 0, 0, 0);
        assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
        assert_point(one.feet, 3.7F, (float)i, 0);
    }
}

static void a_thin_plate_lifts_it_or_crushes_it_on_the_floor(void **state) {
    const sl_world *world = with_door(0.02F);
    put_mover(instance, DECK, SL_OBJECT_SOLID, (sl_box){{8, -2, 3}, {12, 2, 3.01F}});
    character under = person_at(world, 10, 0, 0);
    character over = person_at(world, 10, 1, 4);
    tick(&under, 0, 0, FALL);
    place_mover(instance, DECK, 0, 0, -2.8F);
    assert_int_equal(tick(&under, 0, 0, FALL), SL_MOVE_CRUSHED);
    assert_point(under.feet, 10, 0, 0);
    assert_int_equal(tick(&over, 0, 0, FALL), SL_MOVE_AIRBORNE);
    place_mover(instance, DECK, 0, 0, 7);
    assert_int_equal(tick(&over, 0, 0, FALL), SL_MOVE_GROUNDED);
    assert_point(over.feet, 10, 1, 10.01F);
}

static void a_thin_lift_does_not_drop_the_rider_that_it_crushes(void **state) {
    builder_floor(&builder, 5, 15, -5, 5, 5);
    character one = person_at(with_door(0.02F), 10, 0, 1);
    put_mover(instance, DECK, SL_OBJECT_SOLID, (sl_box){{8, -2, 0.99F}, {12, 2, 1}});
    tick(&one, 0, 0, FALL);
    for (int i = 0; i < 3; i++) {
        place_mover(instance, DECK, 0, 0, 3.5F + 0.2F * (float)i);
        assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_CRUSHED);
        assert_point(one.feet, 10, 0, 3.2F);
    }
}

static void it_is_pushed_up_a_step_and_kept_to_a_slope(void **state) {
    static const float speeds[] = {0.02F, 0.1F, 0.5F, 6};
    builder_box((sl_box){{1, -9, 0}, {2, 9, 0.35F}});
    builder_ramp(&builder, 2, 4, -9, 9, 0.35F, 0);
    const sl_world *world = with_door(0.02F);
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        put_mover(instance, DOOR, SL_OBJECT_SOLID, (sl_box){{-0.02F, -5, 0}, {0, 5, 3}});
        character one = person_at(world, 0.3F, (float)i, 0);
        for (int j = 1; speeds[i] * (float)j < 6.01; j++) {
            place_mover(instance, DOOR, speeds[i] * (float)j, 0, 0);
            assert_int_equal(tick(&one, 0, 0, -0.001F), SL_MOVE_GROUNDED);
        }
        assert_point(one.feet, 6.3F, (float)i, 0);
    }
}

static void a_seam_does_not_hold_it_when_it_is_pushed_two_ways(void **state) {
    builder_floor(&builder, -5, 0, -5, 5, 10);
    builder_floor(&builder, 0, 5, -5, 5, 10);
    const sl_world *world = with_door(0.02F);
    for (int i = 0; i < 40; i++) {
        float x = -0.01F * (float)i;
        put_mover(instance, DOOR, SL_OBJECT_SOLID, (sl_box){{-3, -5, 0}, {x - 0.2F, 5, 20}});
        character one = person_at(world, x, 4, 8.21F);
        assert_int_equal(tick(&one, 0, 0, 0), SL_MOVE_AIRBORNE);
        assert_point(one.feet, x + 0.1F, 4, 8.2F);
    }
}

/* The door is an object, so its pose turns it about the world's origin, far from its hinge. */
static void a_door_that_swings_keeps_it_in_front(void **state) {
    builder_box((sl_box){{30, 19.98F, 0}, {36, 20, 3}})->flags |= SL_OBJECT_MOVABLE;
    const sl_world *world = with_door(0.02F);
    rng random = rng_seeded(4);
    for (int round = 0; round < 20; round++) {
        change_mover(instance, (sl_movers_update){SL_UPDATE_ADD, .objects = (const int32_t[]){0}});
        float distance = rng_between(&random, 1, 1.5);
        float angle = rng_between(&random, 0.7, 1.8);
        character one = person_at(world, 30 + distance, 20.4F, 0);
        tick(&one, 0, 0, FALL);
        float c = cosf(angle);
        float s = sinf(angle);
        float sign = round % 2 ? 2 : -1;
        change_mover(instance, (sl_movers_update){SL_UPDATE_MOVE, .objects = (const int32_t[]){0},
                                                  .positions = FLOATS(30 - 30 * c + 20 * s,
                                                                      20 - 30 * s - 20 * c, 0),
                                                  .rotations = FLOATS(0, 0, sign * sinf(angle / 2),
                                                                      sign * cosf(angle / 2))});
        assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
        assert_near((one.feet[1] - 20) * c - (one.feet[0] - 30) * s, 0.3, 0.002);
        /* With no friction, it slides out by a radius for each radian. */
        float along = (one.feet[0] - 30) * c + (one.feet[1] - 20) * s;
        assert_near(along, distance + 0.3F * angle, 0.1);
    }
}

static void the_walls_of_a_fast_cabin_leave_its_rider_alone(void **state) {
    const sl_world *world = with_door(0.02F);
    put_mover(instance, DECK, SL_OBJECT_SOLID, (sl_box){{0, -1, 0.1F}, {2, 1, 0.2F}});
    put_mover(instance, DECK + 1, SL_OBJECT_SOLID, (sl_box){{2, -1, 0.1F}, {2.02F, 1, 3}});
    character one = person_at(world, 1, 0, 0.2F);
    tick(&one, 0, 0, FALL);
    for (int i = 1; i <= 5; i++) {
        for (uint64_t id = DOOR; id <= DECK + 1; id++) {
            place_mover(instance, id, (float)(i * i), 0, 0);
        }
        assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
        assert_point(one.feet, (float)(i * i + 1), 0, 0.2F);
    }
}

static void the_farthest_of_many_doors_decides_where_it_ends(void **state) {
    const uint64_t count = 61;
    const sl_world *world = with_door(0.02F);
    for (uint64_t i = 0; i < count; i++) {
        put_mover(instance, DECK + i, SL_OBJECT_SOLID, (sl_box){{-0.02F, -1, 0}, {0, 1, 3}});
    }
    character one = person_at(world, 1, 0, 0);
    tick(&one, 0, 0, FALL);
    for (uint64_t i = 0; i < count; i++) {
        place_mover(instance, DECK + i, 1 + (float)(i * 17 % count) / 20, 0, 0);
    }
    assert_int_equal(tick(&one, 0, 0, FALL), SL_MOVE_GROUNDED);
    assert_point(one.feet, 4.3F, 0, 0);
}

static void a_crowd_is_pushed_alike_when_its_request_is_repeated(void **state) {
    enum {
        CROWD = 600
    };
    static float feet[CROWD][3];
    static const float still[CROWD][3];
    const sl_world *world = with_door(0.02F);
    for (int i = 0; i < CROWD; i++) {
        memcpy(feet[i], FLOATS(0.5F, (float)i / 100 - 3, 0), sizeof *feet);
    }
    sl_move_query query = {*feet, *still, CROWD, .radius = 0.3F, .height = 1.8F};
    sl_move_result moved;
    assert_int_equal(sl_world_move(world, scratch, &query, &moved, NULL), SL_OK);
    for (int front = 1; front <= 4; front++) {
        memcpy(feet, moved.feet, sizeof feet);
        place_mover(instance, DOOR, (float)front, 0, 0);
        for (int repeat = 0; repeat < 2; repeat++) {
            assert_int_equal(sl_world_move(world, scratch, &query, &moved, NULL), SL_OK);
            for (size_t i = 0; i < CROWD; i++) {
                assert_point(&moved.feet[3 * i], (float)front + 0.3F, feet[i][1], 0);
            }
        }
    }
}

static void what_is_teleported_pushes_nothing_on_its_way(void **state) {
    const sl_world *world = with_door(0.02F);
    const uint64_t id = DECK;
    put_mover(instance, id, SL_OBJECT_SOLID, (sl_box){{0.7F, -0.3F, 0}, {1.3F, 0.3F, 1.8F}});
    character respawned = person_at(world, 1, 0, 0);
    respawned.query.bodies = (sl_objects){.movers = &id, 1};
    character one = person_at(world, 3, 0, 0);
    tick(&respawned, 0, 0, FALL);
    tick(&one, 0, 0, FALL);
    place_mover(instance, id, 9, 0, 0);
    tick(&one, 0, 0, FALL);
    place_mover(instance, DOOR, 1.8F * SL_MAX_PUSH_HEIGHTS + 1, 0, 0);
    tick(&one, 0, 0, FALL);
    put_mover(instance, DOOR, 0, (sl_box){{-0.02F, -5, 0}, {0, 5, 3}});
    change_mover(instance, (sl_movers_update){SL_UPDATE_MOVE, .ids = (const uint64_t[]){DOOR},
                                              .positions = FLOATS(6, 0, 0),
                                              .flags = (const uint32_t[]){SL_OBJECT_SOLID}});
    tick(&one, 0, 0, FALL);
    put_mover(instance, DOOR, SL_OBJECT_SOLID, (sl_box){{-0.02F, -5, 0}, {0, 5, 3}});
    tick(&one, 0, 0, FALL);
    assert_point(one.feet, 3, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_thin_door_pushes_it_ahead_at_any_speed),
        scene_test(a_door_pushes_once_and_only_what_was_in_its_way),
        scene_test(it_is_pushed_although_it_is_moved_less_often_than_others),
        scene_test(a_thin_door_crushes_it_for_as_long_as_they_overlap),
        scene_test(a_thin_plate_lifts_it_or_crushes_it_on_the_floor),
        scene_test(a_thin_lift_does_not_drop_the_rider_that_it_crushes),
        scene_test(it_is_pushed_up_a_step_and_kept_to_a_slope),
        scene_test(a_seam_does_not_hold_it_when_it_is_pushed_two_ways),
        scene_test(a_door_that_swings_keeps_it_in_front),
        scene_test(the_walls_of_a_fast_cabin_leave_its_rider_alone),
        scene_test(the_farthest_of_many_doors_decides_where_it_ends),
        scene_test(a_crowd_is_pushed_alike_when_its_request_is_repeated),
        scene_test(what_is_teleported_pushes_nothing_on_its_way),
    };
    return run_on_every_path(tests);
}
