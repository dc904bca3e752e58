/* Tfrags and billboards behind portals, against the exact walk in random buildings. Each stands on
 * one of the world's objects, which the oracle takes for the point at its centre. */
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
    stage set;
    maze building;
    size_t spot_count;
    float (*spots)[3];
    float (*spheres)[4];
    float (*corners)[24];
    sl_tfrag_block block;
    oracle twin;
} site;

typedef struct tally {
    size_t seen, hidden;
} tally;

static void make_site(site *made, rng *random, size_t spot_count) {
    *made = (site){.spot_count = spot_count};
    made->building = maze_build(random, &made->set);
    made->spots = sl_pool_allocate(&made->set.pool, spot_count, sizeof *made->spots);
    made->spheres = sl_pool_allocate(&made->set.pool, spot_count, sizeof *made->spheres);
    made->corners = sl_pool_allocate(&made->set.pool, spot_count, sizeof *made->corners);
    require(made->spots && made->spheres && made->corners &&
            made->set.scene.cluster_count < MAX_CLUSTERS);
    for (size_t i = 0; i < spot_count; i++) {
        maze_point(&made->building, random, made->spots[i]);
    }
}

/* The even spots get a point, and the odd ones a box that holds the spot somewhere. */
static void add_markers_and_boxes(site *made, rng *random) {
    for (size_t i = 0; i < made->spot_count; i++) {
        const float *spot = made->spots[i];
        float half = i % 2 ? rng_between(random, 0, 4) : 0;
        stage_marker(&made->set, NULL, spot[0], spot[1], spot[2]);
        made->spheres[i][3] = 1.8F * half;
        for (int axis = 0; axis < 3; axis++) {
            float center = made->spheres[i][axis] = spot[axis] + rng_between(random, -half, half);
            for (int corner = 0; corner < 8; corner++) {
                made->corners[i][3 * corner + axis] = center + (corner >> axis & 1 ? half : -half);
            }
        }
    }
    made->block = (sl_tfrag_block){.count = made->spot_count,
                                   .spheres = (float *)made->spheres,
                                   .corners = (float *)made->corners};
    made->set.scene.tfrag_blocks = &made->block;
    made->set.scene.tfrag_block_count = 1;
}

static void finish(site *made) {
    stage_world(&made->set);
    made->twin = oracle_create(&made->set.scene);
}

static void make_marked_site(site *made, rng *random) {
    make_site(made, random, SPOTS);
    add_markers_and_boxes(made, random);
    finish(made);
}

static void free_site(site *made) {
    oracle_destroy(&made->twin);
    stage_free(&made->set);
}

