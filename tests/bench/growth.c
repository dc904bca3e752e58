/* Building, and how time and memory grow with a world. */
#include "bench/embree.h"
#include "bench/made.h"
#include "bench/rows.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    MILLION = 1000000,
    ITEMS = 1 << 16,
    MOVERS = 1000,
    SIGHT_REACH = 100,
    ROUNDS = 7
};

static sl_world *build(const sl_scene *scene) {
    sl_world *world;
    sl_error error;
    must(sl_world_create(scene, &world, &error), &error);
    return world;
}

static sl_scratch *new_scratch(void) {
    sl_scratch *scratch;
    sl_error error;
    must(sl_scratch_create(SL_VECTOR_AUTO, &scratch, &error), &error);
    return scratch;
}

typedef struct build_bench {
    sl_scene scene;
    sl_vector_path path;
    size_t threads;
    sl_world *world;
    embree *peer;
    size_t bytes;
} build_bench;

static void take_build_turn(void *state, size_t rival) {
    build_bench *bench = state;
    const sl_mesh *mesh = &bench->scene.objects->mesh;
    sl_error error;
    if (rival == 0) {
        must(sl_world_build(&bench->scene, &(sl_build_options){.threads = bench->threads},
                            &bench->world, &error),
             &error);
    } else {
        bench->peer =
            embree_on_threads(mesh->vertices, mesh->triangle_count, bench->path, bench->threads);
    }
}

static void drop_builds(void *state) {
    build_bench *bench = state;
    bench->bytes = sl_world_bytes(bench->world);
    sl_world_release(bench->world);
    embree_free(bench->peer);
}

figures row_build(level *map) {
    (void)map;
    sl_pool pool = {0};
    sl_scratch *scratch = new_scratch();
    build_bench bench = {made_terrain(&pool, MILLION), .path = sl_scratch_vector_path(scratch)};
    size_t count = bench.scene.objects->mesh.triangle_count;
    comparison match = {&bench, 3, 2, .run = take_build_turn, .check = drop_builds};
    bench.threads = 1;
    figures alone = comparison_run(&match, count, NULL);
    bench.threads = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    figures found = comparison_run(&match, count, NULL);
    snprintf(found.remark, sizeof found.remark,
             "%.0f bytes a triangle; on %zu threads; on one, %.0f ns and a ratio of %.2f",
             (double)bench.bytes / (double)count, bench.threads, alone.ours,
             alone.peer / alone.ours);
    sl_scratch_destroy(scratch);
    sl_pool_free(&pool);
    return found;
}

/* Movers that take a step each round, in a storey of rooms. */
typedef struct room_movers {
    sl_pool pool;
    sl_scene scene;
    sl_world *world;
    sl_instance *instance;
    sl_scratch *scratch;
    rng random;
    uint64_t ids[MOVERS];
    float positions[MOVERS][3];
    double build_ns;
} room_movers;

static void update(room_movers *people, sl_update_action action, const float *boxes) {
    sl_movers_update change = {action, MOVERS, people->ids, .positions = people->positions[0],
                               .boxes = boxes};
    sl_update_result result;
    sl_error error;
    must(sl_instance_set_movers(people->instance, people->scratch, &change, &result, &error),
         &error);
}

/* A query that needs the movers' clusters, so that the time of a move includes finding them. */
static void look(room_movers *people) {
    sl_visible_query query = {.camera.forward = {1, 0, 0}};
    memcpy(query.camera.eye, people->positions[0], sizeof query.camera.eye);
    sl_error error;
    must(sl_world_visible(sl_instance_world(people->instance), people->scratch, &query,
                          &(sl_visible_result){0}, &error),
         &error);
}

static void room_movers_begin(room_movers *people, size_t room_count) {
    sl_error error;
    people->scene = made_rooms(&people->pool, room_count);
    double start = now_ns();
    people->world = build(&people->scene);
    people->build_ns = now_ns() - start;
    people->scratch = new_scratch();
    must(sl_instance_create(people->world, NULL, &people->instance, &error), &error);
    sl_box boxes[MOVERS];
    for (size_t i = 0; i < MOVERS; i++) {
        people->ids[i] = i;
        boxes[i] = (sl_box){{-0.4F, -0.4F, -1.6F}, {0.4F, 0.4F, 0.1F}};
        made_rooms_point(&people->scene, &people->random, people->positions[i]);
    }
    update(people, SL_UPDATE_ADD, (const float *)boxes);
}

static void room_movers_end(room_movers *people) {
    sl_instance_destroy(people->instance);
    sl_scratch_destroy(people->scratch);
    sl_world_release(people->world);
    sl_pool_free(&people->pool);
}

