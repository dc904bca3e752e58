#include "syntax.h"

#include "numbers.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    NUMBER_BYTES = 400 /* Holds the largest double, written out in full. */
};

void sl_cut_comment(char *line) {
    for (char *mark = line; *(mark += strcspn(mark, "#\"")) == '#'; mark++) {
        char *end = mark;
        while (end > line && isblank((unsigned char)end[-1])) {
            end--;
        }
        if (end > line && end < mark && isdigit((unsigned char)end[-1]) && mark[1] == ' ') {
            *end = '\0';
            return;
        }
    }
}

/* The field as C writes numbers, in `text` if it had to change. NULL if it is no number. */
static const char *plain_number(const char *field, bool decimal_comma, char text[NUMBER_BYTES]) {
    static const char minus_sign[] = "\xE2\x88\x92";
    bool has_minus_sign = strncmp(field, minus_sign, 3) == 0;
    if (has_minus_sign || decimal_comma) {
        int length = snprintf(text, NUMBER_BYTES, "%s%s", has_minus_sign ? "-" : "",
                              field + (has_minus_sign ? 3 : 0));
        if (length >= NUMBER_BYTES || (decimal_comma && strchr(text, '.'))) {
            return NULL;
        }
        char *comma = decimal_comma ? strchr(text, ',') : NULL;
        if (comma && isdigit((unsigned char)comma[1])) {
            *comma = '.';
        }
        field = text;
    }
    return field;
}

bool sl_parse_cell(const char *field, bool decimal_comma, float *value) {
    char text[NUMBER_BYTES];
    field = plain_number(field, decimal_comma, text);
    return field && sl_parse_float(field, value);
}

bool sl_parse_precise_cell(const char *field, bool decimal_comma, double *value) {
    char text[NUMBER_BYTES];
    field = plain_number(field, decimal_comma, text);
    return field && sl_parse_double(field, value);
}

bool sl_is_number_either_way(const char *field) {
    float value = 0;
    return sl_parse_cell(field, false, &value) || sl_parse_cell(field, true, &value);
}

bool sl_is_comment(const char *line) {
    line += strspn(line, " \t");
    if (*line != '#') {
        return false;
    }
    /* A spreadsheet's #N/A, #VALUE! or #NAME? is a bad cell, and must not hide its row. */
    const char *after_capitals = line + strspn(line, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    bool is_bad_cell =
        strncmp(line, "#N/A", 4) == 0 ||
        (after_capitals > line + 3 && *after_capitals && strchr("!?", *after_capitals));
    return !is_bad_cell;
}

bool sl_is_fence(const char *line) {
    return strncmp(line, "```", 3) == 0;
}
