/* Worlds that place far more triangles than they store. */
#include "support/ballast.h"
#include "support/paths.h"
#include "support/random.h"

#include <math.h>
#include <string.h>

static sl_error error;

static sl_ground_result ground_at(const sl_world *world, float x, const uint32_t *memory) {
    sl_ground_query query = {FLOATS(x, 0.25F, 9), 1, .ids = true, .remember = true,
                             .memories = memory};
    sl_ground_result result;
    assert_ok(sl_world_ground(world, scratch, &query, &result, &error), &error);
    return result;
}

/* Four slabs in a row, with a bridge over them all, come after the copies. */
static void check_memories_after(size_t triangle_count, size_t copies) {
    scene_builder builder = {0};
    builder_floor(&builder, -9, -8, 0, 1, 0);
    ballast_add(&builder, triangle_count, copies);
    int32_t first_slab = (int32_t)builder.objects.count;
    for (int i = 0; i < 4; i++) {
        const double moved[12] = {1, 0, 0, i, 0, 1, 0, 0, 0, 0, 1, 0};
        builder_floor(&builder, 0, 1, 0, 1, 0)->placement =
            sl_pool_copy(&builder.pool, moved, 12, sizeof *moved);
    }
    builder_floor(&builder, 0, 4, 0, 1, 5);
    const sl_world *world = builder_world(&builder);
    assert_int_equal(sl_world_describe(world)->triangle_count, triangle_count * copies + 12);

    uint32_t memory[SL_MEMORY_WORDS] = {0};
    sl_walk_query query = {FLOATS(0.75F, 0.25F, 0), FLOATS(1.75F, 0.25F, 0), 1, .remember = true};
    sl_walk_result walked;
    assert_ok(sl_world_walk(world, scratch, &query, &walked, &error), &error);
    assert_int_equal(walked.objects[0], first_slab + 1);
    assert_int_equal(walked.triangles[0], SL_NONE);
    assert_int_equal(walked.object_triangles[0], 0);
    memcpy(memory, walked.memories, sizeof memory);

    assert_int_equal(ground_at(world, 1.75F, NULL).objects[0], first_slab + 4);
    for (int slab = 0; slab < 2; slab++) {
        sl_ground_result recalled = ground_at(world, (float)slab + 0.75F, memory);
        assert_int_equal(recalled.objects[0], first_slab + slab);
        assert_int_equal(recalled.stale[0], 0);
    }
    assert_int_equal(ground_at(world, 3.75F, memory).objects[0], first_slab + 4);
    memory[SL_MEMORY_WORDS - 2] ^= 1;
    assert_int_equal(ground_at(world, 1.75F, memory).stale[0], 1);
    builder_free(&builder);
}

static void memories_name_triangles_past_32_bits(void **state) {
    check_memories_after(1 << 16, (1 << 16) + 5);
}

static void memories_name_triangles_past_37_bits(void **state) {
    check_memories_after(1 << 19, (1 << 18) + 5);
}

typedef struct budget_log {
    size_t limit, reserved, kept;
} budget_log;

static sl_status reserve(void *context, const char *what, size_t bytes, sl_error *refusal) {
    budget_log *log = context;
    log->reserved = bytes;
    *refusal = (sl_error){SL_LIMIT, "no room"};
    return bytes <= log->limit ? SL_OK : SL_LIMIT;
}

static void settle(void *context, size_t reserved_bytes, size_t kept_bytes) {
    budget_log *log = context;
    assert_int_equal(reserved_bytes, log->reserved);
    log->kept += kept_bytes;
}

