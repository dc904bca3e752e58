/* Walking, snapping and walkers' memory, through a real daemon and the command. */
#include "commands.h"
#include "support/files.h"
#include "support/scene_builder.h"

#include <math.h>
#include <string.h>

static scene_builder builder;

static int stop(void **state) {
    builder_free(&builder);
    return live_stop(state);
}

static sl_walk_result walk(const float *start, const float *target) {
    live_upload("case", &builder.scene);
    sl_walk_query query = {start, target, 1, .step = 0.5F, .height = 1.8F};
    live_call(sl_batch_add_walk(live_request("case", NULL), &query));
    sl_walk_result result;
    GET(walk, 0, &result);
    assert_int_equal(result.statuses[0], SL_WALK_REACHED);
    return result;
}

static void a_walker_climbs_the_ramp_and_not_the_plane_under_the_world(void **state) {
    builder_ramp(&builder, 0, 20, 0, 10, 0, 10);
    builder_floor(&builder, -100, 100, -100, 100, -200);
    assert_near(walk(FLOATS(2, 5, 1), FLOATS(12, 5, 1)).ends[2], 6, 1e-6);
}

static void a_walker_stays_on_its_own_storey(void **state) {
    builder_floor(&builder, 0, 20, -2, 2, 0);
    builder_floor(&builder, 10, 20, -2, 2, 4);
    assert_memory_equal(walk(FLOATS(2, 0, 0), FLOATS(15, 0, 4)).ends, FLOATS(15, 0, 0),
                        3 * sizeof(float));
}

/* A floor up to x = 20, a step of 0.25 at x = 4, and a wall at x = 10 for y above 0. */
static void upload_yard(void) {
    builder_floor(&builder, 0, 4, -5, 5, 0)->name = "low";
    builder_floor(&builder, 4, 20, -5, 5, 0.25F)->name = "high";
    builder_wall(&builder, 10, 0, 5, 0, 3)->name = "wall";
    live_upload("yard", &builder.scene);
}

#define WALK(...) WORDS("walk", "yard", "--step", "0.5", "--height", "2", __VA_ARGS__)

/* The row must begin with these cells, then have an x near the one given. */
static void assert_ends(const char *output, const char *beginning, double x) {
    const char *row = strstr(output, beginning);
    assert_contains(output, beginning);
    require(row);
    assert_near(strtod(row + strlen(beginning), NULL), x, 0.02);
}

static void the_command_says_where_and_why_each_walker_stops(void **state) {
    upload_yard();
    const char *output =
        live_answer(WALK("--radius", "0.5", "--ids"),
                    "1,-2,0,15,-2,0\n1,2,0,15,2,0\n1,-2,0,30,-2,0\n50,0,0,1,0,0\nnan,0,0,1,0,0\n");
    assert_contains(output, "\n0,reached,15,-2,0.25,1,high,");
    assert_ends(output, "\n1,wall,", 9.5);
    assert_contains(output, ",3,0,default,-1,");
    assert_contains(output, ",0,2,wall,\n");
    assert_ends(output, "\n2,ledge,", 20);
    assert_contains(output, "\n3,no-ground,50,0,0,");
    assert_contains(output, "\n4,invalid,,,,");
    assert_ends(live_answer(WALK("--ignore", "wall"), "1,2,0,15,2,0\n"), "\n0,reached,", 15);
    output = live_answer(WALK("--paths"), "1,-2,0,6,-2,0\n");
    assert_ends(output, "\n0,reached,1,-2,0\n0,reached,", 4);
    assert_contains(output, ",-2,0.25\n0,reached,6,-2,0.25\n");
    assert_ends(live_answer(WORDS("walk", "yard", "--step", "0.1"), "6,-2,0.25,1,-2,0\n"),
                "\n0,ledge,", 4);
    live_command_fails(WALK("--radius", "-1"), "", "radius");
    live_command_fails(WALK("--model", "buggy"), "", "FF7");
}

static void doors_and_movers_stop_a_walker_in_an_instance(void **state) {
#define IN_MATCH(...)                                                                              \
    WORDS("walk", "sample", "--instance", "match", "--step", "0.4", "--height", "1.8", "--ids",    \
          __VA_ARGS__)
    static const char inward[] = "0,-10,0,0,-2,0\n";
    live_create("sample", "match", (sl_lifetime){0});
    assert_contains(live_answer(IN_MATCH("-"), inward), "\n0,reached,0,-2,");
    assert_contains(live_answer(IN_MATCH("--shut", "front"), inward), ",-1,0,,,0,\n");
    live_call(
        sl_batch_add_set_movers(live_request(NULL, "match"),
                                &(sl_movers_update){.count = 1,
                                                    .ids = IDS(7),
                                                    .boxes = FLOATS(-1, -9, 0, 1, -8, 2),
                                                    .flags = (const uint32_t[]){SL_OBJECT_SOLID}}));
    assert_contains(live_answer(IN_MATCH("-"), inward), ",-1,0,,,,7\n");
    assert_contains(live_answer(IN_MATCH("--ignore-mover", "7"), inward), "\n0,reached,");
}

