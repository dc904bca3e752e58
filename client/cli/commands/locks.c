#include "command.h"
#include "fail.h"

static sl_status run_locks(cli_run *run, sl_error *error) {
    sl_locks_update update = {0};
    SL_TRY(cli_read_query(run, &sl_set_locks_operation, NULL, &update, error));
    sl_batch *batch = cli_new_request(run);
    if (update.lock_count + update.unlock_count > 0) {
        SL_TRY(cli_require(&run->arguments, "instance", "locking or unlocking", error));
        sl_batch_add_set_locks(batch, &update);
    }
    size_t index = sl_batch_add_locks(batch);
    sl_locks_result result;
    SL_TRY(cli_ask(run, error));
    SL_TRY(sl_batch_get_status(batch, 0, error));
    SL_TRY(sl_batch_get_locks(batch, index, &result, error));
    cli_table_columns(&run->table, "triangle");
    for (size_t i = 0; i < result.count; i++) {
        cli_put_integer(&run->table, result.triangles[i]);
    }
    return SL_OK;
}

static const sl_option options[] = {
    {"lock", "TRIANGLE", "No walker may enter it. May be repeated.", .repeats = true},
    {"unlock", "TRIANGLE", "May be repeated.", .repeats = true},
    {0},
};

const cli_command cli_locks = {
    .name = "locks",
    .operands = CLI_WORLD,
    .summary = "Lock and unlock an FF7 field's triangles, and list the locked ones.",
    .details = "A triangle that is both locked and unlocked ends up locked.",
    .example = "sightline locks md1stin --instance scene --lock 12 --unlock 7",
    .options = {options, cli_instance_options},
    .run = run_locks,
};
