/* The points along a walker's way. */
#include "queries/character/walker.h"

static bool lies_between(sl_vec3 point, sl_vec3 from, sl_vec3 to, double margin) {
    sl_vec3 way = sl_sub(to, from);
    sl_vec3 offset = sl_sub(point, from);
    double squared = sl_dot(way, way);
    double part = squared > 0 ? sl_min(sl_max(sl_dot(offset, way) / squared, 0), 1) : 0;
    return sl_length(sl_sub(offset, sl_scale(way, part))) <= margin;
}

void sl_walker_add_path_point(sl_walker *walker, const float point[3]) {
    sl_walk_workspace *workspace = walker->workspace;
    if (!walker->query->paths) {
        return;
    }
    if (!SL_RESERVE(workspace->points, workspace->points.count + 3)) {
        walker->out_of_memory = true;
        return;
    }
    float *end = workspace->points.items + workspace->points.count;
    size_t count = workspace->points.count / 3 - walker->first_point;
    /* The new point replaces the last one if that lies on the straight way to it. */
    bool replaces = false;
    if (count > 0) {
        sl_vec3 last = sl_vec3_load(end - 3);
        replaces = count == 1 ? sl_length(sl_sub(last, sl_vec3_load(point))) <= walker->skin / 8
                              : lies_between(last, sl_vec3_load(end - 6), sl_vec3_load(point),
                                             walker->skin / 2);
    }
    memcpy(replaces ? end - 3 : end, point, 3 * sizeof *point);
    workspace->points.count += replaces ? 0 : 3;
}
