#include "codec.h"
#include "columns.h"

#include <string.h>

static void perspective_to_wire(const sl_camera *camera, Sightline__V1__PerspectiveCamera *wire) {
    sightline__v1__perspective_camera__init(wire);
    wire->eye = (float *)camera->eye;
    wire->n_eye = 3;
    wire->forward = (float *)camera->forward;
    wire->n_forward = 3;
    wire->up = (float *)camera->up;
    wire->n_up = camera->up[0] != 0 || camera->up[1] != 0 || camera->up[2] != 0 ? 3 : 0;
    wire->near_distance = camera->near_distance;
    SL_SET_OPTION(*wire, optional_fov, fov_degrees,
                  SIGHTLINE__V1__PERSPECTIVE_CAMERA__OPTIONAL_FOV_FOV_DEGREES, camera->fov_degrees);
    SL_SET_OPTION(*wire, optional_aspect, aspect,
                  SIGHTLINE__V1__PERSPECTIVE_CAMERA__OPTIONAL_ASPECT_ASPECT, camera->aspect);
    SL_SET_OPTION(*wire, optional_far, far_distance,
                  SIGHTLINE__V1__PERSPECTIVE_CAMERA__OPTIONAL_FAR_FAR_DISTANCE,
                  camera->far_distance);
}

static void matrix_to_wire(const sl_camera *camera, Sightline__V1__MatrixCamera *wire) {
    sightline__v1__matrix_camera__init(wire);
    wire->elements = (float *)camera->matrix;
    wire->n_elements = 16;
    wire->row_major = camera->row_major;
    wire->depth_range = (Sightline__V1__DepthRange)camera->depth_range;
}

static void all_round_to_wire(const sl_camera *camera, Sightline__V1__AllRoundCamera *wire) {
    sightline__v1__all_round_camera__init(wire);
    wire->eye = (float *)camera->eye;
    wire->n_eye = 3;
    SL_SET_OPTION(*wire, optional_range, range_distance,
                  SIGHTLINE__V1__ALL_ROUND_CAMERA__OPTIONAL_RANGE_RANGE_DISTANCE, camera->range);
}

sl_status sl_camera_to_wire(const sl_camera *camera, sl_wire_camera *wire, sl_error *error) {
    sightline__v1__camera__init(&wire->message);
    switch (camera->kind) {
    case SL_CAMERA_PERSPECTIVE:
        perspective_to_wire(camera, &wire->perspective);
        wire->message.kind_case = SIGHTLINE__V1__CAMERA__KIND_PERSPECTIVE;
        wire->message.perspective = &wire->perspective;
        return SL_OK;
    case SL_CAMERA_MATRIX:
        matrix_to_wire(camera, &wire->matrix);
        wire->message.kind_case = SIGHTLINE__V1__CAMERA__KIND_MATRIX;
        wire->message.matrix = &wire->matrix;
        return SL_OK;
    case SL_CAMERA_ALL_ROUND:
        all_round_to_wire(camera, &wire->all_round);
        wire->message.kind_case = SIGHTLINE__V1__CAMERA__KIND_ALL_ROUND;
        wire->message.all_round = &wire->all_round;
        return SL_OK;
    }
    return SL_FAIL(error, SL_UNSUPPORTED, "there is no camera of kind %d", (int)camera->kind);
}

/* What a camera may leave out, since a column gives it. */
typedef struct given {
    bool eye;
    bool forward;
    bool matrix;
} given;

static sl_status copy_floats(float *copy, size_t expected, const char *name, const float *values,
                             size_t length, bool optional, sl_error *error) {
    if (length == 0 && optional) {
        return SL_OK;
    }
    if (length != expected) {
        return SL_FAIL(error, SL_INVALID, "the camera's %s has %zu floats, and needs %zu", name,
                       length, expected);
    }
    memcpy(copy, values, expected * sizeof *copy);
    return SL_OK;
}

