/* Movers in any pose against the oracle, and the work that their tree takes. */
#include "support/agree.h"
#include "support/paths.h"
#include "support/random.h"
#include "support/scene_builder.h"

#include <math.h>
#include <string.h>

enum {
    MOVERS = 12,
    MESH_TRIANGLES = 40,
    BOX_TRIANGLES = 12,
    ITEMS = 100,
};

typedef struct pose {
    float position[3];
    float rotation[4];
    float scale[3];
} pose;

static pose some_pose(rng *random, float size, float center) {
    static const float scales[] = {1, 1, 1, -1, 3, 0.01F, 1e-7F, 1e-30F, 0};
    pose made;
    for (int i = 0; i < 4; i++) {
        made.rotation[i] = rng_between(random, -1, 1);
    }
    /* Most things turn about the up axis alone, which keeps their floors level. */
    if (rng_below(random, 2)) {
        made.rotation[0] = made.rotation[1] = 0;
    }
    for (int axis = 0; axis < 3; axis++) {
        made.position[axis] = center + rng_between(random, -3 * size, 3 * size);
        made.scale[axis] = scales[rng_below(random, COUNT_OF(scales))];
    }
    return made;
}

/* v + 2w(q x v) + 2q x (q x v), with more digits than the core has. */
static void place(const pose *at, const float given[3], float placed[3]) {
    const float *r = at->rotation;
    long double squared = 0;
    long double v[3];
    long double cross[3];
    for (int i = 0; i < 4; i++) {
        squared += (long double)r[i] * r[i];
    }
    for (int i = 0; i < 3; i++) {
        v[i] = (long double)given[i] * at->scale[i];
    }
    for (int i = 0; i < 3; i++) {
        cross[i] = r[(i + 1) % 3] * v[(i + 2) % 3] - r[(i + 2) % 3] * v[(i + 1) % 3];
    }
    for (int i = 0; i < 3; i++) {
        long double twice =
            r[(i + 1) % 3] * cross[(i + 2) % 3] - r[(i + 2) % 3] * cross[(i + 1) % 3];
        placed[i] = (float)(at->position[i] + v[i] + 2 * (r[3] * cross[i] + twice) / squared);
    }
}

/* Each face is split along the diagonal from its least corner, as a box mover's is. */
static void box_triangles(const sl_box *box, float vertices[3 * BOX_TRIANGLES][3]) {
    static const int around[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < 3 * BOX_TRIANGLES; i++) {
        int axis = i / 12;
        int high = i / 6 % 2;
        const int picks[3] = {high, around[i % 6][!high], around[i % 6][high]};
        for (int j = 0; j < 3; j++) {
            vertices[i][(axis + j) % 3] = (picks[j] ? box->max : box->min)[(axis + j) % 3];
        }
    }
}

/* Adds a mover to the instance, and its placed triangles to the flattened scene. */
static void add_mover(sl_instance *instance, scene_builder *flattened, const float *mesh, pose at,
                      const sl_box *box) {
    float given[3 * MESH_TRIANGLES][3];
    float placed[3 * MESH_TRIANGLES][3];
    size_t count = box ? BOX_TRIANGLES : MESH_TRIANGLES;
    memcpy(given, mesh, sizeof given);
    if (box) {
        box_triangles(box, given);
    }
    bool mirrored = (double)at.scale[0] * at.scale[1] * at.scale[2] < 0;
    for (size_t i = 0; i < 3 * count; i++) {
        place(&at, given[mirrored ? i + 2 - i % 3 * 2 : i], placed[i]);
    }
    sl_movers_update update = {.count = 1,
                               .ids = &(uint64_t){flattened->objects.count},
                               .positions = at.position,
                               .rotations = at.rotation,
                               .scales = at.scale,
                               .boxes = (const float *)box,
                               .meshes = &(int32_t){box ? SL_NONE : 0},
                               .flags = &(uint32_t){SL_OBJECT_SOLID}};
    sl_update_result result;
    assert_int_equal(sl_instance_set_movers(instance, scratch, &update, &result, NULL), SL_OK);
    assert_int_equal(result.statuses[0], SL_UPDATE_DONE);
    builder_triangles(flattened, (const float *)placed, count);
}

