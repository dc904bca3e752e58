/* A step over open floor is settled by a short proof, unless its path is wanted. So crowds walk
 * both ways, and every answer must be the same. */
#include "fixture.h"
#include "level.h"
#include "site.h"

enum {
    WALKERS = 100, /* No multiple of a batch. */
    TICKS = 10,
    MOVERS = 30,
    SIDE = 33,
};

typedef struct crowd {
    const sl_world *world;
    rng random;
    float feet[WALKERS][3], targets[WALKERS][3];
    uint32_t memories[WALKERS][SL_MEMORY_WORDS];
    uint64_t bodies[WALKERS];
} crowd;

/* Some aim at whole numbers, where edges and corners lie. */
static void aim(crowd *all) {
    for (size_t i = 0; i < WALKERS; i++) {
        float reach = ldexpf(2, -(int)rng_below(&all->random, 6));
        for (int axis = 0; axis < 3; axis++) {
            float target = all->feet[i][axis] + rng_between(&all->random, -reach, reach);
            all->targets[i][axis] = i % 8 == 0 ? roundf(target) : target;
        }
    }
    all->targets[rng_below(&all->random, WALKERS)][0] = NAN;
}

static void take_steps(crowd *all, sl_walk_query query, sl_scratch *second) {
    sl_walk_result full;
    query.count = WALKERS;
    query.starts = all->feet[0];
    query.targets = all->targets[0];
    query.memories = all->memories[0];
    query.bodies = (sl_objects){.movers = all->bodies, .mover_count = WALKERS};
    query.ids = true;
    sl_walk_result quick = walk(all->world, query, query.starts, query.targets);
    query.paths = true;
    assert_int_equal(sl_world_walk(all->world, second, &query, &full, NULL), SL_OK);
    assert_same_walks(&quick, &full);
    memcpy(all->memories, full.memories, sizeof all->memories);
    for (size_t i = 0; i < WALKERS; i++) {
        if (full.statuses[i] != SL_WALK_INVALID) {
            memcpy(all->feet[i], &full.ends[3 * i], sizeof all->feet[i]);
        }
    }
}

static void wander(const sl_world *world, float side, uint64_t seed) {
    static crowd all;
    all = (crowd){world, .random = rng_seeded(seed)};
    sl_scratch *second;
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &second, NULL), SL_OK);
    for (size_t round = level_step_count(6); round > 0; round--) {
        for (size_t i = 0; i < WALKERS; i++) {
            for (int axis = 0; axis < 3; axis++) {
                all.feet[i][axis] = rng_between(&all.random, 0, side);
            }
            all.feet[i][sl_world_describe(world)->up == SL_AXIS_Y ? 1 : 2] /= 16;
            all.bodies[i] = rng_below(&all.random, MOVERS);
        }
        sl_snap_query near = {.count = WALKERS, .through_walls = true};
        memcpy(all.feet, snap(world, near, all.feet[0]).points, sizeof all.feet);
        sl_walk_query query = {.step = round % 3 ? rng_between(&all.random, 0, 0.8) : 0,
                               .height = rng_between(&all.random, 0.8, 2),
                               .radius = round % 4 ? rng_between(&all.random, 0, 0.6) : 0,
                               .max_slope_degrees = {true, rng_between(&all.random, 30, 90)},
                               .slide = round % 2,
                               .wade = {round % 2, 0.3F}};
        for (int tick = 0; tick < TICKS; tick++) {
            aim(&all);
            take_steps(&all, query, second);
        }
    }
    sl_scratch_destroy(second);
}

static const sl_world *with_movers(sl_world *world, rng *random) {
    sl_instance *instance = new_instance(world);
    for (uint64_t id = 0; id < MOVERS; id++) {
        float x = rng_between(random, 0, 30);
        float y = rng_between(random, 0, 30);
        float size = rng_between(random, 0.5, 4);
        put_mover(instance, id, id % 3 ? SL_OBJECT_SOLID : SL_OBJECT_BLOCKS_MOVEMENT,
                  (sl_box){{x, y, -1}, {x + size, y + size, rng_between(random, 0, 1.5)}});
    }
    return sl_instance_world(instance);
}

static void among_blocks_liquids_and_movers(void **state) {
    site made;
    site_make(&made, 1, 0, 1);
    builder = made.builder;
    sl_world *world = builder_world(&builder);
    wander(world, 30, 1);
    wander(with_movers(world, &made.random), 30, 2);
}

