/* Widened and all-round views against the exact traversal, in open halls of many small clusters,
 * which are turned off the world's axes and have portals of many shapes. */
#include "oracle/points.h"
#include "support/agree.h"
#include "support/paths.h"
#include "support/random.h"
#include "support/scene_builder.h"

enum {
    HALLS = 8,
    CAMERAS = 40,
    SIDE = 7,
    STOREYS = 2,
    CELLS = SIDE * SIDE * STOREYS,
    MARKERS = 300,
};

static const float cell_size = 8;

typedef struct hall {
    scene_builder builder;
    oracle reference;
    oracle_point axes[3];
    oracle_point corner;
    int32_t marker_cells[MARKERS];
} hall;

static void put_in_world(const hall *room, const float *local, float *world) {
    oracle_point point = room->corner;
    for (int axis = 0; axis < 3; axis++) {
        point = plus(point, times(local[axis], room->axes[axis]));
    }
    world[0] = (float)point.x;
    world[1] = (float)point.y;
    world[2] = (float)point.z;
}

static sl_box box_of(int32_t cell) {
    const int32_t place[3] = {cell % SIDE, cell / SIDE % SIDE, cell / SIDE / SIDE};
    sl_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = cell_size * (float)place[axis];
        box.max[axis] = box.min[axis] + cell_size;
    }
    return box;
}

static void point_in(const hall *room, rng *random, int32_t cell, float *point) {
    sl_box box = box_of(cell);
    float local[3];
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = rng_between(random, box.min[axis] + 1, box.max[axis] - 1);
    }
    put_in_world(room, local, point);
}

static void add_cell(hall *room, int32_t cell) {
    double *planes = (double *)builder_room(&room->builder, NULL, box_of(cell))->planes;
    for (double *plane = planes; plane < planes + 24; plane += 4) {
        oracle_point normal =
            plus(times(plane[0], room->axes[0]),
                 plus(times(plane[1], room->axes[1]), times(plane[2], room->axes[2])));
        memcpy(plane,
               (double[]){normal.x, normal.y, normal.z, plane[3] - inner(normal, room->corner)},
               4 * sizeof *plane);
    }
}

/* In the cell's low wall on that axis. Four corners fill the wall, and any other number make a
 * regular polygon. */
static void add_opening(hall *room, rng *random, int32_t cell, int wall, size_t corners) {
    sl_box box = box_of(cell);
    box.max[wall] = box.min[wall];
    sl_portal *portal = builder_portal(&room->builder, NULL, 0, box);
    float *vertices = sl_pool_allocate(&room->builder.pool, 3 * corners, sizeof *vertices);
    require(vertices);
    double start = rng_between(random, 0, 1);
    for (size_t i = 0; i < corners; i++) {
        double angle = start + 4 * acos(0) * (double)i / (double)corners;
        float local[3];
        local[wall] = box.min[wall];
        local[(wall + 1) % 3] = box.min[(wall + 1) % 3] + (float)(4 + 3.9 * cos(angle));
        local[(wall + 2) % 3] = box.min[(wall + 2) % 3] + (float)(4 + 3.9 * sin(angle));
        put_in_world(room, corners == 4 ? &portal->mesh.vertices[3 * i] : local, &vertices[3 * i]);
    }
    portal->mesh = (sl_mesh){.vertices = vertices, .vertex_count = corners};
    portal->clusters_stated = true;
    portal->clusters[0] = cell;
    portal->clusters[1] = cell - (wall == 0 ? 1 : wall == 1 ? SIDE : SIDE * SIDE);
}

/* Odd rounds are turned, and every fourth has so many walls that most views stay exact. */
static void build(hall *room, rng *random, int round) {
    static const size_t shapes[] = {3, 5, 8, 13, 70};
    oracle_point turned = {1, rng_between(random, 0, 1), rng_between(random, 0, 0.5)};
    *room = (hall){.axes = {unit(round % 2 ? turned : (oracle_point){1, 0, 0})},
                   .corner = {round % 3 ? -20 : 3000, 0, 0}};
    room->axes[1] = unit(outer((oracle_point){0, 0, 1}, room->axes[0]));
    room->axes[2] = outer(room->axes[0], room->axes[1]);
    for (int32_t cell = 0; cell < CELLS; cell++) {
        add_cell(room, cell);
        for (int wall = 0; wall < 3; wall++) {
            if (box_of(cell).min[wall] > 0 && rng_below(random, 10) >= (round % 4 == 3 ? 6U : 2U)) {
                add_opening(room, random, cell, wall,
                            rng_below(random, 8) ? 4 : shapes[rng_below(random, 5)]);
            }
        }
    }
    for (int i = 0; i < MARKERS; i++) {
        float point[3];
        room->marker_cells[i] = (int32_t)rng_below(random, CELLS);
        point_in(room, random, room->marker_cells[i], point);
        builder_marker(&room->builder, NULL, point[0], point[1], point[2]);
    }
    builder_world(&room->builder);
    room->reference = oracle_create(&room->builder.scene);
}

