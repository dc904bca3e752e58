#include "steps.h"

#include "oracle/places.h"
#include "oracle/points.h"
#include "oracle/walk.h"
#include "support/check.h"

#include <sightline/formats.h>
#include <sightline/sightline.h>

#include <string.h>

enum {
    PACES_IN_SIZE = 200,
    STEPS_IN_A_ROW = 50, /* Then the walker starts somewhere else, with other limits. */
};

typedef struct trial {
    sl_world *world;
    sl_scratch *scratch;
    oracle twin;
    int up;
    float size;
    double margin; /* Within which the two may differ: the tolerance, and some rounding. */
    sl_walk_query query;
    float start[3], target[3];
    size_t by_status[SL_WALK_BAD_MESH + 1];
    size_t close_calls;
} trial;

typedef struct outcome {
    sl_walk_status status;
    float end[3];
    float normal[3];
} outcome;

static void fail_step(const trial *test, const char *why, outcome ours, oracle_walk_end theirs) {
    const sl_walk_query *q = &test->query;
    fail_msg("%s: %.9g,%.9g,%.9g,%.9g,%.9g,%.9g with step %.9g, drop %.9g, height %.9g, radius "
             "%.9g, slope %g, slide %d: %d at (%.9g, %.9g, %.9g), not %d at (%.9g, %.9g, %.9g)",
             why, test->start[0], test->start[1], test->start[2], test->target[0], test->target[1],
             test->target[2], q->step, q->drop.value, q->height, q->radius,
             q->max_slope_degrees.value, q->slide, ours.status, ours.end[0], ours.end[1],
             ours.end[2], theirs.status, theirs.point.x, theirs.point.y, theirs.point.z);
}

static oracle_point upward(const trial *test) {
    return (oracle_point){0, test->up == 1, test->up == 2};
}

static oracle_point level_part(const trial *test, oracle_point p) {
    return minus(p, times(inner(p, upward(test)), upward(test)));
}

static double level_distance(const trial *test, oracle_point a, oracle_point b) {
    oracle_point gap = level_part(test, minus(a, b));
    return sqrt(inner(gap, gap));
}

static oracle_walker twin_walker(const trial *test) {
    const sl_walk_query *q = &test->query;
    return (oracle_walker){q->step,
                           q->drop.value,
                           q->height,
                           q->max_slope_degrees.value,
                           q->surfaces,
                           q->surface_count,
                           .pace = test->size / PACES_IN_SIZE};
}

/* An end may be short by the margin as measured across what stopped it. */
static bool agrees(const trial *test, outcome ours, oracle_walk_end theirs, oracle_point heading,
                   double pace) {
    double across = fmax(fabs(inner(point_at(ours.normal), heading)), 1e-3);
    double along = 1.01 * pace + test->margin / (ours.status == SL_WALK_REACHED ? 1 : across);
    double apart = level_distance(test, point_at(ours.end), theirs.point);
    double climb = fabs(inner(minus(point_at(ours.end), theirs.point), upward(test)));
    return ours.status == theirs.status && apart <= along && climb <= 6 * apart + test->margin;
}

/* Where a limit or an edge is met within the margin, either answer is right. So the oracle may
 * also try finer steps, a slightly different walker, wider floors and a line a little to the side.
 */
static oracle_walk_end ask_oracle(trial *test, oracle_point from, oracle_point to, outcome ours,
                                  bool *agreed) {
    oracle_point move = level_part(test, minus(to, from));
    oracle_point heading = inner(move, move) > 0 ? unit(move) : move;
    oracle_walker walker = twin_walker(test);
    oracle_walk_end first = oracle_tiptoe(&test->twin, &walker, from, to);
    *agreed = agrees(test, ours, first, heading, walker.pace);
    test->close_calls += !*agreed;
    bool is_passed[2] = {false, false};
    for (int i = 0; !*agreed && i < 3 * 5 * 3 * 4; i++) {
        static const double sides[5] = {0, -1, 1, -0.3, 0.3};
        /* A floor carries half the margin past its edge, and up to 0.71 of it on a diagonal. */
        static const double overhangs[4] = {0, 0.6, 0, 0.75};
        oracle_walker other = walker;
        double give = 4 * test->margin * sides[i % 3];
        other.step += give;
        other.drop += give;
        other.height -= give;
        other.pace /= i / 45 == 2 ? 100 : 8;
        other.overhang = overhangs[i / 45] * test->margin;
        other.hides_slopes = i / 45 == 3;
        oracle_point shift =
            plus(times(test->margin * sides[i / 3 % 5], outer(heading, upward(test))),
                 times(test->margin * sides[i / 15 % 3], heading));
        oracle_walk_end end =
            oracle_tiptoe(&test->twin, &other, plus(from, shift), plus(to, shift));
        *agreed = agrees(test, ours, end, heading, walker.pace + test->margin);
        /* A face that slopes gently into the body is met far apart by slightly different ones. */
        bool passed = inner(minus(point_at(ours.end), end.point), heading) > 0;
        if (i < 3 && ours.status == SL_WALK_WALL && (!passed || end.status == SL_WALK_WALL)) {
            is_passed[passed] = true;
            *agreed |= is_passed[0] && is_passed[1];
        }
    }
    return first;
}

