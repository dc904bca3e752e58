/* What the codecs share: setting and checking columns and options. */
#ifndef SL_COLUMNS_H
#define SL_COLUMNS_H

#include "fail.h"

#include <protobuf-c/protobuf-c.h>

/* Points a repeated field at values that encoding will only read. NULL makes it empty. */
#define SL_SET_COLUMN(message, field, values, length)                                              \
    ((message).field = (void *)(values), (message).n_##field = (values) ? (length) : 0)

static inline ProtobufCBinaryData sl_byte_column(const uint8_t *values, size_t length) {
    return (ProtobufCBinaryData){values ? length : 0, (uint8_t *)values};
}

/* These point a message's column at the struct's of the same name. */

#define SL_PASS_COLUMN(message, source, field, length)                                             \
    SL_SET_COLUMN(message, field, (source).field, length)

#define SL_PASS_BYTES(message, source, field, length)                                              \
    ((message).field = sl_byte_column((source).field, (length)))

/* Sets the only member of a oneof from an sl_optional_*. */
#define SL_SET_OPTION(message, oneof, field, member_case, option)                                  \
    ((message).oneof##_case = (option).set ? (member_case) : 0, (message).field = (option).value)

/* Initialises an sl_optional_* from the only member of a oneof. */
#define SL_OPTION(message, oneof, field)                                                           \
    { (message).oneof##_case != 0, (message).field }

static inline size_t sl_nearest_size(uint64_t value) {
    return value < SIZE_MAX ? (size_t)value : SIZE_MAX;
}

/* The number of items that a result's `first_` column divides. It may be NULL. */
static inline size_t sl_runs_total(const uint32_t *firsts, size_t run_count) {
    return firsts ? firsts[run_count] : 0;
}

/* Checks a caller's array before it is encoded. */
sl_status sl_column_check_given(const char *name, const void *values, size_t count,
                                sl_error *error);

/* The same for names, none of which may be NULL. */
sl_status sl_column_check_names(const char *name, const char *const *names, size_t count,
                                sl_error *error);

/* Counts the points in a column of a request. */
sl_status sl_column_count_points(const char *name, size_t length, size_t *count, sl_error *error);

/* Checks a request's column that is empty, or has `width` values for each of `count` items. */
sl_status sl_column_check_optional(const char *name, size_t length, size_t width, size_t count,
                                   sl_error *error);

#define SL_CHECK_OPTIONAL(message, field, width, count, error)                                     \
    SL_TRY(sl_column_check_optional(#field, (message).n_##field, (width), (count), (error)))

/* These check a column of a reply, and fail with SL_PROTOCOL. */

sl_status sl_column_check_length(const char *name, size_t length, size_t expected, sl_error *error);

#define SL_CHECK_COLUMN(message, field, expected, error)                                           \
    SL_TRY(sl_column_check_length(#field, (message).n_##field, (expected), (error)))

/* These fill a result's column from the message's of the same name. */

#define SL_TAKE_COLUMN(result, message, field, expected, error)                                    \
    SL_CHECK_COLUMN(message, field, expected, error);                                              \
    (result).field = (message).field

/* For a column that the daemon sends only where the world or the instance calls for it. */
#define SL_TAKE_IF_SENT(result, message, field, expected, error)                                   \
    SL_TAKE_COLUMN(result, message, field, (message).n_##field ? (expected) : 0, error)

#define SL_TAKE_BYTES(result, message, field, expected, error)                                     \
    SL_TRY(sl_column_check_length(#field, (message).field.len, (expected), (error)));              \
    (result).field = (message).field.data

/* The column must divide `total` items into `run_count` runs, in order. */
sl_status sl_column_check_runs(const char *name, const uint32_t *firsts, size_t length,
                               size_t run_count, size_t total, sl_error *error);

/* For a field that is divided by the one named first_<field>. */
#define SL_CHECK_RUNS(message, field, run_count, error)                                            \
    SL_TRY(sl_column_check_runs("first_" #field, (message).first_##field,                          \
                                (message).n_first_##field, (run_count), (message).n_##field,       \
                                (error)))

/* The same, where an entry has `width` values. */
#define SL_CHECK_WIDE_RUNS(message, field, width, run_count, error)                                \
    SL_TRY(sl_column_check_runs("first_" #field, (message).first_##field,                          \
                                (message).n_first_##field, (run_count),                            \
                                (message).n_##field / (width), (error)))

#endif
