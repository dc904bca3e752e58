/* The daemon's CPU time for a tick of moves and interest. */
#include "bench/embree.h"
#include "bench/interest_session.h"
#include "bench/made.h"
#include "bench/pvs.h"
#include "bench/rows.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    ROUNDS = 7,
    ROUND_TICKS = 12,
    FIRST_TIMED_TICK = 1 + SETTLING_TICKS,
    TICKS = FIRST_TIMED_TICK + ROUNDS * ROUND_TICKS,
};

static const sl_interest_query plain_options = {.count = MATCH_PLAYERS};

figures row_interest(level *map) {
    if (!level_has_cells(map)) {
        return (figures){0};
    }
    runners bodies = runners_create(map, CROWD_BODIES, TICKS);
    pvs *table = pvs_load(map, &bodies);
    figures found = {0};
    if (table) {
        interest_session session = interest_session_start(map->path, &bodies, plain_options);
        double ours[ROUNDS], peer[ROUNDS];
        size_t table_sent = 0;
        for (size_t round = 0; round < ROUNDS; round++) {
            size_t first = session.next_tick;
            ours[round] = interest_session_play(&session, ROUND_TICKS);
            double start = thread_cpu_ns();
            for (size_t i = 0; i < ROUND_TICKS; i++) {
                table_sent = pvs_tick(table, first + i, MATCH_PLAYERS);
            }
            peer[round] = (thread_cpu_ns() - start) / ROUND_TICKS;
        }
        found =
            (figures){.ours = percentile(ours, ROUNDS, 0.5), .peer = percentile(peer, ROUNDS, 0.5)};
        snprintf(found.remark, sizeof found.remark,
                 "sends %zu to a viewer, %.2f of the table's; the first tick takes %.0f ms",
                 session.members / MATCH_PLAYERS, (double)session.members / (double)table_sent,
                 session.first_ns / 1e6);
        interest_session_stop(&session);
    }
    pvs_free(table);
    runners_destroy(&bodies);
    return found;
}

/* The median of the rounds. */
static double time_ticks(const char *path, const runners *bodies, sl_interest_query options,
                         figures *described) {
    interest_session session = interest_session_start(path, bodies, options);
    double times[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        times[round] = interest_session_play(&session, ROUND_TICKS);
    }
    snprintf(described->remark, sizeof described->remark,
             "sends %zu to a viewer; the first tick takes %.0f ms", session.members / options.count,
             session.first_ns / 1e6);
    interest_session_stop(&session);
    return percentile(times, ROUNDS, 0.5);
}

/* Plain triangles. */

/* Quake has Z up, and OBJ has Y. */
static void turn_y_up(float *points, size_t count) {
    for (float *point = points; point < points + 3 * count; point += 3) {
        float y = point[1];
        point[1] = point[2];
        point[2] = -y;
    }
}

static void write_obj(char *path, const oracle *reference) {
    size_t count;
    float *vertices = opaque_vertices(reference, &count);
    turn_y_up(vertices, 3 * count);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        quit("there is no memory for %s", path);
    }
    for (size_t i = 0; i < 3 * count; i++) {
        fprintf(out, "v %.9g %.9g %.9g\n%s", vertices[3 * i], vertices[3 * i + 1],
                vertices[3 * i + 2], i % 3 == 2 ? "f -3 -2 -1\n" : "");
    }
    fclose(out);
    write_temporary(path, text, size);
    free(text);
    free(vertices);
}

static void turn_bodies_y_up(runners *bodies) {
    turn_y_up(bodies->feet, bodies->count * bodies->tick_count);
    turn_y_up(bodies->eyes, bodies->count * bodies->tick_count);
    turn_y_up(bodies->velocities, bodies->count * bodies->tick_count);
    const sl_box *box = &bodies->body;
    for (size_t i = 0; i < bodies->count; i++) {
        bodies->boxes[i] = (sl_box){{box->min[0], box->min[2], -box->max[1]},
                                    {box->max[0], box->max[2], -box->min[1]}};
    }
}

/* A map's peer is the map itself. Any other level's is the geometric mean of the maps before it. */
figures row_interest_soup(level *map) {
    static double log_sum;
    static size_t map_count;
    if (!level_has_cells(map) && map_count == 0) {
        return (figures){0};
    }
    runners bodies = runners_create(map, CROWD_BODIES, TICKS);
    figures found = {0};
    found.ours = time_ticks(map->path, &bodies, plain_options, &found);
    if (level_has_cells(map)) {
        found.peer = found.ours;
        log_sum += log(found.peer);
        map_count++;
        char path[] = "/tmp/sightline-soup-XXXXXX.obj";
        write_obj(path, &map->reference);
        turn_bodies_y_up(&bodies);
        found.ours = time_ticks(path, &bodies, plain_options, &found);
        unlink(path);
    } else {
        found.peer = exp(log_sum / (double)map_count);
    }
    runners_destroy(&bodies);
    return found;
}

