/* FF7 world map files, through the daemon. It needs the outside data. */
#include "harness/live.h"
#include "same_answers.h"
#include "support/files.h"

static const char *const worlds[] = {"synthetic-2x2-literal", "synthetic-2x2-packed"};
static const char *paths[2];
static const char *table_path;

typedef enum column {
    X,
    Z,
    REFERENCE,
    NEAREST_TRIANGLE,
    NEAREST_HEIGHT,
    LOWEST_TRIANGLE,
    LOWEST_HEIGHT,
    TERRAIN,
    COLUMN_COUNT,
} column;

static int start(void **state) {
    served = daemon_start(WORDS(paths[0], paths[1]));
    client = daemon_connect(&served);
    batch = new_batch(NULL);
    return 0;
}

static void check_row(const char *world, const long row[COLUMN_COUNT]) {
    float point[] = {(float)row[X], (float)row[REFERENCE], (float)row[Z]};
    sl_batch_add_ground(live_request(world, NULL),
                        &(sl_ground_query){point, 1, SL_PICK_NEAREST, .ids = true});
    sl_batch_add_ground(batch, &(sl_ground_query){point, 1, SL_PICK_LOWEST, .ids = true});
    live_call(sl_batch_add_describe(batch));
    sl_ground_result nearest;
    sl_ground_result lowest;
    sl_description described;
    GET(ground, 0, &nearest);
    GET(ground, 1, &lowest);
    GET(describe, 2, &described);
    require(nearest.statuses[0] == SL_GROUND_FOUND);
    long first = described.objects[nearest.objects[0]].first_triangle;
    assert_int_equal(nearest.triangles[0] - first, row[NEAREST_TRIANGLE]);
    assert_near(nearest.heights[0], (double)row[NEAREST_HEIGHT], 0);
    assert_int_equal(nearest.surfaces[0], row[TERRAIN]);
    assert_int_equal(lowest.triangles[0] - first, row[LOWEST_TRIANGLE]);
    assert_near(lowest.heights[0], (double)row[LOWEST_HEIGHT], 0);
}

static void every_row_of_the_table_matches_in_both_files(void **state) {
    FILE *table = fopen(table_path, "r");
    char line[256];
    require(table && fgets(line, sizeof line, table));
    size_t row_count = 0;
    for (; fgets(line, sizeof line, table); row_count++) {
        long row[COLUMN_COUNT];
        char *next = line;
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            row[i] = strtol(next, &next, 10);
        }
        check_row(worlds[0], row);
        check_row(worlds[1], row);
    }
    fclose(table);
    assert_int_equal(row_count, 221);
}

static void a_map_answers_as_the_library_does(void **state) {
    rng random = rng_seeded(9);
    assert_same_answers(client, worlds[1], paths[1], &random, 100);
}

int main(void) {
    paths[0] = outside_path("SIGHTLINE_TEST_DATA", "ff7/synthetic-2x2-literal.map");
    paths[1] = outside_path("SIGHTLINE_TEST_DATA", "ff7/synthetic-2x2-packed.map");
    table_path = outside_path("SIGHTLINE_TEST_DATA", "ff7/synthetic-2x2-heights.tsv");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_row_of_the_table_matches_in_both_files, start,
                                        live_stop),
        cmocka_unit_test_setup_teardown(a_map_answers_as_the_library_does, start, live_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
