/* The overlap query of walk and snap: the faces of the world, of shut doors and of moving objects
 * that may touch a box. It is inline so that each caller's visitor is compiled into its loop. */
#ifndef SL_QUERIES_CHARACTER_OVERLAP_H
#define SL_QUERIES_CHARACTER_OVERLAP_H

#include "queries/character/faces.h"
#include "queries/lists.h"

/* A moving object that has the walker or the snapped point inside it. */
typedef struct sl_enclosure {
    const sl_mover *mover;
    sl_vec3 inside;
    double tolerance;
} sl_enclosure;

typedef SL_ARRAY(sl_enclosure) sl_enclosures;

/* Which faces count. */
typedef struct sl_face_filter {
    const sl_world *world;
    sl_scratch *scratch; /* Has the set of shut doors. */
    uint32_t layers;
    const sl_sparse_set *ignored_objects; /* These three may be NULL. */
    const sl_ids *ignored_movers;         /* Ascending. */
    const uint64_t *body_mover;
    int32_t body_object;
    sl_enclosures *enclosures; /* Their faces do not block the way out. */
} sl_face_filter;

/* Good only during the visit. */
typedef struct sl_face {
    const sl_triangle *triangle;
    uint32_t flags;
    int32_t surface;       /* May be SL_NONE. */
    int32_t number;        /* As in solids.h. A moving object's has none until it is kept. */
    const sl_facet *facet; /* NULL unless it is a moving object's. */
} sl_face;

/* Returns false to end the query. */
typedef bool sl_face_visitor(void *context, const sl_face *face);

typedef struct sl_overlap {
    sl_box box;

    uint32_t flags; /* A face counts if it has any of these. */
    void *context;
    uint64_t *work; /* Is added to. */
} sl_overlap;

/* Gives the face a number that lasts until scratch->facets is emptied. False when memory ran out.
 */
static inline bool sl_face_keep(const sl_face_filter *filter, const sl_face *face,
                                int32_t *number) {
    sl_scratch *scratch = filter->scratch;
    *number = face->facet
                  ? (int32_t)(filter->world->description.triangle_count + scratch->facets.count)
                  : face->number;
    return !face->facet || SL_PUSH(scratch->facets, *face->facet);
}

static inline bool sl_filter_ignores_object(const sl_face_filter *filter, int32_t object) {
    return object == filter->body_object ||
           (filter->ignored_objects &&
            sl_sparse_set_has(filter->ignored_objects, (uint32_t)object));
}

/* Looks up one of the numbers in the world's tree. Its flags are 0 if it does not count. */
static inline sl_face sl_static_face(const sl_face_filter *filter, int32_t number) {
    const sl_world *world = filter->world;
    if (number < 0) {
        int32_t door = SL_FIRST_DOOR_FACE - number;
        bool shut =
            sl_sparse_set_has(&filter->scratch->shut, (uint32_t)world->solids->door_portals[door]);
        return (sl_face){&world->solids->door_triangles[door], shut ? SL_OBJECT_BLOCKS_MOVEMENT : 0,
                         SL_NONE, number, NULL};
    }
    int32_t object = world->triangle_objects[number];
    const sl_object_info *info = &world->description.objects[object];
    bool counts = (info->layers & filter->layers) && !sl_object_has_left(world, object) &&
                  !sl_filter_ignores_object(filter, object);
    return (sl_face){&world->triangles[number], counts ? info->flags : 0,
                     world->triangle_surfaces[number], number, NULL};
}

/* The fourth lane of the bounds must be infinite. */
static inline bool sl_triangle_touches_bounds(const sl_triangle *triangle, sl_quad min,
                                              sl_quad max) {
    const float *numbers = (const float *)triangle;
    sl_quad a;
    sl_quad b;
    sl_quad c;
    memcpy(&a, numbers, sizeof a);
    memcpy(&b, numbers + 3, sizeof b);
    memcpy(&c, numbers + 5, sizeof c);
    c = __builtin_shufflevector(c, c, 1, 2, 3, 3);
    sl_quad_mask apart = ((a < min) & (b < min) & (c < min)) | ((a > max) & (b > max) & (c > max));
    uint64_t halves[2];
    memcpy(halves, &apart, sizeof halves);
    return (halves[0] | halves[1]) == 0;
}

/* These two return false if a visit did. */

bool sl_overlap_movers(const sl_face_filter *filter, const sl_overlap *overlap,
                       sl_face_visitor *visit);

/* With a segment, which may be NULL, faces that are far from it may be left out. */
__attribute__((always_inline)) static inline bool sl_overlap_faces(const sl_face_filter *filter,
                                                                   const sl_overlap *overlap,
                                                                   const sl_thick_segment *segment,
                                                                   sl_face_visitor *visit) {
    const sl_world *world = filter->world;
    const sl_triangle *triangles = world->triangles;
    sl_solids_search search;
    sl_solids_begin(&search, world->solids, overlap->box);
    sl_quad min = {search.box.min[0], search.box.min[1], search.box.min[2], -INFINITY};
    sl_quad max = {search.box.max[0], search.box.max[1], search.box.max[2], INFINITY};
    for (sl_solids_run run; (run = sl_solids_next(&search, segment, overlap->work)).count > 0;) {
        for (uint32_t i = 0; i < run.count; i++) {
            int32_t number = run.faces[i];
            if (number >= 0 && !sl_triangle_touches_bounds(&triangles[number], min, max)) {
                continue;
            }
            sl_face face = sl_static_face(filter, number);
            if ((face.flags & overlap->flags) && !visit(overlap->context, &face)) {
                return false;
            }
        }
    }
    return !sl_has_solid_movers(world) || sl_overlap_movers(filter, overlap, visit);
}

/* Sets the filter's enclosures to the moving objects that hold some of the upright segment from
 * `low` to `high` over a point in plan. False when memory ran out. */
bool sl_find_enclosures(const sl_face_filter *filter, sl_vec3 point, double low, double high,
                        uint64_t *work);

#endif
