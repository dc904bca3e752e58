/* A game server's tick: move the objects, then ask what each player sees, who sees whom, and where
 * the ground is. */
#include "bench/daemon.h"
#include "bench/embree.h"
#include "bench/rows.h"
#include "oracle/points.h"

#include <string.h>

enum {
    MOVERS = 1000,
    PLAYERS = 64,
    PAIRS = PLAYERS * (PLAYERS - 1) / 2,
    POINTS = 1000,
    ROUNDS = 9,
    PARTS = 4,
};

typedef struct tick {
    level *map;
    bool against_peer; /* Else against the same calls in-process. */
    uint64_t ids[MOVERS];
    sl_box boxes[MOVERS];
    float positions[MOVERS][3];
    float eyes[PLAYERS][3];
    float points[POINTS][3];

    sl_client *client;
    sl_batch *batch;
    sl_instance *instance;
    double parts[PARTS][ROUNDS + 1];
    size_t round;

    /* The peer is given its movers' clusters and its players' cells, free of charge. */
    embree *walls, *floors;
    sl_object *markers;
    sl_scene scene;
    oracle reference;
    int32_t starts[PLAYERS][ORACLE_MAX_STARTS];
    size_t start_counts[PLAYERS];
    bool *clusters, *seen; /* The second has a row for each player. */
    float ends[2][PAIRS][3];
    float depths[POINTS][3];
    float fractions[PAIRS];
} tick;

static sl_movers_update moves_of(const tick *run, sl_update_action action) {
    return (sl_movers_update){action, MOVERS, run->ids, .positions = run->positions[0],
                              .boxes = action == SL_UPDATE_ADD ? run->boxes->min : NULL};
}

static sl_views_query views_of(const tick *run) {
    return (sl_views_query){
        .cameras = {{.kind = SL_CAMERA_ALL_ROUND}, PLAYERS, .eyes = run->eyes[0]}};
}

static sl_sight_query pairs_of(const tick *run) {
    return (sl_sight_query){SL_SIGHT_ALL_PAIRS, run->eyes[0], .count = PLAYERS};
}

static sl_ground_query feet_of(const tick *run) {
    return (sl_ground_query){run->points[0], .count = POINTS};
}

static void brief_peer(tick *run) {
    const sl_scene *given = run->map->scene;
    size_t up = given->up == SL_AXIS_Y ? 1 : 2;
    for (size_t i = 0; i < 3 * MOVERS; i++) {
        sl_box *box = &run->markers[given->object_count + i / 3].box;
        box->min[i % 3] = box->max[i % 3] = run->positions[i / 3][i % 3];
    }
    oracle_destroy(&run->reference);
    run->reference = oracle_create(&run->scene);
    for (size_t i = 0, pair = 0; i < PLAYERS; i++) {
        run->start_counts[i] =
            oracle_start(&run->reference, point_at(run->eyes[i]), run->starts[i]);
        for (size_t j = 0; j < i; j++, pair++) {
            memcpy(run->ends[0][pair], run->eyes[i], sizeof run->eyes[i]);
            memcpy(run->ends[1][pair], run->eyes[j], sizeof run->eyes[j]);
        }
    }
    memcpy(run->depths, run->points, sizeof run->depths);
    for (size_t i = 0; i < POINTS; i++) {
        run->depths[i][up] = sl_world_describe(run->map->world)->bounds.min[up] - 1;
    }
    memset(run->seen, 0, PLAYERS * run->scene.object_count);
}

static void prepare(void *state) {
    tick *run = state;
    level_points(run->map, run->positions[0], MOVERS);
    level_points(run->map, run->eyes[0], PLAYERS);
    level_points(run->map, run->points[0], POINTS);
    if (run->against_peer) {
        brief_peer(run);
    }
}

static void over_the_socket(tick *run) {
    sl_movers_update moves = moves_of(run, SL_UPDATE_MOVE);
    sl_views_query views = views_of(run);
    sl_sight_query pairs = pairs_of(run);
    sl_ground_query feet = feet_of(run);
    sl_error error;
    sl_batch_reset(run->batch, NULL);
    sl_batch_use_instance(run->batch, "match");
    sl_batch_add_set_movers(run->batch, &moves);
    sl_batch_add_views(run->batch, &views);
    sl_batch_add_sight(run->batch, &pairs);
    sl_batch_add_ground(run->batch, &feet);
    batch_call(run->client, run->batch);
    must(sl_batch_get_set_movers(run->batch, 0, &(sl_update_result){0}, &error), &error);
    must(sl_batch_get_views(run->batch, 1, &(sl_views_result){0}, &error), &error);
    must(sl_batch_get_sight(run->batch, 2, &(sl_sight_result){0}, &error), &error);
    must(sl_batch_get_ground(run->batch, 3, &(sl_ground_result){0}, &error), &error);
}

static void in_process(tick *run) {
    sl_movers_update moves = moves_of(run, SL_UPDATE_MOVE);
    sl_views_query views = views_of(run);
    sl_sight_query pairs = pairs_of(run);
    sl_ground_query feet = feet_of(run);
    const sl_world *world = sl_instance_world(run->instance);
    sl_scratch *scratch = run->map->scratch;
    sl_error error;
    double marks[PARTS + 1] = {now_ns()};
    must(sl_instance_set_movers(run->instance, scratch, &moves, &(sl_update_result){0}, &error),
         &error);
    marks[1] = now_ns();
    must(sl_world_views(world, scratch, &views, &(sl_views_result){0}, &error), &error);
    marks[2] = now_ns();
    must(sl_world_sight(world, scratch, &pairs, &(sl_sight_result){0}, &error), &error);
    marks[3] = now_ns();
    must(sl_world_ground(world, scratch, &feet, &(sl_ground_result){0}, &error), &error);
    marks[4] = now_ns();
    for (size_t i = 0; i < PARTS; i++) {
        run->parts[i][run->round] = marks[i + 1] - marks[i];
    }
    run->round++;
}

