/* Terrain fragments: compact patches of a world's triangles. */
#ifndef SL_TFRAGS_H
#define SL_TFRAGS_H

#include <stdint.h>

enum {
    SL_TFRAG_MAX_TRIANGLES = 64
};

typedef struct sl_tfrags {
    float (*spheres)[4];
    float (*corners)[8][3];
    uint32_t *first_triangles; /* One more than there are tfrags. */
    int32_t *triangles;
} sl_tfrags;

#endif
