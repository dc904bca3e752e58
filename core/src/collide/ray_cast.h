/* One segment, with a visit to each face that it may meet. */
#ifndef SL_COLLIDE_RAY_CAST_H
#define SL_COLLIDE_RAY_CAST_H

#include "collide/filter.h"
#include "math/kernel.h"

typedef struct sl_ray_cast {
    const sl_context *context;
    const sl_filter *filter;
    size_t item;            /* Whose bodies are ignored. */
    const float *from, *to; /* Within twice SL_MAX_COORDINATE. */
    float fraction;         /* Nothing beyond it matters. A visit may lower it. */
    sl_visitor *visit;
    void *data;
} sl_ray_cast;

/* Visits at least the faces that the segment comes within rounding of: if asked, those of the
 * objects as loaded and of the doors, and then those of the meshes in the tree. */
typedef void sl_ray_kernel(sl_ray_cast *cast, bool loaded, sl_placed_tree meshes);

/* The same for one mesh that is not flattened, whatever the filter. False if a visit ended it. */
typedef bool sl_mesh_ray_kernel(sl_ray_cast *cast, const sl_placed_mesh *placed);

/* The same for the fixed meshes, and one or more casts that have the same context. */
typedef void sl_shared_kernel(sl_ray_cast *casts, size_t count);

SL_DECLARE_KERNEL(sl_ray_kernel, sl_cast_ray);
SL_DECLARE_KERNEL(sl_mesh_ray_kernel, sl_cast_mesh);
SL_DECLARE_KERNEL(sl_shared_kernel, sl_cast_shared);

enum {
    SL_RAY_BATCH = 256 /* Enough casts to keep sl_cast_rays busy. */
};

/* Runs each cast against the meshes in a tree. */
static inline void sl_cast_rays(const sl_context *context, sl_ray_cast *casts, size_t count,
                                sl_placed_tree meshes) {
    sl_scratch *scratch = context->scratch;
    if (count > 0 && meshes.nodes == context->world->fixed.tree) {
        SL_KERNEL(scratch->path, sl_cast_shared)(casts, count);
        return;
    }
    for (size_t i = 0; i < count && !sl_work_is_stopped(&scratch->work); i++) {
        SL_KERNEL(scratch->path, sl_cast_ray)(&casts[i], false, meshes);
    }
}

/* For the kernels: visits those of a leaf's triangles that have a bit set. */
static inline bool sl_visit_placed_triangles(sl_ray_cast *cast, const sl_placed_mesh *placed,
                                             const sl_triangle_leaf *leaf, uint32_t chosen) {
    /* Placing and testing a triangle takes as long as several steps. */
    bool going =
        sl_work_add(&cast->context->scratch->work, 1 + 8 * (uint64_t)__builtin_popcount(chosen));
    for (; going && chosen != 0; chosen &= chosen - 1) {
        sl_face face = {placed, (int32_t)leaf->triangles[__builtin_ctz(chosen)]};
        sl_triangle triangle = sl_place_triangle(placed, face.triangle);
        going = cast->visit(cast->data, &(sl_candidate){face, &triangle, placed->flags, false});
    }
    return going;
}

#endif
