/* The faces near each of a batch of small boxes, as pairs of a box and a face. The boxes go down
 * the static mesh's trees together, a level at a time, so that no branch depends on one test. */
#ifndef SL_COLLIDE_PAIRS_H
#define SL_COLLIDE_PAIRS_H

#include "collide/filter.h"
#include "math/kernel.h"

enum {
    SL_PAIR_BOXES = 32,
    SL_PAIRS_FOR_A_BOX = 80, /* With its nodes and leaves. A box that has more is given up. */
    SL_MAX_OTHER_PAIRS = 1024,
    /* A row's last entries are read and written a vector at a time. */
    SL_MAX_FACE_PAIRS = SL_PAIR_BOXES * SL_PAIRS_FOR_A_BOX + SL_MAX_OTHER_PAIRS + 2 * SL_BVH_WIDTH,
};

typedef struct sl_face_pairs {
    uint32_t given_up; /* A bit for each box whose pairs are incomplete. */
    /* The static mesh's come first, and have not passed the filter yet. */
    uint32_t count, static_count;
    uint32_t boxes[SL_MAX_FACE_PAIRS];
    uint32_t items[SL_MAX_FACE_PAIRS]; /* Static triangles, and then indices into `others`. */
    const float *vertices[SL_MAX_FACE_PAIRS];
    sl_candidate others[SL_MAX_OTHER_PAIRS];
    sl_triangle other_triangles[SL_MAX_OTHER_PAIRS];
    uint32_t nodes[SL_MAX_FACE_PAIRS], children[SL_MAX_FACE_PAIRS], leaves[SL_MAX_FACE_PAIRS];
    uint16_t touched[SL_MAX_FACE_PAIRS]; /* For each node or leaf, a bit for each child. */
} sl_face_pairs;

/* Finds at least the faces that touch each box that is not already given up. Box i has the bodies
 * of the filter's item i. */
typedef void sl_pairs_kernel(const sl_context *context, const sl_filter *filter,
                             const sl_box *boxes, uint32_t count, sl_face_pairs *found);

SL_DECLARE_KERNEL(sl_pairs_kernel, sl_find_pairs);

/* Its flags are 0 if the filter refuses it. */
static inline sl_candidate sl_pair_face(const sl_context *context, const sl_filter *filter,
                                        const sl_face_pairs *found, uint32_t pair) {
    uint32_t item = found->items[pair];
    if (pair >= found->static_count) {
        return found->others[item];
    }
    sl_face face = sl_static_face(context->world, (int32_t)item);
    return (sl_candidate){face, &context->world->mesh.triangles[item],
                          .flags = sl_filter_face(context, filter, found->boxes[pair], face)};
}

#endif