/* Lines through corners and edges, or ending on faces, where a margin is most likely too small. */
static void aim_lines(rng *random, const oracle *reference, float size, float ends[2][3 * ITEMS]) {
    for (size_t i = 0; i < ITEMS; i++) {
        float(*corners)[3] =
            reference->triangles[rng_below(random, reference->triangle_count)].vertices;
        double u = rng_below(random, 3) ? rng_between(random, 0, 0.5) : 0;
        double v = rng_below(random, 2) ? rng_between(random, 0, 0.5) : 0;
        double before = rng_below(random, 3) ? rng_between(random, 0, 1) : 0;
        double length = ldexp(size, 8 - (int)rng_below(random, 16));
        for (size_t axis = 0; axis < 3; axis++) {
            double aim =
                (1 - u - v) * corners[0][axis] + u * corners[1][axis] + v * corners[2][axis];
            double direction = rng_between(random, -length, length);
            ends[0][3 * i + axis] = (float)(aim - before * direction);
            ends[1][3 * i + axis] = (float)(aim + (1 - before) * direction);
        }
    }
}

static size_t check_hits(const sl_world *world, const oracle *reference, float ends[2][3 * ITEMS]) {
    sl_sight_query query = {.origins = ends[0], .targets = ends[1], .count = ITEMS};
    sl_sight_result result;
    assert_int_equal(sl_world_sight(world, scratch, &query, &result, NULL), SL_OK);
    size_t blocked = assert_sight_agrees(reference, &query, &result);
    query.hits = true;
    assert_int_equal(sl_world_sight(world, scratch, &query, &result, NULL), SL_OK);
    for (size_t i = 0; i < ITEMS; i++) {
        oracle_hit hit =
            oracle_sight(reference, &ends[0][3 * i], &ends[1][3 * i], UINT32_MAX, NULL);
        assert_int_equal(result.statuses[i], hit.status);
        if (hit.triangle) {
            assert_near(result.fractions[i], hit.fraction, 0x1p-22 * hit.fraction);
            assert_int_equal(result.movers[i], hit.triangle->object);
        }
    }
    return blocked;
}

static size_t check_floors(const sl_world *world, const oracle *reference, const float *points,
                           sl_ground_pick pick) {
    sl_ground_query query = {.points = points, .count = ITEMS, .pick = pick};
    sl_ground_result result;
    assert_int_equal(sl_world_ground(world, scratch, &query, &result, NULL), SL_OK);
    return assert_ground_agrees(reference, &query, &result);
}

static void a_mover_in_any_pose_is_its_placed_triangles(void **state) {
    enum {
        SCENES = 16
    };
    rng random = rng_seeded(12);
    size_t blocked = 0;
    size_t found = 0;
    for (int scene = 0; scene < SCENES; scene++) {
        float size = ldexpf(1, (int)rng_below(&random, 24) - 12);
        float center = size * (scene % 2 ? 3000.0F : 0);
        float mesh[9 * MESH_TRIANGLES];
        for (size_t i = 0; i < COUNT_OF(mesh); i++) {
            mesh[i] = (i % 9 < 3 ? 0 : mesh[i - 3]) + rng_between(&random, -size, size);
        }
        scene_builder builder = {0};
        scene_builder flattened = {0};
        builder_triangles(&builder, mesh, MESH_TRIANGLES)->flags = 0;
        sl_instance *instance;
        assert_int_equal(sl_instance_create(builder_world(&builder), NULL, &instance, NULL), SL_OK);
        for (int i = 0; i < MOVERS; i++) {
            sl_box box = {{-size, -size, 0}, {size, 2 * size, i % 4 ? size : 0}};
            add_mover(instance, &flattened, mesh, some_pose(&random, size, center),
                      i % 2 ? NULL : &box);
        }
        oracle reference = oracle_create(&flattened.scene);
        float ends[2][3 * ITEMS];
        aim_lines(&random, &reference, size, ends);
        blocked += check_hits(sl_instance_world(instance), &reference, ends);
        found += check_floors(sl_instance_world(instance), &reference, ends[0],
                              (sl_ground_pick)(scene / 2 % 4));
        oracle_destroy(&reference);
        sl_instance_destroy(instance);
        builder_free(&flattened);
        builder_free(&builder);
    }
    assert_in_range(blocked, SCENES * ITEMS / 4, SCENES * ITEMS);
    assert_in_range(found, SCENES * ITEMS / 4, SCENES * ITEMS);
}