static void the_command_snaps_and_probes(void **state) {
    upload_yard();
    assert_string_equal(live_answer(WORDS("snap", "yard", "--distance", "6"), "-3,0,4\n-30,0,0\n"),
                        "index,status,x,y,z,distance\n0,found,0,0,0,5\n1,none,,,,\n");
    assert_string_equal(
        live_answer(WORDS("ground", "yard", "--probe-radius", "1"), "3.5,0,1\n0.5,0,1\n"),
        "index,status,height,probe_1,probe_2,probe_3,probe_4\n0,found,0,0,0.25,0,0\n1,blocked,0,,0,"
        "0,0\n");
}

static void the_command_finds_places_to_stand(void **state) {
    builder_floor(&builder, 0, 10, 0, 10, 2);
    builder_wall(&builder, 5, 0, 10, 0, 9);
    live_upload("case", &builder.scene);
    assert_contains(
        live_answer(WORDS("snap", "case", "--radius", "1", "--height", "2"), "4.5,3,2\n"),
        "0,found,3.99");
#define NEAR(point, ...)                                                                           \
    WORDS("random-points", "case", "--near", point, "--distance", "3", "--radius", "1", __VA_ARGS__)
    const char *rows =
        live_answer(NEAR("4,5,2", "--count", "40", "--seed", "18446744073709551615"), "");
    assert_memory_equal(rows, "x,y,z\n", 6);
    size_t count = 0;
    for (char *row = strchr(rows, '\n'); row[1] != '\0'; count++) {
        double x = strtod(row + 1, &row);
        double y = strtod(row + 1, &row);
        assert_true(x <= 4 && hypot(x - 4, y - 5) <= 3 && strtod(row + 1, &row) == 2);
    }
    assert_int_equal(count, 40);
    live_command_fails(NEAR("40,5,2", "--count", "1"), "", "can walk to no place");
    live_command_fails(NEAR("4,5,2", "--seed", "-1"), "", "--seed takes a whole number");
    live_command_fails(NEAR("4,5,2", "--count", "5000000"), "", "the limit is 4194304");
    live_command_fails(WORDS("random-points", "case", "--near", "4,5,2"), "", "needs --distance");
}

static void the_command_keeps_a_walker_out_of_liquids(void **state) {
    const float *surface = FLOATS(4, -20, 1, 40, 0, 1, 4, 20, 1);
    builder_floor(&builder, 0, 10, -5, 5, 0);
    builder.scene.volumes =
        &(sl_volume){.kind = SL_VOLUME_LAVA, .mesh = {surface, 3, .triangle_count = 1}};
    builder.scene.volume_count = 1;
    live_upload("case", &builder.scene);
    const char *row = "1,0,0,9,0,0\n";
    assert_contains(live_answer(WORDS("walk", "case"), row), "0,liquid,3.999");
    assert_contains(live_answer(WORDS("walk", "case", "--allow-lava"), row), "0,reached,9,");
    assert_contains(live_answer(WORDS("walk", "case", "--allow-lava", "--wade", "0.9"), row),
                    "0,liquid,");
    assert_contains(live_answer(WORDS("snap", "case"), "5,0,0\n"), "0,found,3.99");
    live_command_fails(WORDS("walk", "case", "--wade", "-1"), row, "the wading depth is -1");
}

static void a_memory_file_keeps_a_walker_under_a_bridge(void **state) {
    builder_floor(&builder, 0, 20, -2, 2, 0);
    builder_floor(&builder, 10, 20, -2, 2, 4);
    live_upload("case", &builder.scene);
#define NEAREST(world, path) WORDS("ground", world, "--pick", "nearest", "--memory", path)
    const char *path = write_text("walkers.memory", "");
    assert_contains(live_answer(NEAREST("case", path), "15,1,0\n15,1,4\n"),
                    "0,found,0,0\n1,found,4,0\n");
    assert_contains(live_answer(NEAREST("case", path), "15,1,3\n15,1,1\n"),
                    "0,found,0,0\n1,found,4,0\n");
    live_command_fails(NEAREST("case", path), "1,1,1\n", "2 memories for 1 rows");

    builder_floor(&builder, 30, 40, -2, 2, 0);
    live_upload("case", &builder.scene);
    assert_contains(live_answer(NEAREST("case", path), "15,1,3\n15,1,1\n"),
                    "0,found,4,1\n1,found,0,1\n");
    live_command_fails(NEAREST("case", write_text("notes.txt", "Mine.\n")), "1,1,1\n",
                       "notes.txt:1: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_walker_climbs_the_ramp_and_not_the_plane_under_the_world,
                                        live_start, stop),
        cmocka_unit_test_setup_teardown(a_walker_stays_on_its_own_storey, live_start, stop),
        cmocka_unit_test_setup_teardown(the_command_says_where_and_why_each_walker_stops,
                                        live_start, stop),
        cmocka_unit_test_setup_teardown(doors_and_movers_stop_a_walker_in_an_instance, live_start,
                                        stop),
        cmocka_unit_test_setup_teardown(the_command_snaps_and_probes, live_start, stop),
        cmocka_unit_test_setup_teardown(the_command_finds_places_to_stand, live_start, stop),
        cmocka_unit_test_setup_teardown(the_command_keeps_a_walker_out_of_liquids, live_start,
                                        stop),
        cmocka_unit_test_setup_teardown(a_memory_file_keeps_a_walker_under_a_bridge, live_start,
                                        stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
