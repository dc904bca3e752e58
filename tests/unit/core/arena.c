#include "arena.h"

#include "oracle/points.h"
#include "support/terrain.h"

enum {
    ROUNDS = 12,
    TICKS = 48,
    TICKS_WITH_SAME_OPTIONS = 16,
    MAX_CORNERS = 8,
};

double arena_between(arena *self, double low, double high) {
    return rng_between(&self->random, low, high);
}

oracle_point arena_anywhere(arena *self, double reach) {
    oracle_point point;
    point.x = arena_between(self, -reach, reach);
    point.y = arena_between(self, -reach, reach);
    point.z = arena_between(self, -reach, reach);
    return point;
}

static void place(const arena *self, oracle_point origin, oracle_point p, float placed[3]) {
    p = (oracle_point){p.x * cos(self->heading) - p.y * sin(self->heading),
                       p.x * sin(self->heading) + p.y * cos(self->heading), p.z};
    p = self->parts.scene.up == SL_AXIS_Y ? (oracle_point){p.x, p.z, -p.y} : p;
    p = plus(origin, times(self->unit, p));
    placed[0] = (float)p.x;
    placed[1] = (float)p.y;
    placed[2] = (float)p.z;
}

void arena_point(const arena *self, oracle_point point, float placed[3]) {
    place(self, self->origin, point, placed);
}

void arena_vector(const arena *self, oracle_point vector, float placed[3]) {
    place(self, (oracle_point){0}, vector, placed);
}

void arena_placement(const arena *self, oracle_point origin, double rows[12]) {
    float placed[3];
    arena_point(self, origin, placed);
    int other = self->parts.scene.up == SL_AXIS_Y ? 2 : 1;
    double sine = self->unit * sin(self->heading) * (other == 2 ? -1 : 1);
    for (int i = 0; i < 12; i++) {
        rows[i] = i % 4 == 3 ? placed[i / 4] : 0;
    }
    rows[0] = rows[5 * other] = self->unit * cos(self->heading);
    rows[4 * other] = sine;
    rows[other] = -sine;
    rows[5 * (3 - other)] = self->unit;
}

sl_box arena_box(const arena *self, oracle_point min, oracle_point max) {
    float a[3];
    float b[3];
    arena_point(self, min, a);
    arena_point(self, max, b);
    return (sl_box){{fminf(a[0], b[0]), fminf(a[1], b[1]), fminf(a[2], b[2])},
                    {fmaxf(a[0], b[0]), fmaxf(a[1], b[1]), fmaxf(a[2], b[2])}};
}

sl_object *arena_polygon(arena *self, const oracle_point *corners, size_t count) {
    float placed[3 * MAX_CORNERS];
    require(count <= MAX_CORNERS);
    for (size_t i = 0; i < count; i++) {
        arena_point(self, corners[i], &placed[3 * i]);
    }
    return builder_polygon(&self->parts, placed, count);
}

sl_object *arena_wall(arena *self, double x, double y0, double y1, double z0, double z1) {
    return arena_polygon(self, (oracle_point[]){{x, y0, z0}, {x, y1, z0}, {x, y1, z1}, {x, y0, z1}},
                         4);
}

bool arena_one_in(arena *self, size_t count) {
    return rng_below(&self->random, count) == 0;
}

static void choose_frame(arena *self, const arena_kind *kind, int round) {
    static const double units[] = {1, 37.5, 1e-6, 3e4};
    double distance = round % 3 == 2 ? 16000 : 0;
    self->unit = units[round % 4];
    self->origin = times(self->unit, arena_anywhere(self, distance));
    self->heading = kind->keeps_axes || arena_one_in(self, 2) ? 0 : arena_between(self, 0, 7);
    self->float_step = 0x1p-23 * (distance + 4 * ARENA_REACH);
    self->tolerance = fmax(arena_one_in(self, 2) ? 0.005 : 0.05, 8 * self->float_step);
    self->parts.scene.up = arena_one_in(self, 2) ? SL_AXIS_Y : SL_AXIS_Z;
    self->parts.scene.tolerance = (float)(self->tolerance * self->unit);
}

typedef struct walker {
    oracle_point place, step, velocity;
    double half_size;
    bool was_sent;
} walker;

typedef struct game {
    const arena_kind *kind;
    walker viewers[ARENA_VIEWERS];
    walker bodies[ARENA_BODIES];
    sl_interest_query options;
    double viewer_speed;
} game;

static walker respawn(arena *self, const game *now, double side) {
    walker made = {.place = arena_anywhere(self, ARENA_REACH / 2.0)};
    made.place.x = now->kind->mingles ? made.place.x : side * fabs(made.place.x);
    made.step = arena_anywhere(self, arena_one_in(self, 2) ? 2 : 0.4);
    made.velocity = arena_anywhere(self, arena_one_in(self, 3) ? 0 : 6);
    made.half_size = arena_one_in(self, 6) ? 0 : arena_between(self, 0.05, 1);
    return made;
}

