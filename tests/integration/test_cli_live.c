/* The sightline command on instances and uploads. */
#include "commands.h"
#include "support/files.h"
#include "support/scene_builder.h"

#include <string.h>

#define IN_MATCH(command, ...) WORDS(command, "sample", "--instance", "match", __VA_ARGS__)

static int start(void **state) {
    live_start(state);
    live_answer(IN_MATCH("create", "--idle", "600"), NULL);
    return 0;
}

static const char doorway[] = "0,-20,1.7,0,-3,1.7\n";

static void a_shut_door_stays_shut_between_commands(void **state) {
    (void)state;
    assert_contains(live_answer(IN_MATCH("doors", "--shut", "front"), NULL), "\n0,front,shut\n");
    assert_contains(live_answer(IN_MATCH("sight", "-"), doorway), "0,blocked");
    assert_contains(live_answer(WORDS("sight", "sample"), doorway), "0,clear");
    assert_contains(live_answer(WORDS("instances"), NULL), "\nmatch,sample,1,600,1,0,0,");
    assert_contains(live_answer(IN_MATCH("doors", "--open-portal", "0"), NULL), "\n0,front,open\n");
    live_command_fails(IN_MATCH("doors", "--shut", "gate"), NULL, "gate");
    live_command_fails(WORDS("doors", "sample", "--shut", "front"), NULL, "needs --instance");
    live_answer(IN_MATCH("drop", "--format", "csv"), NULL);
    live_command_fails(IN_MATCH("sight", "-"), doorway, "there is no instance 'match'");
}

static void movers_come_from_rows_and_keep_all_64_bits_of_their_ids(void **state) {
    (void)state;
#define BIG "18446744073709551615"
    assert_string_equal(live_answer(IN_MATCH("movers", "--add", "--box", "-1,-1,0,1,1,2", "--flags",
                                             "sight,ground"),
                                    "Z;Y;X;ID\n0;-10;0;" BIG "\nnan;0;0;2\n"),
                        "id,status\n" BIG ",done\n2,invalid\n");
    assert_contains(live_answer(IN_MATCH("movers", "--format", "csv"), NULL),
                    "\nmover," BIG ",,0,-10,0,-1,sight ground,1,-1,-11,0,1,-9,2\n");
    assert_contains(live_answer(IN_MATCH("sight", "--hit"), doorway), "," BIG ",\n");
    assert_contains(live_answer(IN_MATCH("sight", "--ignore-mover", BIG), doorway), "0,clear");
    assert_contains(live_answer(IN_MATCH("ground", "--ids"), "0,-10,5\n"), "0,found,2,");
    assert_contains(
        live_answer(IN_MATCH("visible", "--eye", "0,-20,1", "--forward", "0,1,0"), NULL),
        "\nmover," BIG ",,\n");
    assert_string_equal(live_answer(IN_MATCH("movers", "--move"), BIG ",9,-10,0\n3,0,0,0\n"),
                        "id,status\n" BIG ",done\n3,unknown\n");
    assert_contains(live_answer(IN_MATCH("sight", "-"), doorway), "0,clear");
    assert_string_equal(live_answer(IN_MATCH("movers", "--remove"), BIG "\n"),
                        "id,status\n" BIG ",done\n");
    live_command_fails(IN_MATCH("movers", "--add"), "1.8E+19,0,0,0\n", "stdin:1: id is '1.8E+19'");
    live_command_fails(IN_MATCH("movers", "--add"), "18446744073709551616,0,0,0\n", "below 2^64");
    live_command_fails(IN_MATCH("movers", "--flags", "solid"), "1,0,0,0\n", "need --add");
    live_command_fails(IN_MATCH("movers", "--add", "--remove"), "", "cannot be used with");
}

static void a_box_has_no_surface_unless_it_is_given_one(void **state) {
#define GROUND_ON_BOX() live_answer(IN_MATCH("ground", "--ids"), "0,-10,5\n")
    live_answer(IN_MATCH("movers", "--add", "--box", "-1,-1,0,1,1,2", "--flags", "solid"),
                "7,0,-10,0\n");
    assert_contains(GROUND_ON_BOX(), "\n0,found,2,,,,,,7\n");
    live_answer(IN_MATCH("movers", "--move", "--id", "7", "--surface", "grass"), NULL);
    assert_contains(GROUND_ON_BOX(), ",grass,7\n");
    live_answer(IN_MATCH("movers", "--move", "--id", "7", "--surface", "none"), NULL);
    assert_contains(GROUND_ON_BOX(), "\n0,found,2,,,,,,7\n");
}

