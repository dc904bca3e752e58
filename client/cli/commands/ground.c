#include "command.h"
#include "fail.h"
#include "volumes.h"

static void put_floor(cli_run *run, const sl_ground_result *result, size_t floor) {
    cli_put_floats(&run->table, &result->heights[floor], 1);
    if (result->normals) {
        cli_put_floats(&run->table, &result->normals[3 * floor], 3);
    }
    if (result->objects) {
        int32_t object = result->objects[floor];
        cli_put_ids(run, object, result->triangles[floor], result->surfaces[floor],
                    result->object_triangles, result->movers, floor);
        cli_put_terrain(run, object, result->triangles[floor], result->terrains, floor);
    }
    if (result->liquids) {
        cli_put_volume(run, result->liquid_volumes[floor]);
        cli_put_floats(&run->table, &result->liquid_heights[floor], 1);
    }
}

/* A row for each of the point's floors, or one to say that it has none. */
static void put_point(cli_run *run, const sl_ground_result *result, size_t point) {
    cli_table *table = &run->table;
    size_t floor = result->first_floors ? result->first_floors[point] : point;
    size_t end = result->first_floors ? result->first_floors[point + 1] : point + 1;
    uint8_t status = result->statuses[point];
    size_t point_columns =
        (result->probe_heights ? SL_PROBE_COUNT - 1U : 0U) + (result->stale ? 1U : 0U);
    do {
        cli_begin_row(run, point);
        cli_put_text(table, cli_word(&sl_ground_status_words, status));
        if ((status == SL_GROUND_FOUND || status == SL_GROUND_BLOCKED) && floor < end) {
            put_floor(run, result, floor);
        } else {
            cli_put_nothing(table, table->column_count - 2 - point_columns);
        }
        if (result->probe_heights) {
            cli_put_floats(table, &result->probe_heights[SL_PROBE_COUNT * point + 1],
                           SL_PROBE_COUNT - 1);
        }
        if (result->stale) {
            cli_put_integer(table, result->stale[point]);
        }
    } while (++floor < end);
}

static sl_status add_columns(cli_run *run, const sl_ground_query *query, sl_error *error) {
    cli_table *table = &run->table;
    cli_table_columns(table, "index,status,height");
    cli_table_columns(table, query->normals ? "normal_x,normal_y,normal_z" : "");
    if (query->ids) {
        SL_TRY(cli_describe(run, error));
        cli_id_columns(run);
        cli_terrain_columns(run);
    }
    if (query->liquids) {
        SL_TRY(cli_describe(run, error));
        cli_table_columns(table, "volume,liquid,volume_name,liquid_height");
    }
    cli_table_columns(table, query->probe_radius != 0 ? "probe_1,probe_2,probe_3,probe_4" : "");
    cli_table_columns(table, cli_has(&run->arguments, "memory") ? "stale" : "");
    return SL_OK;
}

static sl_status run_ground(cli_run *run, sl_error *error) {
    sl_ground_query query = {0};
    SL_TRY(cli_open_query(run, &sl_ground_operation, cli_point_columns, CLI_ROWS_PER_REQUEST,
                          &query, error));
    SL_TRY(add_columns(run, &query, error));
    while (cli_has_rows(run)) {
        sl_ground_result result;
        SL_TRY(cli_next_rows(run, &query.count, error));
        SL_TRY(cli_take_points(run, 0, &query.points, error));
        SL_TRY(cli_load_memories(run, &query.memories, error));
        SL_TRY(cli_ask_query(run, &sl_ground_operation, &query, &result, error));
        for (size_t point = 0; point < result.count; point++) {
            put_point(run, &result, point);
        }
        SL_TRY(cli_save_memories(run, result.memories, error));
    }
    return SL_OK;
}

static const sl_option options[] = {
    {"pick", "highest|nearest|lowest|all", .help = "Which of the floors. Default highest."},
    {"above", "D",
     .help = "How far over the point. Default: the world's tolerance for highest,\n"
             "else unlimited."},
    {"below", "D", .help = "How far under it. Default unlimited."},
    {"normals", .help = "Also give each floor's normal."},
    {"ids", .help = "Also give its object, triangle and surface."},
    {"liquids", .help = "Also give the liquid over it, and the height of that liquid's surface."},
    {"probe-radius", "R",
     .help = "Also need ground at four points this far around, and give their\nheights: at less "
             "and more x, then along the other level axis."},
    {0},
};

const cli_command cli_ground = {
    .name = "ground",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "The height of the floor at a point.",
    .details =
        "Each row is a point: x,y,z. Its status is found, none or invalid, or blocked where a\n"
        "probe or FF7's rules forbid it. With --pick all, each floor has a row.",
    .example = "echo 4,2,10 | sightline ground sample --pick all --max-slope 45",
    .options = {options, cli_floor_options, cli_layer_options, cli_memory_options, cli_ff7_options,
                cli_instance_options, cli_row_options},
    .run = run_ground,
};
