/* Tfrags, and the clip query: which are drawn, and which of those need clipping. */
#ifndef SIGHTLINE_CLIP_H
#define SIGHTLINE_CLIP_H

#include <sightline/camera.h>
#include <sightline/selection.h>

enum {
    SL_LOD_COUNT = 3,
    /* A scene beyond one of these is refused with SL_LIMIT. */
    SL_MAX_TFRAG_BLOCKS = 1 << 16,
    SL_MAX_TFRAGS = 1 << 22, /* In all its blocks. */
    SL_MAX_MINI_SPHERES = 1 << 24,
    /* So is a query whose cameras, times the world's tfrags, are more than this. */
    SL_MAX_CLIP_TESTS = 1 << 28,
};

/* A scene's own tfrags. A scene with no blocks gets tfrags cut from its triangles. */

/* The triangles of one coarser LOD, tfrag after tfrag. */
typedef struct sl_tfrag_lod {
    const uint32_t *counts; /* For each tfrag. NULL: this LOD is the same as LOD 0. */
    size_t triangle_count;  /* Their sum. */
    const float *vertices;  /* Nine for each triangle. */
} sl_tfrag_lod;

/* They steer the game's texture streaming, and take no part in clip. Tfrag after tfrag. */
typedef struct sl_mini_spheres {
    const uint32_t *counts;  /* For each tfrag. NULL: there are none. */
    size_t count;            /* Their sum. */
    const float *spheres;    /* Four each: the centre and the radius. */
    const float *distances;  /* The depth within which the texture is wanted. NULL: 0. */
    const uint8_t *textures; /* In the level's table. NULL: 0. */
} sl_mini_spheres;

/* Only the count, spheres and corners are needed. The first four fields are as for any part of a
 * scene, and a placement that scales also scales radii, distances and the LOD base. */
typedef struct sl_tfrag_block {
    const char *name;
    const char *source;
    const double *placement;
    int32_t system; /* Or SL_OUTDOORS. */

    size_t count;
    const float *spheres;     /* Four each: the centre and the radius. */
    const float *corners;     /* 24 each: eight points, in any order. */
    const uint8_t *base_only; /* Not 0: LOD 2 at any depth, unless it needs clipping. */
    sl_optional_float lod_base;

    /* The triangles of tfrag i at LOD 0 are those of the scene's object first_object + i. */
    sl_optional_index first_object;
    sl_tfrag_lod coarser[SL_LOD_COUNT - 1]; /* LOD 1, then LOD 2. */
    sl_mini_spheres mini_spheres;
} sl_tfrag_block;

typedef struct sl_tfrag_block_info {
    const char *name;
    uint32_t first_tfrag; /* Tfrags are numbered through the blocks, in order. */
    uint32_t tfrag_count;
    sl_optional_float lod_base;
    sl_optional_index first_object;
} sl_tfrag_block_info;

/* Clip. */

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

/* Other defaults for the field of view, aspect, near, far and draw distance. What a query states
 * wins, and a near distance of 0 counts as not stated. */
typedef enum sl_clip_preset {
    SL_PRESET_NONE = 0,
    SL_PRESET_RATCHET = 1,     /* "ratchet": the first game's camera, on an NTSC screen. */
    SL_PRESET_RATCHET_PAL = 2, /* "ratchet-pal" */
} sl_clip_preset;

typedef struct sl_clip_query {
    sl_camera camera;
    sl_optional_float draw_distance; /* A depth. Default unlimited. */
    sl_optional_float guard_band;    /* In view widths, at least 1. Default 4. */
    /* LODs change at 2, 4 and 6 times this depth. Default: each block's own, else never. */
    sl_optional_float lod_base;
    sl_clip_preset preset;

    bool cull_by_portals;     /* Also cull what portals hide. Only then are the next two read. */
    sl_optional_index system; /* As in sl_visible_query. */
    sl_doors shut;
} sl_clip_query;

/* The tfrags that are not culled, ascending. */
typedef struct sl_clip_result {
    size_t count;
    const int32_t *tfrags;
    const uint8_t *modes; /* sl_draw_mode */
    const uint8_t *lods;  /* 0, the finest, to 2. */
    bool widened;         /* Views through portals were merged, so there may be extras. */
} sl_clip_result;

/* Clip for many cameras at once. The options are those of sl_clip_query. */

typedef struct sl_clip_views_query {
    sl_cameras cameras;
    sl_optional_float draw_distance;
    sl_optional_float guard_band;
    sl_optional_float lod_base;
    sl_clip_preset preset;

    bool cull_by_portals;
    const int32_t *systems; /* As in sl_views_query. */
    sl_doors shut;
} sl_clip_views_query;

typedef struct sl_clip_views_result {
    size_t count;
    const uint8_t *statuses; /* sl_view_status */
    /* View i has the entries from first_tfrags[i] up to first_tfrags[i + 1]. */
    const uint32_t *first_tfrags;
    const int32_t *tfrags;
    const uint8_t *modes;
    const uint8_t *lods;
} sl_clip_views_result;

/* The contents of a run of tfrags. */

typedef struct sl_tfrags_query {
    size_t first;
    size_t count;  /* 0, or more than remain: all that remain. */
    bool vertices; /* Also give the triangles' vertices. */
    uint32_t lod;  /* Whose triangles to give, from 0 to 2. */
} sl_tfrags_query;

typedef struct sl_tfrags_result {
    size_t count;
    const float *spheres; /* Four each: the centre and the radius. */
    const float *corners; /* 24 each: eight points. */

    /* The i-th has the triangles from first_triangles[i] up to first_triangles[i + 1]. */
    const uint32_t *first_triangles;
    size_t triangle_count;
    const int32_t *triangles; /* SL_NONE for those of a coarser LOD, which no object holds. */
    const float *vertices;    /* Nine for each triangle, anticlockwise from the front. */

    const uint32_t *triangle_counts; /* Three each: at LOD 0, 1 and 2. */
    const uint8_t *base_only;        /* 1 or 0. */

    /* Laid out as the triangles are. The columns are those of sl_mini_spheres. */
    const uint32_t *first_mini_spheres;
    size_t mini_sphere_count;
    const float *mini_spheres;
    const float *mini_distances;
    const uint8_t *mini_textures;
} sl_tfrags_result;

#endif
