#include "roaming.h"

#include "oracle/bodies.h"
#include "oracle/points.h"
#include "support/paths.h"

#include <string.h>

enum {
    LIFETIME = 400, /* In ticks. */
};

typedef struct roamer {
    const roaming *setup;
    oracle_body body;
    int up;
    oracle_point upward;
    float feet[3];
    float wanted[3];
} roamer;

#define expect(self, condition) ((condition) ? (void)0 : complain((self), #condition))

static void complain(const roamer *self, const char *condition) {
    const float *feet = self->feet;
    const float *by = self->wanted;
    fail_msg("%.9g,%.9g,%.9g,%.9g,%.9g,%.9g breaks %s", feet[0], feet[1], feet[2], by[0], by[1],
             by[2], condition);
}

static sl_move_result move_by(const roamer *self, const float by[3]) {
    sl_move_query query = self->setup->body;
    query.feet = self->feet;
    query.displacements = by;
    query.count = 1;
    sl_move_result result;
    sl_error error;
    assert_ok(sl_world_move(self->setup->world, scratch, &query, &result, &error), &error);
    return result;
}

static bool meets(const roamer *self, double growth, oracle_point from, oracle_point to) {
    return oracle_obstacle(self->setup->reference, oracle_body_grown(self->body, growth), from, to,
                           UINT32_MAX) != NULL;
}

static double length_of(oracle_point p) {
    return sqrt(inner(p, p));
}

static oracle_point level_part(const roamer *self, oracle_point p) {
    return minus(p, times(inner(p, self->upward), self->upward));
}

static double least_up(const roamer *self) {
    return cos(self->setup->body.max_slope_degrees.value * acos(0) / 90);
}

static void judge_ground(const roamer *self, const sl_move_result *result, double skin) {
    oracle_point end = point_at(result->feet);
    sl_move_status status = result->statuses[0];
    expect(self, (result->triangles[0] == SL_NONE) == (status == SL_MOVE_AIRBORNE));
    if (status != SL_MOVE_AIRBORNE) {
        const oracle_triangle *ground = &self->setup->reference->triangles[result->triangles[0]];
        expect(self,
               oracle_body_meets(oracle_body_grown(self->body, 2.5 * skin), end, end, ground));
        expect(self, result->normals[self->up] > 0);
        expect(self, status != SL_MOVE_STEEP ||
                         fabs(inner(oracle_normal(ground), self->upward)) < least_up(self) + 1e-6);
    }
}

static bool met_walkable_ground(const roamer *self, const sl_move_result *result) {
    bool met = false;
    for (size_t i = 0; i < result->contact_count; i++) {
        met |= result->contact_normals[3 * i + (size_t)self->up] >= least_up(self);
    }
    return met;
}

static bool is_astray(const roamer *self, const float feet[3]) {
    float from[3] = {self->feet[0], self->feet[1], self->feet[2]};
    float to[3] = {feet[0], feet[1], feet[2]};
    from[self->up] += self->setup->body.height / 2;
    to[self->up] += self->setup->body.height / 2;
    return self->setup->is_astray && self->setup->is_astray(self->setup->data, from, to);
}

static void judge(const roamer *self, const sl_move_result *result, roaming_tally *tally) {
    const sl_move_query *sizes = &self->setup->body;
    oracle_point start = point_at(self->feet);
    oracle_point end = point_at(result->feet);
    oracle_point wanted = point_at(self->wanted);
    oracle_point gone = minus(end, start);
    double skin = oracle_skin(self->body, end);
    sl_move_status status = result->statuses[0];
    expect(self, status <= SL_MOVE_STEEP);
    expect(self, !meets(self, -1.5 * skin, end, end));
    /* Its head goes less than a radius across, so it cannot have gone around anything. */
    oracle_body head = {self->body.high, self->body.high, skin};
    expect(self, !oracle_obstacle(self->setup->reference, head, start, end, UINT32_MAX));
    expect(self, length_of(level_part(self, gone)) <= 1.5 * length_of(wanted) + 8 * skin);
    judge_ground(self, result, skin);
    oracle_point below =
        minus(start, times(self->setup->reference->scene->tolerance, self->upward));
    bool may_settle = inner(wanted, self->upward) <= 0 && meets(self, 2 * skin, start, below);
    if (!may_settle && !meets(self, 2 * skin, start, plus(start, wanted))) {
        expect(self, length_of(minus(gone, wanted)) <= skin);
    }
    /* What stands on nothing does not stay where it is. */
    if (status != SL_MOVE_GROUNDED && !met_walkable_ground(self, result) &&
        inner(wanted, self->upward) < -sizes->radius / 4) {
        expect(self, inner(gone, self->upward) < 0);
    }
    expect(self, !is_astray(self, result->feet));
    uint32_t words[4] = {[3] = (uint32_t)result->triangles[0]};
    memcpy(words, result->feet, sizeof(float[3]));
    for (int i = 0; i < 4; i++) {
        tally->hash = (tally->hash ^ words[i]) * 0x100000001B3U;
    }
    tally->statuses[status]++;
    tally->hindered += length_of(level_part(self, minus(gone, wanted))) > 2 * skin;
}

