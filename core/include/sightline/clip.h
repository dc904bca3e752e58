/* Clip: which tfrags are drawn, and which of those need clipping. */
#ifndef SIGHTLINE_CLIP_H
#define SIGHTLINE_CLIP_H

#include <sightline/camera.h>

/* The numbers are those of Ratchet & Clank's renderer. */
typedef enum sl_draw_mode {
    SL_MODE_CLIPPED = 0x02, /* LOD 0. A corner is past the guard band, or the near or far plane. */
    SL_MODE_LOD2 = 0x06,
    SL_MODE_LOD1_COLLAPSING = 0x08,
    SL_MODE_LOD1_MORPHING = 0x0A,
    SL_MODE_LOD0_COLLAPSING = 0x0E,
    SL_MODE_LOD0_MORPHING = 0x10,
    SL_MODE_LOD0 = 0x14,
} sl_draw_mode;

typedef struct sl_clip_query {
    sl_camera camera;
    sl_optional_float draw_distance; /* A depth. Default unlimited. */
    sl_optional_float guard_band;    /* In view widths, at least 1. Default 4. */
    sl_optional_float lod_base; /* LODs change at 2, 4 and 6 times this depth. Default: never. */
} sl_clip_query;

/* The tfrags that are not culled, ascending. */
typedef struct sl_clip_result {
    size_t count;
    const int32_t *tfrags;
    const uint8_t *modes; /* sl_draw_mode */
    const uint8_t *lods;  /* 0, the finest, to 2. */
} sl_clip_result;

/* The contents of a run of tfrags. */

typedef struct sl_tfrags_query {
    size_t first;
    size_t count;  /* 0, or more than remain: all that remain. */
    bool vertices; /* Also give the triangles' vertices. */
} sl_tfrags_query;

typedef struct sl_tfrags_result {
    size_t count;
    const float *spheres; /* Four each: the centre and the radius. */
    const float *corners; /* 24 each: eight points. */

    /* The i-th has the triangles from first_triangles[i] up to first_triangles[i + 1]. */
    const uint32_t *first_triangles;
    size_t triangle_count;
    const int32_t *triangles;
    const float *vertices; /* Nine for each triangle, anticlockwise from the front. */
} sl_tfrags_result;

#endif
