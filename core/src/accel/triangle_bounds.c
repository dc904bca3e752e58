#include "accel/triangle_bounds.h"

enum {
    MAX_RANGES = 64,
    LEAST_GRAIN = 1 << 16,
};

typedef struct bounds_job {
    const sl_triangle *triangles;
    const uint32_t *chosen;
    size_t grain;
    sl_box *boxes; /* By range. */
} bounds_job;

static bool bound_range(void *context, size_t first, size_t end) {
    const bounds_job *job = context;
    sl_box bounds = sl_box_empty();
    for (size_t i = first; i < end; i++) {
        sl_box box = sl_triangle_box(&job->triangles[job->chosen ? job->chosen[i] : i]);
        sl_box_add_box(&bounds, &box);
    }
    job->boxes[first / job->grain] = bounds;
    return true;
}

sl_box sl_bounds_of_triangles(sl_team *team, const sl_triangle *triangles, const uint32_t *chosen,
                              size_t count) {
    sl_box boxes[MAX_RANGES];
    bounds_job job = {triangles, chosen, count / MAX_RANGES + LEAST_GRAIN, boxes};
    sl_parallel_for(team, count, job.grain, bound_range, &job);
    sl_box bounds = sl_box_empty();
    for (size_t i = 0; i * job.grain < count; i++) {
        sl_box_add_box(&bounds, &boxes[i]);
    }
    return bounds;
}
