/* Writes Ratchet & Clank tfrags blocks. */
#ifndef TEST_BLOCK_FILE_H
#define TEST_BLOCK_FILE_H

#include "bytes.h"

/* In raw units, 1024 to the world's. Tiers are base, middle and fine; one with no positions is
 * absent. */
typedef struct raw_tfrag {
    float sphere[4];
    int16_t corners[8][3];
    int32_t origin[3];
    bool base_only;
    int texture_count;
    int mini_count; /* Number i is at the sphere's centre, with radius 512, m = 200 and texture i.
                     */

    size_t position_counts[3];
    int16_t positions[255][3];
    size_t record_counts[3];
    int16_t records[255]; /* Each is twice the number of a position. */

    /* By LOD: the strips' lengths, up to a 0, and their indices. */
    uint8_t strips[3][32];
    uint8_t indices[3][128];
} raw_tfrag;

/* Where the parts of the last tfrag were written. */
typedef struct raw_places {
    size_t header;
    size_t lists[5];
    size_t origin, base_records;
    size_t strips[3], indices[3];
    size_t minis;
} raw_places;

raw_places write_block(bytes *file, const raw_tfrag *tfrags, size_t count, float lod_base);

#endif