/* A match in which every player is a viewer. */

enum {
    MATCH_PAIRS = MATCH_PLAYERS * (MATCH_PLAYERS - 1),
    BOX_CORNERS = 8,
};

typedef struct ray_sampler {
    embree *peer;
    sl_box eyes[MATCH_PLAYERS], bodies[MATCH_PLAYERS];
    uint8_t pairs[MATCH_PAIRS][2];
    float origins[MATCH_PAIRS][3], targets[MATCH_PAIRS][3], fractions[MATCH_PAIRS];
} ray_sampler;

static sl_box swept(sl_box box, const float *position, const float *velocity, float lookahead) {
    for (size_t axis = 0; axis < 3; axis++) {
        box.min[axis] += position[axis] + fminf(0, velocity[axis] * lookahead);
        box.max[axis] += position[axis] + fmaxf(0, velocity[axis] * lookahead);
    }
    return box;
}

/* The centre comes first, and then the corners. */
static void sample_point(const sl_box *box, size_t ray, float point[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        point[axis] = ray == 0                          ? (box->min[axis] + box->max[axis]) / 2
                      : (BOX_CORNERS - ray) >> axis & 1 ? box->max[axis]
                                                        : box->min[axis];
    }
}

/* Each pair casts rays until one is clear. Returns the number of pairs for which none was. */
static size_t sample_tick(ray_sampler *self, const runners *bodies, size_t tick, size_t mode) {
    sl_interest_query query = interest_query_at(bodies, interest_match_options(bodies), tick);
    float margin = query.margin;
    size_t count = 0;
    for (size_t i = 0; i < MATCH_PLAYERS; i++) {
        self->eyes[i] = swept((sl_box){{-margin, -margin, -margin}, {margin, margin, margin}},
                              &query.eyes[3 * i], &query.velocities[3 * i], query.lookahead);
        self->bodies[i] = swept(bodies->body, runners_at(bodies, bodies->feet, tick) + 3 * i,
                                &query.velocities[3 * i], query.lookahead);
        for (size_t j = 0; j < MATCH_PLAYERS; j++) {
            if (i != j) {
                self->pairs[count][0] = (uint8_t)i;
                self->pairs[count++][1] = (uint8_t)j;
            }
        }
    }
    for (size_t ray = 0; ray <= BOX_CORNERS; ray++) {
        for (size_t i = 0; i < count; i++) {
            sample_point(&self->eyes[self->pairs[i][0]], ray, self->origins[i]);
            sample_point(&self->bodies[self->pairs[i][1]], ray, self->targets[i]);
        }
        embree_trace(self->peer, mode, false, *self->origins, *self->targets, count,
                     self->fractions);
        size_t blocked = 0;
        for (size_t i = 0; i < count; i++) {
            memmove(self->pairs[blocked], self->pairs[i], sizeof *self->pairs);
            blocked += isnan(self->fractions[i]) ? 0 : 1;
        }
        count = blocked;
    }
    return count;
}

figures row_interest_match(level *map) {
    runners bodies = runners_create(map, MATCH_PLAYERS, TICKS);
    size_t triangle_count;
    float *vertices = opaque_vertices(&map->reference, &triangle_count);
    ray_sampler *sampler = allocate(1, sizeof *sampler);
    sampler->peer =
        embree_from_vertices(vertices, triangle_count, sl_scratch_vector_path(map->scratch));
    interest_session session =
        interest_session_start(map->path, &bodies, interest_match_options(&bodies));
    double ours[ROUNDS], peer[EMBREE_MODES][ROUNDS];
    size_t unseen = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        size_t first = session.next_tick;
        ours[round] = interest_session_play(&session, ROUND_TICKS);
        for (size_t mode = 0; mode < EMBREE_MODES; mode++) {
            double start = thread_cpu_ns();
            for (size_t i = 0; i < ROUND_TICKS; i++) {
                unseen = sample_tick(sampler, &bodies, first + i, mode);
            }
            peer[mode][round] = (thread_cpu_ns() - start) / ROUND_TICKS;
        }
    }
    figures found = {.ours = percentile(ours, ROUNDS, 0.5), .peer = INFINITY};
    for (size_t mode = 0; mode < EMBREE_MODES; mode++) {
        found.peer = fmin(found.peer, percentile(peer[mode], ROUNDS, 0.5));
    }
    snprintf(found.remark, sizeof found.remark, "sends %zu to a viewer, and the rays %zu",
             session.members / MATCH_PLAYERS, MATCH_PLAYERS - unseen / MATCH_PLAYERS);
    interest_session_stop(&session);
    embree_free(sampler->peer);
    free(sampler);
    free(vertices);
    runners_destroy(&bodies);
    return found;
}

