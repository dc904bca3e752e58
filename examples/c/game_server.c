/* A shooter's server with 16 bots, and no geometry code of its own. It makes one round trip a tick,
 * and plays half a minute as fast as it can.
 *
 *     sightline upload arena.json
 *     cc game_server.c $(pkg-config --cflags --libs sightline-client) -lm -o game_server
 *     ./game_server [HOST:PORT]
 */
#include <sightline/client.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BOTS = 16,
    PLACES = 256, /* To spawn at and run to. */
    TICKS_A_SECOND = 64,
    FULL_HEALTH = 10,
    TIMEOUT_MS = 5000, /* A real server would allow a part of its tick. */
};

/* In metres and seconds, with Z up. */
static const float radius = 0.4F, height = 1.8F, eye_height = 1.6F, step = 0.4F;
static const float run_speed = 6, jump_speed = 7, gravity = 20, tick_length = 1.0F / TICKS_A_SECOND;

typedef struct bot {
    float goal[3];
    int32_t ground; /* The object that it stands on, or SL_NONE. */
    int health;
    bool is_wading;
    bool knows[BOTS]; /* Whom its client would be told about. */
} bot;

static sl_client *client;
static sl_batch *batch, *level_batch;
static sl_error error;

static sl_description level; /* It lives in its batch. */
static int32_t lift;
static float places[PLACES][3];

static int tick;
static bot bots[BOTS];
/* Queries take columns, so these are kept apart. A bot's mover has its index as its id. */
static uint64_t ids[BOTS];
static float feet[BOTS][3], velocities[BOTS][3], eyes[BOTS][3];

