/* Billboards and uploaded tfrags, through a real daemon and the command. */
#include "commands.h"
#include "support/scene_builder.h"

#define INDICES(...) ((const int32_t[]){__VA_ARGS__})

static const sl_camera ahead = {.eye = {0, 0, 1}, .forward = {1, 0, 0}, .aspect = {true, 1}};

static void a_billboard_is_culled_by_its_edges_and_not_its_centre(void **state) {
    sl_billboards_query query = {
        .camera = ahead,
        .billboards = {4, FLOATS(10, 11, 1, 10, 15, 1, 20, 0, 1, -1, 0, 1),
                       .sizes = FLOATS(4, 4, 4, 4, 4, 4, 4, 4)},
        .cull_by_view = true,
    };
    live_call(sl_batch_add_billboards(live_request("sample", NULL), &query));
    sl_billboards_result sorted;
    GET(billboards, 0, &sorted);
    assert_int_equal(sorted.count, 2);
    assert_memory_equal(sorted.indices, INDICES(2, 0), 2 * sizeof(int32_t));
    assert_memory_equal(sorted.depths, FLOATS(20, 10), 2 * sizeof(float));
}

#define AHEAD(...)                                                                                 \
    WORDS("billboards", "sample", "--eye", "0,0,1", "--forward", "1,0,0", "--aspect", "1",         \
          __VA_ARGS__)

static void the_command_sorts_rows_and_builds_their_mesh(void **state) {
    static const char rows[] =
        "Height,Width,X,Y,Z\n4,4,10,11,1\n4,4,10,15,1\n2,6,20,0,1\n4,4,-1,0,1\n";
    assert_string_equal(live_answer(AHEAD("--cull", "view"), rows), "index,depth\n2,20\n0,10\n");
    assert_string_equal(live_answer(AHEAD("--nearest-first"), rows),
                        "index,depth\n0,10\n1,10\n2,20\n");
    assert_contains(live_answer(AHEAD("--mesh", "--z-ahead"), rows),
                    "\n2,20,-3,-1,20,0,1,255,255,255,255\n2,20,3,-1,20,1,1,255,255,255,255\n");
    assert_contains(live_answer(AHEAD("--set", "clouds", "-"), rows), ",clouds\n");
    outcome ended = daemon_command(&served, AHEAD("-"), "5,0,1,1,1\n5,nan,1,1,1\n");
    assert_string_equal(ended.output, "index,depth\n0,5\n");
    assert_contains(ended.errors, "left out: 1, the first at index 1");
    live_command_fails(AHEAD("--set", "fog"), NULL, "fog");
    live_command_fails(AHEAD("--shut", "front"), rows, "needs --cull portals");
}

static size_t add_change(sl_billboards_update update) {
    update.set = "smoke";
    return sl_batch_add_set_billboards(batch, &update);
}

static void an_instance_changes_an_uploaded_set(void **state) {
    static const uint8_t colors[] = {1, 2, 3, 4, 5, 6, 7, 8};
    static const double further[] = {1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0};
    sl_billboard_set smoke = {.name = "smoke",
                              .placement = further,
                              .system = SL_OUTDOORS,
                              .members = {2, FLOATS(4, 0, 1, 7, 0, 1), FLOATS(1, 2, 3, 4),
                                          FLOATS(0, 0, 1, 1, 0, 0, 0.5F, 0.25F), colors}};
    live_upload("sky", &(sl_scene){.billboard_sets = &smoke, .billboard_set_count = 1});
    sl_batch_add_create_instance(live_request("sky", "wind"), NULL);
    add_change((sl_billboards_update){
        .indices = INDICES(5), .members = {1, .pivots = FLOATS(30, 0, 1)}, .shift = {10, 0, 0}});
    size_t removal = add_change((sl_billboards_update){
        .action = SL_UPDATE_REMOVE, .indices = INDICES(0, 3), .members.count = 2});
    size_t listing = sl_batch_add_billboard_set(batch, &(sl_billboard_set_query){"smoke"});
    sl_billboards_query query = {ahead, (const char *[]){"smoke"}, .set_count = 1};
    size_t sorting = sl_batch_add_billboards(batch, &query);
    live_call(sorting);

    sl_update_result removed;
    GET(set_billboards, removal, &removed);
    assert_true(removed.statuses[0] == SL_UPDATE_DONE && removed.statuses[1] == SL_UPDATE_UNKNOWN);
    sl_billboard_set_result set;
    GET(billboard_set, listing, &set);
    assert_int_equal(set.members.count, 2);
    assert_memory_equal(set.indices, INDICES(1, 5), 2 * sizeof(int32_t));
    assert_memory_equal(set.members.sizes, FLOATS(3, 4, 1, 1), 4 * sizeof(float));
    assert_memory_equal(set.members.atlas_rectangles, FLOATS(0, 0, 0.5F, 0.25F), 4 * sizeof(float));
    assert_memory_equal(set.members.colors, colors + 4, 4);
    sl_billboards_result sorted;
    GET(billboards, sorting, &sorted);
    assert_memory_equal(sorted.depths, FLOATS(30, 18), 2 * sizeof(float));

    live_call(sl_batch_add_billboards(live_request("sky", NULL), &query));
    GET(billboards, 0, &sorted);
    assert_memory_equal(sorted.depths, FLOATS(8, 5), 2 * sizeof(float));
}

