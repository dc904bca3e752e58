#include "queries/projection.h"

#include "fail.h"

/* Directions whose angle has a smaller sine count as parallel: floats cannot tell them apart. */
static const double parallel_sine = 0x1p-22;

static sl_status check_eye(sl_vec3 eye, sl_error *error) {
    if (!isfinite(eye.x + eye.y + eye.z) || sl_largest_coordinate(eye) > SL_MAX_COORDINATE) {
        return SL_FAIL(error, SL_INVALID,
                       "the camera's eye, (%g, %g, %g), must be finite and within 2^30", eye.x,
                       eye.y, eye.z);
    }
    return SL_OK;
}

static sl_status find_right(const sl_camera *camera, sl_axis world_up, sl_vec3 forward,
                            sl_vec3 *right, sl_error *error) {
    sl_vec3 up = sl_vec3_load(camera->up);
    if (!isfinite(sl_length(up))) {
        return SL_FAIL(error, SL_INVALID, "the camera's up must be finite");
    }
    bool stated = sl_length(up) > 0;
    up = stated ? sl_normalize(up) : (sl_vec3){0, world_up == SL_AXIS_Y, world_up == SL_AXIS_Z};
    sl_vec3 side = sl_cross(forward, up);
    bool parallel = sl_length(side) < parallel_sine;
    if (parallel && stated) {
        return SL_FAIL(error, SL_INVALID,
                       "the camera's up is parallel to its forward; give another, or leave it out");
    }
    *right = parallel ? sl_perpendicular(forward) : sl_normalize(side);
    return SL_OK;
}

static sl_status from_perspective(sl_projection *projection, const sl_camera *camera, sl_axis up,
                                  sl_error *error) {
    double fov = camera->fov_degrees.set ? camera->fov_degrees.value : 90;
    double aspect = camera->aspect.set ? camera->aspect.value : 16.0 / 9;
    double near = camera->near_distance;
    double far = camera->far_distance.set ? camera->far_distance.value : INFINITY;
    double length = sl_length(sl_vec3_load(camera->forward));
    if (!(length > 0 && isfinite(length))) {
        return SL_FAIL(error, SL_INVALID, "the camera's forward must be finite and not zero");
    }
    if (!(fov > 0 && fov < 180)) {
        return SL_FAIL(error, SL_INVALID,
                       "the field of view is %g; it must be between 0 and 180 degrees", fov);
    }
    if (!(aspect > 0 && isfinite(aspect))) {
        return SL_FAIL(error, SL_INVALID, "the aspect ratio is %g; it must be above 0", aspect);
    }
    if (!(near >= 0 && near < far)) {
        return SL_FAIL(error, SL_INVALID,
                       "near is %g and far is %g; near must be at least 0, and less than far", near,
                       far);
    }
    sl_vec3 forward = sl_normalize(sl_vec3_load(camera->forward));
    sl_vec3 right;
    SL_TRY(find_right(camera, up, forward, &right, error));
    double half_width = tan(fov / 2 * SL_RADIANS_PER_DEGREE);
    projection->eye = sl_vec3_load(camera->eye);
    projection->across = sl_scale(right, 1 / half_width);
    projection->upward = sl_scale(sl_cross(right, forward), aspect / half_width);
    projection->depth = forward;
    projection->near_plane = (sl_plane){sl_scale(forward, -1), near};
    projection->far_plane = (sl_plane){forward, -far};
    return SL_OK;
}

/* The plane where the depth after division is `level`, facing greater depths if sign is 1. */
static sl_plane depth_plane(const sl_projection *projection, const sl_plane rows[4], double level,
                            double sign) {
    sl_vec3 normal = sl_sub(rows[2].normal, sl_scale(rows[3].normal, level));
    return (sl_plane){sl_scale(normal, sign), sign * sl_plane_distance(rows[2], projection->eye)};
}

static sl_plane normalized(sl_plane plane) {
    return (sl_plane){sl_normalize(plane.normal), plane.offset / sl_length(plane.normal)};
}

static sl_status find_depth_planes(sl_projection *projection, const sl_plane rows[4],
                                   sl_depth_range range, sl_error *error) {
    static const double levels[][2] = {
        [SL_DEPTH_MINUS_ONE_TO_ONE] = {-1, 1},
        [SL_DEPTH_ZERO_TO_ONE] = {0, 1},
        [SL_DEPTH_ONE_TO_ZERO] = {1, 0},
        [SL_DEPTH_ONE_TO_MINUS_ONE] = {1, -1},
    };
    double sign = levels[range][1] > levels[range][0] ? 1 : -1;
    sl_plane near = depth_plane(projection, rows, levels[range][0], -sign);
    sl_plane far = depth_plane(projection, rows, levels[range][1], sign);
    /* Far from the origin, a float matrix holds the eye's own depth only to within this. */
    double rounding =
        0x1p-21 * (fabs(rows[2].offset) + sl_dot(sl_abs(rows[2].normal), sl_abs(projection->eye)));
    if (near.offset < -rounding || sl_dot(near.normal, projection->depth) >= 0) {
        return SL_FAIL(error, SL_INVALID,
                       "the matrix's depth runs the other way; check the depth range, and whether "
                       "it is reversed");
    }
    near.offset = sl_max(0, near.offset - rounding);
    projection->near_plane = normalized(near);
    /* The far plane is the small difference of two rows, so it is moved out to allow for their
     * rounding. If the rounding is as large as the difference, there is no far plane. */
    double row_rounding = levels[range][1] != 0 ? 0x1p-22 * sl_length(rows[3].normal) : 0;
    bool has_far =
        sl_length(far.normal) > 4 * row_rounding && sl_dot(far.normal, projection->depth) > 0;
    far.normal = sl_sub(far.normal, sl_scale(projection->depth, row_rounding));
    far.offset = sl_min(far.offset, 0) - rounding;
    projection->far_plane = has_far ? normalized(far) : (sl_plane){projection->depth, -INFINITY};
    return SL_OK;
}

