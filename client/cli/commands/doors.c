#include "command.h"
#include "fail.h"

static sl_status run_doors(cli_run *run, sl_error *error) {
    sl_doors_update update = {0};
    SL_TRY(cli_read_query(run, &sl_set_doors_operation, NULL, &update, error));
    bool changes = update.open.name_count || update.open.portal_count || update.shut.name_count ||
                   update.shut.portal_count;
    if (changes) {
        SL_TRY(cli_require(&run->arguments, "instance", "opening or shutting a door", error));
    }
    SL_TRY(cli_describe(run, error));
    sl_batch *batch = cli_new_request(run);
    size_t change = changes ? sl_batch_add_set_doors(batch, &update) : 0;
    size_t index = sl_batch_add_doors(batch, &(sl_doors_query){0});
    sl_doors_result result;
    SL_TRY(cli_ask(run, error));
    SL_TRY(sl_batch_get_status(batch, change, error));
    SL_TRY(sl_batch_get_doors(batch, index, &result, error));

    cli_table_columns(&run->table, "portal,name,state");
    for (size_t i = 0; i < result.count; i++) {
        cli_put_integer(&run->table, result.portals[i]);
        cli_put_text(&run->table, cli_portal_name(run, result.portals[i]));
        cli_put_text(&run->table, result.shut[i] ? "shut" : "open");
    }
    return SL_OK;
}

static const sl_option options[] = {
    {"open", "DOOR", "Open every door of this name. May be repeated.", .repeats = true},
    {"open-portal", "INDEX", "Open the door that has this portal index.", .repeats = true},
    {0},
};

const cli_command cli_doors_command = {
    .name = "doors",
    .operands = CLI_WORLD,
    .summary = "Open and shut an instance's doors, and list them all.",
    .details = "A door that is both opened and shut ends up shut.",
    .example = "sightline doors sample --instance match --shut front",
    .options = {options, cli_door_options, cli_instance_options},
    .run = run_doors,
};
