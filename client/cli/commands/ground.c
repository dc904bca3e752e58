#include "command.h"
#include "fail.h"

static const char *status_name(uint8_t status) {
    static const char *const names[] = {"found", "none", "invalid"};
    return status <= SL_GROUND_INVALID ? names[status] : "unknown";
}

static void put_floor(cli_run *run, const sl_ground_result *result, size_t floor) {
    cli_put_floats(&run->table, &result->heights[floor], 1);
    if (result->normals) {
        cli_put_floats(&run->table, &result->normals[3 * floor], 3);
    }
    if (result->objects) {
        cli_put_ids(run, result->objects[floor], result->triangles[floor], result->surfaces[floor],
                    result->movers, floor);
    }
}

/* A row for each of the point's floors, or one to say that it has none. */
static void put_point(cli_run *run, const sl_ground_result *result, size_t point, size_t index) {
    size_t floor = result->first_floors ? result->first_floors[point] : point;
    size_t end = result->first_floors ? result->first_floors[point + 1] : point + 1;
    do {
        cli_put_integer(&run->table, (int64_t)index);
        cli_put_text(&run->table, status_name(result->statuses[point]));
        if (result->statuses[point] == SL_GROUND_FOUND && floor < end) {
            put_floor(run, result, floor);
        } else {
            cli_put_nothing(&run->table, run->table.column_count - 2);
        }
    } while (++floor < end);
}

static sl_status read_query(cli_run *run, sl_ground_query *query, size_t *count, sl_error *error) {
    const cli_arguments *arguments = &run->arguments;
    int pick = SL_PICK_HIGHEST;
    SL_TRY(cli_choice(arguments, "pick", &pick, error));
    *query = (sl_ground_query){
        .pick = (sl_ground_pick)pick,
        .normals = cli_has(arguments, "normals"),
        .ids = cli_has(arguments, "ids"),
    };
    SL_TRY(cli_optional(arguments, "above", &query->above, error));
    SL_TRY(cli_optional(arguments, "below", &query->below, error));
    SL_TRY(cli_optional(arguments, "max-slope", &query->max_slope_degrees, error));
    SL_TRY(cli_read_rows(run, (const char *[]){"x", "y", "z", NULL}, count, error));
    SL_TRY(cli_layers(run, &query->layers, error));
    SL_TRY(cli_surfaces(run, "surfaces", error));
    query->surfaces = run->surfaces.items;
    query->surface_count = run->surfaces.count;
    return SL_OK;
}

static sl_status run_ground(cli_run *run, sl_error *error) {
    sl_ground_query query;
    size_t count = 0;
    SL_TRY(read_query(run, &query, &count, error));
    cli_table_columns(&run->table, "index,status,height");
    if (query.normals) {
        cli_table_columns(&run->table, "normal_x,normal_y,normal_z");
    }
    if (query.ids) {
        cli_id_columns(run);
        SL_TRY(cli_describe(run, error));
    }
    /* Even no rows make a request, so that a wrong world or option is reported. */
    size_t first = 0;
    do {
        query.points = run->numbers.items + 3 * first;
        query.count = cli_share(count - first, CLI_ROWS_PER_REQUEST);
        size_t index = sl_batch_add_ground(cli_new_request(run), &query);
        sl_ground_result result;
        SL_TRY(cli_ask(run, error));
        SL_TRY(sl_batch_get_ground(run->batch, index, &result, error));
        for (size_t point = 0; point < result.count; point++) {
            put_point(run, &result, point, first + point);
        }
        first += query.count;
    } while (first < count);
    return SL_OK;
}

static const cli_option options[] = {
    {"pick", "highest|nearest|lowest|all", .help = "Which of the floors. Default highest."},
    {"above", "D", .help = "How far over the point. Default 0 for highest, else unlimited."},
    {"below", "D", .help = "How far under it. Default unlimited."},
    {"max-slope", "DEGREES", .help = "Skip steeper floors."},
    {"surfaces", "SURFACE,...", "Count only these surfaces, by name or index.", .repeats = true},
    {"normals", .help = "Also give each floor's normal."},
    {"ids", .help = "Also give its object, triangle and surface."},
    {0},
};

const cli_command cli_ground = {
    .name = "ground",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "The height of the floor at a point.",
    .details = "Each row is a point: x,y,z. Its status is found, none or invalid.\n"
               "With --pick all, each floor has a row with its point's index.",
    .example = "echo 4,2,10 | sightline ground sample --pick all --max-slope 45",
    .options = {options, cli_layer_options, cli_instance_options, cli_row_options},
    .run = run_ground,
};
