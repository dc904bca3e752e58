/* An FBX file, text or binary, as a tree of records. Each has a name, values and children. */
#ifndef SL_FBX_RECORDS_H
#define SL_FBX_RECORDS_H

#include "common/input.h"
#include "common/scalars.h"

enum {
    SL_FBX_MAX_DEPTH = 64 /* Real files nest records about 6 deep. */
};

/* An array stays as the file has it until it is asked for, since most are never needed. */
typedef struct sl_fbx_array {
    const uint8_t *data; /* NULL unless the value is an array of numbers. */
    size_t size;
    size_t count;
    sl_scalar type; /* These two are for binary files. */
    bool deflated;
} sl_fbx_array;

typedef struct sl_fbx_value {
    const char *text; /* NULL unless it is text. */
    double number;
    int64_t id; /* The same number, exactly, if it is whole. */
    sl_fbx_array array;
} sl_fbx_value;

typedef struct sl_fbx_record {
    const char *name;
    size_t place; /* Its line, or in a binary file its offset. */
    const sl_fbx_value *values;
    size_t value_count;
    struct sl_fbx_record *first_child;
    struct sl_fbx_record *next;
} sl_fbx_record;

typedef struct sl_fbx_file {
    sl_draft *draft;
    sl_bytes bytes; /* Names and text are cut out of them in place. */
    bool is_text;
    sl_pool pool;
    SL_ARRAY(sl_fbx_value) values; /* Of the record that is being parsed. */
    sl_fbx_record root;
} sl_fbx_file;

/* Close it whether or not the draft has failed. */
void sl_fbx_open(sl_fbx_file *file, sl_draft *draft);

void sl_fbx_close(sl_fbx_file *file);

/* The first child of that name. These take and pass on NULL. */
const sl_fbx_record *sl_fbx_child(const sl_fbx_record *record, const char *name);

/* Zeros and empty text if there is no such value. */
sl_fbx_value sl_fbx_value_at(const sl_fbx_record *record, size_t index);

/* The name of an object, without its class. */
const char *sl_fbx_name(const sl_fbx_file *file, const sl_fbx_record *object);

/* The numbers of a record's array, from malloc. None if the record is NULL, or after a failure. */
double *sl_fbx_numbers(sl_fbx_file *file, const sl_fbx_record *record, size_t *count);

__attribute__((format(printf, 3, 4))) void sl_fbx_fail(const sl_fbx_file *file, size_t place,
                                                       const char *format, ...);

/* For the two parsers. */

void sl_fbx_parse_text(sl_fbx_file *file);
void sl_fbx_parse_binary(sl_fbx_file *file);

void sl_fbx_check_version(const sl_fbx_file *file, double version);

/* Makes a record of the values that were gathered. NULL after any failure. */
sl_fbx_record *sl_fbx_keep_record(sl_fbx_file *file, const char *name, size_t place, int depth);

#endif
