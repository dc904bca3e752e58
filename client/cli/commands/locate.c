#include "command.h"
#include "fail.h"
#include "volumes.h"

/* Rows until the point's clusters and volumes are all listed, or one to say that it is invalid. */
static void put_point(cli_run *run, const sl_locate_result *result, size_t point) {
    cli_table *table = &run->table;
    size_t cluster = result->first_clusters[point];
    size_t cluster_end = result->first_clusters[point + 1];
    size_t volume = result->first_volumes[point];
    bool has_volumes = run->description.volume_count > 0;
    size_t volume_end = has_volumes ? result->first_volumes[point + 1] : volume;
    do {
        cli_begin_row(run, point);
        cli_put_text(table, cli_word(&sl_locate_status_words, result->statuses[point]));
        if (cluster < cluster_end) {
            cli_put_integer(table, result->systems[point]);
            cli_put_text(table, cli_system_name(run, result->systems[point]));
            cli_put_integer(table, result->clusters[cluster]);
            cli_put_text(table, cli_cluster_name(run, result->clusters[cluster++]));
        } else {
            cli_put_nothing(table, 4);
        }
        if (has_volumes) {
            cli_put_volume(run, volume < volume_end ? result->volumes[volume++] : SL_NONE);
        }
    } while (cluster < cluster_end || volume < volume_end);
}

static sl_status run_locate(cli_run *run, sl_error *error) {
    sl_locate_query query = {0};
    SL_TRY(cli_open_query(run, &sl_locate_operation, cli_point_columns, CLI_ROWS_PER_REQUEST,
                          &query, error));
    SL_TRY(cli_describe(run, error));
    cli_table_columns(&run->table, "index,status,system,system_name,cluster,cluster_name");
    cli_table_columns(&run->table,
                      run->description.volume_count > 0 ? "volume,volume_kind,volume_name" : "");
    while (cli_has_rows(run)) {
        sl_locate_result result;
        SL_TRY(cli_next_rows(run, &query.count, error));
        SL_TRY(cli_take_points(run, 0, &query.points, error));
        SL_TRY(cli_ask_query(run, &sl_locate_operation, &query, &result, error));
        for (size_t point = 0; point < result.count; point++) {
            put_point(run, &result, point);
        }
    }
    return SL_OK;
}

static const sl_option options[] = {
    {"radius", "R", .help = "List the volumes that a capsule touches, with its feet at the point."},
    {"height", "H", .help = "The capsule's. Default twice its radius."},
    {0},
};

const cli_command cli_locate = {
    .name = "locate",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "The system, clusters and volumes that a point is in.",
    .details =
        "Each row is a point: x,y,z. Its status is by-ground, where the ground under it is tied\n"
        "to a system, and else by-cluster or invalid. Each of its clusters has a row.\n"
        "In a world with liquids or triggers, the rows also list those, one in each.",
    .example = "echo 0,2,1 | sightline locate sample",
    .options = {options, cli_instance_options, cli_row_options},
    .run = run_locate,
};
