#include "command.h"
#include "fail.h"

static void put_sweep(cli_run *run, const sl_sweep_result *result, size_t i) {
    cli_table *table = &run->table;
    uint8_t status = result->statuses[i];
    cli_begin_row(run, i);
    cli_put_text(table, cli_word(&sl_sweep_status_words, status));
    cli_put_floats(table, &result->fractions[i], 1);
    cli_put_floats(table, &result->points[3 * i], 3);
    if (status == SL_SWEEP_BLOCKED || status == SL_SWEEP_INSIDE) {
        cli_put_floats(table, &result->normals[3 * i], 3);
    } else {
        cli_put_nothing(table, 3);
    }
    cli_put_ids(run, result->objects[i], result->triangles[i], result->surfaces[i],
                result->object_triangles, result->movers, i);
    cli_put_index(table, result->doors[i]);
}

static sl_status run_sweep(cli_run *run, sl_error *error) {
    const cli_arguments *arguments = &run->arguments;
    float box[6] = {0};
    sl_sweep_query query = {.box = box, .box_count = cli_has(arguments, "box") ? 6 : 0};
    if (!cli_has(arguments, "radius") && !cli_has(arguments, "box")) {
        return SL_FAIL(error, SL_INVALID, "give the shape's --radius, or its --box");
    }
    SL_TRY(cli_exclude(arguments, "box", (const char *[]){"radius", "height", NULL}, error));
    SL_TRY(cli_floats(arguments, "box", box, 6, error));
    SL_TRY(cli_open_query(run, &sl_sweep_operation, cli_line_columns, CLI_ROWS_PER_REQUEST, &query,
                          error));
    SL_TRY(cli_describe(run, error));
    cli_table_columns(&run->table,
                      "index,status,fraction,point_x,point_y,point_z,normal_x,normal_y,normal_z");
    cli_id_columns(run);
    cli_table_columns(&run->table, "door");
    while (cli_has_rows(run)) {
        sl_sweep_result result;
        SL_TRY(cli_next_rows(run, &query.count, error));
        SL_TRY(cli_take_points(run, 0, &query.origins, error));
        SL_TRY(cli_take_points(run, 3, &query.targets, error));
        SL_TRY(cli_ask_query(run, &sl_sweep_operation, &query, &result, error));
        for (size_t i = 0; i < result.count; i++) {
            put_sweep(run, &result, i);
        }
    }
    return SL_OK;
}

static const sl_option options[] = {
    {"radius", "R", .help = "A sphere around each point."},
    {"height", "H", .help = "With --radius: an upright capsule, with its feet at each point."},
    {"box", "X0,Y0,Z0,X1,Y1,Z1", .help = "A box: its least and greatest corners, from each point."},
    {0},
};

const cli_command cli_sweep = {
    .name = "sweep",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "Where a moving sphere, capsule or box first touches something.",
    .details =
        "Each row is a segment: x1,y1,z1,x2,y2,z2. Its status is clear, blocked, inside (at\n"
        "the start) or invalid. A segment of no length asks whether the shape fits there.",
    .example = "echo 3,-10,1,3,0,1 | sightline sweep sample --radius 0.5",
    .options = {options, cli_ignore_options, cli_layer_options, cli_door_options,
                cli_instance_options, cli_row_options},
    .run = run_sweep,
};
