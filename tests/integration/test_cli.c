/* The sightline command, as a user runs it. */
#include "harness/daemon.h"
#include "support/check.h"
#include "support/files.h"

#include <string.h>

static test_daemon served;

static int start(void **state) {
    (void)state;
    served = daemon_start(WORDS("--up", "z", wall_world(), sample_world));
    return 0;
}

static const char *answer(const char *const *arguments, const char *input) {
    outcome ended = daemon_command(&served, arguments, input);
    if (ended.status != 0) {
        fail_msg("status %d: %s", ended.status, ended.errors);
    }
    return ended.output;
}

static void assert_refused(const char *const *arguments, const char *input, int status,
                           const char *cause) {
    outcome ended = daemon_command(&served, arguments, input);
    assert_contains(ended.errors, cause);
    assert_string_equal(ended.output, "");
    assert_int_equal(ended.status, status);
}

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    size_t length = strlen(part);
    for (; *text; text++) {
        count += *text == *part && strncmp(text, part, length) == 0;
    }
    return count;
}

static void sight_gives_a_status_for_each_row(void **state) {
    (void)state;
    static const char rows[] = "0,0,1,10,0,1\n0,0,1,nan,0,1\n0,0,1,0,0,1\n0,0,1,inf,0,1\n"
                               "0,0,1,3e38,0,1\n0,0,1,4,0,1\n";
    static const char expected[] =
        "index,status\n0,blocked\n1,invalid\n2,clear\n3,invalid\n4,invalid\n5,clear\n";
    assert_string_equal(answer(WORDS("sight", "wall"), rows), expected);
    assert_string_equal(answer(WORDS("sight", "wall", write_text("l.csv", rows)), NULL), expected);
}

static void sight_gives_hits_one_to_many_and_all_pairs(void **state) {
    (void)state;
    const char *hits = answer(WORDS("sight", "wall", "--hit", "--from", "0,1,1"), "20,1,1\n1,1,1");
    assert_contains(hits, "index,status,fraction,normal_x,normal_y,normal_z,object,object_name,");
    assert_contains(hits, "\n0,blocked,0.25,-1,0,0,2,'=wall,");
    assert_contains(hits, "\n1,clear,,,,,,");
    assert_string_equal(
        answer(WORDS("sight", "wall", "--all-pairs"), "0,0,1\n4,0,1\n9,0,1\nnan,0,0\n"),
        "from,to,status\n0,1,clear\n0,2,blocked\n0,3,invalid\n1,2,blocked\n1,3,invalid\n"
        "2,3,invalid\n");
}

static void sight_takes_doors_and_layers(void **state) {
    (void)state;
    static const char doorway[] = "0,-20,1.7,0,-3,1.7\n";
    assert_contains(answer(WORDS("sight", "sample"), doorway), "0,clear");
    assert_contains(answer(WORDS("sight", "sample", "--shut", "front"), doorway), "0,blocked");
    assert_contains(answer(WORDS("sight", "sample", "--shut-portal", "0"), doorway), "0,blocked");
    static const char wall[] = "0,-20,1.7,3,0,1.7\n";
    assert_contains(answer(WORDS("sight", "sample", "--layers", "terrain,props"), wall), "0,clear");
    assert_contains(answer(WORDS("sight", "sample", "--layers", "buildings"), wall), "0,blocked");
}

static void ground_takes_each_pick_and_limit(void **state) {
    (void)state;
#define GROUND(...) answer(WORDS("ground", "wall", __VA_ARGS__), "1,0,3\n")
#define HEADER "index,status,height\n"
    assert_string_equal(answer(WORDS("ground", "wall"), "1,0,3\n99,0,0\nnan,0,0\n"),
                        HEADER "0,found,0\n1,none,\n2,invalid,\n");
    assert_string_equal(GROUND("--above", "1"), HEADER "0,found,4\n");
    assert_string_equal(GROUND("--below", "2"), HEADER "0,none,\n");
    assert_string_equal(GROUND("--pick", "nearest"), HEADER "0,found,4\n");
    assert_string_equal(GROUND("--pick", "nearest", "--above", "0"), HEADER "0,found,0\n");
    assert_string_equal(GROUND("--pick", "lowest"), HEADER "0,found,0\n");
    assert_string_equal(GROUND("--pick", "all"), HEADER "0,found,4\n0,found,0\n");
    assert_contains(GROUND("--normals", "--ids"), "\n0,found,0,0,0,1,0,floor,");
    assert_string_equal(GROUND("--format", "json"),
                        "[\n  {\"index\": 0, \"status\": \"found\", \"height\": 0}\n]\n");

    static const char over_roof[] = "0,1,20\n";
    assert_contains(answer(WORDS("ground", "sample", "--ids"), over_roof), ",roof,");
    assert_contains(answer(WORDS("ground", "sample", "--ids", "--max-slope", "20"), over_roof),
                    ",upper floor,");
    assert_contains(answer(WORDS("ground", "sample", "--ids", "--surfaces", "stone"), over_roof),
                    ",foundation,");
}

