#include "world/mesh.h"

#include "math/plan.h"

sl_triangle sl_place_triangle_as_wound(const sl_placed_mesh *placed, int32_t triangle) {
    sl_triangle given = sl_mesh_triangle(placed->mesh, triangle);
    sl_triangle result;
    for (int i = 0; i < 3; i++) {
        sl_vec3 vertex = sl_vec3_load(given.vertices[i]);
        if (placed->first_triangle == SL_NONE) {
            /* This form gives a box's corners exactly. */
            const float *min = placed->box.min;
            const float *max = placed->box.max;
            vertex = (sl_vec3){(1 - vertex.x) * min[0] + vertex.x * max[0],
                               (1 - vertex.y) * min[1] + vertex.y * max[1],
                               (1 - vertex.z) * min[2] + vertex.z * max[2]};
        }
        sl_vec3_store(result.vertices[placed->mirrored ? (3 - i) % 3 : i],
                      sl_placement_point(&placed->placement, vertex));
    }
    return result;
}

sl_triangle sl_place_triangle(const sl_placed_mesh *placed, int32_t triangle) {
    sl_triangle result = sl_place_triangle_as_wound(placed, triangle);
    if (placed->flags & SL_OBJECT_TWO_SIDED) {
        sl_triangle_face_up(&result, placed->up);
    }
    return result;
}

void sl_placed_mesh_pose(sl_placed_mesh *placed, sl_vec3 position, const double rotation[4],
                         sl_vec3 scale) {
    placed->placement = sl_placement_from_parts(position, rotation, scale);
    placed->mirrored = scale.x * scale.y * scale.z < 0;
    sl_placed_mesh_move(placed, position);
}

void sl_placed_mesh_move(sl_placed_mesh *placed, sl_vec3 position) {
    bool is_box = placed->first_triangle == SL_NONE;
    double *rows = placed->placement.rows;
    /* Adding 0 turns -0 into 0. */
    rows[3] = position.x + 0.0;
    rows[7] = position.y + 0.0;
    rows[11] = position.z + 0.0;
    placed->bounds = sl_placement_box(&placed->placement, sl_placed_mesh_own_bounds(placed));

    /* The placement's columns are at right angles, so each row of the inverse is a column over its
     * squared length. */
    for (int axis = 0; axis < 3; axis++) {
        sl_vec3 column = {rows[axis], rows[4 + axis], rows[8 + axis]};
        double start = is_box ? placed->box.min[axis] : 0;
        double length = is_box ? placed->box.max[axis] - start : 1;
        double squared = sl_dot(column, column);
        double factor = 1 / (squared * length);
        double *row = &placed->inverse.rows[4 * axis];
        row[0] = column.x * factor;
        row[1] = column.y * factor;
        row[2] = column.z * factor;
        row[3] = -(sl_dot(column, position) + start * squared) * factor;
    }
}

sl_placement sl_placed_mesh_to_world(const sl_placed_mesh *placed) {
    if (placed->first_triangle != SL_NONE) {
        return placed->placement;
    }
    double stretch[12] = {0};
    for (int axis = 0; axis < 3; axis++) {
        stretch[5 * axis] = (double)placed->box.max[axis] - placed->box.min[axis];
        stretch[4 * axis + 3] = placed->box.min[axis];
    }
    return sl_placement_compose(placed->placement.rows, stretch);
}
