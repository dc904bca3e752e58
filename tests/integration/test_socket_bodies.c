/* The commands sweep and move, through a real daemon. */
#include "commands.h"
#include "support/scene_builder.h"

static scene_builder builder;

/* A floor, with a wall at x = 10. */
static int start(void **state) {
    int status = live_start(state);
    builder_floor(&builder, 0, 20, -5, 5, 0)->name = "floor";
    builder_wall(&builder, 10, -5, 5, 0, 3)->name = "wall";
    live_upload("yard", &builder.scene);
    return status;
}

static int stop(void **state) {
    builder_free(&builder);
    builder = (scene_builder){0};
    return live_stop(state);
}

static void the_command_sweeps_each_shape(void **state) {
    const char *output =
        live_answer(WORDS("sweep", "yard", "--radius", "0.5"),
                    "1.5,1,1,17.5,1,1\n1,0,1,2,0,1\n1,0,0.25,1,0,0.25\nnan,0,0,0,0,0\n");
    assert_contains(output, "index,status,fraction,point_x,point_y,point_z,normal_x,");
    assert_contains(output, "\n0,blocked,0.5,10,1,1,-1,0,0,1,wall,");
    assert_contains(output, "\n1,clear,,,,,,,,");
    assert_contains(output, "\n2,inside,0,1,0,0,0,0,1,0,floor,");
    assert_contains(output, "\n3,invalid,,");
    const char *fall = "5,1,1,5,1,-1\n";
    assert_contains(live_answer(WORDS("sweep", "yard", "--radius", "0.5", "--height", "2"), fall),
                    "0,blocked,0.5,5,1,0,0,0,1,");
    assert_contains(live_answer(WORDS("sweep", "yard", "--box", "-1,-1,-0.5,1,1,1"), fall),
                    "0,blocked,0.25,");
    assert_contains(
        live_answer(WORDS("sweep", "yard", "--radius", "0.5", "--ignore", "floor"), fall),
        "0,clear,");
    live_command_fails(WORDS("sweep", "yard"), fall, "--radius, or its --box");
    live_command_fails(WORDS("sweep", "yard", "--radius", "1", "--height", "1"), fall,
                       "twice the radius");
}

#define MOVE(...) WORDS("move", "yard", "--radius", "0.5", "--height", "2", __VA_ARGS__)

static void the_command_moves_characters(void **state) {
    const char *rows = "x,y,z,dx,dy,dz\n9,0,0,2,1,-0.1\n1,0,0,0,0,1\n1,0,0,inf,0,0\n";
    const char *output = live_answer(MOVE("--step", "0.4"), rows);
    assert_contains(output, "\n0,grounded,9.5,1,0,0,0,1,0,floor,");
    assert_contains(output, "\n1,airborne,1,0,1,,,,,");
    assert_contains(output, "\n2,invalid,,,,");
    assert_string_equal(live_answer(MOVE("--contacts"), rows),
                        "index,status,x,y,z,normal_x,normal_y,normal_z,object,object_name,"
                        "surface_name,door\n"
                        "0,grounded,9.5,1,0,-1,0,0,1,wall,default,\n"
                        "0,grounded,9.5,1,0,0,0,1,0,floor,default,\n"
                        "1,airborne,1,0,1,,,,,,,\n"
                        "2,invalid,,,,,,,,,,\n");
    live_command_fails(WORDS("move", "yard", "--radius", "1"), rows, "--radius and --height");
}

static void a_platform_carries_a_character_once(void **state) {
    live_answer(WORDS("create", "yard", "--instance", "match"), NULL);
    live_answer(WORDS("movers", "yard", "--instance", "match", "--add", "--id", "7", "--box",
                      "0,-3,0,6,3,1", "--flags", "solid"),
                NULL);
    live_answer(WORDS("movers", "yard", "--instance", "match", "--move", "--id", "7", "--position",
                      "0.5,0,0"),
                NULL);
    assert_contains(live_answer(MOVE("--instance", "match"), "2,0,1,0,0,-0.1\n"),
                    "0,grounded,2.5,0,1,");
    assert_contains(live_answer(MOVE("--instance", "match"), "2.5,0,1,0,0,-0.1\n"),
                    "0,grounded,2.5,0,1,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_command_sweeps_each_shape),
        cmocka_unit_test(the_command_moves_characters),
        cmocka_unit_test(a_platform_carries_a_character_once),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