typedef enum history {
    ADDED_AT_RANDOM,
    ADDED_IN_ROWS,
    SCATTERED_FROM_ONE_SPOT,
    SCATTERED_AGAIN_AND_AGAIN,
    HISTORIES,
} history;

static void put_boxes(sl_instance *instance, size_t count, const float *positions) {
    for (uint64_t id = 0; id < count; id++) {
        sl_movers_update update = {.count = 1,
                                   .ids = &id,
                                   .positions = positions ? &positions[3 * id] : NULL,
                                   .boxes = FLOATS(-0.5F, -0.5F, 0, 0.5F, 0.5F, 2),
                                   .flags = &(uint32_t){SL_OBJECT_SOLID}};
        sl_update_result result;
        assert_int_equal(sl_instance_set_movers(instance, scratch, &update, &result, NULL), SL_OK);
    }
}

/* Returns the work of short lines among side * side boxes, each in a square of its own. Every line
 * starts in its box, so none may be lost from the tree. */
static uint64_t steps_among(sl_world *world, uint32_t side, history past) {
    enum {
        LINES = 500,
        SPACING = 10
    };
    rng random = rng_seeded(13);
    size_t count = (size_t)side * side;
    float(*positions)[3] = calloc(count, sizeof *positions);
    require(positions);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / side;
        positions[i][0] = (float)(i % side * SPACING) + rng_between(&random, 0, 5);
        positions[i][1] = (float)(row * SPACING) + rng_between(&random, 0, 5);
    }
    sl_instance *instance;
    assert_int_equal(sl_instance_create(world, NULL, &instance, NULL), SL_OK);
    if (past == SCATTERED_FROM_ONE_SPOT) {
        put_boxes(instance, count, NULL);
    }
    for (int round = 0; round < (past == SCATTERED_AGAIN_AND_AGAIN ? 4 : 1); round++) {
        for (size_t i = 1; past != ADDED_IN_ROWS && i < count; i++) {
            float *other = positions[rng_below(&random, i + 1)];
            const float kept[3] = {other[0], other[1], 0};
            memmove(other, positions[i], sizeof kept);
            memcpy(positions[i], kept, sizeof kept);
        }
        put_boxes(instance, count, positions[0]);
    }
    uint64_t before = sl_scratch_steps(scratch);
    for (int line = 0; line < LINES; line++) {
        uint32_t id = rng_below(&random, count);
        const float *at = positions[id];
        sl_sight_query query = {.origins = FLOATS(at[0], at[1], 1),
                                .targets = FLOATS(at[0] + 8, at[1] + 6, 1),
                                .count = 1,
                                .hits = true};
        sl_sight_result result;
        assert_int_equal(
            sl_world_sight(sl_instance_world(instance), scratch, &query, &result, NULL), SL_OK);
        assert_int_equal(result.objects[0], SL_MOVER);
        assert_int_equal(result.movers[0], id);
    }
    sl_instance_destroy(instance);
    free(positions);
    return sl_scratch_steps(scratch) - before;
}

static void the_tree_stays_good_whatever_its_history(void **state) {
    scene_builder builder = {0};
    uint64_t few = steps_among(builder_world(&builder), 14, ADDED_AT_RANDOM);
    for (history past = 0; past < HISTORIES; past++) {
        assert_in_range(steps_among(builder.world, 140, past), few, 3 * few / 2);
    }
    builder_free(&builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mover_in_any_pose_is_its_placed_triangles),
        cmocka_unit_test(the_tree_stays_good_whatever_its_history),
    };
    return run_on_every_path(tests);
}
