/* Random sweeps through random triangles, judged by the oracle. */
#include "oracle/bodies.h"
#include "oracle/points.h"
#include "support/soup.h"
#include "unit/walking/fixture.h"

enum {
    SOUPS = 120,
    SWEEPS = 120,
};

typedef struct trial {
    const oracle *reference;
    const sl_sweep_query *query;
    const sl_sweep_result *result;
    size_t item;
} trial;

static const oracle_triangle *obstacle(const trial *self, double growth, oracle_point from,
                                       oracle_point to) {
    oracle_body body = oracle_body_from(self->query, self->reference->scene->up);
    return oracle_obstacle(self->reference, oracle_body_grown(body, growth), from, to,
                           self->query->layers.value);
}

/* The point is on the triangle and on the shape, and the normal's plane lies between the two. */
static void judge_contact(const trial *self, oracle_body body, oracle_point stop, double slack) {
    const oracle_triangle *face = &self->reference->triangles[self->result->triangles[self->item]];
    const float *given = &self->result->points[3 * self->item];
    oracle_point point = point_at(given);
    oracle_point normal = point_at(&self->result->normals[3 * self->item]);
    assert_int_equal(self->result->objects[self->item], face->object);
    assert_int_equal(self->result->surfaces[self->item], face->surface);
    assert_near(inner(normal, normal), 1, 1e-6);
    assert_near(oracle_distance_to_triangle(point, face), 0, slack);
    oracle_triangle dot = {0};
    for (int i = 0; i < 3; i++) {
        memcpy(dot.vertices[i], given, sizeof dot.vertices[i]);
    }
    oracle_point target = point_at(&self->query->targets[3 * self->item]);
    assert_true(oracle_body_meets(oracle_body_grown(body, slack), stop,
                                  body.radius > 0 ? stop : target, &dot));
    assert_true(oracle_body_meets(oracle_body_grown(body, slack), stop, stop, face));
    oracle_point lifted = plus(stop, times(8 * slack, normal));
    assert_false(oracle_body_meets(body, lifted, lifted, face));
    assert_true(inner(normal, minus(target, stop)) < 0);
}

static void judge(const trial *self) {
    const float *origin = &self->query->origins[3 * self->item];
    const float *target = &self->query->targets[3 * self->item];
    sl_sweep_status status = self->result->statuses[self->item];
    assert_int_equal(status == SL_SWEEP_INVALID,
                     !oracle_is_valid(origin) || !oracle_is_valid(target));
    if (status == SL_SWEEP_INVALID) {
        return;
    }
    oracle_body body = oracle_body_from(self->query, self->reference->scene->up);
    oracle_point from = point_at(origin);
    oracle_point to = point_at(target);
    double skin = oracle_skin(body, from);
    double fraction = status == SL_SWEEP_CLEAR ? 1 : self->result->fractions[self->item];
    if (status == SL_SWEEP_INSIDE) {
        const oracle_triangle *face =
            &self->reference->triangles[self->result->triangles[self->item]];
        assert_true(oracle_body_meets(oracle_body_grown(body, -1.99 * skin), from, from, face));
        assert_true(fraction == 0);
        return;
    }
    oracle_point stop = plus(from, times(fraction, minus(to, from)));
    double depth = obstacle(self, -0.99 * skin, from, from) ? 2.01 * skin : 1.01 * skin;
    assert_true(fraction >= 0 && fraction <= 1);
    assert_null(obstacle(self, -depth, from, stop));
    if (status == SL_SWEEP_BLOCKED) {
        const oracle_triangle *face =
            &self->reference->triangles[self->result->triangles[self->item]];
        assert_true((face->flags & SL_OBJECT_BLOCKS_MOVEMENT) &&
                    (face->layers & self->query->layers.value));
        assert_true(oracle_body_meets(oracle_body_grown(body, -0.99 * skin), from, to, face));
        judge_contact(self, body, stop, skin + oracle_skin(body, stop));
    }
}

static sl_sweep_result sweep_on(sl_scratch *own, const sl_world *world,
                                const sl_sweep_query *query) {
    sl_sweep_result result;
    sl_error error;
    assert_ok(sl_world_sweep(world, own, query, &result, &error), &error);
    return result;
}