static outcome outcome_of(const sl_walk_result *result) {
    outcome got = {.status = result->statuses[0]};
    memcpy(got.end, result->ends, sizeof got.end);
    memcpy(got.normal, result->stop_normals, sizeof got.normal);
    return got;
}

static sl_walk_result walk(const trial *test, const sl_walk_query *query) {
    sl_walk_result result;
    sl_error error;
    assert_ok(sl_world_walk(test->world, test->scratch, query, &result, &error), &error);
    return result;
}

/* The path crosses no wall, and changes height only as the walker may. On a bevel it may be a step
 * from where the limits count. */
static void check_path(const trial *test, const sl_walk_result *result) {
    const sl_walk_query *q = &test->query;
    outcome ours = outcome_of(result);
    require(result->point_count > 0);
    assert_memory_equal(&result->points[3 * result->point_count - 3], ours.end, sizeof ours.end);
    for (size_t i = 1; i < result->point_count; i++) {
        oracle_point from = point_at(&result->points[3 * i - 3]);
        oracle_point to = point_at(&result->points[3 * i]);
        double run = level_distance(test, from, to);
        double climb = inner(minus(to, from), upward(test));
        double ramp = 6 * (run + test->margin);
        /* A step's foot lies in its riser. */
        oracle_point inset = times(run > 0 ? fmin(test->margin / run, 0.5) : 0, minus(to, from));
        from = i > 1 ? plus(from, inset) : from;
        to = i + 1 < result->point_count ? minus(to, inset) : to;
        oracle_point chest = times((q->step + q->height) / 2, upward(test));
        if (climb > 2 * q->step + ramp || -climb > q->drop.value + q->step + ramp ||
            (fabs(climb) <= ramp &&
             oracle_wall_between(&test->twin, plus(from, chest), plus(to, chest)))) {
            fail_step(test, "impossible path", ours, (oracle_walk_end){SL_WALK_WALL, from});
        }
    }
}

static bool is_obstructed(const trial *test, oracle_walker walker, oracle_point from,
                          oracle_point move) {
    walker.pace = fmin(walker.pace / 4, sqrt(inner(move, move)) / 20);
    return oracle_tiptoe(&test->twin, &walker, from, plus(from, move)).status != SL_WALK_REACHED;
}

/* Its rim touches something that it could not walk up to, or a wall edge on. Or else it is at the
 * foot of a step or bevel, on which its rim would. */
static bool has_reason(const trial *test, outcome wide, oracle_point heading) {
    oracle_walker walker = twin_walker(test);
    oracle_point end = point_at(wide.end);
    oracle_point rim = times(-test->query.radius - 2 * test->margin, point_at(wide.normal));
    oracle_point aside = outer(point_at(wide.normal), upward(test));
    for (int side = -1; side <= 1; side++) {
        if (is_obstructed(test, walker, end, plus(rim, times(side * 2 * test->margin, aside)))) {
            return true;
        }
    }
    oracle_point knee = plus(plus(end, rim), times(walker.step, upward(test)));
    aside = times(8 * test->margin, aside);
    walker.step = walker.drop = test->margin / 4;
    return oracle_wall_between(&test->twin, plus(knee, aside), minus(knee, aside)) ||
           is_obstructed(test, walker, end, times(8 * test->margin, heading));
}

/* A walker with a radius goes no farther than one without, and stops sooner only for a reason. */
static void check_radius(trial *test, outcome wide, outcome thin) {
    oracle_point start = point_at(test->start);
    oracle_point heading = unit(level_part(test, minus(point_at(test->target), start)));
    double shortfall = inner(minus(point_at(thin.end), point_at(wide.end)), heading);
    oracle_walk_end other = {thin.status, point_at(thin.end)};
    if (-shortfall * fabs(inner(point_at(thin.normal), heading)) > test->margin) {
        fail_step(test, "went past a thin walker", wide, other);
    }
    if (shortfall > test->margin && !has_reason(test, wide, heading)) {
        fail_step(test, "stopped early", wide, other);
    }
}

static void check_ground_at(const trial *test, outcome ours) {
    sl_ground_query query = {.points = ours.end, .count = 1};
    sl_ground_result found;
    assert_int_equal(sl_world_ground(test->world, test->scratch, &query, &found, NULL), SL_OK);
    bool stayed = level_distance(test, point_at(ours.end), point_at(test->start)) == 0;
    if (!stayed && ours.status != SL_WALK_REACHED && !test->query.slide &&
        !(fabsf(found.heights[0] - ours.end[test->up]) <= test->margin / 4)) {
        fail_step(test, "ended off the ground", ours, (oracle_walk_end){0});
    }
}

