/* Height maps: grids of samples that a world file gives a size to. */
#ifndef SL_HEIGHT_MAP_H
#define SL_HEIGHT_MAP_H

#include "common/draft.h"
#include "common/scalars.h"

enum {
    SL_MAX_SAMPLES = SL_MAX_TRIANGLES / 2,
    SL_MAX_HEIGHT_MAP_MEBIBYTES = 512,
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

typedef struct sl_samples {
    float *values; /* From malloc, row by row from the top. NaN for a hole. */
    size_t columns;
    size_t rows;
} sl_samples;

/* Leaves the values NULL after a failure, such as too many samples. */
sl_samples sl_samples_create(sl_error *error, const char *source, size_t columns, size_t rows);

/* Reads the draft's file. */
sl_samples sl_raw_load(sl_draft *draft, sl_scalar type);

/* The values are as stored, with no gamma correction. */
sl_samples sl_png_load(sl_draft *draft, const char *path, const char *source);

#endif
