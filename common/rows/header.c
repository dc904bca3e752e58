#include "header.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    NAME_BYTES = 64
};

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

static bool names_axes_in_order(const sl_fields *fields, const char *const *columns,
                                size_t column_count) {
    for (size_t i = 0; i < column_count; i++) {
        char name[NAME_BYTES];
        simplify(sl_fields_text(fields, i), name);
        if (!names_axis(name, columns[i][0])) {
            return false;
        }
    }
    return sl_fields_count(fields) == column_count;
}

/* Ways in which a field may name a column. */
typedef bool name_test(const char *field, const char *column);

static bool is_among(const char *name, size_t length, const char *choices) {
    while (*choices) {
        size_t choice_length = strcspn(choices, "|");
        if (choice_length == length && strncmp(choices, name, length) == 0) {
            return true;
        }
        choices += choice_length + (choices[choice_length] == '|');
    }
    return false;
}

static bool has_own_name(const char *field, const char *column) {
    char name[NAME_BYTES];
    simplify(field, name);
    return is_among(name, strlen(name), column);
}

/* An axis before or after a word that says which point it is of. */
static bool has_longer_name(const char *field, const char *column) {
    static const char *const words[][2] = {
        {"", "position|pos|location|loc"},
        {"1", "from|start|origin"},
        {"2", "to|end|target"},
    };
    char name[NAME_BYTES];
    simplify(field, name);
    size_t length = strlen(name);
    for (size_t i = 0; length > 0 && i < sizeof words / sizeof *words; i++) {
        if (strchr("xyz", *column) && strcmp(column + 1, words[i][0]) == 0) {
            return (name[0] == *column && is_among(name + 1, length - 1, words[i][1])) ||
                   (name[length - 1] == *column && is_among(name, length - 1, words[i][1]));
        }
    }
    return false;
}

static bool has_given_name(const char *field, const char *given) {
    return strcmp(field, given) == 0;
}

/* Only case and a unit may differ, since p[0] and p[1] must stay apart. */
static bool has_nearly_given_name(const char *field, const char *given) {
    size_t length = strlen(given);
    return strncasecmp(field, given, length) == 0 &&
           strchr("([", field[length + strspn(field + length, " ")]);
}

/* Returns the number of fields that pass the test. */
static size_t find(const sl_fields *fields, name_test *test, const char *column, size_t *place) {
    size_t matches = 0;
    *place = SL_ABSENT;
    for (size_t field = 0, count = sl_fields_count(fields); field < count; field++) {
        if (test(sl_fields_text(fields, field), column)) {
            *place = field;
            matches++;
        }
    }
    return matches;
}

bool sl_header_match(const sl_fields *fields, const sl_row_format *format, sl_header *header) {
    *header = (sl_header){.field_count = sl_fields_count(fields)};
    const char *const *given = format->header_names;
    size_t count = 0;
    for (; format->columns[count]; count++) {
        const char *name = given ? given[count] : format->columns[count];
        size_t *place = &header->places[count];
        size_t matches = find(fields, given ? has_given_name : has_own_name, name, place);
        if (matches == 0) {
            matches = find(fields, given ? has_nearly_given_name : has_longer_name, name, place);
        }
        header->missing = !header->missing && matches == 0 ? name : header->missing;
        header->repeated = !header->repeated && matches > 1 ? name : header->repeated;
        header->found_count += matches > 0;
    }
    for (size_t i = 0; format->optional && format->optional[i]; i++) {
        if (find(fields, has_own_name, format->optional[i], &header->places[count + i]) > 1) {
            header->repeated_optional = format->optional[i];
        }
    }
    if (!header->missing && !header->repeated) {
        return true;
    }
    if (given || !names_axes_in_order(fields, format->columns, count)) {
        return false;
    }
    for (size_t column = 0; column < count; column++) {
        header->places[column] = column;
    }
    return true;
}