#define CLOUDS(...)                                                                                \
    WORDS("billboard-set", "sample", "--instance", "storm", "--set", "clouds", __VA_ARGS__)

static void the_command_changes_a_set(void **state) {
    live_create("sample", "storm", (sl_lifetime){0});
    assert_string_equal(
        live_answer(CLOUDS("--add", "--size", "8,4", "--color", "9,9,9,128"), "900,1,2,3\n"),
        "index,status\n900,done\n");
    assert_contains(live_answer(CLOUDS("--shift", "0,0,10"), NULL),
                    "\n900,1,2,13,8,4,0,0,1,1,9,9,9,128\n");
    assert_string_equal(live_answer(CLOUDS("--remove"), "900\n900\n"),
                        "index,status\n900,done\n900,unknown\n");
    live_command_fails(CLOUDS("--add", "--color", "1,1,1,0.5"), "", "whole numbers");
}

/* Cubes of side 2: far ahead, behind, and around the eye. */
static void upload_cubes(void) {
    static const float spheres[3][4] = {{50, 0, 1, 2}, {-50, 0, 1, 2}, {0, 0, 1, 2}};
    float corners[3][8][3];
    for (size_t i = 0; i < sizeof corners / sizeof(float); i++) {
        size_t tfrag = i / 24, corner = i / 3 % 8, axis = i % 3;
        corners[tfrag][corner][axis] = spheres[tfrag][axis] + (corner >> axis & 1 ? 1.0F : -1.0F);
    }
    sl_tfrag_block block = {.name = "cubes",
                            .system = SL_OUTDOORS,
                            .count = 3,
                            .spheres = spheres[0],
                            .corners = corners[0][0],
                            .lod_base = {true, 4}};
    live_upload("cubes", &(sl_scene){.tfrag_blocks = &block, .tfrag_block_count = 1});
}

static void tfrags_uploaded_as_spheres_and_corners_are_clipped_for_many_cameras(void **state) {
    upload_cubes();
    assert_string_equal(
        live_answer(WORDS("clip", "cubes", "--eye", "0,0,1", "--forward", "1,0,0"), NULL),
        "index,status,mode,lod\n0,draw,6,2\n2,clip,2,0\n");
    assert_string_equal(live_answer(WORDS("clip", "cubes", "--views", "--lod-base", "100"),
                                    "-20,0,1,-1,0,0\nnan,0,0,1,0,0\n20,0,1,1,0,0\n"),
                        "view,index,status,mode,lod\n0,1,draw,20,0\n1,,invalid,,\n2,0,draw,20,0\n");
    assert_string_equal(live_answer(WORDS("clip", "cubes", "--views"), ""),
                        "view,index,status,mode,lod\n");
    assert_contains(live_answer(WORDS("tfrags", "cubes", "--corners"), NULL),
                    "\n1,-50,0,1,2,0,0,0,0,-51,-1,0,-49,");
    assert_contains(live_answer(WORDS("describe", "cubes"), NULL), "\ntfrag-block,0,cubes,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_billboard_is_culled_by_its_edges_and_not_its_centre,
                                        live_start, live_stop),
        cmocka_unit_test_setup_teardown(the_command_sorts_rows_and_builds_their_mesh, live_start,
                                        live_stop),
        cmocka_unit_test_setup_teardown(an_instance_changes_an_uploaded_set, live_start, live_stop),
        cmocka_unit_test_setup_teardown(the_command_changes_a_set, live_start, live_stop),
        cmocka_unit_test_setup_teardown(
            tfrags_uploaded_as_spheres_and_corners_are_clipped_for_many_cameras, live_start,
            live_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
