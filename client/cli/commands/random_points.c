#include "command.h"
#include "fail.h"

static sl_status run_random_points(cli_run *run, sl_error *error) {
    float center[3];
    sl_random_points_query query = {.centers = center, .count = 1, .points_each = 1};
    SL_TRY(cli_require(&run->arguments, "near", "random-points", error));
    SL_TRY(cli_require(&run->arguments, "distance", "random-points", error));
    SL_TRY(cli_floats(&run->arguments, "near", center, 3, error));
    SL_TRY(cli_read_query(run, &sl_random_points_operation, NULL, &query, error));
    sl_random_points_result result;
    SL_TRY(cli_ask_query(run, &sl_random_points_operation, &query, &result, error));
    if (result.statuses[0] == SL_GROUND_INVALID) {
        return SL_FAIL(error, SL_INVALID, "--near must be finite, and within 2^30 of 0");
    }
    if (result.statuses[0] != SL_GROUND_FOUND) {
        return SL_FAIL(error, SL_NOT_FOUND,
                       "from %g,%g,%g, the body can walk to no place where it fits; give feet that "
                       "are on the ground, as snap finds them",
                       center[0], center[1], center[2]);
    }
    cli_table_columns(&run->table, "x,y,z");
    for (size_t i = 0; i < result.point_count; i++) {
        cli_put_floats(&run->table, &result.points[3 * i], 3);
    }
    return SL_OK;
}

static const sl_option options[] = {
    {"near", "X,Y,Z", .help = "The feet that it walks from. Required."},
    {"distance", "D", .help = "The radius of the circle that it stays in. Required."},
    {"count", "N", .help = "How many points to give. Default 1."},
    {"seed", "S", .help = "A whole number. The same seed gives the same points. Default 0."},
    {0},
};

const cli_command cli_random_points = {
    .name = "random-points",
    .operands = CLI_WORLD,
    .summary = "Random places to stand that a body can walk to.",
    .details = "They are spread evenly by area, in a circle around a point, and the body can walk\n"
               "to each from there without leaving the circle. It fails if there is no such place.",
    .example = "sightline random-points sample --near 0,-10,0 --distance 5 --count 3 --step 0.4",
    .options = {options, cli_walker_options, cli_floor_options, cli_liquid_options,
                cli_layer_options, cli_ignore_options, cli_door_options, cli_instance_options},
    .run = run_random_points,
};
