/* Finding the triangles of moving objects near a line or in a box. */
#ifndef SL_COLLIDE_OVERLAP_H
#define SL_COLLIDE_OVERLAP_H

#include "update/instance.h"

/* A triangle of the world, or of a moving object as it stands now. */
typedef struct sl_facet {
    sl_triangle triangle;
    const sl_mover *mover; /* NULL for the world's own. */
    int32_t index;         /* In the world; SL_NONE on a box. */
    int32_t box_face;
} sl_facet;

/* The order that settles ties between moving objects' triangles. */
static inline bool sl_facet_precedes(const sl_facet *a, const sl_facet *b) {
    return a->mover != b->mover ? sl_mover_precedes(a->mover, b->mover)
                                : a->index < b->index || a->box_face < b->box_face;
}

static inline int32_t sl_facet_object(const sl_world *world, const sl_facet *facet) {
    return facet->mover ? facet->mover->object : world->triangle_objects[facet->index];
}

static inline int32_t sl_facet_surface(const sl_world *world, const sl_facet *facet) {
    return facet->index == SL_NONE ? facet->mover->state.surface
                                   : world->triangle_surfaces[facet->index];
}

static inline uint32_t sl_facet_flags(const sl_world *world, const sl_facet *facet) {
    return facet->mover ? facet->mover->state.flags
                        : world->description.objects[world->triangle_objects[facet->index]].flags;
}

typedef struct sl_probe {
    sl_box box;
    /* If set, only what may touch this line matters. The box must hold it. */
    const float *from;
    const float *to;
    uint32_t flags; /* A moving object counts if it has any of these flags, and of these layers. */
    uint32_t layers;
    /* Return false to end the search. A mover's triangles come in no fixed order. */
    bool (*visit)(void *context, const sl_facet *facet);
    /* May be NULL. Return true to pass over a moving object. */
    bool (*ignores)(void *context, const sl_mover *mover);
    void *context;
} sl_probe;

/* Visits at least the triangles that touch. Returns false if a visit did. */
bool sl_probe_movers(const sl_world *world, const sl_probe *probe);

#endif
