/* The reader of rows, on files as people save them. */
#include "array.h"
#include "rows/rows.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

static SL_ARRAY(float) numbers;

static sl_status read_bytes(const char *bytes, size_t size, bool decimal_comma, sl_error *error) {
    FILE *stream = tmpfile();
    require(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    rewind(stream);
    numbers.count = 0;
    sl_row_format format = {(const char *[]){"x", "y", "z", NULL}, .decimal_comma = decimal_comma};
    sl_rows *rows = NULL;
    sl_status status = sl_rows_open(stream, "p.csv", &format, &rows, error);
    for (bool found = true; status == SL_OK && found; numbers.count += found ? 3 : 0) {
        require(SL_RESERVE(numbers, numbers.count + 3));
        status = sl_rows_next(rows, numbers.items + numbers.count, &found, error);
    }
    sl_rows_close(rows);
    fclose(stream);
    return status;
}

static void assert_clean_rows(const char *text, bool decimal_comma) {
    static const float clean[] = {0.5F, -2, 3, 4, 5, 600};
    sl_error error = {0};
    bool same = read_bytes(text, strlen(text), decimal_comma, &error) == SL_OK &&
                numbers.count == COUNT_OF(clean);
    for (size_t i = 0; same && i < COUNT_OF(clean); i++) {
        same = numbers.items[i] == clean[i];
    }
    if (!same) {
        fail_msg("misread, with %zu numbers: %s\n%s", numbers.count, error.message, text);
    }
}

static void assert_refused(const char *text, bool decimal_comma, const char *message) {
    sl_error error = {0};
    sl_status status = read_bytes(text, strlen(text), decimal_comma, &error);
    assert_contains(error.message, message);
    assert_int_equal(status, SL_INVALID);
}

static void saved_forms_give_the_clean_rows(void **state) {
    (void)state;
    static const char *const forms[] = {
        "0.5,-2,3\n4,5,600\n",
        "0.5,-2,3\n4,5,600",
        "0.5,-2,3\r\n4,5,600\r\n",
        "0.5,-2,3\r4,5,600\r",
        "\xEF\xBB\xBF.5,-2,3\n4,5,600\n",
        "\xEF\xBB\xBFx,y,z\n5E-01,-2.,+3\n4,5,6e2\n",
        "0.5;-2;3\n4;5;600\n",
        "0.5\t-2\t3\n4\t5\t600\n",
        "  0.5   -2 3\n\t4 5\t600  \n",
        "0.5, -2, 3\n4, 5, 600\n",
        "\"x\",\"y\",\"z\"\n\"0.5\",\"-2\",\"3\"\n\"4\",\"5\",\"600\"\n",
        "\n0.5,-2,3\n\n,,\n4,5,600,\n\n",
        ",0.5,-2,3\n,4,5,600\n",
        "0.5,\u22122,3\u00A0\n4,5,600\n",
        "# x, y and z in metres\n0.5,-2,3\n# upstairs\n4,5,600\n",
        "0.5, -2, 3 # the well\n4, 5, 600\t# 2, or 3\n",
        "Spawn points of level 3\n\n0.5,-2,3\n4,5,600\n",
        "Export 2026,,\nx,y,z\n0.5,-2,3\n4,5,600\n",
        "sep=;\nx;y;z\n0.5;-2;3\n4;5;600\n",
        "```csv\nx,y,z\n0.5,-2,3\n4,5,600\n```\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_clean_rows(forms[i], false);
    }
}

static void a_header_places_the_columns(void **state) {
    (void)state;
    static const char *const forms[] = {
        "Z,X,Y\n3,0.5,-2\n600,4,5\n",
        "z y x\n3 -2 0.5\n600 5 4\n",
        "X (m),Y (m),Z (m)\n0.5,-2,3\n4,5,600\n",
        "pos_x,pos_y,pos_z\n0.5,-2,3\n4,5,600\n",
        "name,x,y,z\n\"well,\nnorth\",0.5,-2,3\n#7,4,5,600\n",
        "name,x,y,z\nroom 2 #3,0.5,-2,3\n\"room 2 # 3\",4,5,600\n",
        "tick,position_z,position_x,position_y,rotation_x\n1,3,0.5,-2,9\n2,600,4,5,9\n",
        "X pos;Y pos;Z pos;who\n0.5;-2;3;a\n4;5;600;b\n",
        "x,y,z,pos_x\n0.5,-2,3,9\n4,5,600,9\n",
        "x,y,z\n0.5,-2,3\nz,y,x\n600,5,4\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_clean_rows(forms[i], false);
    }
}

static void nan_and_inf_are_numbers_even_in_the_first_row(void **state) {
    (void)state;
    static const char text[] = "NaN,inf,-Infinity\n";
    sl_error error;
    assert_ok(read_bytes(text, strlen(text), false, &error), &error);
    require(numbers.count == 3);
    assert_true(isnan(numbers.items[0]));
    assert_true(numbers.items[1] == INFINITY && numbers.items[2] == -INFINITY);
}

static void a_file_may_have_no_rows(void **state) {
    (void)state;
    static const char *const forms[] = {"", "\n\n", "x,y,z\n", "# nothing yet\n"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        sl_error error;
        assert_ok(read_bytes(forms[i], strlen(forms[i]), false, &error), &error);
        assert_int_equal(numbers.count, 0);
    }
}

static void decimal_commas_are_read_only_on_request(void **state) {
    (void)state;
    assert_clean_rows("0,5;-2;3\n4;5;600,0\n", true);
    assert_clean_rows("0,5 -2 3\n4 5 600,0\n", true);
    assert_refused("0,5;-2;3\n", false, "p.csv:1: x is '0,5', which is ambiguous");
    assert_refused("0,5,2,5,3,5\n", false, "decimal commas are ambiguous");
    assert_refused("0,5;1.200;3\n", true, "y is '1.200', which is ambiguous");
}

static void a_bad_row_is_named_and_never_skipped(void **state) {
    (void)state;
    assert_refused("1,2,3\n\n4,five,6\n", false, "p.csv:3: y is 'five', which is not a number");
    assert_refused("1,2,3O\n4,5,6\n", false, "p.csv:1: z is '3O'");
    assert_refused("1, 2, 3 up\n4, 5, 6\n", false, "p.csv:1: z is '3 up'");
    assert_refused("1,2,3\n#N/A,5,6\n", false, "p.csv:2: x is '#N/A'");
    assert_refused("1,2,3\r\n4,,6\r\n", false, "p.csv:2: y is missing");
    assert_refused("1,2\n", false, "p.csv:1: z is missing");
    assert_refused("1 2 3 4\n", false, "p.csv:1: the row has 4 fields");
    assert_refused("1,2,3\n\"4,5,6\n", false, "p.csv:2: a quotation mark is never closed");
    assert_refused("1|2|3\n", false, "p.csv:1: expected a row of 3 numbers");
}

static void an_unknown_header_is_not_taken_for_a_title(void **state) {
    (void)state;
    assert_refused("north,east,up\n1,2,3\n", false, "p.csv:1: the header has no column x");
    assert_refused("x,y,height\n1,2,3\n", false, "the header has no column z");
    assert_refused("x,y,z,x\n1,2,3,4\n", false, "two columns named x");
    assert_refused("pos_x,pos_y,pos_z,loc_x\n1,2,3,4\n", false, "two columns named x");
    assert_refused("t,rotation_x,rotation_y,rotation_z\n1,2,3,4\n", false, "no column x");
}

/* Whichever byte of a line's ending a read stops at, no line is lost or counted twice. */
static void lines_are_counted_across_reads(void **state) {
    (void)state;
    enum {
        ROWS = 10000
    };
    static const char row[] = "1,2,3\r\n";
    static char text[(ROWS + 3) * sizeof row];
    for (int padding = 0; padding < (int)sizeof row; padding++) {
        char *end = text + sprintf(text, "%*s", padding, "");
        for (size_t i = 0; i < ROWS; i++) {
            end = stpcpy(end, row);
        }
        stpcpy(end, "1,2,z");
        assert_refused(text, false, "p.csv:10001: z is 'z'");
    }
}

static void an_endless_line_or_quotation_is_refused(void **state) {
    (void)state;
    static char text[5 << 20];
    sl_error error;
    memset(text, '1', sizeof text - 1);
    assert_int_equal(read_bytes(text, sizeof text - 1, false, &error), SL_LIMIT);
    assert_contains(error.message, "p.csv:1: the line passes the limit of 4 MiB");
    for (size_t i = 0; i < sizeof text - 1; i += 1000) {
        text[i] = '\n';
    }
    memcpy(text, "1,2,3\n\"", sizeof "1,2,3\n");
    assert_refused(text, false, "p.csv:2: a quotation mark is not closed within the limit");
}

static void utf16_is_named(void **state) {
    (void)state;
    static const char text[] = "\xff\xfex\0,\0y\0";
    sl_error error;
    assert_int_equal(read_bytes(text, sizeof text - 1, false, &error), SL_INVALID);
    assert_contains(error.message, "save it as UTF-8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_forms_give_the_clean_rows),
        cmocka_unit_test(a_header_places_the_columns),
        cmocka_unit_test(nan_and_inf_are_numbers_even_in_the_first_row),
        cmocka_unit_test(a_file_may_have_no_rows),
        cmocka_unit_test(decimal_commas_are_read_only_on_request),
        cmocka_unit_test(a_bad_row_is_named_and_never_skipped),
        cmocka_unit_test(an_unknown_header_is_not_taken_for_a_title),
        cmocka_unit_test(lines_are_counted_across_reads),
        cmocka_unit_test(an_endless_line_or_quotation_is_refused),
        cmocka_unit_test(utf16_is_named),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(numbers.items);
    return failures;
}
