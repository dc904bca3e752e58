/* Which faces a collision query sees. */
#ifndef SL_FILTER_H
#define SL_FILTER_H

#include "base/sorted_ids.h"
#include "base/sparse_set.h"
#include "world/context.h"

/* For each item of a batch, an object and a mover that it ignores, such as its own body. */
typedef struct sl_bodies {
    const int32_t *objects; /* Either may be NULL. */
    const uint64_t *movers;
    size_t step; /* 1, or 0 when all items share the first entries. */
} sl_bodies;

typedef struct sl_filter {
    uint32_t flags;  /* An object or mover counts if it has any of these flags, */
    uint32_t layers; /* and any of these layers. */
    /* The portals whose doors count, whatever the flags and layers. NULL for none. */
    const sl_sparse_set *shut_doors;
    const sl_sparse_set *ignored_objects; /* NULL for none. */
    const uint64_t *ignored_movers;       /* Sorted. */
    size_t ignored_mover_count;
    sl_bodies bodies[2];
    bool without_static_mesh; /* In overlaps, for a caller that searches that mesh itself. */
} sl_filter;

/* A shut door has these flags. */
#define SL_DOOR_FLAGS ((uint32_t)SL_OBJECT_BLOCKS_SIGHT | SL_OBJECT_BLOCKS_MOVEMENT)

/* A face that passed a filter. */
typedef struct sl_candidate {
    sl_face face;
    const sl_triangle *triangle; /* In world space. It lasts only as long as the visit. */
    uint32_t flags;
    bool is_crossed; /* By a cast, for sure. False tells nothing. */
} sl_candidate;

/* Returns false to end the search. Candidates come in no fixed order. */
typedef bool sl_visitor(void *data, const sl_candidate *candidate);

/* The bodies of the items from `first` on. */
static inline sl_bodies sl_bodies_from(sl_bodies bodies, size_t first) {
    return (sl_bodies){bodies.objects ? bodies.objects + bodies.step * first : NULL,
                       bodies.movers ? bodies.movers + bodies.step * first : NULL, bodies.step};
}

/* Whether anything but flags and layers can rule out a triangle of the static mesh. */
static inline bool sl_filter_skips_objects(const sl_filter *filter, const sl_state *state) {
    return filter->ignored_objects || filter->bodies[0].objects || filter->bodies[1].objects ||
           sl_any_object_has_moved(state);
}

static inline bool sl_filter_ignores_object(const sl_filter *filter, size_t item, int32_t object) {
    bool ignored =
        filter->ignored_objects && sl_sparse_set_has(filter->ignored_objects, (uint32_t)object);
    for (const sl_bodies *own = filter->bodies; own < filter->bodies + 2; own++) {
        ignored |= own->objects && own->objects[own->step * item] == object;
    }
    return ignored;
}

/* For a placed mesh that is not flattened. */
static inline bool sl_filter_accepts_mesh(const sl_context *context, const sl_filter *filter,
                                          size_t item, const sl_placed_mesh *placed) {
    uint32_t flags = placed->flags | (placed->opaque ? SL_OBJECT_OPAQUE : 0U);
    if (!(flags & filter->flags) || !(placed->layers & filter->layers)) {
        return false;
    }
    if (placed->kind == SL_PLACED_FIXED && (flags & SL_OBJECT_MOVABLE) &&
        sl_mover_set_find(&context->state->movers, placed->object, 0) != SL_NONE) {
        return false;
    }
    if (placed->kind != SL_PLACED_MOVER) {
        return !sl_filter_ignores_object(filter, item, placed->object);
    }
    bool ignored = sl_ids_hold(filter->ignored_movers, filter->ignored_mover_count, placed->id);
    for (const sl_bodies *own = filter->bodies; own < filter->bodies + 2; own++) {
        ignored |= own->movers && own->movers[own->step * item] == placed->id;
    }
    return !ignored;
}

/* Whether one of a flattened mesh's trees may hold a face that the filter accepts. */
static inline bool sl_filter_needs_tree(const sl_context *context, const sl_filter *filter,
                                        const sl_placed_mesh *placed, int tree) {
    return !(filter->without_static_mesh && placed->kind == SL_PLACED_STATIC) &&
           (placed->mesh->trees[tree].layers &
            (placed->kind == SL_PLACED_DOORS ? UINT32_MAX : filter->layers)) &&
           (tree == SL_SIGHT_TREE || (context->world->other_tree_flags & filter->flags));
}

/* Whether a fixed mesh may pass the filter. */
static inline bool sl_filter_needs_fixed(const sl_context *context, const sl_filter *filter) {
    return context->world->fixed.flags & filter->flags;
}

/* Whether anything besides the static mesh may. */
static inline bool sl_filter_needs_rest(const sl_context *context, const sl_filter *filter) {
    return filter->shut_doors || sl_has_colliding_movers(context->state) ||
           sl_filter_needs_fixed(context, filter);
}

/* For a face of a flattened mesh: its flags if the filter accepts it, and otherwise 0. */
static inline uint32_t sl_filter_face(const sl_context *context, const sl_filter *filter,
                                      size_t item, sl_face face) {
    int32_t owner = face.placed->mesh->owners[face.triangle];
    if (face.placed->kind == SL_PLACED_DOORS) {
        return filter->shut_doors && sl_sparse_set_has(filter->shut_doors, (uint32_t)owner)
                   ? SL_DOOR_FLAGS
                   : 0;
    }
    const sl_object_info *info = &context->world->description.objects[owner];
    bool accepted = (info->flags & filter->flags) && (info->layers & filter->layers) &&
                    !sl_object_has_moved(context->state, info, owner) &&
                    !sl_filter_ignores_object(filter, item, owner);
    return accepted ? info->flags : 0;
}

#endif
