#include "command.h"
#include "fail.h"

static sl_status run_worlds(cli_run *run, sl_error *error) {
    size_t index = sl_batch_add_worlds(cli_new_request(run));
    sl_worlds_result result;
    SL_TRY(cli_ask(run, error));
    SL_TRY(sl_batch_get_worlds(run->batch, index, &result, error));

    cli_table *table = &run->table;
    cli_table_columns(table, "name,up,triangles,objects,clusters,portals,tfrags,hash");
    for (size_t i = 0; i < result.count; i++) {
        const sl_world_summary *world = &result.worlds[i];
        cli_put_text(table, world->name);
        cli_put_text(table, world->up == SL_AXIS_Y ? "y" : "z");
        cli_put_integer(table, (int64_t)world->triangle_count);
        cli_put_integer(table, (int64_t)world->object_count);
        cli_put_integer(table, (int64_t)world->cluster_count);
        cli_put_integer(table, (int64_t)world->portal_count);
        cli_put_integer(table, (int64_t)world->tfrag_count);
        cli_put_hash(table, world->hash);
    }
    return SL_OK;
}

const cli_command cli_worlds = {
    .name = "worlds",
    .operands = CLI_NO_OPERANDS,
    .summary = "The worlds that the daemon serves.",
    .details = "The hash is of a world's content: when it changes, so may the indices.",
    .example = "sightline worlds --format table",
    .run = run_worlds,
};
