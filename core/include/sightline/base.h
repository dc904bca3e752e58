/* Statuses and small value types, common to the library and the client. */
#ifndef SIGHTLINE_BASE_H
#define SIGHTLINE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SL_API extern "C" __attribute__((visibility("default")))
#else
#define SL_API __attribute__((visibility("default")))
#endif

/* The outcome of a call. A miss is a result, not an error. */
typedef enum sl_status {
    SL_OK = 0,
    SL_INVALID = 1,     /* The input is wrong. */
    SL_UNSUPPORTED = 2, /* The input is well formed, but this version or machine cannot serve it. */
    SL_NOT_FOUND = 3,   /* A name or index refers to nothing. */
    SL_LIMIT = 4,       /* A stated limit was passed. */
    SL_NO_MEMORY = 5,
    SL_IO = 6,       /* A file or connection failed. */
    SL_TIMEOUT = 7,  /* The daemon did not answer in time. */
    SL_PROTOCOL = 8, /* The other end sent something that cannot be decoded. */
    SL_DENIED = 9,   /* The token is missing or wrong, or does not allow it. */
} sl_status;

enum {
    SL_ERROR_BYTES = 512
};

/* Filled when a call fails, and untouched otherwise. Every sl_error pointer may be NULL. */
typedef struct sl_error {
    sl_status status;
    char message[SL_ERROR_BYTES]; /* Names the place and the cause. */
} sl_error;

/* Indices are int32_t, and count from 0 in the order of the scene. */
enum {
    SL_NONE = -1,      /* In place of an object, triangle, surface or portal. */
    SL_OUTDOORS = -1,  /* In place of a cluster or system. */
    SL_MOVER = -2,     /* In place of an object: a mover, whose id is given beside it. */
    SL_AUTOMATIC = -2, /* In place of a system: whichever the place decides. */
};

/* 2^30. A query item beyond it is invalid, and a scene beyond it is refused. */
#define SL_MAX_COORDINATE 1073741824.0F

typedef enum sl_axis {
    SL_AXIS_Z = 0,
    SL_AXIS_Y = 1,
} sl_axis;

typedef struct sl_box {
    float min[3];
    float max[3];
} sl_box;

/* Options for which zero is a real value. Write `.above = {true, 0.5F}`. */
typedef struct sl_optional_float {
    bool set;
    float value;
} sl_optional_float;

typedef struct sl_optional_mask {
    bool set;
    uint32_t value;
} sl_optional_mask;

typedef struct sl_optional_index {
    bool set;
    int32_t value;
} sl_optional_index;

#endif