static void choose_options(arena *self, game *now) {
    float unit = (float)self->unit;
    now->options = (sl_interest_query){0};
    now->options.margin = arena_one_in(self, 2) ? 0 : unit * (float)arena_between(self, 0, 0.5);
    now->options.lookahead = arena_one_in(self, 2) ? 0 : (float)arena_between(self, 0, 0.3);
    now->options.range = (sl_optional_float){arena_one_in(self, 4), unit * ARENA_REACH * 0.75F};
    now->options.near_distance = arena_one_in(self, 10) ? 4 * unit : 0;
    now->options.layers = (sl_optional_mask){arena_one_in(self, 4), 1};
    now->options.hold = arena_one_in(self, 10) ? 2 : 0;
    static const int32_t teams[ARENA_VIEWERS] = {1, SL_NONE, 1, 2};
    now->options.teams = arena_one_in(self, 12) ? teams : NULL;
    now->viewer_speed = arena_one_in(self, 2) ? 0 : (arena_one_in(self, 2) ? 0.01 : 0.3);
}

/* It turns back at half the speed whenever its viewer gains or loses it. */
static void move_body(arena *self, game *now, size_t id) {
    walker *body = &now->bodies[id];
    bool sent = self->audit->sets[(id + 1) % ARENA_VIEWERS][id];
    body->step = times(sent == body->was_sent ? 1 : -0.5, body->step);
    body->place = plus(body->place, body->step);
    if (inner(body->place, body->place) > ARENA_REACH * ARENA_REACH || arena_one_in(self, 60)) {
        *body = respawn(self, now, 1);
    }
    body->was_sent = sent;
    float position[3];
    arena_point(self, id < ARENA_VIEWERS ? now->viewers[id].place : body->place, position);
    oracle_mover mover = audit_box(id, position, (float)(body->half_size * self->unit));
    arena_vector(self, body->velocity, mover.velocity);
    mover.present = !arena_one_in(self, 50);
    mover.flags = SL_OBJECT_SOLID;
    if (id == 0) {
        mover.flags |= SL_OBJECT_OPAQUE;
    }
    audit_put(self->audit, &mover);
}

static void play_tick(arena *self, game *now) {
    uint64_t ids[ARENA_VIEWERS];
    float eyes[3 * ARENA_VIEWERS];
    float velocities[3 * ARENA_VIEWERS];
    sl_interest_query query = now->options;
    for (size_t id = 0; id < ARENA_VIEWERS; id++) {
        walker *viewer = &now->viewers[id];
        viewer->place = plus(viewer->place, times(now->viewer_speed, viewer->step));
        if (arena_one_in(self, 40)) {
            *viewer = respawn(self, now, -1);
        }
        arena_point(self, viewer->place, &eyes[3 * query.count]);
        arena_vector(self, viewer->velocity, &velocities[3 * query.count]);
        ids[query.count] = id;
        query.count += !arena_one_in(self, 10);
    }
    for (size_t id = 0; id < ARENA_BODIES; id++) {
        move_body(self, now, id);
    }
    uint64_t forgotten = rng_below(&self->random, 20 * ARENA_VIEWERS);
    query.viewers = ids;
    query.eyes = eyes;
    query.velocities = velocities;
    query.whole = arena_one_in(self, 10);
    query.forgotten = &forgotten;
    query.forgotten_count = 1;
    audit_ask(self->audit, &query);
}

static void play_round(arena *self, const arena_kind *kind) {
    game now = {.kind = kind};
    for (size_t i = 0; i < ARENA_VIEWERS; i++) {
        now.viewers[i] = respawn(self, &now, -1);
    }
    for (size_t i = 0; i < ARENA_BODIES; i++) {
        now.bodies[i] = respawn(self, &now, 1);
    }
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick % TICKS_WITH_SAME_OPTIONS == 0) {
            choose_options(self, &now);
        }
        if (kind->change) {
            kind->change(self, tick);
        }
        play_tick(self, &now);
    }
}

void arena_play(const arena_kind *kind, uint64_t seed) {
    rng random = rng_seeded(seed);
    size_t hidden = 0;
    size_t spare = 0;
    for (int round = 0; round < ROUNDS; round++) {
        arena self = {.random = {rng_next(&random)}};
        choose_frame(&self, kind, round);
        kind->build(&self);
        sl_world *world = builder_world(&self.parts);
        terrain_expand(&self.parts); /* The oracle knows only triangles. */
        self.audit = audit_create(&self.parts.scene, world, rng_next(&random));
        self.audit->occluders.seam *= kind->has_seams;
        play_round(&self, kind);
        hidden += self.audit->counts.hidden;
        spare += self.audit->counts.spare;
        audit_destroy(self.audit);
        builder_free(&self.parts);
    }
    printf("%zu hidden, of %zu with no clear line\n", hidden, hidden + spare);
    assert_true(hidden > ROUNDS * TICKS);
    assert_true((double)hidden >= kind->least_hidden * (double)(hidden + spare));
}
