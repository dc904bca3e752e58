/* Tfrags and billboards behind portals, against the exact traversal in random buildings. Each
 * stands on one of the world's objects, which the oracle takes for the point at its centre. */
#include "cameras.h"
#include "support/maze.h"
#include "support/paths.h"

#include <string.h>

enum {
    SPOTS = 400,
    BUILDINGS = 8,
    CAMERAS = 25,
    MAX_CLUSTERS = 256,
};

typedef struct site {
    scene_builder builder;
    maze building;
    size_t position_count;
    float (*positions)[3];
    float (*spheres)[4];
    float (*corners)[24];
    sl_tfrag_block block;
    oracle reference;
} site;

typedef struct tally {
    size_t seen, hidden;
} tally;

static void make_site(site *made, rng *random, size_t position_count) {
    *made = (site){.position_count = position_count};
    made->building = maze_build(random, &made->builder);
    made->positions =
        sl_pool_allocate(&made->builder.pool, position_count, sizeof *made->positions);
    made->spheres = sl_pool_allocate(&made->builder.pool, position_count, sizeof *made->spheres);
    made->corners = sl_pool_allocate(&made->builder.pool, position_count, sizeof *made->corners);
    require(made->positions && made->spheres && made->corners &&
            made->builder.scene.cluster_count < MAX_CLUSTERS);
    for (size_t i = 0; i < position_count; i++) {
        maze_point(&made->building, random, made->positions[i]);
    }
}

/* The even positions get a point, and the odd ones a box that holds the position somewhere. */
static void add_markers_and_boxes(site *made, rng *random) {
    for (size_t i = 0; i < made->position_count; i++) {
        const float *position = made->positions[i];
        float half = i % 2 ? rng_between(random, 0, 4) : 0;
        builder_marker(&made->builder, NULL, position[0], position[1], position[2]);
        made->spheres[i][3] = 1.8F * half;
        for (int axis = 0; axis < 3; axis++) {
            float center = made->spheres[i][axis] =
                position[axis] + rng_between(random, -half, half);
            for (int corner = 0; corner < 8; corner++) {
                made->corners[i][3 * corner + axis] = center + (corner >> axis & 1 ? half : -half);
            }
        }
    }
    made->block = (sl_tfrag_block){.count = made->position_count,
                                   .spheres = (float *)made->spheres,
                                   .corners = (float *)made->corners};
    made->builder.scene.tfrag_blocks = &made->block;
    made->builder.scene.tfrag_block_count = 1;
}

static void finish(site *made) {
    builder_world(&made->builder);
    made->reference = oracle_create(&made->builder.scene);
}

static void make_marked_site(site *made, rng *random) {
    make_site(made, random, SPOTS);
    add_markers_and_boxes(made, random);
    finish(made);
}

static void free_site(site *made) {
    oracle_destroy(&made->reference);
    builder_free(&made->builder);
}

/* A random view, and a flag for each position that the exact traversal sees in it. */
static sl_visible_query look(const site *made, rng *random, bool *seen) {
    sl_visible_query view = {.camera = maze_camera(&made->building, random)};
    oracle_camera camera = oracle_camera_from(&view.camera, SL_AXIS_Z);
    int32_t starts[ORACLE_MAX_STARTS];
    size_t start_count = oracle_start(&made->reference, camera.eye, starts);
    /* Between two rooms, a shut door decides the start, which the oracle does not model. */
    view.shut.portals = made->building.doors;
    view.shut.portal_count =
        start_count == 1 && rng_below(random, 2) ? made->building.door_count : 0;
    bool shut[MAZE_MAX_DOORS] = {false};
    for (size_t i = 0; i < view.shut.portal_count; i++) {
        shut[view.shut.portals[i]] = true;
    }
    bool clusters[MAX_CLUSTERS] = {false};
    memset(seen, 0, made->position_count);
    for (size_t i = 0; i < start_count; i++) {
        oracle_traverse(&made->reference, &camera, starts[i], shut,
                        &(oracle_seen){clusters, seen, 0});
    }
    return view;
}

static void flag(bool *flags, size_t flag_count, const int32_t *items, size_t count) {
    memset(flags, 0, flag_count);
    for (size_t i = 0; i < count; i++) {
        flags[items[i]] = true;
    }
}

/* What is seen must be kept. A point may be kept otherwise only if `visible` lists it, as it does
 * within the tolerance of a wall, or when it has merged views. */
static void compare(const site *made, const sl_visible_query *view, const bool *seen,
                    const bool *kept, tally *sum) {
    sl_visible_result visible;
    assert_int_equal(sl_world_visible(made->builder.world, scratch, view, &visible, NULL), SL_OK);
    bool listed[SPOTS];
    flag(listed, SPOTS, visible.objects, visible.object_count);
    for (size_t i = 0; i < SPOTS; i++) {
        require(kept[i] || !seen[i]);
        require(i % 2 || !kept[i] || listed[i]);
        sum->seen += seen[i];
    }
}

