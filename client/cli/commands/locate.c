#include "command.h"
#include "fail.h"

/* A row for each of the point's clusters, or one to say that it is invalid. */
static void put_point(cli_run *run, const sl_locate_result *result, size_t point) {
    cli_table *table = &run->table;
    size_t next = result->first_clusters[point];
    size_t end = result->first_clusters[point + 1];
    do {
        cli_begin_row(run, point);
        cli_put_text(table, cli_word(&sl_locate_status_words, result->statuses[point]));
        if (next < end) {
            cli_put_integer(table, result->systems[point]);
            cli_put_text(table, cli_system_name(run, result->systems[point]));
            cli_put_integer(table, result->clusters[next]);
            cli_put_text(table, cli_cluster_name(run, result->clusters[next]));
        } else {
            cli_put_nothing(table, table->column_count - 2);
        }
    } while (++next < end);
}

static sl_status run_locate(cli_run *run, sl_error *error) {
    sl_locate_query query = {0};
    SL_TRY(cli_open_query(run, &sl_locate_operation, cli_point_columns, CLI_ROWS_PER_REQUEST,
                          &query, error));
    SL_TRY(cli_describe(run, error));
    cli_table_columns(&run->table, "index,status,system,system_name,cluster,cluster_name");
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

const cli_command cli_locate = {
    .name = "locate",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "The system and clusters that a mover at a point would be put in.",
    .details =
        "Each row is a point: x,y,z. Its status is by-ground, where the ground under it is tied\n"
        "to a system, and else by-cluster or invalid. Each of its clusters has a row.",
    .example = "echo 0,2,1 | sightline locate sample",
    .options = {cli_instance_options, cli_row_options},
    .run = run_locate,
};
