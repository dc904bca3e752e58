/* A model's collision geometry: its brushes and patches, as triangles sorted by layer. */
#ifndef SL_Q3_MODEL_H
#define SL_Q3_MODEL_H

#include "common/faces.h"
#include "map.h"

/* The bits of a map's layers. */
typedef enum sl_q3_layer {
    SL_Q3_SOLID = 0,
    SL_Q3_TRANSLUCENT,
    SL_Q3_SKY,
    SL_Q3_CLIP,
    SL_Q3_ITEM,
    SL_Q3_SPAWN,
    SL_Q3_WEAPON_CLIP,
    SL_Q3_LAYER_COUNT,
} sl_q3_layer;

enum {
    /* What a stored triangle costs, so that the allowance of work bounds memory too. */
    SL_Q3_STEPS_PER_TRIANGLE = 32
};

/* The columns of an sl_brushes. */
typedef struct sl_q3_brush_list {
    SL_ARRAY(sl_box) bounds;
    SL_ARRAY(uint32_t) plane_counts;
    SL_ARRAY(sl_plane) planes;
} sl_q3_brush_list;

typedef struct sl_q3_geometry {
    sl_vertices vertices;
    sl_q3_brush_list brushes[SL_Q3_LAYER_COUNT];
    sl_faces faces[SL_Q3_LAYER_COUNT];
} sl_q3_geometry;

/* False for water, triggers and the like, which stop nothing. */
static inline bool sl_q3_collides(const sl_q3_shader *shader) {
    return shader->contents & (SL_Q3_CONTENTS_SOLID | SL_Q3_CONTENTS_PLAYER_CLIP);
}

static inline sl_q3_layer sl_q3_layer_of(uint32_t contents, bool sky, bool drawn) {
    if (!(contents & SL_Q3_CONTENTS_SOLID)) {
        return SL_Q3_CLIP;
    }
    if (sky) {
        return SL_Q3_SKY;
    }
    if (contents & SL_Q3_CONTENTS_TRANSLUCENT) {
        return drawn ? SL_Q3_TRANSLUCENT : SL_Q3_WEAPON_CLIP;
    }
    return SL_Q3_SOLID;
}

void sl_q3_add_brushes(sl_q3_map *map, sl_q3_geometry *geometry, sl_q3_run brushes);

/* Adds every face of one brush, whatever it is made of. */
void sl_q3_add_hull(sl_q3_map *map, sl_vertices *vertices, sl_faces *faces,
                    const sl_q3_brush *brush);

void sl_q3_add_patches(sl_q3_map *map, sl_q3_geometry *geometry, sl_q3_run faces);

#endif
