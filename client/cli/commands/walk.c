#include "command.h"
#include "fail.h"

static void begin_row(cli_run *run, size_t i, uint8_t status, const float *point) {
    cli_begin_row(run, i);
    cli_put_text(&run->table, cli_word(&sl_walk_status_words, status));
    cli_put_floats(&run->table, point, 3);
}

static void put_stop(cli_run *run, const sl_walk_result *result, size_t i) {
    cli_table *table = &run->table;
    const float *normal = &result->stop_normals[3 * i];
    int32_t object = result->stop_objects[i];
    bool stopped = normal[0] != 0 || normal[1] != 0 || normal[2] != 0;
    stopped ? cli_put_floats(table, normal, 3) : cli_put_nothing(table, 3);
    cli_put_index(table, object == SL_MOVER ? SL_NONE : object);
    cli_put_text(table, cli_object_name(run, object));
    cli_put_index(table, result->stop_doors[i]);
    if (run->instance) {
        cli_put_mover(run, object, result->stop_movers, i);
    }
}

static void put_walker(cli_run *run, const sl_walk_result *result, size_t i) {
    begin_row(run, i, result->statuses[i], &result->ends[3 * i]);
    cli_put_ids(run, result->objects[i], result->triangles[i], result->surfaces[i],
                result->object_triangles, result->movers, i);
    if (result->stop_normals) {
        cli_put_terrain(run, result->objects[i], result->triangles[i], result->terrains, i);
        put_stop(run, result, i);
    }
    if (result->stale) {
        cli_put_integer(&run->table, result->stale[i]);
    }
}

/* A row for each point, or one for a walker that has no path. */
static void put_path(cli_run *run, const sl_walk_result *result, size_t i) {
    size_t point = result->first_points[i];
    size_t end = result->first_points[i + 1];
    do {
        begin_row(run, i, result->statuses[i],
                  point < end ? &result->points[3 * point] : &result->ends[3 * i]);
    } while (++point < end);
}

static sl_status add_columns(cli_run *run, const sl_walk_query *query, sl_error *error) {
    cli_table *table = &run->table;
    cli_table_columns(table, "index,status,x,y,z");
    if (query->paths) {
        return SL_OK;
    }
    SL_TRY(cli_describe(run, error));
    cli_id_columns(run);
    if (query->ids) {
        cli_terrain_columns(run);
        cli_table_columns(table, "normal_x,normal_y,normal_z,stop_object,stop_name,stop_door");
        cli_table_columns(table, run->instance ? "stop_mover" : "");
    }
    cli_table_columns(table, cli_has(&run->arguments, "memory") ? "stale" : "");
    return SL_OK;
}

static sl_status take_walkers(cli_run *run, int32_t start_triangle, sl_walk_query *query,
                              sl_error *error) {
    SL_TRY(cli_next_rows(run, &query->count, error));
    SL_TRY(cli_take_points(run, 0, &query->starts, error));
    SL_TRY(cli_take_points(run, 3, &query->targets, error));
    cli_filler fill = {run, query->count, false};
    query->start_triangles = CLI_REPEAT(&fill, "start-triangle", start_triangle);
    if (fill.out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    return cli_load_memories(run, &query->memories, error);
}

static sl_status run_walk(cli_run *run, sl_error *error) {
    sl_walk_query query = {0};
    size_t start_triangle = 0;
    SL_TRY(cli_exclude(&run->arguments, "paths", (const char *[]){"ids", NULL}, error));
    SL_TRY(cli_count(&run->arguments, "start-triangle", &start_triangle, error));
    SL_TRY(cli_open_query(run, &sl_walk_operation, cli_line_columns, CLI_WALKS_PER_REQUEST, &query,
                          error));
    SL_TRY(add_columns(run, &query, error));
    while (cli_has_rows(run)) {
        sl_walk_result result;
        SL_TRY(take_walkers(run, (int32_t)start_triangle, &query, error));
        SL_TRY(cli_ask_query(run, &sl_walk_operation, &query, &result, error));
        for (size_t i = 0; i < result.count; i++) {
            query.paths ? put_path(run, &result, i) : put_walker(run, &result, i);
        }
        SL_TRY(cli_save_memories(run, result.memories, error));
    }
    return SL_OK;
}

static const sl_option options[] = {
    {"slide", .help = "Go on along whatever stops it."},
    {"paths", .help = "Give a row for each point along the way instead."},
    {"ids", .help = "Also give what stopped it, and that thing's normal."},
    {0},
};

static const sl_option ff7_options[] = {
    {"wide-fans", .help = "FF7: turn twice as far between candidate steps."},
    {"stride", "D", .help = "FF7: the longest frame. Default 256 on a map, 8 in a field."},
    {"start-triangle", "INDEX", .help = "FF7: the field's triangle that every row starts on."},
    {0},
};

const cli_command cli_walk = {
    .name = "walk",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "Where a walker ends that goes straight toward a target.",
    .details =
        "Each row is its feet and its target: x1,y1,z1,x2,y2,z2. Its status is reached, or what\n"
        "stopped it: wall, ledge, slope, surface or liquid. It may also be no-ground (at the\n"
        "start), invalid, limit (walk on from there) or bad-mesh (in an FF7 field).",
    .example =
        "echo 0,-10,0,0,10,0 | sightline walk sample --step 0.4 --height 1.8 --radius 0.3 --ids",
    .options = {cli_walker_options, options, cli_floor_options, cli_liquid_options,
                cli_layer_options, cli_ignore_options, cli_door_options, cli_memory_options,
                cli_ff7_options, ff7_options, cli_instance_options, cli_row_options},
    .run = run_walk,
};