static void a_movable_object_is_moved_and_hidden_by_name(void **state) {
    (void)state;
    live_answer(IN_MATCH("movers", "--move", "--object", "crate", "--position", "-7.5,-4,1"), NULL);
    assert_contains(live_answer(IN_MATCH("sight", "--hit"), doorway), ",crate,");
    live_answer(IN_MATCH("movers", "--remove", "--object", "crate"), NULL);
    assert_contains(live_answer(IN_MATCH("sight", "-"), doorway), "0,clear");
    assert_string_equal(live_answer(IN_MATCH("movers", "--add", "--id", "4", "--mesh", "crate",
                                             "--position", "-7.5,-4,1", "--flags", "solid"),
                                    NULL),
                        "id,status\n4,done\n");
    assert_contains(live_answer(IN_MATCH("sight", "-"), doorway), "0,blocked");
    live_command_fails(IN_MATCH("movers", "--move", "--object", "stove"), NULL, "is not movable");
    live_command_fails(IN_MATCH("movers", "--move", "--position", "0,0,0"), "4,1,1,1\n",
                       "needs --id");
}

static void watch_tells_what_entered_and_left(void **state) {
    (void)state;
    static const char viewer[] = "5,0,2,1.9,0,-1,0\n";
    live_answer(IN_MATCH("movers", "--add"), "7,0,-10,1.7\n");
    assert_contains(live_answer(IN_MATCH("views", "--clusters"), viewer + 2),
                    "\n0,exact,mover,7,\n");
    assert_contains(live_answer(IN_MATCH("watch", "-"), viewer), "\n5,exact,entered,mover,7,\n");
    assert_string_equal(live_answer(IN_MATCH("watch", "-"), viewer),
                        "viewer,status,change,kind,index,name\n5,exact,,,,\n");
    assert_contains(live_answer(IN_MATCH("watch", "--forget", "5"), viewer), ",entered,mover,7,\n");
    live_answer(IN_MATCH("doors", "--shut", "front"), NULL);
    assert_contains(live_answer(IN_MATCH("watch", "-"), viewer), "\n5,exact,left,mover,7,\n");
}

static void interest_tells_who_must_be_told_about_whom(void **state) {
    static const char viewer[] = "5,0,2,1.9\n";
#define COLUMNS "viewer,status,change,kind,index,name\n"
#define INTEREST(rows, ...) live_answer(IN_MATCH("interest", __VA_ARGS__), rows)
    live_answer(IN_MATCH("movers", "--add", "--box", "-.2,-.2,-.2,.2,.2,.2"), "7,0,-10,1.7\n");
    assert_string_equal(INTEREST(viewer, "-"), COLUMNS "5,exact,entered,mover,7,\n");
    assert_string_equal(INTEREST(viewer, "-"), COLUMNS "5,exact,,,,\n");
    assert_contains(INTEREST(viewer, "--whole"), ",entered,mover,7,\n");
    assert_contains(INTEREST(viewer, "--forget", "5", "--hold", "1"), ",entered,mover,7,\n");
    live_answer(IN_MATCH("doors", "--shut", "front"), NULL);
    assert_string_equal(INTEREST(viewer, "--hold", "1"), COLUMNS "5,exact,,,,\n");
    assert_string_equal(INTEREST(viewer, "--hold", "1"), COLUMNS "5,exact,left,mover,7,\n");
    assert_contains(INTEREST(viewer, "--near", "20"), ",entered,mover,7,\n");
    assert_contains(INTEREST(viewer, "--margin", "20", "--whole"), ",entered,mover,7,\n");
    assert_contains(INTEREST("5,0,-20,1.7\n", "--range", "5"), ",left,mover,7,\n");
    assert_contains(INTEREST("id,x,y,z,VX,VY,VZ\n5,0,2,1.9,0,-10,0\n", "--lookahead", "1"),
                    ",entered,mover,7,\n");
    assert_contains(INTEREST("team;id;x;y;z\n1;1;0;2;1.9\n1;2;0;-20;2\n;3;0;2;1.9\n", "-"),
                    "\n1,exact,entered,mover,7,\n2,exact,entered,mover,7,\n3,exact,,,,\n");
    live_command_fails(IN_MATCH("interest", "-"), "id,x,y,z,team\n1,0,0,0,red\n",
                       "stdin:2: team is 'red'");
    live_command_fails(IN_MATCH("interest", "-"), "id,x,y,z,vx,vy\n1,0,0,0,1,1\n", "vz is missing");
    live_command_fails(IN_MATCH("interest", "--margin", "-1"), viewer, "the margin is -1");
    live_command_fails(WORDS("interest", "sample"), viewer, "needs --instance");
}

