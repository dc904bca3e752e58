#include "cameras.h"

sl_camera some_camera(rng *random, double center, double reach) {
    sl_camera camera = {.fov_degrees.set = true, .aspect.set = true};
    camera.fov_degrees.value = rng_between(random, 20, 150);
    camera.aspect.value = rng_between(random, 0.5, 2.5);
    camera.near_distance = rng_below(random, 4) ? rng_between(random, 0, reach / 20) : 0;
    camera.far_distance.set = rng_below(random, 2);
    camera.far_distance.value = rng_between(random, reach / 4, 2 * reach);
    for (int axis = 0; axis < 3; axis++) {
        camera.eye[axis] = rng_between(random, center - reach, center + reach);
        camera.forward[axis] = rng_between(random, -1, 1);
        camera.up[axis] = rng_between(random, -1, 1);
    }
    return camera;
}

sl_camera matrix_of(const oracle_camera *camera, double shift) {
    double range = camera->far - camera->near;
    const oracle_point rows[4] = {
        plus(times(1 / camera->half_width, camera->right), times(-shift, camera->forward)),
        times(1 / camera->half_height, camera->up),
        times((camera->far + camera->near) / range, camera->forward),
        camera->forward,
    };
    sl_camera made = {.kind = SL_CAMERA_MATRIX, .depth_range = SL_DEPTH_MINUS_ONE_TO_ONE};
    for (int i = 0; i < 4; i++) {
        double offset = i == 2 ? 2 * camera->far * camera->near / range : 0;
        made.matrix[i] = (float)rows[i].x;
        made.matrix[4 + i] = (float)rows[i].y;
        made.matrix[8 + i] = (float)rows[i].z;
        made.matrix[12 + i] = (float)(-inner(rows[i], camera->eye) - offset);
    }
    return made;
}