/* A random view, and a flag for each spot that the exact walk sees in it. */
static sl_visible_query look(const site *made, rng *random, bool *seen) {
    sl_visible_query view = {.camera = maze_camera(&made->building, random)};
    oracle_camera camera = oracle_camera_from(&view.camera, SL_AXIS_Z);
    int32_t starts[ORACLE_MAX_STARTS];
    size_t start_count = oracle_start(&made->twin, camera.eye, starts);
    /* Between two rooms, a shut door decides the start, which the oracle does not model. */
    view.shut.portals = made->building.doors;
    view.shut.portal_count =
        start_count == 1 && rng_below(random, 2) ? made->building.door_count : 0;
    bool shut[MAZE_MAX_DOORS] = {false};
    for (size_t i = 0; i < view.shut.portal_count; i++) {
        shut[view.shut.portals[i]] = true;
    }
    bool clusters[MAX_CLUSTERS] = {false};
    memset(seen, 0, made->spot_count);
    for (size_t i = 0; i < start_count; i++) {
        oracle_walk(&made->twin, &camera, starts[i], shut, &(oracle_seen){clusters, seen, 0});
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
    assert_int_equal(sl_world_visible(made->set.world, scratch, view, &visible, NULL), SL_OK);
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
    assert_int_equal(sl_world_clip(made->set.world, scratch, &query, &result, NULL), SL_OK);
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
        const float *at = made.spots[i];
        /* The centre of its bounds is on its long edge. */
        stage_triangles(&made.set,
                        FLOATS(at[0] - 1, at[1] - 1, at[2], at[0] + 1, at[1] - 1, at[2], at[0] + 1,
                               at[1] + 1, at[2]),
                        1);
    }
    finish(&made);
    /* The oracle would count a corner of the bounds as seen, though the triangle is not there. */
    for (size_t i = 0; i < TRIANGLES; i++) {
        memcpy(made.twin.object_bounds[i].min, made.spots[i], sizeof *made.spots);
        memcpy(made.twin.object_bounds[i].max, made.spots[i], sizeof *made.spots);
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
            sl_world_tfrags(made.set.world, scratch, &(sl_tfrags_query){0}, &all, NULL), SL_OK);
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

/* As for boxes: the odd ones cover their spot with some part of them. */
static void face_camera(const site *made, rng *random, const sl_camera *camera,
                        float pivots[SPOTS][3], float sizes[SPOTS][2]) {
    oracle_camera axes = oracle_camera_from(camera, SL_AXIS_Z);
    for (size_t i = 0; i < SPOTS; i++) {
        sizes[i][0] = i % 2 ? rng_between(random, 0, 8) : 0;
        sizes[i][1] = i % 2 ? rng_between(random, 0, 8) : 0;
        oracle_point pivot = point_at(made->spots[i]);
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
            assert_int_equal(sl_world_billboards(made.set.world, scratch, &query, &result, NULL),
                             SL_OK);
            sum.hidden += result.count;
            query.cull_by_portals = true;
            assert_int_equal(sl_world_billboards(made.set.world, scratch, &query, &result, NULL),
                             SL_OK);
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
    stage set = {0};
    stage_system(&set, "barn", SL_OUTDOORS);
    stage_room(&set, "loft", (sl_box){{50, 0, 0}, {60, 10, 10}});
    stage_floor(&set, 7, 10, 0, 10, 0)->ground_of = (sl_optional_index){true, 0};
    stage_system(&set, "house", SL_OUTDOORS);
    stage_room(&set, "hall", (sl_box){{0, 0, 0}, {10, 10, 10}});
    sl_billboards_query query = {.camera = {.eye = {1, 5, 5}, .forward = {1, 0, 0}},
                                 .billboards = {.count = 2, .pivots = FLOATS(8, 5, 5, 5, 5, 5)},
                                 .cull_by_portals = true};
    sl_billboards_result result;
    assert_int_equal(sl_world_billboards(stage_world(&set), scratch, &query, &result, NULL), SL_OK);
    assert_int_equal(result.count, 1);
    assert_int_equal(result.indices[0], 1);
    stage_free(&set);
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
    stage set = {0};
    stage_room(&set, "hall", (sl_box){{0, 0, 0}, {10, 10, 10}});
    stage_room(&set, "vault", (sl_box){{10, 0, 0}, {20, 10, 10}});
    stage_portal(&set, "gate", SL_PORTAL_DOOR, (sl_box){{10, 2, 2}, {10, 8, 8}});
    sl_object *wall = stage_wall(&set, 20, 0, 10, 0, 10);
    assert_kept(stage_world(&set), 1, 0);
    for (int kind = 0; kind < 4; kind++) {
        wall->flags = kind == 1 ? SL_OBJECT_UNCLUSTERED : 0;
        wall->clusters = (const int32_t[]){0};
        wall->cluster_count = kind == 2;
        wall->system = kind == 3 ? SL_OUTDOORS : 0;
        sl_instance *instance;
        sl_doors_update shut = {.shut = {.portals = (const int32_t[]){0}, .portal_count = 1}};
        assert_int_equal(sl_instance_create(stage_world(&set), NULL, &instance, NULL), SL_OK);
        assert_int_equal(sl_instance_set_doors(instance, scratch, &shut, NULL), SL_OK);
        assert_kept(sl_instance_world(instance), kind == 1 || kind == 2, kind == 1 || kind == 3);
        sl_instance_destroy(instance);
    }
    stage_free(&set);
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