static void take_steps(room_movers *people) {
    for (size_t i = 0; i < 2 * MOVERS; i++) {
        people->positions[i / 2][i % 2] += rng_between(&people->random, -0.2, 0.2);
    }
}

static void prepare_moves(void *state) {
    take_steps(state);
    take_steps((room_movers *)state + 1);
}

static void take_move_turn(void *state, size_t rival) {
    update((room_movers *)state + rival, SL_UPDATE_MOVE, NULL);
    look((room_movers *)state + rival);
}

figures row_relink(level *map) {
    (void)map;
    room_movers *crowds = allocate(2, sizeof *crowds);
    room_movers_begin(&crowds[0], 30000);
    room_movers_begin(&crowds[1], 3000);
    comparison match = {crowds, 101, 2, prepare_moves, .run = take_move_turn};
    figures found = comparison_run(&match, MOVERS, NULL);
    snprintf(found.remark, sizeof found.remark, "30,000 rooms against 3,000");
    room_movers_end(&crowds[0]);
    room_movers_end(&crowds[1]);
    free(crowds);
    return found;
}

static void show_triangles(size_t count, sl_scratch *scratch) {
    sl_pool pool = {0};
    sl_scene scene = made_terrain(&pool, count);
    double start = now_ns();
    sl_world *world = build(&scene);
    double build_ns = now_ns() - start;
    float(*ends)[ITEMS][3] = allocate(2, sizeof *ends);
    double times[2][ROUNDS];
    rng random = {1};
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < ITEMS; i++) {
            made_terrain_point(&scene, &random, NULL, 0, ends[0][i]);
            made_terrain_point(&scene, &random, ends[0][i], SIGHT_REACH, ends[1][i]);
        }
        sl_error error;
        sl_sight_query lines = {.origins = ends[0][0], .targets = ends[1][0], .count = ITEMS};
        sl_ground_query points = {.points = ends[0][0], .count = ITEMS};
        start = now_ns();
        must(sl_world_sight(world, scratch, &lines, &(sl_sight_result){0}, &error), &error);
        double middle = now_ns();
        must(sl_world_ground(world, scratch, &points, &(sl_ground_result){0}, &error), &error);
        times[1][round] = (now_ns() - middle) / ITEMS;
        times[0][round] = (middle - start) / ITEMS;
    }
    fprintf(stderr, "%10zu %10.0f %10.1f %10.0f %10.0f\n", count, build_ns / 1e6,
            (double)sl_world_bytes(world) / (1 << 20), percentile(times[0], ROUNDS, 0.5),
            percentile(times[1], ROUNDS, 0.5));
    free(ends);
    sl_world_release(world);
    sl_pool_free(&pool);
}

static void show_clusters(size_t count) {
    room_movers *people = allocate(1, sizeof *people);
    room_movers_begin(people, count);
    double times[2][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        take_steps(people);
        double start = now_ns();
        update(people, SL_UPDATE_MOVE, NULL);
        look(people);
        double middle = now_ns();
        for (size_t i = 0; i < MOVERS; i++) {
            float heading = rng_between(&people->random, 0, 4 * acos(0));
            sl_visible_query query = {.camera.forward = {cosf(heading), sinf(heading), 0}};
            made_rooms_point(&people->scene, &people->random, query.camera.eye);
            sl_error error;
            must(sl_world_visible(people->world, people->scratch, &query, &(sl_visible_result){0},
                                  &error),
                 &error);
        }
        times[0][round] = (now_ns() - middle) / MOVERS;
        times[1][round] = (middle - start) / MOVERS;
    }
    fprintf(stderr, "%10zu %10.0f %10.1f %10.0f %10.0f\n", count, people->build_ns / 1e6,
            (double)sl_world_bytes(people->world) / (1 << 20), percentile(times[0], ROUNDS, 0.5),
            percentile(times[1], ROUNDS, 0.5));
    room_movers_end(people);
    free(people);
}

figures row_growth(level *map) {
    (void)map;
    sl_scratch *scratch = new_scratch();
    fputs(" triangles build (ms)        MiB sight (ns)     ground\n", stderr);
    for (size_t count = MILLION / 10; count <= 10 * MILLION; count *= 10) {
        show_triangles(count, scratch);
    }
    fputs("  clusters build (ms)        MiB  view (ns)       move\n", stderr);
    for (size_t count = 100; count <= MILLION / 10; count *= 10) {
        show_clusters(count);
    }
    sl_scratch_destroy(scratch);
    return (figures){0};
}