static void demolish(hall *room) {
    oracle_destroy(&room->reference);
    builder_free(&room->builder);
}

static sl_visible_query random_view(const hall *room, rng *random) {
    static const float fields[] = {2, 60, 90, 175};
    sl_camera camera = {.kind = rng_below(random, 3) ? SL_CAMERA_PERSPECTIVE : SL_CAMERA_ALL_ROUND,
                        .fov_degrees = {true, fields[rng_below(random, 4)]},
                        .far_distance = {rng_below(random, 4) == 0, 35}};
    point_in(room, random, (int32_t)rng_below(random, CELLS), camera.eye);
    point_in(room, random, (int32_t)rng_below(random, CELLS), camera.forward);
    for (int axis = 0; axis < 3; axis++) {
        camera.forward[axis] -= camera.eye[axis];
    }
    return (sl_visible_query){.camera = camera};
}

static sl_visible_result ask(const hall *room, const sl_visible_query *query) {
    sl_visible_result result;
    assert_int_equal(sl_world_visible(room->builder.world, scratch, query, &result, NULL), SL_OK);
    return result;
}

static void views_hold_the_exact_ones_and_few_extras(void **state) {
    static size_t first_total; /* From the first vector path. */
    rng random = rng_seeded(21);
    size_t counts[2][2] = {{0}}; /* By whether all-round, and whether widened. */
    size_t exact = 0;
    size_t reported = 0;
    for (int round = 0; round < HALLS; round++) {
        hall room;
        build(&room, &random, round);
        for (int i = 0; i < CAMERAS; i++) {
            sl_visible_query query = random_view(&room, &random);
            sl_visible_result result = ask(&room, &query);
            exact += assert_visible_agrees(&room.reference, &query, &result, true);
            reported += result.cluster_count;
            counts[query.camera.kind == SL_CAMERA_ALL_ROUND][result.widened]++;
        }
        demolish(&room);
    }
    for (int i = 0; i < 4; i++) {
        assert_true(counts[i / 2][i % 2] >= 10);
    }
    assert_true(10 * reported <= 11 * exact);
    first_total = first_total ? first_total : reported;
    assert_int_equal(reported, first_total);
}

static void a_box_is_seen_if_a_point_in_it_is(void **state) {
    rng random = rng_seeded(22);
    size_t compared = 0;
    for (int round = 0; round < HALLS; round++) {
        hall room;
        build(&room, &random, round);
        for (size_t i = 0; i < MARKERS; i++) {
            sl_box box = room.builder.scene.objects[i].box;
            /* The point is at a corner of its box, so that only that corner may be in view. */
            for (int axis = 0; axis < 3; axis++) {
                float size = rng_between(&random, -0.5, 0.5);
                (size < 0 ? box.min : box.max)[axis] += size;
            }
            builder_marker(&room.builder, NULL, 0, 0, 0)->box = box;
        }
        builder_world(&room.builder);
        for (int i = 0; i < CAMERAS; i++) {
            sl_visible_query query = random_view(&room, &random);
            sl_visible_result result = ask(&room, &query);
            for (size_t j = 0; j < result.object_count && result.objects[j] < MARKERS;
                 j++, compared++) {
                assert_true(
                    lists(result.objects, result.object_count, result.objects[j] + MARKERS));
            }
        }
        demolish(&room);
    }
    assert_true(compared > 5000);
}

/* Clips each of the box's faces by the sides of a camera's view. */
static bool view_touches(const oracle_camera *camera, const sl_box *box) {
    for (int face = 0; face < 6; face++) {
        oracle_point corners[2][16];
        size_t count = 4;
        for (int i = 0; i < 4; i++) {
            float corner[3];
            corner[face % 3] = (face < 3 ? box->min : box->max)[face % 3];
            corner[(face + 1) % 3] = (i == 1 || i == 2 ? box->max : box->min)[(face + 1) % 3];
            corner[(face + 2) % 3] = (i >= 2 ? box->max : box->min)[(face + 2) % 3];
            corners[0][i] = minus(point_at(corner), camera->eye);
        }
        for (int side = 0; side < 4; side++) {
            oracle_point inward =
                plus(times(side < 2 ? camera->half_width : camera->half_height, camera->forward),
                     times(side % 2 ? -1 : 1, side < 2 ? camera->right : camera->up));
            size_t kept = 0;
            for (size_t i = 0; i < count; i++) {
                oracle_point from = corners[side % 2][i];
                oracle_point to = corners[side % 2][(i + 1) % count];
                double heights[2] = {inner(inward, from), inner(inward, to)};
                if (heights[0] >= 0) {
                    corners[1 - side % 2][kept++] = from;
                }
                if ((heights[0] >= 0) != (heights[1] >= 0)) {
                    corners[1 - side % 2][kept++] =
                        plus(from, times(heights[0] / (heights[0] - heights[1]), minus(to, from)));
                }
            }
            count = kept;
        }
        if (count > 0) {
            return true;
        }
    }
    return false;
}