static void over_floors_that_overlap_and_shut_doors(void **state) {
    rng random = rng_seeded(3);
    builder_room(&builder, "west", (sl_box){{-20, -20, -5}, {8, 40, 9}});
    builder_room(&builder, "east", (sl_box){{8, -20, -5}, {40, 40, 9}});
    builder_portal(&builder, "gate", SL_PORTAL_DOOR, (sl_box){{8, -20, -5}, {8, 40, 9}});
    for (int i = 0; i < 40; i++) {
        float x = (float)rng_below(&random, 14);
        float y = (float)rng_below(&random, 14);
        float z = i % 2 ? 0 : ldexpf(1, -(int)rng_below(&random, 14));
        builder_ramp(&builder, x, x + 4, y, y + 4, i % 4 ? z : 0, z);
        builder_ramp(&builder, x + 8, x + 9, y + 8, y + 9, -1, rng_between(&random, -1, 2));
    }
    sl_instance *instance = new_instance(builder_world(&builder));
    sl_doors_update update = {.shut = {.names = (const char *[]){"gate"}, .name_count = 1}};
    assert_int_equal(sl_instance_set_doors(instance, scratch, &update, NULL), SL_OK);
    wander(sl_instance_world(instance), 16, 3);
}

static void over_hills_and_shared_meshes(void **state) {
    static float heights[SIDE][SIDE];
    static double placements[200][12];
    rng random = rng_seeded(4);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        heights[row][i % SIDE] = sinf((float)row / 3) + rng_between(&random, 0, 0.2);
    }
    sl_height_field hills = {SIDE, SIDE, .float_samples = heights[0], {1, 1}, 1};
    sl_object *ground = builder_floor(&builder, 0, 1, 0, 1, 0);
    ground->mesh = (sl_mesh){0};
    ground->height_field = &hills;
    for (size_t i = 0; i < COUNT_OF(placements); i++) {
        double *rows = placements[i];
        rows[0] = rows[5] = rows[10] = rng_between(&random, 0.1, 1);
        rows[3] = rng_between(&random, 0, 90);
        rows[7] = rng_between(&random, 0, 90);
        builder_box((sl_box){{0, 0, -2}, {2, 1, 1.5F}})->placement = rows;
    }
    wander(builder_world(&builder), 30, 4);
}

static void a_floor_that_a_steep_ramp_runs_into_is_not_missed(void **state) {
    builder_ramp(&builder, 0, 2, -2, 2, 0, -3.4F);
    builder_floor(&builder, 0, 5, -2, 2, -1.5F);
    sl_walk_query query = {.step = 0.9F, .height = 2};
    assert_end(walk(builder_world(&builder), query, FLOATS(0.01F, 1, -0.017F), FLOATS(1, 1.2F, 0)),
               SL_WALK_REACHED, 1, 1.2F, -1.5F);
}

static uint64_t work_of(const sl_world *world, bool paths, const float *target) {
    uint64_t before = sl_scratch_steps(scratch);
    sl_walk_query query = {.step = 0.5F, .height = 2, .radius = 0.3F, .paths = paths};
    assert_int_equal(walk(world, query, FLOATS(5, 4, 0), target).statuses[0], SL_WALK_REACHED);
    return sl_scratch_steps(scratch) - before;
}

static void the_proof_settles_a_step_on_a_face_onto_the_next_or_up_a_stair(void **state) {
    builder_floor(&builder, 0, 10, 0, 10, 0);
    builder_box((sl_box){{6, 0, 0}, {9, 9, 0.2F}});
    sl_world *world = builder_world(&builder);
    const float *targets[] = {FLOATS(5, 3, 0), FLOATS(4, 5, 0), FLOATS(6.1F, 4, 0)};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        assert_true(work_of(world, false, targets[i]) < work_of(world, true, targets[i]) * 3 / 4);
    }
}

static void the_proof_lifts_feet_that_are_in_a_slab_but_not_under_it(void **state) {
    static const double tilted[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0.1, 0, 1, -0.6};
    builder_floor(&builder, 0, 10, 0, 10, 0);
    builder_box((sl_box){{0, 0, 0}, {10, 9, 0.2F}})->placement = tilted;
    sl_world *world = builder_world(&builder);
    const float *target = FLOATS(5, 3, 0);
    assert_true(work_of(world, false, target) < work_of(world, true, target) * 3 / 4);
    sl_walk_query query = {.step = 0.5F, .height = 2};
    assert_end(walk(world, query, FLOATS(5, 4, 0), target), SL_WALK_REACHED, 5, 3, 0.1F);
    assert_end(walk(world, query, FLOATS(8, 4, 0), FLOATS(8, 3, 0)), SL_WALK_REACHED, 8, 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(among_blocks_liquids_and_movers),
        scene_test(over_floors_that_overlap_and_shut_doors),
        scene_test(over_hills_and_shared_meshes),
        scene_test(a_floor_that_a_steep_ramp_runs_into_is_not_missed),
        scene_test(the_proof_settles_a_step_on_a_face_onto_the_next_or_up_a_stair),
        scene_test(the_proof_lifts_feet_that_are_in_a_slab_but_not_under_it),
    };
    return run_on_every_path(tests);
}