static sl_status perspective_from_wire(const Sightline__V1__PerspectiveCamera *wire, given columns,
                                       sl_camera *camera, sl_error *error) {
    *camera = (sl_camera){
        .kind = SL_CAMERA_PERSPECTIVE,
        .fov_degrees = SL_OPTION(*wire, optional_fov, fov_degrees),
        .aspect = SL_OPTION(*wire, optional_aspect, aspect),
        .near_distance = wire->near_distance,
        .far_distance = SL_OPTION(*wire, optional_far, far_distance),
    };
    SL_TRY(copy_floats(camera->eye, 3, "eye", wire->eye, wire->n_eye, columns.eye, error));
    SL_TRY(copy_floats(camera->forward, 3, "forward", wire->forward, wire->n_forward,
                       columns.forward, error));
    return copy_floats(camera->up, 3, "up", wire->up, wire->n_up, true, error);
}

static sl_status matrix_from_wire(const Sightline__V1__MatrixCamera *wire, given columns,
                                  sl_camera *camera, sl_error *error) {
    *camera = (sl_camera){
        .kind = SL_CAMERA_MATRIX,
        .row_major = wire->row_major,
        .depth_range = (sl_depth_range)wire->depth_range,
    };
    return copy_floats(camera->matrix, 16, "matrix", wire->elements, wire->n_elements,
                       columns.matrix, error);
}

static sl_status all_round_from_wire(const Sightline__V1__AllRoundCamera *wire, given columns,
                                     sl_camera *camera, sl_error *error) {
    *camera = (sl_camera){
        .kind = SL_CAMERA_ALL_ROUND,
        .range = SL_OPTION(*wire, optional_range, range_distance),
    };
    return copy_floats(camera->eye, 3, "eye", wire->eye, wire->n_eye, columns.eye, error);
}

static sl_status camera_from_wire(const Sightline__V1__Camera *wire, given columns,
                                  sl_camera *camera, sl_error *error) {
    switch (wire ? wire->kind_case : SIGHTLINE__V1__CAMERA__KIND__NOT_SET) {
    case SIGHTLINE__V1__CAMERA__KIND_PERSPECTIVE:
        return perspective_from_wire(wire->perspective, columns, camera, error);
    case SIGHTLINE__V1__CAMERA__KIND_MATRIX:
        return matrix_from_wire(wire->matrix, columns, camera, error);
    case SIGHTLINE__V1__CAMERA__KIND_ALL_ROUND:
        return all_round_from_wire(wire->all_round, columns, camera, error);
    default:
        return SL_FAIL(error, SL_INVALID,
                       "the query needs a camera: perspective, matrix or all_round");
    }
}

sl_status sl_camera_from_wire(const Sightline__V1__Camera *wire, sl_camera *camera,
                              sl_error *error) {
    return camera_from_wire(wire, (given){0}, camera, error);
}

/* Each column of sl_cameras, with its number of values for a camera. */
#define CAMERA_COLUMNS(X)                                                                          \
    X(eyes, 3) X(forwards, 3) X(ups, 3) X(fovs_degrees, 1) X(distances, 1) X(matrices, 16)

sl_status sl_cameras_to_wire(const sl_cameras *cameras, sl_wire_cameras *wire, sl_error *error) {
    SL_TRY(sl_column_check_given("cameras", cameras, cameras->count, error));
    sightline__v1__cameras__init(&wire->message);
    wire->message.shared = &wire->shared.message;
    wire->message.count = (uint32_t)cameras->count;
#define SEND(field, width) SL_PASS_COLUMN(wire->message, *cameras, field, (width)*cameras->count);
    CAMERA_COLUMNS(SEND)
    return sl_camera_to_wire(&cameras->shared, &wire->shared, error);
}

sl_status sl_cameras_from_wire(const Sightline__V1__Cameras *wire, sl_cameras *cameras,
                               sl_error *error) {
    /* With no cameras, any shared one will do that every query accepts. */
    *cameras = (sl_cameras){.shared.forward = {1, 0, 0}};
    if (!wire) {
        return SL_OK;
    }
    cameras->count = wire->count;
#define TAKE(field, width)                                                                         \
    cameras->count = cameras->count ? cameras->count : wire->n_##field / (width);                  \
    SL_CHECK_OPTIONAL(*wire, field, width, cameras->count, error);                                 \
    cameras->field = wire->field;
    CAMERA_COLUMNS(TAKE)
    if (cameras->count == 0) {
        return SL_OK;
    }
    given columns = {wire->n_eyes > 0, wire->n_forwards > 0, wire->n_matrices > 0};
    return camera_from_wire(wire->shared, columns, &cameras->shared, error);
}
