#include "same_after_export.h"

#include "support/check.h"
#include "support/files.h"
#include "support/random.h"

enum {
    POINTS = 2000,
    CAMERAS = 200,
};

typedef struct answers {
    sl_batch *batch;
    sl_sight_result sight;
    sl_ground_result ground;
    sl_views_result views;
} answers;

static void command(const test_daemon *daemon, const char *const *arguments) {
    outcome ended = daemon_command(daemon, arguments, NULL);
    if (ended.status != 0) {
        fail_msg("%s: %s", arguments[0], ended.errors);
    }
}

/* Half are in clusters, which may be a small part of the world. */
static void choose_points(sl_client *client, const char *world, float points[POINTS][3]) {
    sl_batch *batch = new_batch(world);
    sl_description described;
    sl_error error;
    sl_batch_add_describe(batch);
    assert_ok(sl_client_call(client, batch, PATIENCE_MS, &error), &error);
    assert_ok(sl_batch_get_describe(batch, 0, &described, &error), &error);
    require(described.cluster_count > 0);
    rng random = rng_seeded(6);
    for (size_t i = 0; i < POINTS; i++) {
        sl_box box = i % 2 ? described.bounds
                           : described.clusters[rng_below(&random, described.cluster_count)].bounds;
        for (size_t axis = 0; axis < 3; axis++) {
            points[i][axis] = rng_between(&random, box.min[axis], box.max[axis]);
        }
    }
    sl_batch_destroy(batch);
}

static answers ask(sl_client *client, const char *world, const float *points) {
    answers got = {.batch = new_batch(world)};
    sl_error error;
    sl_batch_add_sight(got.batch, &(sl_sight_query){.origins = points,
                                                    .targets = points + 3,
                                                    .count = POINTS - 1,
                                                    .hits = true});
    sl_batch_add_ground(got.batch,
                        &(sl_ground_query){.points = points, .count = POINTS, .ids = true});
    sl_batch_add_views(
        got.batch,
        &(sl_views_query){.cameras = {.count = CAMERAS, .eyes = points, .forwards = points + 3}});
    assert_ok(sl_client_call(client, got.batch, PATIENCE_MS, &error), &error);
    assert_ok(sl_batch_get_sight(got.batch, 0, &got.sight, &error), &error);
    assert_ok(sl_batch_get_ground(got.batch, 1, &got.ground, &error), &error);
    assert_ok(sl_batch_get_views(got.batch, 2, &got.views, &error), &error);
    return got;
}

void assert_same_after_export(const test_daemon *daemon, const char *world) {
    const char *world_file = write_text("copy.json", "");
    command(daemon, WORDS("export", world, write_text("copy.obj", ""), "--overwrite"));
    command(daemon, WORDS("upload", world_file));
    static float points[POINTS][3];
    sl_client *client = daemon_connect(daemon);
    choose_points(client, world, points);
    answers original = ask(client, world, points[0]);
    answers copy = ask(client, "copy", points[0]);
#define SAME(column, count)                                                                        \
    assert_memory_equal(original.column, copy.column, (count) * sizeof *copy.column)
    SAME(sight.fractions, POINTS - 1);
    SAME(sight.triangles, POINTS - 1);
    SAME(sight.surfaces, POINTS - 1);
    SAME(ground.heights, POINTS);
    SAME(ground.objects, POINTS);
    SAME(views.seen.first_objects, CAMERAS + 1);
    assert_true(copy.views.seen.first_objects[CAMERAS] > 0);
    SAME(views.seen.objects, copy.views.seen.first_objects[CAMERAS]);
    sl_batch_destroy(original.batch);
    sl_batch_destroy(copy.batch);
    sl_client_destroy(client);
}
