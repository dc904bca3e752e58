/* Fetching a world's geometry and the views of a walk, and exporting it. */
#include "commands.h"
#include "same_after_export.h"
#include "support/files.h"
#include "support/scene_builder.h"

#include <math.h>
#include <string.h>

static scene_builder builder;

/* Rooms either side of x = 0, a door between them, and two floors, the second placed 5 higher. */
static int start(void **state) {
    static const double raised[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 5};
    static const int32_t stated[] = {1};
    live_start(state);
    builder_surfaces(&builder, 3);
    builder_room(&builder, "A", (sl_box){{-10, -5, 0}, {0, 5, 3}});
    builder_room(&builder, "B", (sl_box){{0, -5, 0}, {10, 5, 3}});
    builder_portal(&builder, "door", SL_PORTAL_DOOR, (sl_box){{0, -1, 0}, {0, 1, 2}});
    builder_floor(&builder, -10, 0, -5, 5, 0);
    sl_object *shelf = builder_triangles(&builder, FLOATS(0, 0, 0, 1, 0, 0, 0, 1, 0), 1);
    shelf->placement = raised;
    shelf->surface = 2;
    shelf->clusters = stated;
    shelf->cluster_count = 1;
    live_upload("rooms", &builder.scene);
    return 0;
}

static int stop(void **state) {
    builder_free(&builder);
    return live_stop(state);
}

static void triangles_come_placed_and_in_runs(void **state) {
    sl_batch_add_triangles(live_request("rooms", NULL), &(sl_triangles_query){0});
    live_call(sl_batch_add_triangles(batch, &(sl_triangles_query){.first = 2, .count = 99}));
    sl_triangles_result triangles;
    GET(triangles, 0, &triangles);
    assert_int_equal(triangles.count, 3);
    GET(triangles, 1, &triangles);
    assert_int_equal(triangles.count, 1);
    assert_memory_equal(triangles.vertices, FLOATS(0, 0, 5, 1, 0, 5, 0, 1, 5), 9 * sizeof(float));
    assert_int_equal(triangles.surfaces[0], 2);
    sl_batch_add_triangles(live_request("rooms", NULL), &(sl_triangles_query){.first = 4});
    live_refused(SL_NOT_FOUND, "there is no triangle 4; the world has 3");
}

static void shapes_give_planes_outlines_and_stated_clusters(void **state) {
    live_call(sl_batch_add_shapes(live_request("rooms", NULL)));
    sl_shapes_result shapes;
    GET(shapes, 0, &shapes);
    assert_int_equal(shapes.cluster_count, 2);
    assert_memory_equal(shapes.first_planes, ((uint32_t[]){0, 6, 12}), 3 * sizeof(uint32_t));
    double depths = 0; /* Of the middle of B, inside each of its faces. */
    for (const double *plane = shapes.planes + 24; plane < shapes.planes + 48; plane += 4) {
        depths -= 5 * plane[0] + 1.5 * plane[2] + plane[3];
    }
    assert_near(depths, 10 + 10 + 3, 1e-9);
    assert_int_equal(shapes.first_corners[shapes.portal_count], 4);
    for (const float *corner = shapes.corners; corner < shapes.corners + 12; corner += 3) {
        assert_true(corner[0] == 0 && fabsf(corner[1]) == 1 && fabsf(corner[2] - 1) == 1);
    }
    assert_memory_equal(shapes.first_clusters, ((uint32_t[]){0, 0, 1}), 3 * sizeof(uint32_t));
    assert_int_equal(shapes.clusters[0], 1);
}

static void a_trace_narrows_through_the_door(void **state) {
    sl_visible_query view = {.camera = {.eye = {-5, 0, 1}, .forward = {1, 0, 0}}};
    live_call(sl_batch_add_trace(live_request("rooms", NULL), &view));
    sl_trace_result trace;
    GET(trace, 0, &trace);
    assert_int_equal(trace.count, 2);
    assert_int_equal(trace.clusters[1], 1);
    assert_int_equal(trace.portals[1], 0);
    assert_int_equal(trace.first_edges[2] - trace.first_edges[1], 4);
    for (size_t i = trace.first_edges[1]; i < trace.first_edges[2]; i++) {
        assert_near(trace.edges[3 * i], 5 / sqrt(27), 1e-2);
    }
}

static void an_exported_world_gives_the_same_answers(void **state) {
    assert_same_after_export(&served, "sample");
    char *clouds = strdup(live_answer(WORDS("billboard-set", "sample", "--set", "clouds"), NULL));
    assert_string_equal(live_answer(WORDS("billboard-set", "copy", "--set", "clouds"), NULL),
                        clouds);
    free(clouds);
    assert_same_after_export(&served, "rooms");
}

static void export_keeps_a_file_that_exists(void **state) {
    outcome ended = daemon_command(
        &served, WORDS("export", "rooms", write_text("mine.obj", "# Mine.\n")), NULL);
    assert_int_equal(ended.status, 1);
    assert_contains(ended.errors, "exists already");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_come_placed_and_in_runs),
        cmocka_unit_test(shapes_give_planes_outlines_and_stated_clusters),
        cmocka_unit_test(a_trace_narrows_through_the_door),
        cmocka_unit_test(an_exported_world_gives_the_same_answers),
        cmocka_unit_test(export_keeps_a_file_that_exists),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