static void by_the_peer(tick *run) {
    for (size_t i = 0; i < 6 * PLAYERS; i++) {
        size_t player = i / 6;
        sl_camera face = {.aspect = {true, 1}};
        memcpy(face.eye, run->eyes[player], sizeof face.eye);
        face.forward[i % 3] = i % 6 < 3 ? 1 : -1;
        face.up[(i + 1) % 3] = 1;
        oracle_camera camera = oracle_camera_from(&face, run->scene.up);
        oracle_seen seen = {run->clusters, &run->seen[player * run->scene.object_count], 0};
        for (size_t j = 0; j < run->start_counts[player]; j++) {
            oracle_traverse(&run->reference, &camera, run->starts[player][j], NULL, &seen);
        }
    }
    embree_trace(run->floors, 0, true, run->points[0], run->depths[0], POINTS, run->fractions);
    embree_trace(run->walls, EMBREE_MODES - 1, false, run->ends[0][0], run->ends[1][0], PAIRS,
                 run->fractions);
}

static void take_turn(void *state, size_t rival) {
    tick *run = state;
    (rival == 0 ? over_the_socket : run->against_peer ? by_the_peer : in_process)(run);
}

/* The peer takes a mover to be its centre alone, so Sightline must see all that it does. */
static void compare(void *state) {
    tick *run = state;
    sl_views_result views;
    sl_error error;
    must(sl_batch_get_views(run->batch, 1, &views, &error), &error);
    size_t missed = 0;
    for (size_t i = 0; run->against_peer && i < PLAYERS; i++) {
        bool *movers = &run->seen[(i + 1) * run->scene.object_count - MOVERS];
        for (uint32_t j = views.seen.first_movers[i]; j < views.seen.first_movers[i + 1]; j++) {
            movers[views.seen.movers[j]] = false;
        }
        for (size_t j = 0; j < MOVERS; j++) {
            missed += movers[j];
        }
    }
    /* The peer may see through a crack that rounding leaves between two portals. */
    if (1000 * missed > views.seen.first_movers[PLAYERS]) {
        quit("%s: the tick omits %zu movers that the peer sees", run->map->name, missed);
    }
}

static void hire_peer(tick *run) {
    const level *map = run->map;
    sl_vector_path path = sl_scratch_vector_path(map->scratch);
    run->walls = embree_from_level(&map->reference, SL_OBJECT_BLOCKS_SIGHT, path);
    run->floors = embree_from_level(&map->reference, SL_OBJECT_GROUND, path);
    run->scene = *map->scene;
    run->scene.object_count += MOVERS;
    run->scene.objects = run->markers = allocate(run->scene.object_count, sizeof(sl_object));
    memcpy(run->markers, map->scene->objects, map->scene->object_count * sizeof(sl_object));
    run->reference = oracle_create(map->scene);
    run->clusters = allocate(run->scene.cluster_count + 1, sizeof(bool));
    run->seen = allocate(PLAYERS * run->scene.object_count, sizeof(bool));
}

static void dismiss_peer(tick *run) {
    embree_free(run->walls);
    embree_free(run->floors);
    oracle_destroy(&run->reference);
    free(run->markers);
    free(run->clusters);
    free(run->seen);
}

static void add_movers(tick *run) {
    float half = (float)run->map->standing.eye_height / 3;
    for (size_t i = 0; i < MOVERS; i++) {
        run->ids[i] = i;
        run->boxes[i] = (sl_box){{-half, -half, -half}, {half, half, half}};
    }
    sl_movers_update added = moves_of(run, SL_UPDATE_ADD);
    sl_error error;
    must(sl_instance_create(run->map->world, NULL, &run->instance, &error), &error);
    must(sl_instance_set_movers(run->instance, run->map->scratch, &added, &(sl_update_result){0},
                                &error),
         &error);
    sl_batch_use_instance(run->batch, "match");
    sl_batch_add_create_instance(run->batch, NULL);
    sl_batch_add_set_movers(run->batch, &added);
    batch_call(run->client, run->batch);
}

static figures bench(level *map, bool against_peer) {
    if (!level_has_cells(map)) {
        return (figures){0};
    }
    tick *run = allocate(1, sizeof *run);
    bench_daemon daemon = daemon_start(map->path, 1);
    run->map = map;
    run->against_peer = against_peer;
    run->client = daemon_connect(&daemon);
    run->batch = batch_new();
    add_movers(run);
    hire_peer(run);
    figures found = comparison_run(
        &(comparison){run, ROUNDS, 2, prepare, take_turn, .check = compare}, 1, NULL);
    if (!against_peer) {
        double parts[PARTS];
        for (size_t i = 0; i < PARTS; i++) {
            parts[i] = percentile(run->parts[i] + 1, ROUNDS, 0.5) / 1000;
        }
        snprintf(found.remark, sizeof found.remark,
                 "us: move %.0f, views %.0f, sight %.0f, ground %.0f", parts[0], parts[1], parts[2],
                 parts[3]);
    }
    dismiss_peer(run);
    sl_instance_destroy(run->instance);
    sl_batch_destroy(run->batch);
    sl_client_destroy(run->client);
    daemon_stop(&daemon);
    free(run);
    return found;
}

figures row_tick(level *map) {
    return bench(map, true);
}

figures row_tick_parts(level *map) {
    return bench(map, false);
}
