/* The parts of a Quake 3 map (IBSP 46) that a world needs, with every index checked. */
#ifndef SL_Q3_MAP_H
#define SL_Q3_MAP_H

#include "common/draft.h"
#include "common/input.h"
#include "vec3.h"

enum {
    SL_Q3_MAX_FILE_MEBIBYTES = 512,
    SL_Q3_MAX_COORDINATE = 1 << 18, /* Twice the game's own limit. */
    SL_Q3_MAX_BRUSH_SIDES = 256,
    SL_Q3_MAX_DEPTH = 240, /* Of the node tree. Real maps reach about 100. */

    SL_Q3_CONTENTS_SOLID = 0x1,
    SL_Q3_CONTENTS_LAVA = 0x8,
    SL_Q3_CONTENTS_SLIME = 0x10,
    SL_Q3_CONTENTS_WATER = 0x20,
    SL_Q3_CONTENTS_PLAYER_CLIP = 0x10000,
    SL_Q3_CONTENTS_TRANSLUCENT = 0x20000000,
    SL_Q3_SURFACE_SKY = 0x4,
    SL_Q3_SURFACE_NODRAW = 0x80,
    SL_Q3_SURFACE_ALPHA_SHADOW = 0x10000,
};

typedef struct sl_q3_run {
    uint32_t first;
    uint32_t count;
} sl_q3_run;

typedef struct sl_q3_shader {
    char name[65];
    uint32_t surface_flags;
    uint32_t contents;
    bool see_through; /* It is drawn, and does not hide what is behind it. */
} sl_q3_shader;

typedef struct sl_q3_node {
    uint32_t plane;
    int32_t children[2]; /* Front, back. A later node, or else the leaf -1 - child. */
} sl_q3_node;

typedef struct sl_q3_side {
    uint32_t plane;
    uint32_t shader;
} sl_q3_side;

typedef struct sl_q3_brush {
    sl_q3_run sides;
    uint32_t shader;
} sl_q3_brush;

typedef struct sl_q3_face {
    uint32_t shader;
    uint32_t first_vertex;
    uint32_t width; /* In control points. 0 unless the face is a patch. */
    uint32_t height;
} sl_q3_face;

typedef struct sl_q3_model {
    sl_vec3 size; /* Of its box. */
    sl_q3_run faces;
    sl_q3_run brushes;
} sl_q3_model;

typedef struct sl_q3_map {
    sl_draft *draft;
    sl_bytes file;
    sl_pool pool;
    uint64_t steps_left;

    sl_q3_run entity_text; /* In the file's bytes. */
    sl_q3_shader *shaders;
    size_t shader_count;
    sl_plane *planes;
    size_t plane_count;
    sl_q3_node *nodes;
    size_t node_count;
    sl_vec3 min, max;       /* The root's box. */
    int32_t *leaf_clusters; /* Negative for an opaque leaf. */
    size_t leaf_count;
    sl_q3_side *sides;
    size_t side_count;
    sl_q3_brush *brushes;
    size_t brush_count;
    sl_vec3 *vertices;
    size_t vertex_count;
    sl_q3_face *faces;
    size_t face_count;
    sl_q3_model *models;
    size_t model_count;
} sl_q3_map;

/* Reads draft->path. Free the map whether or not that succeeds. */
bool sl_q3_map_load(sl_q3_map *map, sl_draft *draft, sl_bytes file);

void sl_q3_map_free(sl_q3_map *map);

/* Zeroed memory that lasts as long as the map, or NULL after reporting that it ran out. */
void *sl_q3_allocate(sl_q3_map *map, size_t count, size_t item_bytes);

/* Records can share runs, so a small file can describe any amount of geometry. Work is therefore
 * counted, about a step for each polygon tested, against an allowance for each byte of the file.
 * False once that is spent, or after any other failure. */
bool sl_q3_spend(sl_q3_map *map, uint64_t steps);

/* Reads a map that is in memory, and frees the bytes. */
void sl_q3_read_bytes(sl_draft *draft, sl_bytes file);

#endif