static sl_clip_result clip(const site *made, const sl_visible_query *view, bool by_portals) {
    sl_clip_query query = {
        .camera = view->camera, .cull_by_portals = by_portals, .shut = view->shut};
    sl_clip_result result;
    assert_int_equal(sl_world_clip(made->builder.world, scratch, &query, &result, NULL), SL_OK);
    return result;
}

static void portals_hide_a_blocks_tfrags_and_change_no_mode(void **state) {
    rng random = rng_seeded(59);
    tally sum = {0};
    for (int round = 0; round < BUILDINGS; round++) {
        site made;
        make_marked_site(&made, &random);
        for (int i = 0; i < CAMERAS; i++) {
            bool seen[SPOTS];
            bool kept[SPOTS];
            uint8_t modes[SPOTS] = {0};
            sl_visible_query view = look(&made, &random, seen);
            sl_clip_result all = clip(&made, &view, false);
            for (size_t j = 0; j < all.count; j++) {
                modes[all.tfrags[j]] = all.modes[j];
            }
            sl_clip_result result = clip(&made, &view, true);
            for (size_t j = 0; j < result.count; j++) {
                require(result.modes[j] == modes[result.tfrags[j]]);
            }
            sum.hidden += all.count - result.count;
            flag(kept, SPOTS, result.tfrags, result.count);
            compare(&made, &view, seen, kept, &sum);
        }
        free_site(&made);
    }
    assert_true(sum.seen > 500 && sum.hidden > sum.seen);
}

static void no_triangle_that_portals_show_is_in_a_culled_patch(void **state) {
    enum {
        TRIANGLES = 6000
    };
    rng random = rng_seeded(60);
    site made;
    make_site(&made, &random, TRIANGLES);
    for (size_t i = 0; i < TRIANGLES; i++) {
        const float *at = made.positions[i];
        /* The centre of its bounds is on its long edge. */
        builder_triangles(&made.builder,
                          FLOATS(at[0] - 1, at[1] - 1, at[2], at[0] + 1, at[1] - 1, at[2],
                                 at[0] + 1, at[1] + 1, at[2]),
                          1);
    }
    finish(&made);
    /* The oracle would count a corner of the bounds as seen, though the triangle is not there. */
    for (size_t i = 0; i < TRIANGLES; i++) {
        memcpy(made.reference.object_bounds[i].min, made.positions[i], sizeof *made.positions);
        memcpy(made.reference.object_bounds[i].max, made.positions[i], sizeof *made.positions);
    }
    static bool seen[TRIANGLES];
    static bool kept[TRIANGLES];
    tally sum = {0};
    for (int i = 0; i < 4 * CAMERAS; i++) {
        sl_visible_query view = look(&made, &random, seen);
        sum.hidden += clip(&made, &view, false).count;
        sl_clip_result result = clip(&made, &view, true);
        sum.hidden -= result.count;
        flag(kept, TRIANGLES, result.tfrags, result.count);
        sl_tfrags_result all;
        assert_int_equal(
            sl_world_tfrags(made.builder.world, scratch, &(sl_tfrags_query){0}, &all, NULL), SL_OK);
        for (size_t tfrag = 0; tfrag < all.count; tfrag++) {
            for (size_t j = all.first_triangles[tfrag]; j < all.first_triangles[tfrag + 1]; j++) {
                require(kept[tfrag] || !seen[all.triangles[j]]);
                sum.seen += seen[all.triangles[j]];
            }
        }
    }
    assert_true(sum.seen > 1000 && sum.hidden > 500);
    free_site(&made);
}

/* As for boxes: the odd ones cover their position with some part of them. */
static void face_camera(const site *made, rng *random, const sl_camera *camera,
                        float pivots[SPOTS][3], float sizes[SPOTS][2]) {
    oracle_camera axes = oracle_camera_from(camera, SL_AXIS_Z);
    for (size_t i = 0; i < SPOTS; i++) {
        sizes[i][0] = i % 2 ? rng_between(random, 0, 8) : 0;
        sizes[i][1] = i % 2 ? rng_between(random, 0, 8) : 0;
        oracle_point pivot = point_at(made->positions[i]);
        pivot = plus(pivot, times(sizes[i][0] * rng_between(random, -0.49, 0.49), axes.right));
        pivot = plus(pivot, times(sizes[i][1] * rng_between(random, -0.49, 0.49), axes.up));
        memcpy(pivots[i], FLOATS((float)pivot.x, (float)pivot.y, (float)pivot.z), sizeof pivots[i]);
    }
}