static void must(sl_status status) {
    if (status != SL_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static void report(size_t i, const char *event, const char *subject) {
    printf("%5.2f s: bot %zu at %.2f,%.2f,%.2f %s%s\n", (float)tick * tick_length, i, feet[i][0],
           feet[i][1], feet[i][2], event, subject);
}

/* The game's rules. */

static const float *next_place(void) {
    static size_t taken;
    return places[taken++ % PLACES];
}

static void spawn(size_t i) {
    memcpy(feet[i], next_place(), sizeof feet[i]);
    memset(velocities[i], 0, sizeof velocities[i]);
    bots[i].health = FULL_HEALTH;
    bots[i].ground = SL_NONE;
    report(i, "spawns", "");
}

/* Each bot goes in turn to the lift, to a volume, and to a place. */
static void choose_goal(size_t i, size_t turn) {
    const sl_box *box = turn % 3 ? &level.volumes[turn / 3 % level.volume_count].bounds
                                 : &level.objects[lift].bounds;
    const float *place = next_place();
    for (int axis = 0; axis < 3; axis++) {
        bots[i].goal[axis] = turn % 3 == 2 ? place[axis] : (box->min[axis] + box->max[axis]) / 2;
    }
}

static void steer(size_t i) {
    if (tick % (6 * TICKS_A_SECOND) == 0) {
        choose_goal(i, i + (size_t)tick / 6 / TICKS_A_SECOND);
    }
    if (bots[i].ground != SL_NONE) {
        float way[2] = {bots[i].goal[0] - feet[i][0], bots[i].goal[1] - feet[i][1]};
        float rate =
            (bots[i].is_wading ? run_speed / 2 : run_speed) / fmaxf(hypotf(way[0], way[1]), 1);
        velocities[i][0] = way[0] * rate;
        velocities[i][1] = way[1] * rate;
    }
    velocities[i][2] -= gravity * tick_length;
}

/* As in Quake, a jump pad's target is the top of the flight. */
static void throw_to(size_t i, const float target[3]) {
    float seconds = sqrtf(2 * (target[2] - feet[i][2]) / gravity);
    velocities[i][0] = (target[0] - feet[i][0]) / seconds;
    velocities[i][1] = (target[1] - feet[i][1]) / seconds;
    velocities[i][2] = gravity * seconds;
    bots[i].ground = SL_NONE;
}

static void enter(size_t i, const sl_volume_info *volume) {
    if (volume->kind == SL_VOLUME_WATER) {
        bots[i].is_wading = true;
    } else if (volume->kind == SL_VOLUME_LAVA) {
        report(i, "burns in the ", volume->name);
        bots[i].health = 0;
    } else if (volume->target[2] > feet[i][2] && velocities[i][2] <= jump_speed) {
        report(i, "is thrown by the ", volume->name);
        throw_to(i, volume->target);
    }
}

static void apply_move(size_t i, const sl_move_result *moved) {
    bot *self = &bots[i];
    memcpy(feet[i], &moved->feet[3 * i], sizeof feet[i]);
    int32_t ground = moved->statuses[i] == SL_MOVE_GROUNDED ? moved->objects[i] : SL_NONE;
    if (ground != SL_NONE && ground != self->ground) {
        report(i, "stands on the ", level.objects[ground].name);
    } else if (ground == lift && tick % TICKS_A_SECOND == 0) {
        report(i, "rides the lift", "");
    }
    self->ground = ground;
    self->health = moved->statuses[i] == SL_MOVE_CRUSHED ? 0 : self->health;
    velocities[i][2] = ground != SL_NONE ? 0 : velocities[i][2];

    /* A bot tries to jump over whatever is in its way. */
    for (size_t j = moved->first_contacts[i]; j < moved->first_contacts[i + 1]; j++) {
        if (self->ground != SL_NONE && fabsf(moved->contact_normals[3 * j + 2]) < 0.1F) {
            report(i, "jumps", "");
            velocities[i][2] = jump_speed;
            self->ground = SL_NONE;
        }
    }
    self->is_wading = false;
    for (size_t j = moved->first_volumes[i]; j < moved->first_volumes[i + 1]; j++) {
        enter(i, &level.volumes[moved->volumes[j]]);
    }
}

static void apply_interest(size_t i, const sl_interest_result *sets) {
    for (size_t j = sets->first_entered[i]; j < sets->first_entered[i + 1]; j++) {
        bots[i].knows[sets->entered[j]] = true;
    }
    for (size_t j = sets->first_left[i]; j < sets->first_left[i + 1]; j++) {
        bots[i].knows[sets->left[j]] = false;
    }
}

static void apply_shot(size_t shooter, const sl_sight_result *shot) {
    if (shot->count > 0 && shot->objects[0] == SL_MOVER) {
        char victim[24];
        snprintf(victim, sizeof victim, "%d", (int)shot->movers[0]);
        report(shooter, "hits bot ", victim);
        bots[shot->movers[0]].health--;
    }
}

/* The questions. Each adds operations to the batch, where they take effect in order. */

/* The share of its height is cut to between 0 and 1, so that it waits at both ends. */
static void add_lift(float share) {
    float top = strtof(sl_key_value(level.object_keys, lift, "height"), NULL);
    const float rise[3] = {0, 0, top * fminf(fmaxf(share, 0), 1)};
    sl_batch_add_set_movers(
        batch, &(sl_movers_update){SL_UPDATE_MOVE, 1, .objects = &lift, .positions = rise});
}

static void add_bodies(void) {
    sl_batch_add_set_movers(batch,
                            &(sl_movers_update){SL_UPDATE_MOVE, BOTS, ids, .positions = *feet,
                                                .velocities = *velocities});
}

static size_t add_interest(void) {
    for (size_t i = 0; i < BOTS; i++) {
        memcpy(eyes[i], feet[i], sizeof eyes[i]);
        eyes[i][2] += eye_height;
    }
    return sl_batch_add_interest(
        batch, &(sl_interest_query){ids, *eyes, BOTS, *velocities, .lookahead = 0.1F});
}

/* The bots take turns to fire at another, if they know where it is. */
static size_t add_shot(size_t shooter) {
    size_t enemy = (shooter + 1 + (size_t)tick / TICKS_A_SECOND % (BOTS - 1)) % BOTS;
    bool fires = tick % TICKS_A_SECOND < BOTS && bots[shooter].knows[enemy];
    return sl_batch_add_sight(
        batch, &(sl_sight_query){.origins = eyes[shooter],
                                 .targets = eyes[enemy],
                                 .count = fires,
                                 .hits = true,
                                 .ignored = {.movers = &ids[shooter], .mover_count = 1}});
}

static size_t add_moves(void) {
    float displacements[BOTS][3];
    for (size_t i = 0; i < BOTS; i++) {
        steer(i);
        for (int axis = 0; axis < 3; axis++) {
            displacements[i][axis] = velocities[i][axis] * tick_length;
        }
    }
    return sl_batch_add_move(
        batch, &(sl_move_query){*feet, *displacements, BOTS, radius, height, .step = step});
}

static void play_tick(void) {
    size_t shooter = (size_t)tick % BOTS;
    sl_batch_reset(batch, NULL);
    sl_batch_use_instance(batch, "deathmatch");
    add_lift(0.5F - 0.7F * cosf((float)tick * tick_length));
    add_bodies();
    size_t interest_asked = add_interest();
    size_t shot_asked = add_shot(shooter);
    size_t moves_asked = add_moves();
    must(sl_client_call(client, batch, TIMEOUT_MS, &error));

    sl_interest_result sets;
    sl_sight_result shot;
    sl_move_result moved;
    for (size_t update = 0; update < interest_asked; update++) {
        must(sl_batch_get_status(batch, update, &error));
    }
    must(sl_batch_get_interest(batch, interest_asked, &sets, &error));
    must(sl_batch_get_sight(batch, shot_asked, &shot, &error));
    must(sl_batch_get_move(batch, moves_asked, &moved, &error));
    apply_shot(shooter, &shot);
    for (size_t i = 0; i < BOTS; i++) {
        apply_interest(i, &sets);
        apply_move(i, &moved);
        if (bots[i].health <= 0) {
            spawn(i);
        }
    }
}

/* Setting up. */

static int32_t find_object(const char *name) {
    for (size_t i = 0; i < level.object_count; i++) {
        if (strcmp(level.objects[i].name, name) == 0) {
            return (int32_t)i;
        }
    }
    fprintf(stderr, "the level has no %s\n", name);
    exit(1);
}

static void start_match(void) {
    sl_batch_reset(level_batch, "arena");
    size_t level_asked = sl_batch_add_describe(level_batch);
    must(sl_client_call(client, level_batch, TIMEOUT_MS, &error));
    must(sl_batch_get_describe(level_batch, level_asked, &level, &error));
    lift = find_object("lift");

    /* Shots stop at the bots' boxes, but the bots run through each other. */
    sl_box boxes[BOTS];
    uint32_t flags[BOTS];
    for (size_t i = 0; i < BOTS; i++) {
        ids[i] = i;
        boxes[i] = (sl_box){{-radius, -radius, 0}, {radius, radius, height}};
        flags[i] = SL_OBJECT_BLOCKS_SIGHT;
    }
    sl_batch_reset(batch, "arena");
    sl_batch_use_instance(batch, "deathmatch");
    sl_batch_add_create_instance(batch, NULL); /* It ends with this connection. */
    size_t bodies_added = sl_batch_add_set_movers(
        batch, &(sl_movers_update){SL_UPDATE_ADD, BOTS, ids, .boxes = boxes->min, .flags = flags});
    add_lift(1); /* Out of reach, so that no bot spawns where it will rise. */
    size_t places_asked = sl_batch_add_random_points(
        batch, &(sl_random_points_query){.centers = level.objects[find_object("spawn")].bounds.min,
                                         .count = 1,
                                         .distance = 30,
                                         .points_each = PLACES,
                                         .step = step,
                                         .height = height,
                                         .radius = radius});
    sl_random_points_result found;
    must(sl_client_call(client, batch, TIMEOUT_MS, &error));
    must(sl_batch_get_status(batch, bodies_added, &error));
    must(sl_batch_get_random_points(batch, places_asked, &found, &error));
    memcpy(places, found.points, found.point_count * sizeof *places);
    for (size_t i = 0; i < BOTS; i++) {
        spawn(i);
    }
}

int main(int argc, char **argv) {
    must(sl_client_connect(&(sl_client_options){.address = argc > 1 ? argv[1] : NULL}, &client,
                           &error));
    must(sl_batch_create(&batch, &error));
    must(sl_batch_create(&level_batch, &error));
    start_match();
    for (tick = 0; tick < 30 * TICKS_A_SECOND; tick++) {
        play_tick();
    }
    for (size_t i = 0; i < BOTS; i++) {
        char known[4 * BOTS] = "";
        for (size_t other = 0, used = 0; other < BOTS; other++) {
            used += bots[i].knows[other] ? (size_t)sprintf(known + used, " %zu", other) : 0;
        }
        report(i, "is told about bots", known);
    }
    sl_batch_destroy(batch);
    sl_batch_destroy(level_batch);
    sl_client_destroy(client);
    return 0;
}
