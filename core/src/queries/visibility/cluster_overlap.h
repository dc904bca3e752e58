/* Whether triangles and boxes overlap clusters, or stick out of them all, within the tolerance. */
#ifndef SL_QUERIES_VISIBILITY_CLUSTER_OVERLAP_H
#define SL_QUERIES_VISIBILITY_CLUSTER_OVERLAP_H

#include "array.h"
#include "world/world.h"

enum {
    /* A piece with more corners is taken to overlap, and to stick out. Both only show more. */
    SL_PIECE_CORNERS = 32
};

/* A convex polygon, which may have no area. */
typedef struct sl_piece {
    size_t count;
    sl_vec3 corners[SL_PIECE_CORNERS];
} sl_piece;

typedef struct sl_pieces {
    sl_piece *items;
    size_t count;
    size_t capacity;
    bool out_of_memory;
} sl_pieces;

void sl_piece_from_triangle(sl_piece *piece, const sl_triangle *triangle);

/* Faces run from 0 to 5. */
void sl_piece_from_box_face(sl_piece *piece, const sl_box *box, int face);

bool sl_piece_overlaps(const sl_piece *piece, const sl_volume_shape *volume);

bool sl_box_overlaps(const sl_box *box, const sl_volume_shape *volume);

/* Whether part of the piece is in no cluster of the system. `pending` is working memory; should it
 * run out, the answer is true. */
bool sl_piece_sticks_out(const sl_piece *piece, const sl_world *world, int32_t system,
                         sl_pieces *pending);

/* The same for a box's faces, against the volumes listed. */
bool sl_box_sticks_out(const sl_box *box, const sl_volume_shape *const *volumes, size_t count,
                       sl_pieces *pending);

#endif