static void more_rows_than_one_request_holds_keep_their_indices(void **state) {
    (void)state;
    enum {
        ROWS = 40000
    };
    static char lines[ROWS * sizeof "0,0,1,9,0,1" + 1];
    static char points[ROWS * sizeof "1,0,1" + 1];
    for (size_t i = 0; i < ROWS; i++) {
        memcpy(lines + 12 * i, i == 33000 ? "0,0,1,9,0,1\n" : "0,0,1,4,0,1\n", 13);
        memcpy(points + 6 * i, i == 33000 ? "1,0,9\n" : "1,0,1\n", 7);
    }
    const char *output = answer(WORDS("sight", "wall"), lines);
    assert_contains(output, "\n33000,blocked\n");
    assert_int_equal(occurrences(output, "clear"), ROWS - 1);
    output = answer(WORDS("ground", "wall"), points);
    assert_contains(output, "\n33000,found,4\n");
    assert_int_equal(occurrences(output, "found,0"), ROWS - 1);
}

static void visible_lists_clusters_and_objects_by_name(void **state) {
    (void)state;
#define AT_THE_DOOR "visible", "sample", "--eye", "0,-20,1.7", "--forward", "0,1,0", "--fov", "4"
    const char *output = answer(WORDS(AT_THE_DOOR), NULL);
    assert_contains(output, "kind,index,name,start\ncluster,-1,outdoors,1\ncluster,0,hall,0\n");
    assert_contains(output, ",coat stand,");
    assert_null(strstr(answer(WORDS(AT_THE_DOOR, "--far", "20"), NULL), "coat stand"));
    output = answer(WORDS(AT_THE_DOOR, "--shut", "front"), NULL);
    assert_contains(output, "\nobject,0,terrain,\n");
    assert_null(strstr(output, "hall"));
    assert_contains(answer(WORDS("visible", "sample", "--eye", "0,0,1.7", "--all-round"), NULL),
                    "\ncluster,0,hall,1\n");
}

static void clip_tells_drawn_from_clipped_and_leaves_out_the_culled(void **state) {
    (void)state;
#define CLIP(...) answer(WORDS("clip", "wall", __VA_ARGS__), NULL)
#define FROM_AFAR "--eye", "-100,0,1", "--forward", "1,0,0"
#define NOTHING "index,status,mode,lod\n"
    assert_contains(CLIP(FROM_AFAR), NOTHING "0,draw,20,0\n");
    assert_contains(CLIP(FROM_AFAR, "--near", "104"), NOTHING "0,clip,2,0\n");
    assert_contains(CLIP(FROM_AFAR, "--fov", "2", "--aspect", "1:1"), "0,draw,");
    assert_contains(CLIP(FROM_AFAR, "--fov", "2", "--aspect", "1", "--guard-band", "1"), "0,clip,");
    assert_contains(CLIP(FROM_AFAR, "--lod-base", "5"), "0,draw,6,2\n");
    assert_string_equal(CLIP(FROM_AFAR, "--draw-distance", "50"), NOTHING);
    assert_string_equal(CLIP("--eye", "-100,0,1", "--forward", "-1,0,0"), NOTHING);
    /* Down the z axis, from 100 up. */
    assert_contains(
        CLIP("--matrix", "1,0,0,0,0,1,0,0,0,0,-1,-1,0,0,99,100", "--depth-range", "0..1"),
        NOTHING "0,draw,20,0\n");
}

static void worlds_describe_and_tfrags_tell_what_is_served(void **state) {
    (void)state;
    const char *output = answer(WORDS("worlds"), NULL);
    assert_contains(output,
                    "name,up,triangles,objects,clusters,portals,tfrags,hash\nwall,z,6,3,0,");
    assert_contains(output, "\nsample,z,");
    output = answer(WORDS("describe", "wall"), NULL);
    assert_contains(output, "\nworld,0,wall,,z-up,,,,6,0,-2,0,10,2,4,,\n");
    assert_contains(output, "\nobject,1,deck,");
    assert_contains(answer(WORDS("describe", "sample"), NULL), "\nportal,0,front,,door,");
    assert_int_equal(occurrences(answer(WORDS("tfrags", "wall", "--triangles"), NULL), "\n"), 7);
}

