/* Cameras: one struct in C, and a message for each kind on the wire. */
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

sl_status sl_camera_to_wire(const sl_camera *camera, Sightline__V1__Camera *wire, sl_codec codec) {
    union {
        Sightline__V1__PerspectiveCamera perspective;
        Sightline__V1__MatrixCamera matrix;
        Sightline__V1__AllRoundCamera all_round;
    } *kind = sl_arena_allocate(codec.arena, 1, sizeof *kind);
    if (!kind) {
        return sl_codec_refuse_memory(codec);
    }
    switch (camera->kind) {
    case SL_CAMERA_PERSPECTIVE:
        wire->kind_case = SIGHTLINE__V1__CAMERA__KIND_PERSPECTIVE;
        perspective_to_wire(camera, wire->perspective = &kind->perspective);
        return SL_OK;
    case SL_CAMERA_MATRIX:
        wire->kind_case = SIGHTLINE__V1__CAMERA__KIND_MATRIX;
        matrix_to_wire(camera, wire->matrix = &kind->matrix);
        return SL_OK;
    case SL_CAMERA_ALL_ROUND:
        wire->kind_case = SIGHTLINE__V1__CAMERA__KIND_ALL_ROUND;
        all_round_to_wire(camera, wire->all_round = &kind->all_round);
        return SL_OK;
    }
    return SL_FAIL(codec.error, SL_UNSUPPORTED, "there is no camera of kind %d", (int)camera->kind);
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
                              sl_codec codec) {
    return camera_from_wire(wire, (given){0}, camera, codec.error);
}

sl_status sl_cameras_to_wire(const sl_cameras *cameras, Sightline__V1__Cameras *wire,
                             sl_codec codec) {
    SL_TRY(sl_fields_to_wire(&sl_cameras_layout, cameras, &wire->base, codec));
    wire->shared = sl_arena_allocate(codec.arena, 1, sizeof *wire->shared);
    if (!wire->shared) {
        return sl_codec_refuse_memory(codec);
    }
    sightline__v1__camera__init(wire->shared);
    return sl_camera_to_wire(&cameras->shared, wire->shared, codec);
}

sl_status sl_cameras_from_wire(const Sightline__V1__Cameras *wire, sl_cameras *cameras,
                               sl_codec codec) {
    SL_TRY(sl_fields_from_wire(&sl_cameras_layout, &wire->base, cameras, codec));
    if (cameras->count == 0) {
        /* Queries check the shared camera even so, and all accept this one. */
        cameras->shared.forward[0] = 1;
        return SL_OK;
    }
    given columns = {wire->n_eyes > 0, wire->n_forwards > 0, wire->n_matrices > 0};
    return camera_from_wire(wire->shared, columns, &cameras->shared, codec.error);
}
