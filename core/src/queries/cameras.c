/* Columns of cameras. */
#include "base/columns.h"
#include "fail.h"
#include "queries/projection.h"

#include <sightline/world.h>

sl_camera sl_cameras_get(const sl_cameras *cameras, size_t index) {
    sl_camera camera = cameras->shared;
    sl_column_read(camera.eye, cameras->eyes, index, sizeof camera.eye);
    sl_column_read(camera.forward, cameras->forwards, index, sizeof camera.forward);
    sl_column_read(camera.up, cameras->ups, index, sizeof camera.up);
    sl_column_read(camera.matrix, cameras->matrices, index, sizeof camera.matrix);
    if (cameras->fovs_degrees) {
        camera.fov_degrees = (sl_optional_float){true, cameras->fovs_degrees[index]};
    }
    if (cameras->distances) {
        camera.far_distance = camera.range = (sl_optional_float){true, cameras->distances[index]};
    }
    return camera;
}

sl_status sl_cameras_check(const sl_cameras *cameras, sl_axis up, sl_error *error) {
    if (cameras->count > SL_MAX_CAMERAS) {
        return SL_FAIL(error, SL_LIMIT, "the query has %zu cameras; the limit is %d",
                       cameras->count, SL_MAX_CAMERAS);
    }
    /* With valid entries in place of the columns, any fault is in what the cameras share. */
    bool reversed = cameras->shared.depth_range == SL_DEPTH_ONE_TO_ZERO ||
                    cameras->shared.depth_range == SL_DEPTH_ONE_TO_MINUS_ONE;
    /* Symmetric, so that it is a perspective in either layout. */
    float sign = reversed ? 1 : -1;
    const float matrix[16] = {[0] = 1, [5] = 1, [10] = -2, [11] = sign, [14] = sign};
    const float zeros[3] = {0, 0, 0};
    sl_vec3 forward = sl_perpendicular(sl_vec3_load(cameras->shared.up));
    const float valid_forward[3] = {sl_length(forward) > 0 ? (float)forward.x : 1, (float)forward.y,
                                    (float)forward.z};
    sl_cameras valid = {
        .shared = cameras->shared,
        .eyes = cameras->eyes ? zeros : NULL,
        .forwards = cameras->forwards ? valid_forward : NULL,
        .ups = cameras->ups ? zeros : NULL,
        .fovs_degrees = cameras->fovs_degrees ? (const float[]){90} : NULL,
        .distances = cameras->distances ? (const float[]){INFINITY} : NULL,
        .matrices = cameras->matrices ? matrix : NULL,
    };
    sl_projection projection;
    sl_camera camera = sl_cameras_get(&valid, 0);
    return cameras->count == 0 ? SL_OK : sl_projection_from_camera(&projection, &camera, up, error);
}