static void a_refusal_names_its_cause_and_prints_no_rows(void **state) {
    (void)state;
    assert_refused(WORDS("ground", "moon"), "", 1, "the daemon serves: wall, sample");
    assert_refused(WORDS("ground", "wall"), "1,2,3\n4,x,6\n", 1, "stdin:2: y is 'x'");
    assert_refused(WORDS("ground", "wall", "no/such.csv"), NULL, 1, "cannot open no/such.csv");
    assert_refused(WORDS("ground", "wall", "--above", "-1"), "", 1, "at least 0");
    assert_refused(WORDS("sight", "wall", "--shut", "gate"), "", 1, "gate");
    assert_refused(WORDS("sight", "wall", "--layers", "fog"), "", 1, "no layer 'fog'");
    assert_refused(WORDS("fly"), NULL, 2, "unknown command 'fly'");
    assert_refused(WORDS("sight"), NULL, 2, "sight needs a world");
    assert_refused(WORDS("sight", "wall", "--pick", "all"), NULL, 2, "unknown option '--pick'");
    assert_refused(WORDS("ground", "wall", "--norm"), NULL, 2, "did you mean --normals?");
    assert_refused(WORDS("ground", "wall", "--ab=1"), NULL, 2, "unknown option '--ab=1'");
    assert_refused(WORDS("ground", "wall", "--pick", "best"), "", 1, "--pick takes highest|");
    assert_refused(WORDS("clip", "wall", "--eye", "0,0,0"), NULL, 1, "needs --forward");
}

static void a_silent_daemon_is_a_time_out(void **state) {
    (void)state;
    daemon_pause(&served);
    assert_refused(WORDS("worlds", "--timeout", "0.25"), NULL, 1, "did not answer within 250 ms");
    daemon_resume(&served);
}

static void run_example(const char *command, const char *overview) {
    static const char script[] = "sightline() { \"$program\" --server \"$address\" \"$@\"; }\n"
                                 "program=$0 address=$1; cd \"$(dirname \"$3\")\" && eval \"$2\"";
    const char *found = strstr(answer(WORDS(command, "--help"), NULL), "Example:");
    char example[256];
    require(found && sscanf(found, "Example: %255[^\n]", example) == 1);
    assert_contains(example, command);
    assert_contains(overview, example);
    /* The first needs an FF7 field, and the others run for long. Each has a test of its own. */
    if (strcmp(command, "locks") == 0 || strcmp(command, "bench") == 0 ||
        strcmp(command, "view") == 0 || strcmp(command, "gateway") == 0) {
        return;
    }
    outcome ended = process_run(WORDS("sh", "-c", script, CLI_PROGRAM, served.address, example,
                                      write_text("house.txt", "")),
                                NULL, NULL);
    assert_string_equal(ended.errors, "");
    assert_int_equal(ended.status, 0);
    assert_true(occurrences(ended.output, "\n") >= 2);
}

static void the_examples_in_the_help_work_on_the_sample_in_their_order(void **state) {
    (void)state;
    char *overview = strdup(answer(WORDS("--help"), NULL));
    require(overview);
    size_t count = 0;
    const char *end = strstr(overview, "\nOptions:");
    for (const char *line = overview; (line = strstr(line + 1, "\n  ")) && line < end;) {
        char command[32];
        if (line[3] != ' ' && sscanf(line, "%31s", command) == 1) {
            run_example(command, overview);
            count++;
        }
    }
    free(overview);
    assert_true(count >= 28);
}

static void the_daemon_then_stops_cleanly(void **state) {
    (void)state;
    daemon_stop(&served);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sight_gives_a_status_for_each_row),
        cmocka_unit_test(sight_gives_hits_one_to_many_and_all_pairs),
        cmocka_unit_test(sight_takes_doors_and_layers),
        cmocka_unit_test(ground_takes_each_pick_and_limit),
        cmocka_unit_test(more_rows_than_one_request_holds_keep_their_indices),
        cmocka_unit_test(visible_lists_clusters_and_objects_by_name),
        cmocka_unit_test(clip_tells_drawn_from_clipped_and_leaves_out_the_culled),
        cmocka_unit_test(worlds_describe_and_tfrags_tell_what_is_served),
        cmocka_unit_test(a_refusal_names_its_cause_and_prints_no_rows),
        cmocka_unit_test(a_silent_daemon_is_a_time_out),
        cmocka_unit_test(the_examples_in_the_help_work_on_the_sample_in_their_order),
        /* cmocka does not count a failure in a group's teardown. */
        cmocka_unit_test(the_daemon_then_stops_cleanly),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
