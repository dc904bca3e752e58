#include "command.h"
#include "fail.h"

static sl_status run_snap(cli_run *run, sl_error *error) {
    sl_snap_query query = {0};
    SL_TRY(cli_open_query(run, &sl_snap_operation, cli_point_columns, CLI_WALKS_PER_REQUEST, &query,
                          error));
    cli_table *table = &run->table;
    cli_table_columns(table, "index,status,x,y,z,distance");
    bool ids = cli_has(&run->arguments, "ids");
    if (ids) {
        SL_TRY(cli_describe(run, error));
        cli_id_columns(run);
    }
    while (cli_has_rows(run)) {
        sl_snap_result result;
        SL_TRY(cli_next_rows(run, &query.count, error));
        SL_TRY(cli_take_points(run, 0, &query.points, error));
        SL_TRY(cli_ask_query(run, &sl_snap_operation, &query, &result, error));
        for (size_t i = 0; i < result.count; i++) {
            cli_begin_row(run, i);
            cli_put_text(table, cli_word(&sl_ground_status_words, result.statuses[i]));
            cli_put_floats(table, &result.points[3 * i], 3);
            cli_put_floats(table, &result.distances[i], 1);
            if (ids) {
                cli_put_ids(run, result.objects[i], result.triangles[i], result.surfaces[i],
                            result.object_triangles, result.movers, i);
            }
        }
    }
    return SL_OK;
}

static const sl_option options[] = {
    {"distance", "D", .help = "How far to look. Default unlimited."},
    {"radius", "R", .help = "Of a body that must fit there."},
    {"height", "D", .help = "Of that body. Default: two radii."},
    {"step", "D", .help = "It may rest on the edge of anything lower, such as a stair. Default 0."},
    {"through-walls", .help = "Ignore what lies in between, to rescue a point from inside a wall."},
    {"ids", .help = "Also give the floor's object, triangle and surface."},
    {0},
};

const cli_command cli_snap = {
    .name = "snap",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "The nearest point on the ground, or place where a body fits.",
    .details = "Each row is a point: x,y,z. Its status is found, none or invalid.\n"
               "Nothing that blocks movement lies between the point and the answer. A body is\n"
               "never put in a solid or outside the level, and is rescued from there.",
    .example = "echo 0,-10,1 | sightline snap sample --distance 2 --max-slope 45",
    .options = {options, cli_floor_options, cli_liquid_options, cli_layer_options,
                cli_ignore_options, cli_door_options, cli_ff7_options, cli_instance_options,
                cli_row_options},
    .run = run_snap,
};