/* It can go at least one way, and every way that the oracle finds clear. */
static void assert_not_stuck(const roamer *self) {
    oracle_point start = point_at(self->feet);
    double skin = oracle_skin(self->body, start);
    float length = self->setup->body.radius / 2;
    int open = 0;
    for (int way = 0; way < 27; way++) {
        div_t last = div(way, 9);
        div_t first = div(last.rem, 3);
        float by[3] = {length * (float)(first.rem - 1), length * (float)(first.quot - 1),
                       length * (float)(last.quot - 1)};
        oracle_point wanted = point_at(by);
        oracle_point gone = minus(point_at(move_by(self, by).feet), start);
        open += length_of(gone) > 4 * skin;
        if (by[self->up] > 0 && !meets(self, -skin / 8, start, plus(start, wanted))) {
            expect(self, length_of(minus(gone, wanted)) < length / 4);
        }
    }
    expect(self, open > 0);
}

/* On the ground and left alone, it stays exactly where it is. */
static void assert_rests(const roamer *self) {
    float fall[3] = {0};
    fall[self->up] = -self->setup->body.radius / 50;
    sl_move_result result = move_by(self, fall);
    oracle_point start = point_at(self->feet);
    expect(self, result.statuses[0] == SL_MOVE_GROUNDED);
    expect(self, length_of(minus(point_at(result.feet), start)) == 0);
}

/* Pushed steadily into whatever is there, it does not shake: it gets on, or it comes to rest. */
static void assert_does_not_shake(roamer self) {
    enum {
        SETTLING = 20,
        WATCHED = 8
    };
    self.wanted[self.up] = -self.setup->body.radius / 50;
    oracle_point first = {0};
    double travelled = 0;
    for (int i = 0; i < SETTLING + WATCHED; i++) {
        oracle_point before = point_at(self.feet);
        first = i <= SETTLING ? before : first;
        memcpy(self.feet, move_by(&self, self.wanted).feet, sizeof self.feet);
        travelled +=
            i >= SETTLING ? length_of(level_part(&self, minus(point_at(self.feet), before))) : 0;
    }
    double net = length_of(level_part(&self, minus(point_at(self.feet), first)));
    expect(&self, travelled <= 5 * net + WATCHED * oracle_skin(self.body, first) / 4);
}

static void live(roamer *self, rng *random, roaming_tally *tally) {
    const roaming *setup = self->setup;
    double radius = setup->body.radius;
    double lowest = INFINITY;
    for (size_t i = 0; i < setup->reference->scene->object_count; i++) {
        lowest = fmin(lowest, setup->reference->object_bounds[i].min[self->up]);
    }
    float *rise = &self->wanted[self->up];
    *rise = 0;
    for (int age = 0; age < LIFETIME && self->feet[self->up] > lowest; age++) {
        if (age == 0 || rng_below(random, 25) == 0) {
            double speed = radius * (rng_below(random, 4) ? rng_between(random, 0.2, 0.9)
                                                          : rng_between(random, 0, 0.05));
            double heading = acos(0) * (rng_below(random, 4) ? rng_between(random, 0, 4)
                                                             : (float)rng_below(random, 4));
            self->wanted[(self->up + 1) % 3] = (float)(speed * cos(heading));
            self->wanted[(self->up + 2) % 3] = (float)(speed * sin(heading));
        }
        *rise = (float)fmax(*rise - radius / 50, -0.9 * radius);
        sl_move_result result = move_by(self, self->wanted);
        judge(self, &result, tally);
        memcpy(self->feet, result.feet, sizeof self->feet);
        if (result.statuses[0] == SL_MOVE_GROUNDED) {
            *rise = rng_below(random, 30) == 0 ? (float)(0.4 * radius) : 0;
        }
        if (age % 25 == 0 && result.statuses[0] == SL_MOVE_GROUNDED) {
            assert_rests(self);
            assert_does_not_shake(*self);
        }
        if (age % 100 == 99) {
            assert_not_stuck(self);
        }
    }
}

static size_t total_of(const roaming_tally *tally) {
    return tally->statuses[SL_MOVE_GROUNDED] + tally->statuses[SL_MOVE_AIRBORNE] +
           tally->statuses[SL_MOVE_STEEP];
}

void roam(const roaming *setup, rng *random, roaming_tally *tally) {
    sl_axis up = setup->reference->scene->up;
    sl_sweep_query shape = {.radius = setup->body.radius, .height = setup->body.height};
    roamer self = {setup, oracle_body_from(&shape, up), up == SL_AXIS_Y ? 1 : 2,
                   .upward = {0, up == SL_AXIS_Y, up == SL_AXIS_Z}};
    for (size_t last = total_of(tally) + setup->moves; total_of(tally) < last;) {
        setup->spawn(setup->data, random, self.feet);
        if (oracle_is_valid(self.feet) &&
            !meets(&self, 0, point_at(self.feet), point_at(self.feet)) &&
            !is_astray(&self, self.feet)) {
            live(&self, random, tally);
        }
    }
}