static void an_exact_view_shows_only_the_boxes_that_it_touches(void **state) {
    rng random = rng_seeded(24);
    scene_builder builder = {0};
    for (int i = 0; i < MARKERS; i++) {
        sl_box *box = &builder_marker(&builder, NULL, 0, 0, 0)->box;
        for (int axis = 0; axis < 3; axis++) {
            box->min[axis] = rng_between(&random, -20, 10);
            box->max[axis] = box->min[axis] + rng_between(&random, 0, 20);
        }
    }
    sl_world *world = builder_world(&builder);
    size_t seen = 0;
    for (int i = 0; i < CAMERAS; i++) {
        sl_visible_query query = {.camera.fov_degrees = {true, rng_between(&random, 5, 150)}};
        for (int axis = 0; axis < 3; axis++) {
            query.camera.eye[axis] = rng_between(&random, -10, 10);
            query.camera.forward[axis] = rng_between(&random, -1, 1);
        }
        sl_visible_result result;
        assert_int_equal(sl_world_visible(world, scratch, &query, &result, NULL), SL_OK);
        oracle_camera camera = oracle_camera_from(&query.camera, SL_AXIS_Z);
        for (int32_t j = 0; j < MARKERS; j++) {
            assert_int_equal(lists(result.objects, result.object_count, j),
                             view_touches(&camera, &builder.scene.objects[j].box));
        }
        seen += result.object_count;
    }
    assert_in_range(seen, CAMERAS * MARKERS / 10, CAMERAS * MARKERS / 2);
    builder_free(&builder);
}

static bool pyramid_holds(const sl_trace_result *trace, size_t view, oracle_point direction) {
    const float *edges = &trace->edges[3 * (size_t)trace->first_edges[view]];
    size_t count = trace->first_edges[view + 1] - trace->first_edges[view];
    for (size_t i = 0; i < count; i++) {
        if (inner(outer(point_at(&edges[3 * i]), point_at(&edges[3 * ((i + 1) % count)])),
                  direction) < -1e-6) {
            return false;
        }
    }
    return true;
}

static void a_trace_shows_the_points_that_are_seen(void **state) {
    rng random = rng_seeded(23);
    size_t seen = 0;
    size_t extras = 0;
    for (int round = 0; round < HALLS; round++) {
        hall room;
        build(&room, &random, round);
        for (int i = 0; i < CAMERAS / 4; i++) {
            sl_visible_query query = random_view(&room, &random);
            query.camera.far_distance.set = false;
            sl_visible_result result = ask(&room, &query);
            bool listed[MARKERS] = {0};
            for (size_t j = 0; j < result.object_count; j++) {
                listed[result.objects[j]] = true;
            }
            sl_trace_result trace;
            assert_int_equal(sl_world_trace(room.builder.world, scratch, &query, &trace, NULL),
                             SL_OK);
            for (size_t marker = 0; marker < MARKERS; marker++) {
                oracle_point direction =
                    unit(minus(point_at(room.builder.scene.objects[marker].box.min),
                               point_at(query.camera.eye)));
                bool traced = false;
                for (size_t view = 0; view < trace.count; view++) {
                    traced |= trace.clusters[view] == room.marker_cells[marker] &&
                              pyramid_holds(&trace, view, direction);
                }
                /* A point's own arcs have a margin, so it may be listed from just outside a view.
                 */
                extras += traced != listed[marker];
                seen += listed[marker];
                assert_true(traced == listed[marker] || trace.widened);
            }
        }
        demolish(&room);
    }
    assert_true(seen > 1000 && 100 * extras < seen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(views_hold_the_exact_ones_and_few_extras),
        cmocka_unit_test(a_box_is_seen_if_a_point_in_it_is),
        cmocka_unit_test(an_exact_view_shows_only_the_boxes_that_it_touches),
        cmocka_unit_test(a_trace_shows_the_points_that_are_seen),
    };
    return run_on_every_path(tests);
}