/* Returns where the walker, with its radius and sliding, ends. */
static outcome check_step(trial *test) {
    sl_walk_query plain = test->query;
    plain.radius = 0;
    plain.slide = false;
    sl_walk_result result = walk(test, &plain);
    outcome thin = outcome_of(&result);
    bool agreed;
    oracle_walk_end theirs =
        ask_oracle(test, point_at(test->start), point_at(test->target), thin, &agreed);
    if (!agreed) {
        fail_step(test, "the oracle differs", thin, theirs);
    }
    test->by_status[thin.status]++;
    if (thin.status == SL_WALK_NO_GROUND) {
        return thin;
    }
    check_path(test, &result);
    plain.radius = test->query.radius;
    result = walk(test, &plain);
    outcome wide = outcome_of(&result);
    check_radius(test, wide, thin);
    result = walk(test, &test->query);
    outcome ours = outcome_of(&result);
    check_path(test, &result);
    oracle_point target = point_at(test->target);
    if (level_distance(test, point_at(ours.end), target) >
        level_distance(test, point_at(wide.end), target) + test->margin) {
        fail_step(test, "slid away", ours, (oracle_walk_end){wide.status, point_at(wide.end)});
    }
    check_ground_at(test, ours);
    return ours;
}

static void choose_walker(trial *test, rng *random) {
    static const int32_t first_surface = 0;
    float size = test->size;
    bool picky = rng_below(random, 6) == 0;
    test->query = (sl_walk_query){
        .starts = test->start,
        .targets = test->target,
        .count = 1,
        .step = size * rng_between(random, 0.1, 0.4),
        .drop = {true, size * rng_between(random, 0.1, rng_below(random, 3) ? 0.5 : 4)},
        .height = size * rng_between(random, 0.8, 1.2),
        .radius = rng_below(random, 2) ? size * rng_between(random, 0.05, 0.35) : 0,
        .max_slope_degrees = {true, rng_below(random, 2) ? 90 : rng_between(random, 20, 60)},
        .surfaces = &first_surface,
        .surface_count = picky,
        .slide = rng_below(random, 2),
        .paths = true,
        .ids = true};
}

void check_random_steps(const sl_scene *scene, float size, size_t count, rng *random) {
    const char *chosen = getenv("SIGHTLINE_TEST_STEPS");
    count = chosen ? strtoull(chosen, NULL, 10) : count;
    trial test = {.twin = oracle_create(scene), .up = scene->up == SL_AXIS_Y ? 1 : 2, .size = size};
    sl_error error;
    assert_ok(sl_world_create(scene, &test.world, &error), &error);
    assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &test.scratch, &error), &error);
    const sl_description *description = sl_world_describe(test.world);
    double extent = fmax(size_of(description->bounds.min, 3), size_of(description->bounds.max, 3));
    test.margin = fmax(description->tolerance, 4 * oracle_slack(extent));
    places level = places_create(&test.twin);
    for (size_t i = 0; i < count; i++) {
        if (i % STEPS_IN_A_ROW == 0) {
            choose_walker(&test, random);
            places_pick(&level, random, test.start);
            test.start[test.up] -= (float)level.eye_height;
        }
        float reach = size * (rng_below(random, 4) ? 1.0F : 6.0F);
        for (int axis = 0; axis < 3; axis++) {
            test.target[axis] = test.start[axis] + rng_between(random, -reach, reach);
        }
        outcome ours = check_step(&test);
        /* One that cannot move at all would teach nothing more. */
        bool stuck = level_distance(&test, point_at(ours.end), point_at(test.start)) == 0 &&
                     rng_below(random, 4) == 0;
        memcpy(test.start, ours.end, sizeof test.start);
        if (stuck) {
            places_pick(&level, random, test.start);
            test.start[test.up] -= (float)level.eye_height;
        }
    }
    const size_t *tally = test.by_status;
    printf(
        "%zu steps: %zu reached, %zu wall, %zu ledge, %zu slope, %zu surface, %zu no ground; %zu "
        "close calls\n",
        count, tally[0], tally[1], tally[2], tally[3], tally[4], tally[5], test.close_calls);
    assert_true(tally[SL_WALK_REACHED] > count / 5 && tally[SL_WALK_WALL] > count / 50);
    assert_true(tally[SL_WALK_NO_GROUND] <= count / 500 && test.close_calls < count / 25);
    places_destroy(&level);
    oracle_destroy(&test.twin);
    sl_scratch_destroy(test.scratch);
    sl_world_release(test.world);
}

void check_random_steps_in_file(const char *path, float size, size_t count) {
    sl_scene *scene;
    sl_error error;
    assert_ok(sl_scene_read(path, NULL, &scene, &error), &error);
    rng random = rng_seeded(4);
    check_random_steps(scene, size, count, &random);
    sl_scene_destroy(scene);
}