static void assert_same_on_other_paths(const sl_world *world, const sl_sweep_query *query,
                                       const sl_sweep_result *expected) {
    for (sl_vector_path path = SL_VECTOR_AVX2; path <= SL_VECTOR_AVX512; path++) {
        sl_scratch *own;
        if (sl_scratch_create(path, &own, NULL) == SL_OK) {
            sl_sweep_result result = sweep_on(own, world, query);
            assert_memory_equal(result.statuses, expected->statuses, SWEEPS);
            assert_memory_equal(result.fractions, expected->fractions, sizeof(float[SWEEPS]));
            assert_memory_equal(result.points, expected->points, sizeof(float[SWEEPS][3]));
            assert_memory_equal(result.normals, expected->normals, sizeof(float[SWEEPS][3]));
            assert_memory_equal(result.triangles, expected->triangles, sizeof(int32_t[SWEEPS]));
            sl_scratch_destroy(own);
        }
    }
}

/* Goes to each fraction in floats, as a caller would. A sweep from there is not inside. */
static void assert_stops_are_free(const sl_world *world, sl_sweep_query query,
                                  const sl_sweep_result *result, float origins[SWEEPS][3]) {
    bool was_blocked[SWEEPS];
    for (size_t i = 0; i < SWEEPS; i++) {
        was_blocked[i] = result->statuses[i] == SL_SWEEP_BLOCKED;
        for (size_t axis = 0; axis < 3 && was_blocked[i]; axis++) {
            origins[i][axis] +=
                result->fractions[i] * (query.targets[3 * i + axis] - origins[i][axis]);
        }
    }
    sl_sweep_result again = sweep_on(scratch, world, &query);
    for (size_t i = 0; i < SWEEPS; i++) {
        assert_true(!was_blocked[i] || again.statuses[i] != SL_SWEEP_INSIDE);
    }
}

static void choose_shape(rng *random, const soup *kind, sl_sweep_query *query, float box[6]) {
    float sizes[6];
    for (int i = 0; i < 6; i++) {
        sizes[i] = (float)kind->size * (kind->lattice ? (float)(1 + rng_below(random, 2)) / 16
                                                      : rng_between(random, 0.02, 0.15));
        box[i] = i < 3 ? -sizes[i] : sizes[i];
    }
    uint32_t shape = rng_below(random, 3);
    query->box_count = shape == 0 ? 6 : 0;
    query->radius = shape > 0 ? sizes[0] : 0;
    query->height = shape == 2 ? 2 * (sizes[0] + sizes[1]) : 0;
}

static void sweeps_agree_with_the_oracle(void **state) {
    rng random = rng_seeded(16);
    size_t totals[SL_SWEEP_INVALID + 1] = {0};
    assert_int_equal(sl_scratch_create(SL_VECTOR_PORTABLE, &scratch, NULL), SL_OK);
    for (int round = 0; round < SOUPS; round++) {
        soup kind = soup_choose(&random);
        soup_fill(&kind, &random, &builder, 1 + rng_below(&random, 30));
        builder.scene.up = rng_below(&random, 2) ? SL_AXIS_Y : SL_AXIS_Z;
        const sl_world *world = builder_world(&builder);
        oracle reference = oracle_create(&builder.scene);
        float origins[SWEEPS][3], targets[SWEEPS][3], box[6];
        sl_sweep_query query = {*origins, *targets, SWEEPS, .box = box,
                                .layers = {true, 1 + rng_below(&random, 7)}};
        choose_shape(&random, &kind, &query, box);
        for (size_t i = 0; i < SWEEPS; i++) {
            soup_point(&kind, &random, &builder, origins[i]);
            soup_point(&kind, &random, &builder, targets[i]);
        }
        /* The second pass starts where the first stopped, and so against things. */
        for (int pass = 0; pass < 2; pass++) {
            sl_sweep_result result = sweep_on(scratch, world, &query);
            assert_same_on_other_paths(world, &query, &result);
            for (size_t i = 0; i < SWEEPS; i++) {
                judge(&(trial){&reference, &query, &result, i});
                totals[result.statuses[i]]++;
            }
            assert_stops_are_free(world, query, &result, origins);
            for (size_t i = 0; i < SWEEPS; i++) {
                soup_point(&kind, &random, &builder, targets[i]);
            }
        }
        oracle_destroy(&reference);
        clear_scene(state);
    }
    sl_scratch_destroy(scratch);
    for (int status = 0; status <= SL_SWEEP_INVALID; status++) {
        assert_true(totals[status] > SOUPS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(sweeps_agree_with_the_oracle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