static void a_large_worlds_tfrags_are_cut_when_first_needed(void **state) {
    enum {
        COPIES = 270,
        TRIANGLES = 1000 * COPIES + 2
    };
    scene_builder builder = {0};
    builder_floor(&builder, 0, 1, 0, 1, 0);
    ballast_add(&builder, 1000, COPIES);
    for (int i = 1; i <= COPIES; i++) {
        const double moved[12] = {1, 0, 0, 0, 0, 1, 0, 2 * i, 0, 0, 1, 0};
        builder.objects.items[i].placement = sl_pool_copy(&builder.pool, moved, 12, sizeof *moved);
        builder.objects.items[i].flags = SL_OBJECT_SOLID;
    }
    builder_room(&builder, "hall", (sl_box){{-1, -1, -1}, {600, 101, 3}});
    const sl_world *world = builder_world(&builder);
    size_t bytes = sl_world_bytes(world);
    sl_tfrags_result all;
    budget_log log = {0};
    sl_world_set_budget(builder.world, (sl_memory_budget){reserve, settle, &log});
    uint64_t steps = sl_scratch_steps(scratch);
    assert_int_equal(sl_world_tfrags(world, scratch, &(sl_tfrags_query){0}, &all, &error),
                     SL_LIMIT);
    assert_int_equal(sl_scratch_steps(scratch), steps);
    log.limit = log.reserved;
    assert_ok(sl_world_tfrags(world, scratch, &(sl_tfrags_query){.vertices = true}, &all, &error),
              &error);
    assert_int_equal(sl_world_bytes(world), bytes + log.kept);
    assert_in_range(log.kept, TRIANGLES * sizeof(int32_t), log.reserved);
    assert_int_equal(all.count, sl_world_describe(world)->tfrag_count);
    assert_int_equal(all.triangle_count, TRIANGLES);
    bool *is_listed = sl_pool_allocate(&builder.pool, TRIANGLES, 1);
    for (size_t tfrag = 0; tfrag < all.count; tfrag++) {
        const float *sphere = &all.spheres[4 * tfrag];
        assert_true(sphere[3] < 12);
        for (size_t i = all.first_triangles[tfrag]; i < all.first_triangles[tfrag + 1]; i++) {
            require(!is_listed[all.triangles[i]]);
            is_listed[all.triangles[i]] = true;
            float x = all.vertices[9 * i] - sphere[0];
            float y = all.vertices[9 * i + 1] - sphere[1];
            require(x * x + y * y <= sphere[3] * sphere[3]);
        }
    }
    builder_free(&builder);
}

static sl_status refuse_more_work(void *calls, sl_error *stop) {
    ++*(int *)calls;
    stop->status = SL_LIMIT;
    return SL_LIMIT;
}

typedef struct latecomer {
    sl_status (*ask)(sl_world *world, sl_scratch *scratch);
    sl_world *world;
    sl_scratch *scratch;
    int checkpoints;
    sl_status status;
} latecomer;

static sl_status ask_for_tfrags(sl_world *world, sl_scratch *own) {
    return sl_world_tfrags(world, own, &(sl_tfrags_query){0}, &(sl_tfrags_result){0}, &error);
}

static sl_status ask_for_interest(sl_world *world, sl_scratch *own) {
    sl_instance *instance;
    assert_ok(sl_instance_create(world, NULL, &instance, &error), &error);
    sl_status status = sl_instance_interest(instance, own, &(sl_interest_query){0},
                                            &(sl_interest_result){0}, &error);
    sl_instance_destroy(instance);
    return status;
}

/* Asks from within the first call, as another thread might, and gives up at its first checkpoint.
 */
static sl_status ask_meanwhile(void *data, sl_error *stop) {
    (void)stop;
    latecomer *late = data;
    if (late->checkpoints == 0) {
        sl_scratch_set_checkpoint(late->scratch, 1000, refuse_more_work, &late->checkpoints);
        late->status = late->ask(late->world, late->scratch);
    }
    return SL_OK;
}

static void a_second_caller_waits_for_what_is_made_on_first_use(void **state) {
    scene_builder builder = {0};
    builder_floor(&builder, 0, 1, 0, 1, 0);
    ballast_add_enough(&builder);
    for (size_t i = 1; i < builder.objects.count; i++) {
        const double moved[12] = {1, 0, 0, 0, 0, 1, 0, 4.0 * (double)i, 0, 0, 1, 0};
        builder.objects.items[i].placement = sl_pool_copy(&builder.pool, moved, 12, sizeof *moved);
        builder.objects.items[i].flags = SL_OBJECT_SOLID;
    }
    sl_world *world = builder_world(&builder);
    latecomer both[] = {{.ask = ask_for_tfrags, world}, {.ask = ask_for_interest, world}};
    for (latecomer *late = both; late < both + 2; late++) {
        assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &late->scratch, &error), &error);
        sl_scratch_set_checkpoint(scratch, 1000, ask_meanwhile, late);
        assert_ok(late->ask(world, scratch), &error);
        sl_scratch_set_checkpoint(scratch, 0, NULL, NULL);
        assert_int_equal(late->status, SL_LIMIT);
        assert_int_equal(sl_scratch_steps(late->scratch), 0);
        sl_scratch_set_checkpoint(late->scratch, 0, NULL, NULL);
        assert_ok(late->ask(world, late->scratch), &error);
        sl_scratch_destroy(late->scratch);
    }
    builder_free(&builder);
}

