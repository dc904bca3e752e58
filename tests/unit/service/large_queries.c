#include "large_queries.h"

#include <math.h>

enum {
    LEAST_SLICED = 128
};

static float points[2][3 * MOST_QUERY_ITEMS];
static float numbers[MOST_QUERY_ITEMS];
static int32_t objects[MOST_QUERY_ITEMS];
static int32_t systems[MOST_QUERY_ITEMS];
static uint64_t movers[MOST_QUERY_ITEMS];
static uint32_t words[SL_MEMORY_WORDS * MOST_QUERY_ITEMS];

static void draw(size_t count, rng *random) {
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < 6; j++) {
            points[j / 3][3 * i + j % 3] =
                j % 3 == 2 ? rng_between(random, 0, 4) : rng_between(random, -15, 15);
        }
        points[0][3 * i] = rng_below(random, 50) ? points[0][3 * i] : NAN;
        numbers[i] = rng_between(random, 20, 100);
        objects[i] = (int32_t)rng_below(random, 25);
        systems[i] = rng_below(random, 2) ? SL_AUTOMATIC : SL_OUTDOORS;
        movers[i] = rng_below(random, MOVER_COUNT);
    }
    for (size_t i = 0; i < SL_MEMORY_WORDS * count; i++) {
        words[i] = rng_below(random, 10) ? 0 : 1 + rng_below(random, 3);
    }
}

void add_instance_with_movers(sl_batch *batch, rng *random) {
    float boxes[6 * MOVER_COUNT];
    draw(MOVER_COUNT, random);
    for (size_t i = 0; i < MOVER_COUNT; i++) {
        movers[i] = i;
        words[i] = SL_OBJECT_SOLID;
        for (size_t j = 0; j < 6; j++) {
            boxes[6 * i + j] = j < 3 ? -1 : 1;
        }
    }
    sl_batch_add_create_instance(batch, NULL);
    sl_batch_add_set_movers(batch, &(sl_movers_update){.count = MOVER_COUNT,
                                                       .ids = movers,
                                                       .positions = points[1],
                                                       .boxes = boxes,
                                                       .flags = words});
}

static void add_sight(sl_batch *batch, sl_sight_form form, bool hits, size_t count) {
    bool all_pairs = form == SL_SIGHT_ALL_PAIRS;
    count = all_pairs ? 2 + (size_t)sqrt(2 * (double)count) : count;
    size_t origin_count = form == SL_SIGHT_ONE_TO_MANY ? 1 : count;
    size_t target_count = all_pairs ? 0 : count;
    sl_sight_query query = {
        .form = form,
        .origins = points[form == SL_SIGHT_ONE_TO_MANY],
        .targets = all_pairs ? NULL : points[form != SL_SIGHT_ONE_TO_MANY],
        .count = count,
        .hits = hits,
        .ignored = {objects, 1, movers, 1},
        .at_origins = {objects, origin_count, movers, origin_count},
        .at_targets = {systems, target_count, movers, target_count},
    };
    sl_batch_add_sight(batch, &query);
}

void add_large_query(sl_batch *batch, size_t kind, size_t item_count, rng *random) {
    draw(item_count, random);
    sl_cameras cameras = {.count = LEAST_SLICED + item_count / 32,
                          .eyes = points[0],
                          .forwards = points[1],
                          .fovs_degrees = numbers,
                          .distances = numbers};
    sl_ground_query ground = {points[0], item_count, .normals = true, .ids = true};
    switch (kind) {
    case 0:
    case 1:
    case 2:
        add_sight(batch, (sl_sight_form)kind, false, item_count);
        break;
    case 3:
    case 4:
        add_sight(batch, (sl_sight_form)(kind - 3), true, item_count);
        break;
    case 5:
        ground.pick = SL_PICK_ALL;
        sl_batch_add_ground(batch, &ground);
        break;
    case 6:
        ground.probe_radius = 0.3F;
        ground.memories = words;
        sl_batch_add_ground(batch, &ground);
        break;
    case 7:
        sl_batch_add_locate(batch, &(sl_locate_query){points[0], .count = item_count});
        break;
    case 8:
        sl_batch_add_views(batch, &(sl_views_query){cameras, systems,
                                                    .camera_layers = (const uint32_t *)objects,
                                                    .clusters = true});
        break;
    case 9:
        sl_batch_add_clip_views(
            batch, &(sl_clip_views_query){cameras, .cull_by_portals = true, .systems = systems});
        break;
    case 12:
        sl_batch_add_sweep(
            batch, &(sl_sweep_query){points[0], points[1], item_count,
                                     .box = (const float[]){-1, -1, 0, 1, 1, 1}, 6,
                                     .at_origins = {objects, item_count, movers, item_count}});
        break;
    case MOVE_KIND: {
        size_t count = LEAST_SLICED + item_count / 64;
        sl_batch_add_move(batch, &(sl_move_query){points[0], points[1], count, 1, 2.5F, 0.5F,
                                                  .bodies = {objects, count, movers, count}});
        break;
    }
    case 10:
        sl_batch_add_snap(batch,
                          &(sl_snap_query){points[0], .count = LEAST_SLICED + item_count / 8});
        break;
    default: {
        size_t count = LEAST_SLICED + item_count / 16;
        sl_walk_query walk = {
            points[0],        points[1],      count,
            .step = 0.5F,     .height = 1.8F, .radius = 0.3F,
            .paths = true,    .ids = true,    .bodies = {objects, count, movers, count},
            .memories = words};
        sl_batch_add_walk(batch, &walk);
    }
    }
}
