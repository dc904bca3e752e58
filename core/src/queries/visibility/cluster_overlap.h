/* Whether triangles and boxes overlap clusters, or stick out of them all, within the tolerance. */
#ifndef SL_QUERIES_VISIBILITY_CLUSTER_OVERLAP_H
#define SL_QUERIES_VISIBILITY_CLUSTER_OVERLAP_H

#include "array.h"
#include "base/work.h"
#include "world/world.h"

enum {
    /* With this many, a polygon is taken to overlap and to stick out, which only shows more. */
    SL_CONVEX_POLYGON_CORNERS = 32
};

/* It may have no area. */
typedef struct sl_convex_polygon {
    size_t count;
    sl_vec3 corners[SL_CONVEX_POLYGON_CORNERS];
} sl_convex_polygon;

typedef struct sl_polygon_stack {
    sl_convex_polygon *items;
    size_t count;
    size_t capacity;
    bool out_of_memory;
} sl_polygon_stack;

void sl_convex_polygon_from_triangle(sl_convex_polygon *polygon, const sl_triangle *triangle);

/* Faces run from 0 to 5. */
void sl_convex_polygon_from_box_face(sl_convex_polygon *polygon, const sl_box *box, int face);

bool sl_convex_polygon_overlaps(const sl_convex_polygon *polygon, const sl_polyhedron *polyhedron);

bool sl_box_overlaps(const sl_box *box, const sl_polyhedron *polyhedron);

/* Whether part of the polygon is in no cluster of the system. `pending` is working memory; if it
 * runs out, or the call is stopped, the answer is true. */
bool sl_convex_polygon_sticks_out(const sl_convex_polygon *polygon, const sl_world_data *world,
                                  int32_t system, sl_polygon_stack *pending, sl_work *work);

/* The same for a box's faces, against the polyhedra listed. */
bool sl_box_sticks_out(const sl_box *box, const sl_polyhedron *const *polyhedra, size_t count,
                       sl_polygon_stack *pending, sl_work *work);

#endif
