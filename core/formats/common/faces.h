/* Growing meshes out of polygons. Either struct, filled with zeros, is empty. */
#ifndef SL_FACES_H
#define SL_FACES_H

#include "draft.h"
#include "vec3.h"

enum {
    SL_MAX_FACE_CORNERS = 4096 /* A concave face takes time in the square of this. */
};

typedef SL_ARRAY(float) sl_vertices; /* Three for each vertex. */

typedef struct sl_faces {
    SL_ARRAY(uint32_t) indices;
    SL_ARRAY(uint16_t) surfaces;   /* One for each triangle. */
    SL_ARRAY(uint8_t) translucent; /* Up to the last triangle that is. */
} sl_faces;

/* A polygon's plane, seen so that the polygon runs anticlockwise. Dropping an axis, unlike
 * rotating, keeps corners that are in line exactly so. */
typedef struct sl_face_plane {
    const float *vertices;
    int dropped_axis;
    bool mirrored;
} sl_face_plane;

typedef struct sl_face_point {
    double x, y;
} sl_face_point;

sl_face_plane sl_face_plane_of(const float *vertices, const uint32_t *corners, size_t count);

static inline sl_face_point sl_face_flatten(const sl_face_plane *plane, uint32_t vertex) {
    const float *xyz = plane->vertices + 3 * (size_t)vertex;
    double y = xyz[(plane->dropped_axis + 2) % 3];
    return (sl_face_point){xyz[(plane->dropped_axis + 1) % 3], plane->mirrored ? -y : y};
}

/* Positive when a, b, c run anticlockwise. */
static inline double sl_face_turn(sl_face_point a, sl_face_point b, sl_face_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool sl_vertices_add(sl_error *error, sl_vertices *vertices, sl_vec3 vertex);

/* Adds count - 2 triangles with the polygon's winding. They cover a concave polygon exactly, and
 * no corner is left in the middle of a triangle's edge. There are 3 to SL_MAX_FACE_CORNERS. */
void sl_faces_add(sl_error *error, sl_faces *faces, const float *vertices, const uint32_t *corners,
                  size_t count, uint16_t surface);

/* Marks the triangles that were added since there were `first`. */
void sl_faces_mark_translucent(sl_error *error, sl_faces *faces, size_t first);

static inline size_t sl_faces_count(const sl_faces *faces) {
    return faces->indices.count / 3;
}

/* Hands the marks to the draft: one for each triangle, or NULL if none was marked. Call it before
 * sl_faces_keep. */
const uint8_t *sl_faces_keep_translucent(sl_draft *draft, sl_faces *faces);

/* Hands the memory to the draft, and leaves both arguments empty. `surfaces` may be NULL. */
sl_mesh sl_faces_keep(sl_draft *draft, sl_vertices *vertices, sl_faces *faces,
                      const uint16_t **surfaces);

#endif
