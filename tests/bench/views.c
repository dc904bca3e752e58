/* Visibility against NeL's walk. */
#include "bench/rows.h"
#include "oracle/points.h"

#include <string.h>

enum {
    VIEWS = 1000,
    PASSES = 3
};

typedef struct view {
    sl_visible_query query;
    int32_t starts[ORACLE_MAX_STARTS];
    size_t start_count;
} view;

static double time_ours(level *map, const view *asked, size_t *cells) {
    sl_visible_result result;
    sl_error error;
    double start = now_ns();
    must(sl_world_visible(map->world, map->scratch, &asked->query, &result, &error), &error);
    *cells += result.cluster_count;
    return now_ns() - start;
}

/* The peer is told where the eye is, and makes no lists, so its time is the walk's alone. */
static double time_peer(level *map, const view *asked, oracle_seen *seen, size_t *cells) {
    memset(seen->clusters, 0, map->scene->cluster_count + 1);
    memset(seen->objects, 0, map->scene->object_count);
    double start = now_ns();
    oracle_look(&map->reference, &asked->query.camera, 0, asked->starts, asked->start_count, NULL,
                seen);
    double time = now_ns() - start;
    for (size_t i = 0; i <= map->scene->cluster_count; i++) {
        *cells += seen->clusters[i];
    }
    return time;
}

static double summarise(double times[VIEWS][PASSES], size_t count, bool tail) {
    double medians[VIEWS];
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        medians[i] = percentile(times[i], PASSES, 0.5);
        total += medians[i];
    }
    return tail ? percentile(medians, count, 0.99) : total / (double)count;
}

static figures bench(level *map, sl_camera_kind kind, size_t count, bool tail) {
    if (!level_has_cells(map)) {
        return (figures){0};
    }
    view *views = allocate(VIEWS, sizeof *views);
    rng random = {1};
    for (size_t i = 0; i < count; i++) {
        views[i].query.camera = places_camera(&map->standing, &random);
        views[i].query.camera.kind = kind;
        views[i].start_count =
            oracle_start(&map->reference, point_at(views[i].query.camera.eye), views[i].starts);
    }
    oracle_seen seen = {allocate(map->scene->cluster_count + 1, sizeof(bool)),
                        allocate(map->scene->object_count, sizeof(bool)), 0};
    double times[2][VIEWS][PASSES];
    size_t cells[2] = {0, 0};
    for (size_t pass = 0; pass < PASSES; pass++) {
        for (size_t i = 0; i < count; i++) {
            times[0][i][pass] = time_ours(map, &views[i], &cells[0]);
        }
        for (size_t i = 0; i < count; i++) {
            times[1][i][pass] = time_peer(map, &views[i], &seen, &cells[1]);
        }
    }
    figures found = {.ours = summarise(times[0], count, tail),
                     .peer = summarise(times[1], count, tail)};
    snprintf(found.remark, sizeof found.remark, "%.0f cells a view, %+.1f%% from merging",
             (double)cells[1] / (double)count / PASSES,
             100 * ((double)cells[0] / (double)cells[1] - 1));
    free(seen.clusters);
    free(seen.objects);
    free(views);
    return found;
}

figures row_visible(level *map) {
    return bench(map, SL_CAMERA_PERSPECTIVE, VIEWS, false);
}

figures row_visible_p99(level *map) {
    return bench(map, SL_CAMERA_PERSPECTIVE, VIEWS, true);
}

figures row_all_round(level *map) {
    return bench(map, SL_CAMERA_ALL_ROUND, VIEWS / 5, false);
}
