/* What a face's number stands for. The numbering is in solids.h. */
#ifndef SL_QUERIES_CHARACTER_FACES_H
#define SL_QUERIES_CHARACTER_FACES_H

#include "queries/character/solids.h"
#include "queries/identity.h"

/* NULL unless the face is a moving object's. */
static inline const sl_facet *sl_face_facet(const sl_world *world, const sl_scratch *scratch,
                                            int32_t face) {
    int32_t own = (int32_t)world->description.triangle_count;
    return face >= own ? &scratch->facets.items[face - own] : NULL;
}

static inline const sl_triangle *sl_face_triangle(const sl_world *world, const sl_scratch *scratch,
                                                  int32_t face) {
    return face < 0 ? &world->solids->door_triangles[SL_FIRST_DOOR_FACE - face]
                    : sl_scratch_triangle(world, scratch, face);
}

/* The order that settles ties. */
static inline bool sl_face_precedes(const sl_world *world, const sl_scratch *scratch, int32_t a,
                                    int32_t b) {
    const sl_facet *first = sl_face_facet(world, scratch, a);
    const sl_facet *second = sl_face_facet(world, scratch, b);
    return first && second ? sl_facet_precedes(first, second) : a < b;
}

typedef struct sl_face_identity {
    int32_t object, triangle, surface, door;
    uint64_t mover;
} sl_face_identity;

static inline sl_face_identity sl_face_identify(const sl_world *world, const sl_scratch *scratch,
                                                int32_t face) {
    const sl_facet *facet = sl_face_facet(world, scratch, face);
    if (facet) {
        return (sl_face_identity){sl_facet_object(world, facet), facet->index,
                                  sl_facet_surface(world, facet), SL_NONE, facet->mover->id};
    }
    if (face >= 0) {
        return (sl_face_identity){world->triangle_objects[face], face,
                                  world->triangle_surfaces[face], SL_NONE, 0};
    }
    int32_t door =
        face == SL_NONE ? SL_NONE : world->solids->door_portals[SL_FIRST_DOOR_FACE - face];
    return (sl_face_identity){SL_NONE, SL_NONE, SL_NONE, door, 0};
}

/* NULL for a column that is not wanted. */
static inline void *sl_columns_take_if(sl_columns *columns, bool wanted, size_t count,
                                       size_t item_bytes) {
    return wanted ? sl_columns_take(columns, count, item_bytes) : NULL;
}

/* The columns that say what each item stands on. */
typedef struct sl_face_columns {
    int32_t *objects;
    int32_t *triangles;
    int32_t *surfaces;
    uint64_t *movers; /* NULL unless the instance has any. */
} sl_face_columns;

static inline sl_face_columns sl_face_columns_take(const sl_world *world, sl_columns *columns,
                                                   size_t count) {
    sl_face_columns taken;
    taken.objects = sl_columns_take(columns, count, sizeof(int32_t));
    taken.triangles = sl_columns_take(columns, count, sizeof(int32_t));
    taken.surfaces = sl_columns_take(columns, count, sizeof(int32_t));
    taken.movers =
        sl_has_mover_ids(world) ? sl_columns_take(columns, count, sizeof(uint64_t)) : NULL;
    return taken;
}

static inline void sl_face_columns_set(const sl_face_columns *columns, size_t item,
                                       sl_face_identity identity) {
    columns->objects[item] = identity.object;
    columns->triangles[item] = identity.triangle;
    columns->surfaces[item] = identity.surface;
    if (columns->movers) {
        columns->movers[item] = identity.mover;
    }
}

#endif
