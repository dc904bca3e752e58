/* The options that make a camera. */
#include "command.h"
#include "fail.h"

#include <stdlib.h>

const sl_option cli_camera_options[] = {
    {"eye", "X,Y,Z", .help = "Where the camera is."},
    {"forward", "X,Y,Z", .help = "The direction in which it looks."},
    {"matrix", "M0,...,M15",
     .help = "A view-projection matrix, in place of the eye, direction and lens."},
    {"depth-range", "-1..1|0..1|1..0|1..-1", .help = "The matrix's depth, from near to far."},
    {"row-major", .help = "The matrix has its translation at 3, 7 and 11."},
    {0},
};

const sl_option cli_lens_options[] = {
    {"camera-up", "X,Y,Z", .help = "Toward the top of the screen. Default: the world's up."},
    {"fov", "DEGREES", .help = "The horizontal field of view. Default 90."},
    {"aspect", "RATIO", .help = "Width over height, as 1.5 or 3:2. Default 16:9."},
    {"near", "N", .help = "The depth at which the view begins. Default 0."},
    {"far", "F", .help = "The depth at which it ends. Default unlimited."},
    {0},
};

const sl_option cli_all_round_options[] = {
    {"all-round", .help = "Look in every direction from the eye."},
    {"range", "D", .help = "How far an all-round view reaches. Default unlimited."},
    {0},
};

#define LENS_OPTIONS "forward", "camera-up", "fov", "aspect", "near", "far"

static sl_status read_aspect(const cli_arguments *arguments, sl_optional_float *aspect,
                             sl_error *error) {
    const char *text = cli_text(arguments, "aspect");
    if (!text) {
        return SL_OK;
    }
    char *end = NULL;
    *aspect = (sl_optional_float){true, strtof(text, &end)};
    const char *last_number = text;
    if (end != text && (*end == ':' || *end == '/')) {
        last_number = end + 1;
        aspect->value /= strtof(last_number, &end);
    }
    if (end == last_number || *end) {
        return SL_FAIL(error, SL_INVALID, "--aspect takes a number or W:H, not '%s'", text);
    }
    return SL_OK;
}

static sl_status read_perspective(const cli_arguments *arguments, sl_camera *camera,
                                  sl_error *error) {
    SL_TRY(cli_floats(arguments, "camera-up", camera->up, 3, error));
    SL_TRY(cli_optional(arguments, "fov", &camera->fov_degrees, error));
    SL_TRY(read_aspect(arguments, &camera->aspect, error));
    SL_TRY(cli_floats(arguments, "near", &camera->near_distance, 1, error));
    return cli_optional(arguments, "far", &camera->far_distance, error);
}

static sl_status read_matrix(const cli_arguments *arguments, sl_camera *camera, sl_error *error) {
    static const char *const others[] = {"eye", LENS_OPTIONS, "all-round", NULL};
    SL_TRY(cli_exclude(arguments, "matrix", others, error));
    SL_TRY(cli_require(arguments, "depth-range", "--matrix", error));
    int position = 0;
    SL_TRY(cli_choice(arguments, "depth-range", &position, error));
    camera->kind = SL_CAMERA_MATRIX;
    camera->depth_range = (sl_depth_range)(SL_DEPTH_MINUS_ONE_TO_ONE + position);
    camera->row_major = cli_has(arguments, "row-major");
    return cli_floats(arguments, "matrix", camera->matrix, 16, error);
}

/* A camera but for its eye and direction. */
static sl_status read_lens(const cli_arguments *arguments, sl_camera *camera, sl_error *error) {
    static const char *const others[] = {LENS_OPTIONS, NULL};
    *camera = (sl_camera){0};
    if (!cli_has(arguments, "all-round") && !cli_has(arguments, "range")) {
        return read_perspective(arguments, camera, error);
    }
    SL_TRY(cli_require(arguments, "all-round", "--range", error));
    SL_TRY(cli_exclude(arguments, "all-round", others, error));
    camera->kind = SL_CAMERA_ALL_ROUND;
    return cli_optional(arguments, "range", &camera->range, error);
}

bool cli_is_eye_alone(const cli_arguments *arguments) {
    static const char *const others[] = {LENS_OPTIONS, "matrix", "all-round", "object", NULL};
    return cli_has(arguments, "mover") && cli_exclude(arguments, "mover", others, NULL) == SL_OK;
}

sl_status cli_camera(const cli_arguments *arguments, sl_camera *camera, sl_error *error) {
    SL_TRY(read_lens(arguments, camera, error));
    if (cli_has(arguments, "matrix") || cli_has(arguments, "depth-range") ||
        cli_has(arguments, "row-major")) {
        SL_TRY(cli_require(arguments, "matrix", "a matrix camera", error));
        return read_matrix(arguments, camera, error);
    }
    SL_TRY(cli_require(arguments, "eye", "the camera", error));
    if (camera->kind == SL_CAMERA_PERSPECTIVE && cli_is_eye_alone(arguments)) {
        camera->kind = SL_CAMERA_ALL_ROUND;
    } else if (camera->kind == SL_CAMERA_PERSPECTIVE) {
        SL_TRY(cli_require(arguments, "forward", "the camera", error));
    }
    SL_TRY(cli_floats(arguments, "eye", camera->eye, 3, error));
    return cli_floats(arguments, "forward", camera->forward, 3, error);
}

sl_status cli_open_cameras(cli_run *run, bool with_ids, sl_cameras *cameras, sl_error *error) {
    static const char *const all_round[] = {"id", "x", "y", "z", NULL};
    static const char *const directed[] = {"id", "x", "y", "z", "fx", "fy", "fz", NULL};
    *cameras = (sl_cameras){0};
    SL_TRY(read_lens(&run->arguments, &cameras->shared, error));
    bool has_direction = cameras->shared.kind == SL_CAMERA_PERSPECTIVE;
    const char *const *columns = has_direction ? directed : all_round;
    run->input.has_ids = with_ids;
    return with_ids ? cli_open_rows(run, columns, 0, error)
                    : cli_open_rows(run, columns + 1, CLI_CAMERAS_PER_REQUEST, error);
}

sl_status cli_next_cameras(cli_run *run, sl_cameras *cameras, sl_error *error) {
    size_t eye_column = run->input.has_ids ? 1 : 0;
    SL_TRY(cli_next_rows(run, &cameras->count, error));
    SL_TRY(cli_take_points(run, eye_column, &cameras->eyes, error));
    return cameras->shared.kind == SL_CAMERA_PERSPECTIVE
               ? cli_take_points(run, eye_column + 3, &cameras->forwards, error)
               : SL_OK;
}