static void portals_hide_billboards_that_have_no_part_in_sight(void **state) {
    rng random = rng_seeded(61);
    tally sum = {0};
    for (int round = 0; round < BUILDINGS; round++) {
        site made;
        make_marked_site(&made, &random);
        for (int i = 0; i < CAMERAS; i++) {
            bool seen[SPOTS];
            bool kept[SPOTS];
            float pivots[SPOTS][3];
            float sizes[SPOTS][2];
            sl_visible_query view = look(&made, &random, seen);
            face_camera(&made, &random, &view.camera, pivots, sizes);
            sl_billboards_query query = {
                .camera = view.camera,
                .billboards = {.count = SPOTS, .pivots = (float *)pivots, .sizes = (float *)sizes},
                .cull_by_view = true,
                .shut = view.shut};
            sl_billboards_result result;
            assert_int_equal(
                sl_world_billboards(made.builder.world, scratch, &query, &result, NULL), SL_OK);
            sum.hidden += result.count;
            query.cull_by_portals = true;
            assert_int_equal(
                sl_world_billboards(made.builder.world, scratch, &query, &result, NULL), SL_OK);
            sum.hidden -= result.count;
            flag(kept, SPOTS, result.indices, result.count);
            for (size_t j = 0; j < SPOTS; j++) {
                require(result.statuses[j] ==
                        (kept[j] ? SL_BILLBOARD_DRAWN : SL_BILLBOARD_DROPPED));
            }
            compare(&made, &view, seen, kept, &sum);
        }
        free_site(&made);
    }
    assert_true(sum.seen > 500 && sum.hidden > sum.seen);
}

static void a_billboard_is_in_the_system_that_its_ground_is_tied_to(void **state) {
    scene_builder builder = {0};
    builder_system(&builder, "barn", SL_OUTDOORS);
    builder_room(&builder, "loft", (sl_box){{50, 0, 0}, {60, 10, 10}});
    builder_floor(&builder, 7, 10, 0, 10, 0)->ground_of = (sl_optional_index){true, 0};
    builder_system(&builder, "house", SL_OUTDOORS);
    builder_room(&builder, "hall", (sl_box){{0, 0, 0}, {10, 10, 10}});
    sl_billboards_query query = {.camera = {.eye = {1, 5, 5}, .forward = {1, 0, 0}},
                                 .billboards = {.count = 2, .pivots = FLOATS(8, 5, 5, 5, 5, 5)},
                                 .cull_by_portals = true};
    sl_billboards_result result;
    assert_int_equal(sl_world_billboards(builder_world(&builder), scratch, &query, &result, NULL),
                     SL_OK);
    assert_int_equal(result.count, 1);
    assert_int_equal(result.indices[0], 1);
    builder_free(&builder);
}

/* For an eye in the hall, and then one outdoors, both facing the vault. */
static void assert_kept(const sl_world *world, uint32_t from_hall, uint32_t from_outdoors) {
    sl_clip_views_query query = {
        .cameras = {.shared.forward = {1, 0, 0}, .count = 2, .eyes = FLOATS(1, 5, 5, -9, 5, 5)},
        .cull_by_portals = true};
    sl_clip_views_result result;
    assert_int_equal(sl_world_clip_views(world, scratch, &query, &result, NULL), SL_OK);
    assert_int_equal(result.first_tfrags[1], from_hall);
    assert_int_equal(result.first_tfrags[2] - result.first_tfrags[1], from_outdoors);
}

static void a_patch_belongs_where_its_objects_do_and_heeds_an_instances_doors(void **state) {
    scene_builder builder = {0};
    builder_room(&builder, "hall", (sl_box){{0, 0, 0}, {10, 10, 10}});
    builder_room(&builder, "vault", (sl_box){{10, 0, 0}, {20, 10, 10}});
    builder_portal(&builder, "gate", SL_PORTAL_DOOR, (sl_box){{10, 2, 2}, {10, 8, 8}});
    sl_object *wall = builder_wall(&builder, 20, 0, 10, 0, 10);
    assert_kept(builder_world(&builder), 1, 0);
    for (int kind = 0; kind < 4; kind++) {
        wall->flags = kind == 1 ? SL_OBJECT_UNCLUSTERED : 0;
        wall->clusters = (const int32_t[]){0};
        wall->cluster_count = kind == 2;
        wall->system = kind == 3 ? SL_OUTDOORS : 0;
        sl_instance *instance;
        sl_doors_update shut = {.shut = {.portals = (const int32_t[]){0}, .portal_count = 1}};
        assert_int_equal(sl_instance_create(builder_world(&builder), NULL, &instance, NULL), SL_OK);
        assert_int_equal(sl_instance_set_doors(instance, scratch, &shut, NULL), SL_OK);
        assert_kept(sl_instance_world(instance), kind == 1 || kind == 2, kind == 1 || kind == 3);
        sl_instance_destroy(instance);
    }
    builder_free(&builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(portals_hide_a_blocks_tfrags_and_change_no_mode),
        cmocka_unit_test(no_triangle_that_portals_show_is_in_a_culled_patch),
        cmocka_unit_test(portals_hide_billboards_that_have_no_part_in_sight),
        cmocka_unit_test(a_billboard_is_in_the_system_that_its_ground_is_tied_to),
        cmocka_unit_test(a_patch_belongs_where_its_objects_do_and_heeds_an_instances_doors),
    };
    return run_on_every_path(tests);
}