static void explain_names_what_hides_a_mover(void **state) {
#define WHAT_HIDES(...) live_answer(IN_MATCH("explain", "--mover", "7", "--eye", __VA_ARGS__), NULL)
    live_answer(IN_MATCH("movers", "--add"), "id,x,y,z,vx,vy,vz,team\n7,0,-10,1.7,0,0,1,3\n");
    assert_contains(live_answer(IN_MATCH("movers", "--format", "csv"), NULL), ",0,0,1,3\n");
    assert_contains(WHAT_HIDES("0,2,1.9"), ",visible,");
    live_answer(IN_MATCH("doors", "--shut", "front"), NULL);
    assert_contains(WHAT_HIDES("0,2,1.9"), ",occluded,It is hidden behind door 'front'.");
    assert_contains(WHAT_HIDES("0,2,1.9", "--all-round"), "For interest, it is hidden behind door");
    assert_contains(WHAT_HIDES("0,2,1.9", "--velocity", "0,-9,0", "--lookahead", "1"), ",visible,");
    assert_contains(WHAT_HIDES("0,-10,-9"), "It is hidden behind object '");
    live_answer(IN_MATCH("movers", "--add", "--sphere", "2", "--flags", "opaque"), "8,0,-15,2\n");
    assert_contains(WHAT_HIDES("0,-20,2"), "It is hidden behind mover 8.");
    assert_contains(WHAT_HIDES("0,-20,2", "--viewer", "8"), ",visible,");
    assert_contains(WHAT_HIDES("0,-20,9", "--margin", "3"), ",visible,");
}

static void locate_and_explain_speak_in_names(void **state) {
    (void)state;
    const char *places = live_answer(WORDS("locate", "sample"), "0,2,1\n30,30,9\nnan,0,0\n");
    assert_contains(places, "\n0,by-cluster,0,house,");
    assert_contains(places, "\n1,by-cluster,-1,outdoors,-1,outdoors\n2,invalid,,,,\n");
#define EXPLAIN(...)                                                                               \
    live_answer(                                                                                   \
        WORDS("explain", "sample", "--object", "coat stand", "--eye", "0,-20,1.7", __VA_ARGS__),   \
        NULL)
    assert_contains(EXPLAIN("--forward", "0,1,0"), "through door 'front' to cluster 'hall'");
    assert_contains(EXPLAIN("--forward", "0,1,0", "--shut", "front"),
                    "It stops at door 'front', which is shut.");
    assert_contains(EXPLAIN("--forward", "0,-1,0"), ",out-of-view,");
}

static void explain_says_when_the_eye_is_in_no_cluster(void **state) {
    (void)state;
    scene_builder builder = {0};
    builder_room(&builder, "hall", (sl_box){{0, 0, 0}, {6, 6, 1.5F}});
    builder_room(&builder, "vault", (sl_box){{6, 0, 0}, {12, 6, 1.5F}});
    builder_portal(&builder, NULL, 0, (sl_box){{6, 2, 0}, {6, 4, 1.5F}});
    builder_marker(&builder, "chest", 10, 3, 1);
    live_upload("low", &builder.scene);
    builder_free(&builder);
#define EXPLAIN_LOW(...)                                                                           \
    live_answer(WORDS("explain", "low", "--object", "chest", "--forward", "1,0,0", __VA_ARGS__),   \
                NULL)
    assert_contains(EXPLAIN_LOW("--eye", "1,3,1.4"), ",visible,");
    assert_contains(EXPLAIN_LOW("--eye", "1,3,1.6"),
                    ",eye-in-no-cluster,\"The eye is in no cluster");
    assert_contains(EXPLAIN_LOW("--eye", "1,3,1.4", "--system", "outdoors"), ",no-way,");
    assert_contains(EXPLAIN("--forward", "0,1,0", "--shut", "front"), "The eye is in no cluster. ");
}

static void upload_reads_the_file_on_the_clients_side(void **state) {
    (void)state;
    assert_contains(live_answer(WORDS("upload", wall_world(), "--up", "z"), NULL),
                    "\nwall,uploaded,6,3,0x");
    assert_contains(live_answer(WORDS("ground", "wall"), "1,0,9\n"), "0,found,4\n");
    live_command_fails(WORDS("upload", write_text("v2/wall.obj", "v 1 2\n")), NULL, "wall.obj:1: ");
    assert_contains(live_answer(WORDS("unload", "wall"), NULL), "wall,unloaded");
    assert_null(strstr(live_answer(WORDS("worlds"), NULL), "wall"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_shut_door_stays_shut_between_commands, start, live_stop),
        cmocka_unit_test_setup_teardown(movers_come_from_rows_and_keep_all_64_bits_of_their_ids,
                                        start, live_stop),
        cmocka_unit_test_setup_teardown(a_box_has_no_surface_unless_it_is_given_one, start,
                                        live_stop),
        cmocka_unit_test_setup_teardown(a_movable_object_is_moved_and_hidden_by_name, start,
                                        live_stop),
        cmocka_unit_test_setup_teardown(watch_tells_what_entered_and_left, start, live_stop),
        cmocka_unit_test_setup_teardown(interest_tells_who_must_be_told_about_whom, start,
                                        live_stop),
        cmocka_unit_test_setup_teardown(explain_names_what_hides_a_mover, start, live_stop),
        cmocka_unit_test_setup_teardown(locate_and_explain_speak_in_names, start, live_stop),
        cmocka_unit_test_setup_teardown(explain_says_when_the_eye_is_in_no_cluster, live_start,
                                        live_stop),
        cmocka_unit_test_setup_teardown(upload_reads_the_file_on_the_clients_side, start,
                                        live_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
