#include "command.h"
#include "fail.h"

static bool starts_in(const sl_visible_result *result, int32_t cluster) {
    for (size_t i = 0; i < result->start_cluster_count; i++) {
        if (result->start_clusters[i] == cluster) {
            return true;
        }
    }
    return false;
}

void cli_note_widened(bool widened) {
    if (widened) {
        cli_report("note: views were merged, so some of what is listed may be hidden");
    }
}

static sl_status run_visible(cli_run *run, sl_error *error) {
    sl_visible_query query = {0};
    SL_TRY(cli_read_query(run, &sl_visible_operation, NULL, &query, error));
    SL_TRY(cli_describe(run, error));
    sl_visible_result result;
    SL_TRY(cli_ask_query(run, &sl_visible_operation, &query, &result, error));

    cli_table *table = &run->table;
    cli_table_columns(table, "kind,index,name,start");
    for (size_t i = 0; i < result.cluster_count; i++) {
        cli_put_text(table, "cluster");
        cli_put_integer(table, result.clusters[i]);
        cli_put_text(table, cli_cluster_name(run, result.clusters[i]));
        cli_put_integer(table, starts_in(&result, result.clusters[i]));
    }
    for (size_t i = 0; i < result.object_count; i++) {
        cli_put_text(table, "object");
        cli_put_integer(table, result.objects[i]);
        cli_put_text(table, cli_object_name(run, result.objects[i]));
        cli_put_nothing(table, 1);
    }
    for (size_t i = 0; i < result.mover_count; i++) {
        cli_put_text(table, "mover");
        cli_put_id(table, result.movers[i]);
        cli_put_nothing(table, 2);
    }
    cli_note_widened(result.widened);
    return SL_OK;
}

const cli_command cli_visible = {
    .name = "visible",
    .operands = CLI_WORLD,
    .summary = "The clusters and objects that a camera sees through portals.",
    .details = "Only portals hide things here; sight tests triangles. Cluster -1 is outdoors.\n"
               "The column start is 1 for the clusters where the walk began.\n"
               "The index of a mover is its id.",
    .example = "sightline visible sample --eye 0,-20,1.7 --forward 0,1,0 --shut front",
    .options = {cli_camera_options, cli_lens_options, cli_all_round_options, cli_system_options,
                cli_layer_options, cli_door_options, cli_instance_options},
    .run = run_visible,
};