static void a_search_among_many_placements_can_be_stopped(void **state) {
    scene_builder builder = {0};
    sl_object floor = *builder_floor(&builder, 0, 1, 0, 1, 0);
    for (int i = 0; i < 20000; i++) {
        *builder_marker(&builder, "", 0, 0, 0) = floor;
    }
    ballast_add_enough(&builder);
    const sl_world *world = builder_world(&builder);
    const float *over = FLOATS(0.5F, 0.25F, 1);
    sl_sight_query line = {
        .origins = over, .targets = FLOATS(0.5F, 0.25F, -1), .count = 1, .hits = true};
    int calls = 0;
    sl_scratch_set_checkpoint(scratch, 1000, refuse_more_work, &calls);
    uint64_t before = sl_scratch_steps(scratch);
    assert_int_equal(sl_world_sight(world, scratch, &line, &(sl_sight_result){0}, &error),
                     SL_LIMIT);
    assert_int_equal(sl_world_ground(world, scratch, &(sl_ground_query){over, .count = 1},
                                     &(sl_ground_result){0}, &error),
                     SL_LIMIT);
    assert_int_equal(calls, 2);
    assert_true(sl_scratch_steps(scratch) - before < 2200);
    sl_scratch_set_checkpoint(scratch, 0, NULL, NULL);
    builder_free(&builder);
}

static void a_shared_mesh_is_checked_in_each_placement(void **state) {
    scene_builder builder = {0};
    builder_floor(&builder, 0, 1, 0, 1, 0);
    ballast_add_enough(&builder);
    builder.objects.items[9].placement = (const double[12]){1 << 22};
    assert_contains(builder_refusal(&builder, SL_LIMIT), "object 9 has a vertex beyond 2^30");
    /* x + y is at most 513 at a vertex, but 514 at a corner of the mesh's box. */
    builder.objects.items[9].placement = (const double[12]){1 << 21, 1 << 21, 0, -(3 << 20)};
    assert_contains(builder_refusal(&builder, SL_LIMIT), "object 9 has a box around it");
    ((float *)builder.objects.items[1].mesh.vertices)[4] = NAN;
    assert_contains(builder_refusal(&builder, SL_INVALID),
                    "object 1 has a vertex that is not finite");
    builder_free(&builder);
}

/* A ball has most of its vertices on its hull, and a lattice has many that tie. */
static sl_mesh make_model(scene_builder *builder, bool is_ball, rng *random) {
    enum {
        VERTICES = 600
    };
    float(*vertices)[3] = sl_pool_allocate(&builder->pool, VERTICES, sizeof *vertices);
    require(vertices);
    for (size_t i = 0; i < VERTICES; i++) {
        float *v = vertices[i];
        for (int axis = 0; axis < 3; axis++) {
            v[axis] = rng_between(random, -2, 2);
        }
        float length = sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
        for (int axis = 0; axis < 3; axis++) {
            v[axis] = 50 + (is_ball ? v[axis] / length : roundf(v[axis]));
        }
    }
    return (sl_mesh){*vertices, VERTICES, .triangle_count = VERTICES / 3};
}

/* By turns: a yaw, an eighth of a turn, and any matrix. */
static const double *make_placement(scene_builder *builder, size_t number, rng *random) {
    double *rows = sl_pool_allocate(&builder->pool, 12, sizeof *rows);
    require(rows);
    for (int i = 0; i < 12; i++) {
        rows[i] = rng_between(random, -3, 3);
    }
    if (number % 3 < 2) {
        rows[1] = number % 3 == 0 ? rows[1] : rows[0];
        rows[4] = -rows[1];
        rows[5] = rows[0];
        rows[2] = rows[6] = rows[8] = rows[9] = 0;
    }
    return rows;
}

