/* Listing instances, and beginning and ending them. */
#include "command.h"
#include "fail.h"

#include <math.h>

enum {
    LONGEST_IDLE_SECONDS = 1000000000
};

static sl_status run_instances(cli_run *run, sl_error *error) {
    sl_instances_result result;
    SL_TRY(cli_ask_query(run, &sl_instances_operation, NULL, &result, error));

    cli_table *table = &run->table;
    cli_table_columns(table, "name,world,lasting,idle,shut_doors,movers,viewers,bytes,hash");
    for (size_t i = 0; i < result.count; i++) {
        const sl_instance_summary *instance = &result.instances[i];
        uint64_t idle_ms = instance->lifetime.idle_ms;
        cli_put_text(table, instance->name);
        cli_put_text(table, instance->world);
        cli_put_integer(table, instance->lifetime.lasting);
        cli_put_floats(table, &(float){idle_ms ? (float)idle_ms / 1000 : NAN}, 1);
        cli_put_integer(table, (int64_t)instance->shut_door_count);
        cli_put_integer(table, (int64_t)instance->mover_count);
        cli_put_integer(table, (int64_t)instance->viewer_count);
        cli_put_integer(table, (int64_t)instance->memory_bytes);
        cli_put_hash(table, instance->world_hash);
    }
    return SL_OK;
}

/* Sends the batch, which has the one operation. */
static sl_status change(cli_run *run, size_t index, const char *outcome, sl_error *error) {
    SL_TRY(cli_require(&run->arguments, "instance", "the command", error));
    SL_TRY(cli_ask(run, error));
    SL_TRY(sl_batch_get_status(run->batch, index, error));
    cli_table_columns(&run->table, "instance,status");
    cli_put_text(&run->table, run->instance);
    cli_put_text(&run->table, outcome);
    return SL_OK;
}

static sl_status run_create(cli_run *run, sl_error *error) {
    sl_optional_float idle = {0};
    SL_TRY(cli_optional(&run->arguments, "idle", &idle, error));
    if (idle.set && !(idle.value > 0 && idle.value <= (float)LONGEST_IDLE_SECONDS)) {
        return SL_FAIL(error, SL_INVALID, "--idle takes more than 0 and at most %d seconds",
                       LONGEST_IDLE_SECONDS);
    }
    /* Any other would end with this command's connection. */
    sl_lifetime lifetime = {.lasting = true, .idle_ms = (uint64_t)ceilf(1000 * idle.value)};
    return change(run, sl_batch_add_create_instance(cli_new_request(run), &lifetime), "created",
                  error);
}

static sl_status run_reset(cli_run *run, sl_error *error) {
    return change(run, sl_batch_add_reset_instance(cli_new_request(run)), "reset", error);
}

static sl_status run_drop(cli_run *run, sl_error *error) {
    return change(run, sl_batch_add_drop_instance(cli_new_request(run)), "dropped", error);
}

static const sl_option create_options[] = {
    {"instance", "NAME", .help = "Its name, which no other instance in the daemon may have."},
    {"idle", "SECONDS", .help = "Drop it once it has gone unused this long. Default: never."},
    {0},
};

const cli_command cli_instances = {
    .name = "instances",
    .operands = CLI_NO_OPERANDS,
    .summary = "The instances of every world.",
    .details = "The hash is of the world as it was when the instance was made.",
    .example = "sightline instances --format table",
    .run = run_instances,
};

const cli_command cli_create = {
    .name = "create",
    .operands = CLI_WORLD,
    .summary = "Make an instance: one match's own doors and movers.",
    .details = "It stays until it is dropped. Give other commands --instance to use it.",
    .example = "sightline create sample --instance match --idle 3600",
    .options = {create_options},
    .run = run_create,
};

const cli_command cli_reset = {
    .name = "reset",
    .operands = CLI_WORLD,
    .summary = "Undo every change to an instance.",
    .details =
        "Its doors open, its movers, viewers and locks go, and all else is as it was loaded.",
    .example = "sightline reset sample --instance match",
    .options = {cli_instance_options},
    .run = run_reset,
};

const cli_command cli_drop = {
    .name = "drop",
    .operands = CLI_WORLD,
    .summary = "End an instance.",
    .details = "Whoever names it after that gets an error.",
    .example = "sightline drop sample --instance match",
    .options = {cli_instance_options},
    .run = run_drop,
};
