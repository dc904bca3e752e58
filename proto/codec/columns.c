#include "columns.h"

enum {
    /* Far beyond any frame, and small enough that sizes in bytes cannot overflow. */
    MOST_ITEMS = 1 << 26
};

sl_status sl_column_check_given(const char *name, const void *values, size_t count,
                                sl_error *error) {
    if (count > MOST_ITEMS) {
        return SL_FAIL(error, SL_LIMIT, "%s has %zu items; the limit is %d", name, count,
                       MOST_ITEMS);
    }
    if (count > 0 && !values) {
        return SL_FAIL(error, SL_INVALID, "%s is NULL, but its count is %zu", name, count);
    }
    return SL_OK;
}

sl_status sl_column_check_names(const char *name, const char *const *names, size_t count,
                                sl_error *error) {
    SL_TRY(sl_column_check_given(name, names, count, error));
    for (size_t i = 0; i < count; i++) {
        if (!names[i]) {
            return SL_FAIL(error, SL_INVALID, "name %zu of %s is NULL", i, name);
        }
    }
    return SL_OK;
}

sl_status sl_column_count_points(const char *name, size_t length, size_t *count, sl_error *error) {
    *count = length / 3;
    if (length % 3 != 0) {
        return SL_FAIL(error, SL_INVALID, "%s has %zu floats, which is not three for each point",
                       name, length);
    }
    return SL_OK;
}

sl_status sl_column_check_optional(const char *name, size_t length, size_t width, size_t count,
                                   sl_error *error) {
    if (length != 0 && length != width * count) {
        return SL_FAIL(error, SL_INVALID,
                       "%s has %zu values, and needs none or %zu for each of %zu items", name,
                       length, width, count);
    }
    return SL_OK;
}

sl_status sl_column_check_length(const char *name, size_t length, size_t expected,
                                 sl_error *error) {
    if (length != expected) {
        return SL_FAIL(error, SL_PROTOCOL, "the reply's column %s has %zu values instead of %zu",
                       name, length, expected);
    }
    return SL_OK;
}

sl_status sl_column_check_runs(const char *name, const uint32_t *firsts, size_t length,
                               size_t run_count, size_t total, sl_error *error) {
    SL_TRY(sl_column_check_length(name, length, run_count + 1, error));
    bool in_order = firsts[0] == 0 && firsts[run_count] == total;
    for (size_t i = 0; i < run_count; i++) {
        in_order &= firsts[i] <= firsts[i + 1];
    }
    if (!in_order) {
        return SL_FAIL(error, SL_PROTOCOL, "the reply's column %s does not rise from 0 to %zu",
                       name, total);
    }
    return SL_OK;
}