static sl_status from_matrix(sl_projection *projection, const sl_camera *camera, sl_error *error) {
    if (camera->depth_range < SL_DEPTH_MINUS_ONE_TO_ONE ||
        camera->depth_range > SL_DEPTH_ONE_TO_MINUS_ONE) {
        return SL_FAIL(error, SL_INVALID, "a matrix camera must name its depth range");
    }
    sl_plane rows[4];
    size_t step = camera->row_major ? 1 : 4;
    for (size_t i = 0; i < 4; i++) {
        const float *row = &camera->matrix[camera->row_major ? 4 * i : i];
        rows[i] = (sl_plane){{row[0], row[step], row[2 * step]}, row[3 * step]};
        if (!isfinite(sl_length(rows[i].normal) + rows[i].offset)) {
            return SL_FAIL(error, SL_INVALID, "the camera's matrix is not finite");
        }
    }
    sl_vec3 x = rows[0].normal;
    sl_vec3 y = rows[1].normal;
    sl_vec3 w = rows[3].normal;
    if (sl_length(w) == 0) {
        return SL_FAIL(error, SL_UNSUPPORTED,
                       "the camera's matrix is orthographic; only perspective is supported");
    }
    double determinant = sl_dot(sl_cross(x, y), w);
    if (fabs(determinant) <= parallel_sine * sl_length(x) * sl_length(y) * sl_length(w)) {
        return SL_FAIL(error, SL_INVALID,
                       "the camera's matrix has no eye; check whether it is row-major");
    }
    /* The eye is where x, y and w are all 0. */
    sl_vec3 sum = sl_add(
        sl_add(sl_scale(sl_cross(y, w), rows[0].offset), sl_scale(sl_cross(w, x), rows[1].offset)),
        sl_scale(sl_cross(x, y), rows[3].offset));
    projection->eye = sl_scale(sum, -1 / determinant);
    projection->across = sl_scale(x, 1 / sl_length(w));
    projection->upward = sl_scale(y, 1 / sl_length(w));
    projection->depth = sl_normalize(w);
    return find_depth_planes(projection, rows, camera->depth_range, error);
}

static sl_status from_all_round(sl_projection *projection, const sl_camera *camera,
                                sl_error *error) {
    projection->all_round = true;
    projection->eye = sl_vec3_load(camera->eye);
    projection->range = camera->range.set ? camera->range.value : INFINITY;
    if (!(projection->range >= 0)) {
        return SL_FAIL(error, SL_INVALID, "the range is %g; it must be at least 0",
                       projection->range);
    }
    projection->far_plane.offset = -INFINITY;
    return SL_OK;
}

sl_status sl_projection_from_camera(sl_projection *projection, const sl_camera *camera, sl_axis up,
                                    sl_error *error) {
    *projection = (sl_projection){.range = INFINITY};
    switch (camera->kind) {
    case SL_CAMERA_PERSPECTIVE:
        SL_TRY(from_perspective(projection, camera, up, error));
        break;
    case SL_CAMERA_MATRIX:
        SL_TRY(from_matrix(projection, camera, error));
        break;
    case SL_CAMERA_ALL_ROUND:
        SL_TRY(from_all_round(projection, camera, error));
        break;
    default:
        return SL_FAIL(error, SL_UNSUPPORTED, "camera kind %d is unknown", (int)camera->kind);
    }
    return check_eye(projection->eye, error);
}

void sl_projection_corners(const sl_projection *projection, sl_vec3 corners[4]) {
    sl_vec3 middle = sl_cross(projection->across, projection->upward);
    double sign = sl_dot(middle, projection->depth) < 0 ? -1 : 1;
    sl_vec3 right = sl_cross(projection->upward, projection->depth);
    sl_vec3 up = sl_scale(sl_cross(projection->depth, projection->across), sign);
    for (int i = 0; i < 4; i++) {
        sl_vec3 aside =
            sl_add(sl_scale(right, i == 1 || i == 2 ? 1 : -1), sl_scale(up, i < 2 ? -1 : 1));
        corners[i] = sl_scale(sl_add(middle, aside), sign);
    }
}
