#include "world/mover.h"

sl_box sl_mover_place_box(const sl_mover *mover, const sl_box *box) {
    /* Every step of placing a point is monotonic, so extreme corners give the exact bounds. */
    sl_box placed;
    for (int row = 0; row < 3; row++) {
        const double *factors = &mover->placement.rows[4 * row];
        double low = 0;
        double high = 0;
        for (int axis = 0; axis < 3; axis++) {
            low += sl_min(factors[axis] * box->min[axis], factors[axis] * box->max[axis]);
            high += sl_max(factors[axis] * box->min[axis], factors[axis] * box->max[axis]);
        }
        placed.min[row] = (float)(low + factors[3]) + 0.0F;
        placed.max[row] = (float)(high + factors[3]) + 0.0F;
    }
    return placed;
}

bool sl_mover_pose(sl_mover *mover) {
    const sl_mover_state *state = &mover->state;
    const float *given = state->rotation;
    double length =
        sqrt(sl_dot(sl_vec3_load(given), sl_vec3_load(given)) + (double)given[3] * given[3]);
    bool valid = length > 0 && isfinite(length) && sl_point_is_valid(state->position) &&
                 sl_point_is_valid(state->scale) && sl_point_is_valid(state->box.min) &&
                 sl_point_is_valid(state->box.max) && sl_boxes_touch(&state->box, &state->box);
    if (!valid) {
        return false;
    }
    const double rotation[4] = {given[0] / length, given[1] / length, given[2] / length,
                                given[3] / length};
    sl_vec3 scale = sl_vec3_load(state->scale);
    mover->placement = sl_placement_from_parts(sl_vec3_load(state->position), rotation, scale);
    mover->mirrored = scale.x * scale.y * scale.z < 0;
    mover->bounds = sl_mover_place_box(
        mover, state->mesh == SL_NONE ? &state->box : &mover->mesh_tree.nodes[0].box);
    return sl_box_size(&mover->bounds) <= SL_MAX_COORDINATE;
}

sl_triangle sl_mover_place_triangle(const sl_mover *mover, const sl_triangle *triangle) {
    sl_triangle placed;
    for (int i = 0; i < 3; i++) {
        sl_vec3_store(placed.vertices[mover->mirrored ? (3 - i) % 3 : i],
                      sl_placement_point(&mover->placement, sl_vec3_load(triangle->vertices[i])));
    }
    return placed;
}

void sl_mover_box_triangles(const sl_mover *mover, sl_triangle triangles[SL_BOX_TRIANGLES]) {
    float corners[8][3];
    for (int i = 0; i < 8; i++) {
        sl_vec3_store(corners[i],
                      sl_placement_point(&mover->placement, sl_box_corner(&mover->state.box, i)));
    }
    for (int i = 0; i < SL_BOX_TRIANGLES; i++) {
        for (int j = 0; j < 3; j++) {
            int corner = sl_box_face_corner(i / 2, j == 0 ? 0 : j + i % 2);
            memcpy(triangles[i].vertices[mover->mirrored ? (3 - j) % 3 : j], corners[corner],
                   sizeof corners[corner]);
        }
    }
}
