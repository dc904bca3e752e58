/* A scene's geometry in the world's space, exactly as the core places it. */
#ifndef SL_PLACED_H
#define SL_PLACED_H

#include "height_field.h"
#include "math/placement.h"

#include <sightline/scene.h>

static inline sl_placement sl_placement_in_world(const sl_scene *scene, int32_t system,
                                                 const double *own) {
    bool declared = system >= 0 && (size_t)system < scene->system_count;
    return sl_placement_compose(declared ? scene->systems[system].placement : NULL, own);
}

/* Whether the placed mesh's corners run clockwise from the front. */
static inline bool sl_mesh_is_reversed(const sl_mesh *mesh, const sl_placement *placement) {
    return mesh->clockwise != (sl_placement_determinant(placement) < 0);
}

/* The vertex at a triangle's corner, counted anticlockwise from the front. */
static inline size_t sl_mesh_corner(const sl_mesh *mesh, size_t triangle, size_t corner,
                                    bool reversed) {
    size_t at = 3 * triangle + (reversed ? (3 - corner) % 3 : corner);
    return mesh->indices ? mesh->indices[at] : at;
}

static inline sl_vec3 sl_mesh_point(const sl_mesh *mesh, const sl_placement *placement,
                                    size_t vertex) {
    return sl_placement_point(placement, sl_vec3_load(mesh->vertices + 3 * vertex));
}

#endif
