#include "header.h"

#include <ctype.h>
#include <string.h>

enum {
    NAME_BYTES = 64
};

const char *const cli_motion_columns[] = {"vx", "vy", "vz", "team"};

static void simplify(const char *field, char name[NAME_BYTES]) {
    size_t length = 0;
    for (; *field && !(length > 0 && strchr("([", *field)) && length + 1 < NAME_BYTES; field++) {
        /* Bytes beyond ASCII stay, so that Δx is not taken for x. */
        if (isalnum((unsigned char)*field) || (unsigned char)*field > 0x7f) {
            name[length++] = (char)tolower((unsigned char)*field);
        }
    }
    name[length] = '\0';
}

static bool names_axis(const char *name, char axis) {
    size_t length = strlen(name);
    while (length > 0 && isdigit((unsigned char)name[length - 1])) {
        length--;
    }
    return length > 0 && (name[0] == axis || name[length - 1] == axis);
}

static bool names_axes_in_order(const cli_fields *fields, const char *const *columns,
                                size_t column_count) {
    for (size_t i = 0; i < column_count; i++) {
        char name[NAME_BYTES];
        simplify(cli_field(fields, i), name);
        if (!names_axis(name, columns[i][0])) {
            return false;
        }
    }
    return cli_fields_count(fields) == column_count;
}

static bool names_motion(const char *name, size_t column) {
    static const char *const other_names[CLI_MOTION_COLUMNS][2] = {
        {"velx", "velocityx"}, {"vely", "velocityy"}, {"velz", "velocityz"}, {"teams", "teamid"}};
    return strcmp(name, cli_motion_columns[column]) == 0 ||
           strcmp(name, other_names[column][0]) == 0 || strcmp(name, other_names[column][1]) == 0;
}

static void find_motion(const cli_fields *fields, cli_header *header) {
    for (size_t column = 0; column < CLI_MOTION_COLUMNS; column++) {
        header->motion_places[column] = CLI_ABSENT;
        for (size_t field = 0; field < header->field_count; field++) {
            char name[NAME_BYTES];
            simplify(cli_field(fields, field), name);
            if (names_motion(name, column)) {
                header->repeats_motion |= header->motion_places[column] != CLI_ABSENT;
                header->motion_places[column] = field;
            }
        }
    }
}

bool cli_header_match(const cli_fields *fields, const char *const *columns, size_t column_count,
                      cli_header *header) {
    *header = (cli_header){.field_count = cli_fields_count(fields)};
    find_motion(fields, header);
    size_t repeated_count = 0;
    for (size_t column = 0; column < column_count; column++) {
        size_t matches = 0;
        for (size_t field = 0; field < header->field_count; field++) {
            char name[NAME_BYTES];
            simplify(cli_field(fields, field), name);
            if (strcmp(name, columns[column]) == 0) {
                header->places[column] = field;
                matches++;
            }
        }
        if (matches == 0 && header->found_count == column) {
            header->missing = columns[column];
        }
        if (matches > 1 && repeated_count == 0) {
            header->repeated = columns[column];
        }
        header->found_count += matches > 0;
        repeated_count += matches > 1;
    }
    if (header->found_count == column_count && repeated_count == 0) {
        return true;
    }
    if (!names_axes_in_order(fields, columns, column_count)) {
        return false;
    }
    for (size_t column = 0; column < column_count; column++) {
        header->places[column] = column;
    }
    return true;
}