static void the_bounds_of_many_placements_are_those_of_their_vertices(void **state) {
    scene_builder builder = {0};
    rng random = {1};
    const sl_mesh models[2] = {make_model(&builder, true, &random),
                               make_model(&builder, false, &random)};
    for (size_t i = 0; i < 3000; i++) {
        *builder_marker(&builder, "", 0, 0, 0) =
            (sl_object){.placement = make_placement(&builder, i, &random), .mesh = models[i % 2]};
    }
    const sl_description *world = sl_world_describe(builder_world(&builder));
    for (size_t i = 0; i < 3 * world->object_count; i++) {
        const sl_object *object = &builder.objects.items[i / 3];
        const double *row = object->placement + 4 * (i % 3);
        double least = INFINITY;
        double greatest = -INFINITY;
        for (size_t vertex = 0; vertex < object->mesh.vertex_count; vertex++) {
            const float *v = object->mesh.vertices + 3 * vertex;
            double placed = row[0] * v[0] + row[1] * v[1] + row[2] * v[2] + row[3];
            least = placed < least ? placed : least;
            greatest = placed > greatest ? placed : greatest;
        }
        require(world->objects[i / 3].bounds.min[i % 3] == (float)least);
        require(world->objects[i / 3].bounds.max[i % 3] == (float)greatest);
    }
    builder_free(&builder);
}

enum {
    SLOPE_SIDE = 128
};

/* The slope has z = x, and is laid level at z = 0. No box of its tree then rules out another, so
 * exact bounds would take time for each of its triangles, in each placement. */
static void check_levelled_slope(sl_object slope) {
    scene_builder builder = {0};
    builder_floor(&builder, 0, 1, 0, 1, 0);
    slope.placement = (const double[12]){1, 0, 1, 0, 0, 1, 0, 0, -1, 0, 1, 0};
    *builder_marker(&builder, "", 0, 0, 0) = slope;
    *builder_marker(&builder, "", 0, 0, 0) = slope;
    ballast_add_enough(&builder);
    sl_box bounds = sl_world_describe(builder_world(&builder))->objects[1].bounds;
    assert_true(bounds.min[2] == 0 && bounds.max[2] == 0);

    ballast_add(&builder, 1 << 16, 1 << 14);
    bounds = sl_world_describe(builder_world(&builder))->objects[1].bounds;
    assert_near(bounds.min[0], 0, 0);
    assert_near(bounds.max[0], 2 * SLOPE_SIDE, 0);
    assert_true(bounds.min[2] < 0 && bounds.min[2] > -SLOPE_SIDE);
    assert_true(bounds.max[2] > 0 && bounds.max[2] < SLOPE_SIDE);
    builder_free(&builder);
}

static void a_long_search_for_bounds_settles_for_loose_ones(void **state) {
    static float vertices[SLOPE_SIDE][SLOPE_SIDE][9];
    static uint16_t samples[SLOPE_SIDE + 1][SLOPE_SIDE + 1];
    for (int i = 0; i < SLOPE_SIDE * SLOPE_SIDE; i++) {
        int row = i / SLOPE_SIDE;
        float x = (float)(i % SLOPE_SIDE);
        float y = (float)row;
        memcpy(vertices[row][i % SLOPE_SIDE], FLOATS(x, y, x, x + 1, y, x + 1, x, y + 1, x),
               sizeof **vertices);
    }
    size_t count = (size_t)SLOPE_SIDE * SLOPE_SIDE;
    check_levelled_slope(
        (sl_object){.mesh = {(const float *)vertices, 3 * count, NULL, count, false}});

    for (int row = 0; row <= SLOPE_SIDE; row++) {
        for (int column = 0; column <= SLOPE_SIDE; column++) {
            samples[row][column] = (uint16_t)column;
        }
    }
    sl_height_field field = {SLOPE_SIDE + 1, SLOPE_SIDE + 1, (const uint16_t *)samples,
                             .spacing = {1, 1}, 1};
    check_levelled_slope((sl_object){.height_field = &field});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memories_name_triangles_past_32_bits),
        cmocka_unit_test(memories_name_triangles_past_37_bits),
        cmocka_unit_test(a_large_worlds_tfrags_are_cut_when_first_needed),
        cmocka_unit_test(a_search_among_many_placements_can_be_stopped),
        cmocka_unit_test(a_second_caller_waits_for_what_is_made_on_first_use),
        cmocka_unit_test(a_shared_mesh_is_checked_in_each_placement),
        cmocka_unit_test(the_bounds_of_many_placements_are_those_of_their_vertices),
        cmocka_unit_test(a_long_search_for_bounds_settles_for_loose_ones),
    };
    if (sl_scratch_create(SL_VECTOR_AUTO, &scratch, &error) != SL_OK) {
        return 1;
    }
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sl_scratch_destroy(scratch);
    return failures;
}
