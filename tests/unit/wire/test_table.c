/* The command's output: tables, CSV and JSON. */
#include "rows/numbers.h"
#include "support/check.h"
#include "support/random.h"
#include "table.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

/* A row of name,height for each name. Valid until the next call. */
static const char *written(cli_format format, const char *const *names, const float *heights,
                           size_t count) {
    static char text[1024];
    cli_table table = {.stream = fmemopen(text, sizeof text, "w"), .format = format};
    require(table.stream);
    cli_table_columns(&table, "name,height");
    for (size_t i = 0; i < count; i++) {
        cli_put_text(&table, names[i]);
        cli_put_floats(&table, &heights[i], 1);
    }
    sl_error error;
    assert_ok(cli_table_finish(&table, &error), &error);
    fclose(table.stream);
    cli_table_free(&table);
    return text;
}

static const char *csv_row(const char *name) {
    return written(CLI_CSV, &name, &(float){-1}, 1) + strlen("name,height\n");
}

static void each_format_lays_out_the_same_rows(void **state) {
    (void)state;
    const char *names[] = {"\xe9\x96\x80", "great hall", NULL};
    const float heights[] = {0.1F, -12, NAN};
    assert_string_equal(written(CLI_CSV, names, heights, 3),
                        "name,height\n\xe9\x96\x80,0.1\ngreat hall,-12\n,\n");
    assert_string_equal(written(CLI_TABLE, names, heights, 2), "name        height\n"
                                                               "\xe9\x96\x80             0.1\n"
                                                               "great hall     -12\n");
    assert_string_equal(written(CLI_JSON, names + 1, heights + 1, 2),
                        "[\n  {\"name\": \"great hall\", \"height\": -12},\n"
                        "  {\"name\": null, \"height\": null}\n]\n");
}

static void no_rows_still_make_a_document(void **state) {
    (void)state;
    assert_string_equal(written(CLI_CSV, NULL, NULL, 0), "name,height\n");
    assert_string_equal(written(CLI_JSON, NULL, NULL, 0), "[]\n");
}

static void names_stay_one_csv_cell_of_text(void **state) {
    (void)state;
    assert_string_equal(csv_row("a,\"b\""), "\"a,\"\"b\"\"\",-1\n");
    assert_string_equal(csv_row("a;=1"), "\"a;=1\",-1\n");
    assert_string_equal(csv_row("a\nb\x1b[0m"), "a\\x0ab\\x1b[0m,-1\n");
    assert_string_equal(csv_row("=1+1"), "'=1+1,-1\n");
    assert_string_equal(csv_row("+1"), "'+1,-1\n");
    assert_string_equal(csv_row("-A1"), "'-A1,-1\n");
    assert_string_equal(csv_row(" @SUM(A1)"), "' @SUM(A1),-1\n");
    assert_string_equal(csv_row("\t=1"), "\\x09=1,-1\n");
}

static void json_keeps_any_name(void **state) {
    (void)state;
    const char *names[] = {"=\"a\"\\\n\x7f\xc3\xa9", "caf\xe9"};
    json_t *rows = json_loads(written(CLI_JSON, names, (float[]){1, INFINITY}, 2), 0, NULL);
    const char *valid = NULL;
    const char *sanitized = NULL;
    require(json_unpack(rows, "[{s:s}, {s:s, s:n}]", "name", &valid, "name", &sanitized,
                        "height") == 0);
    assert_string_equal(valid, names[0]);
    assert_string_equal(sanitized, "caf\xef\xbf\xbd");
    json_decref(rows);
}

static void every_float_reads_back_exactly(void **state) {
    (void)state;
    rng random = rng_seeded(3);
    char text[SL_NUMBER_BYTES];
    for (int i = 0; i < 100000; i++) {
        uint32_t bits = (uint32_t)rng_next(&random);
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        sl_format_float(text, value);
        assert_true(isnan(value) || strtof(text, NULL) == value);
    }
    sl_format_float(text, 100000.0078125F);
    assert_string_equal(text, "100000.01");
    sl_format_float(text, 16000000);
    assert_string_equal(text, "16000000");
}

static void a_failed_write_is_reported(void **state) {
    (void)state;
    char room[4];
    cli_table table = {.stream = fmemopen(room, sizeof room, "w"), .format = CLI_CSV};
    require(table.stream);
    cli_table_columns(&table, "name,height");
    sl_error error;
    assert_int_equal(cli_table_finish(&table, &error), SL_IO);
    assert_contains(error.message, "cannot write the output");
    fclose(table.stream);
    cli_table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_lays_out_the_same_rows),
        cmocka_unit_test(no_rows_still_make_a_document),
        cmocka_unit_test(names_stay_one_csv_cell_of_text),
        cmocka_unit_test(json_keeps_any_name),
        cmocka_unit_test(every_float_reads_back_exactly),
        cmocka_unit_test(a_failed_write_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