/* The slowest ticks. */

enum {
    EVENTFUL_TICKS = 256,
    TICKS_BETWEEN_RESPAWNS = 16,
    DOORS = 8,
    DOOR_TICKS = 16,   /* To open. The next door starts as long after. */
    DOOR_HEIGHT = 128, /* In Quake's units. */
};

/* From the tick on, each of two bodies takes the other's path. */
static void swap_paths(runners *bodies, size_t a, size_t b, size_t first_tick) {
    float *const columns[] = {bodies->feet, bodies->eyes, bodies->velocities};
    for (size_t tick = first_tick; tick < bodies->tick_count; tick++) {
        for (size_t i = 0; i < 9; i++) {
            float *values = columns[i / 3] + 3 * bodies->count * tick + i % 3;
            float kept = values[3 * a];
            values[3 * a] = values[3 * b];
            values[3 * b] = kept;
        }
    }
}

/* Doors are opaque boxes that slide up, one after another. They stand where bodies started. */
figures row_interest_p99(level *map) {
    runners bodies = runners_create(map, CROWD_BODIES, FIRST_TIMED_TICK + EVENTFUL_TICKS);
    for (size_t i = 0; i < EVENTFUL_TICKS / TICKS_BETWEEN_RESPAWNS; i++) {
        swap_paths(&bodies, i, MATCH_PLAYERS + i, FIRST_TIMED_TICK + i * TICKS_BETWEEN_RESPAWNS);
    }
    size_t up = map->scene->up == SL_AXIS_Y ? 1 : 2;
    float height = DOOR_HEIGHT * bodies.unit;
    uint64_t ids[DOORS];
    uint32_t flags[DOORS];
    sl_box boxes[DOORS];
    float positions[DOORS][3];
    memcpy(positions, bodies.feet, sizeof positions);
    for (size_t i = 0; i < DOORS; i++) {
        ids[i] = CROWD_BODIES + i;
        flags[i] = SL_OBJECT_OPAQUE;
        boxes[i] = bodies.body;
        boxes[i].max[0] = boxes[i].max[up] = height;
    }
    sl_movers_update doors = {
        .count = DOORS, .ids = ids, .positions = *positions, .boxes = boxes->min, .flags = flags};
    interest_session session = interest_session_start(map->path, &bodies, plain_options);
    session.other_movers = &doors;
    double times[EVENTFUL_TICKS];
    figures found = {0};
    for (size_t i = 0; i < EVENTFUL_TICKS; i++) {
        times[i] = interest_session_play(&session, 1);
        found.peer += times[i] / EVENTFUL_TICKS;
        doors.action = SL_UPDATE_MOVE;
        positions[i / DOOR_TICKS / 2][up] += i / DOOR_TICKS % 2 ? height / DOOR_TICKS : 0;
    }
    found.ours = percentile(times, EVENTFUL_TICKS, 0.99);
    snprintf(found.remark, sizeof found.remark, "the slowest is %.1f times the mean",
             times[EVENTFUL_TICKS - 1] / found.peer);
    interest_session_stop(&session);
    runners_destroy(&bodies);
    return found;
}

/* A large level, with a range. */

/* It has ten rooms and twenty bodies for each viewer, and the range is five rooms. */
static double time_in_rooms(size_t viewer_count, figures *described) {
    const double eye_height = 0.16 * MADE_ROOM_SIZE;
    char path[] = "/tmp/sightline-rooms-XXXXXX.tri";
    sl_pool pool = {0};
    sl_mesh mesh = made_room_triangles(&pool, 10 * viewer_count);
    write_temporary(path, mesh.vertices, mesh.triangle_count * sizeof(float[9]));
    sl_pool_free(&pool);
    level *map = level_load(path);
    map->standing.eye_height = eye_height;
    runners bodies = runners_create(map, 20 * viewer_count, TICKS);
    sl_interest_query options = {.count = viewer_count, .range = {true, 5 * MADE_ROOM_SIZE}};
    double time = time_ticks(path, &bodies, options, described);
    runners_destroy(&bodies);
    level_free(map);
    unlink(path);
    return time;
}

/* The peer is ten ticks of a game that is a tenth of the size. */
figures row_interest_range(level *map) {
    (void)map;
    figures found = {0};
    found.peer = 10 * time_in_rooms(100, &found);
    found.ours = time_in_rooms(1000, &found);
    return found;
}
