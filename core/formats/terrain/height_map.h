/* Height maps: grids of samples that a world file gives a size to. */
#ifndef SL_HEIGHT_MAP_H
#define SL_HEIGHT_MAP_H

#include "common/draft.h"
#include "common/scalars.h"

enum {
    SL_MAX_HEIGHT_MAP_MEBIBYTES = 1024
};

typedef struct sl_height_map {
    double spacing[2];      /* Between columns, and between rows. */
    double scale;           /* The height of one step of a sample. */
    double hole_value;      /* Or NaN. */
    const char *holes_path; /* Or NULL. */
    size_t columns;         /* Of a raw file. 0: it is square. */
    bool big_endian;        /* Of a raw file. */
    bool order_stated;
} sl_height_map;

/* The arrays are from malloc, and run row by row from the top. */
typedef struct sl_samples {
    uint16_t *values; /* One of these two is NULL. */
    float *floats;
    uint8_t *holes; /* NULL if none is marked. */
    size_t columns;
    size_t rows;
} sl_samples;

/* Leaves all arrays NULL after a failure, such as too many samples. */
sl_samples sl_samples_create(sl_error *error, const char *source, size_t columns, size_t rows,
                             sl_scalar type);

void sl_samples_mark_hole(sl_error *error, sl_samples *samples, size_t index);

/* Reads the draft's file. */
sl_samples sl_raw_load(sl_draft *draft, sl_scalar type);

/* The values are as stored, with no gamma correction. */
sl_samples sl_png_load(sl_draft *draft, const char *path, const char *source);

#endif
