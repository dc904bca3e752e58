/* Raw height maps. They have no header, so their byte order shows only in their shape. */
#include "height_map.h"

#include "common/input.h"
#include "common/scalars.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_JUDGED = 16, /* Fewer samples can be smooth by chance. */
    PLAINLY = 3,       /* How many times smoother the other order must be. */
};

typedef struct raw_file {
    const uint8_t *bytes;
    sl_scalar type;
    size_t columns, rows;
    double hole_value;
} raw_file;

typedef struct roughness {
    double bend;   /* The mean second difference between neighbours. */
    double spread; /* The mean difference between samples that are far apart. */
    size_t absurd; /* The percentage that are far too large or small to be heights. */
} roughness;

/* NaN for a hole. */
static double sample_at(const raw_file *file, size_t index, bool big_endian) {
    double value =
        sl_scalar_load(file->type, file->bytes + index * sl_scalar_bytes(file->type), big_endian);
    return (float)value == (float)file->hole_value ? NAN : value;
}

static void add_to_mean(double *mean, size_t *count, double difference) {
    if (isfinite(difference)) {
        *mean += (fabs(difference) - *mean) / (double)++*count;
    }
}

static roughness measure(const raw_file *file, bool big_endian) {
    size_t count = file->columns * file->rows;
    size_t far = file->rows / 3 * file->columns + file->columns / 3;
    roughness found = {0};
    size_t tried = 0;
    size_t bends = 0;
    size_t spreads = 0;
    /* An odd stride through a large map meets every column, and costs no more than a small map. */
    for (size_t i = 0; i < count; i += count >> 16 | 1, tried++) {
        double here = sample_at(file, i, big_endian);
        const size_t steps[2] = {1, file->columns};
        const bool inside[2] = {i % file->columns + 2 < file->columns,
                                i / file->columns + 2 < file->rows};
        for (int axis = 0; axis < 2; axis++) {
            if (inside[axis]) {
                add_to_mean(&found.bend, &bends,
                            here - 2 * sample_at(file, i + steps[axis], big_endian) +
                                sample_at(file, i + 2 * steps[axis], big_endian));
            }
        }
        add_to_mean(&found.spread, &spreads, here - sample_at(file, (i + far) % count, big_endian));
        found.absurd += here != 0 && (fabs(here) < 1e-20 || fabs(here) > 1e20);
    }
    found.absurd = tried ? 100 * found.absurd / tried : 0;
    return found;
}

/* The other order must be smoother in itself and for its spread. Heights of 8 bits that were
 * multiplied by 256 pass only the first test. */
static bool other_order_is_plain(const raw_file *file, bool big_endian) {
    roughness own = measure(file, big_endian);
    roughness other = measure(file, !big_endian);
    if (own.absurd >= 10 || other.absurd >= 10) {
        return own.absurd > PLAINLY * other.absurd;
    }
    return file->columns * file->rows >= LEAST_JUDGED && PLAINLY * other.bend < own.bend &&
           PLAINLY * other.bend * own.spread < own.bend * other.spread;
}

static void check_order(sl_draft *draft, const raw_file *file) {
    const sl_height_map *settings = draft->height_map;
    if (!other_order_is_plain(file, settings->big_endian)) {
        return;
    }
    if (settings->order_stated) {
        sl_draft_warn(draft, draft->scene.source, "is far smoother with the other \"byte_order\"");
    } else {
        sl_report(&draft->error, SL_INVALID, draft->scene.source,
                  "is noise when read as little-endian, and smooth as big-endian; give its "
                  "height_map \"byte_order\": \"big\", or \"little\" if the noise is meant");
    }
}

sl_samples sl_raw_load(sl_draft *draft, sl_scalar type) {
    const sl_height_map *settings = draft->height_map;
    sl_bytes bytes = sl_draft_load(draft, SL_MAX_HEIGHT_MAP_MEBIBYTES);
    size_t width = sl_scalar_bytes(type);
    size_t count = bytes.size / width;
    size_t columns = settings->columns ? settings->columns : (size_t)sqrt((double)count);
    raw_file file = {bytes.data, type, columns, settings->columns ? count / columns : columns,
                     settings->hole_value};
    sl_samples samples = {0};
    if (count == 0 || width * columns * file.rows != bytes.size) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source,
                  "its %zu bytes are not %s of %zu-bit samples; check \"columns\"", bytes.size,
                  settings->columns ? "whole rows" : "a square", 8 * width);
    } else {
        check_order(draft, &file);
        samples = sl_samples_create(&draft->error, draft->scene.source, columns, file.rows, type);
    }
    for (size_t i = 0; samples.floats && i < count; i++) {
        samples.floats[i] = (float)sample_at(&file, i, settings->big_endian);
    }
    for (size_t i = 0, high = !settings->big_endian; samples.values && i < count; i++) {
        samples.values[i] =
            (uint16_t)(file.bytes[2 * i + high] << 8 | file.bytes[2 * i + 1 - high]);
    }
    free(bytes.data);
    return samples;
}
