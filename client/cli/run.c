/* What all commands share: the common options, the input and the connection. */
#include "address.h"
#include "command.h"
#include "fail.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    OBJECTS_PER_PART =
        1 << 15 /* Of a description. With the longest names, they still fit a reply. */
};

enum {
    DEFAULT_TIMEOUT_SECONDS = 30,
    LONGEST_TIMEOUT_SECONDS = 86400,
    TOKEN_FILE_BYTES = 1024,
};

const sl_option cli_common_options[] = {
    {"server", "HOST:PORT",
     .help = "Or unix:PATH. Default: $SIGHTLINE_SERVER, else " SL_DEFAULT_ADDRESS "."},
    {"token-file", "FILE", .help = "Holds the token to show. Default: $SIGHTLINE_TOKEN."},
    {"format", "table|csv|json", .help = "Default: a table on a terminal, and CSV otherwise."},
    {"timeout", "SECONDS", .help = "For connecting, and for each request. Default 30."},
    {"help", .help = "Show this help."},
    {"version", .help = "Show the version."},
    {0},
};

const sl_option cli_instance_options[] = {
    {"instance", "NAME", .help = "The instance of the world; see 'sightline create'."},
    {0},
};

sl_status cli_run_start(cli_run *run, sl_error *error) {
    run->instance = cli_text(&run->arguments, "instance");
    int format = isatty(STDOUT_FILENO) ? CLI_TABLE : CLI_CSV;
    SL_TRY(cli_choice(&run->arguments, "format", &format, error));
    run->table = (cli_table){.stream = stdout, .format = (cli_format)format};

    float seconds = DEFAULT_TIMEOUT_SECONDS;
    SL_TRY(cli_floats(&run->arguments, "timeout", &seconds, 1, error));
    if (!(seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS)) {
        return SL_FAIL(error, SL_INVALID, "--timeout takes more than 0 and at most %d seconds",
                       LONGEST_TIMEOUT_SECONDS);
    }
    run->timeout_ms = (int)ceilf(1000 * seconds);
    return sl_batch_create(&run->batch, error);
}

void cli_run_free(cli_run *run) {
    cli_arguments_free(&run->arguments);
    cli_table_free(&run->table);
    cli_close_rows(run);
    cli_close_memories(run);
    sl_batch_destroy(run->batch);
    sl_batch_destroy(run->description_batch);
    sl_client_destroy(run->client);
    sl_pool_free(&run->pool);
}

sl_batch *cli_new_request(cli_run *run) {
    sl_batch_reset(run->batch, run->world);
    sl_batch_use_instance(run->batch, run->instance);
    return run->batch;
}

/* A token is never an argument, where other users could read it. */
static sl_status find_token(cli_run *run, const char **token, sl_error *error) {
    const char *path = cli_text(&run->arguments, "token-file");
    if (!path) {
        *token = getenv("SIGHTLINE_TOKEN");
        return SL_OK;
    }
    char *text = sl_pool_allocate(&run->pool, TOKEN_FILE_BYTES + 1, 1);
    if (!text) {
        return SL_FAIL_MEMORY(error);
    }
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return SL_FAIL(error, SL_IO, "cannot open %s: %s", path, strerror(errno));
    }
    size_t size = fread(text, 1, TOKEN_FILE_BYTES, stream);
    fclose(stream);
    static const char spaces[] = " \t\r\n";
    char *start = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    start += strspn(start, spaces);
    char *end = start + strcspn(start, spaces);
    if (end == start || end + strspn(end, spaces) != text + size || size == TOKEN_FILE_BYTES) {
        return SL_FAIL(error, SL_INVALID, "%s must hold one token and nothing else", path);
    }
    *end = '\0';
    *token = start;
    return SL_OK;
}

sl_status cli_client_options(cli_run *run, sl_client_options *options, sl_error *error) {
    *options = (sl_client_options){
        .address = cli_text(&run->arguments, "server"),
        .connect_timeout_ms = run->timeout_ms,
    };
    return find_token(run, &options->token, error);
}

sl_status cli_connect(cli_run *run, sl_error *error) {
    if (run->client) {
        return SL_OK;
    }
    sl_client_options options;
    SL_TRY(cli_client_options(run, &options, error));
    return sl_client_connect(&options, &run->client, error);
}

static sl_status call(cli_run *run, sl_batch *batch, sl_error *error) {
    SL_TRY(cli_connect(run, error));
    SL_TRY(sl_client_call(run->client, batch, run->timeout_ms, error));
    if (run->world_hash && run->world_hash != sl_batch_world_hash(batch)) {
        return SL_FAIL(error, SL_IO, "the world changed between two requests; ask again");
    }
    run->world_hash = sl_batch_world_hash(batch);
    return SL_OK;
}

sl_status cli_ask(cli_run *run, sl_error *error) {
    return call(run, run->batch, error);
}

typedef struct described_objects {
    SL_ARRAY(sl_object_info) objects;
    SL_ARRAY(sl_key_run) key_runs;
    SL_ARRAY(sl_key) keys;
} described_objects;

/* A part's text lasts only until the next request. False when memory ran out. */
static bool keep_part(cli_run *run, described_objects *all) {
    const sl_description *part = &run->description;
    bool kept = true;
    for (size_t i = 0; kept && i < part->object_count; i++) {
        sl_object_info object = part->objects[i];
        object.name = sl_pool_copy(&run->pool, object.name, strlen(object.name) + 1, 1);
        kept = object.name && SL_PUSH(all->objects, object);
    }
    for (size_t i = 0; kept && i < part->object_keys.run_count; i++) {
        sl_key_run keys = part->object_keys.runs[i];
        keys.first += (uint32_t)all->keys.count;
        kept = SL_PUSH(all->key_runs, keys);
    }
    for (size_t i = 0; kept && i < part->object_keys.count; i++) {
        sl_key key = part->object_keys.keys[i];
        key.name = sl_pool_copy(&run->pool, key.name, strlen(key.name) + 1, 1);
        key.value = sl_pool_copy(&run->pool, key.value, strlen(key.value) + 1, 1);
        kept = key.name && key.value && SL_PUSH(all->keys, key);
    }
    return kept;
}

static sl_status fetch_parts(cli_run *run, described_objects *all, sl_error *error) {
    sl_batch *batch = run->description_batch;
    do {
        sl_describe_part_query query = {all->objects.count, OBJECTS_PER_PART};
        sl_batch_reset(batch, run->world);
        sl_batch_use_instance(batch, run->instance);
        size_t index = sl_batch_add_describe_part(batch, &query);
        SL_TRY(call(run, batch, error));
        SL_TRY(sl_batch_get_describe_part(batch, index, &run->description, error));
        SL_TRY(keep_part(run, all) ? SL_OK : SL_FAIL_MEMORY(error));
    } while (run->description.object_count == OBJECTS_PER_PART);
    sl_description *world = &run->description;
    world->object_count = all->objects.count;
    world->objects =
        sl_pool_copy(&run->pool, all->objects.items, all->objects.count, sizeof *world->objects);
    sl_key_table keys = {
        sl_pool_copy(&run->pool, all->key_runs.items, all->key_runs.count, sizeof *keys.runs),
        all->key_runs.count,
        sl_pool_copy(&run->pool, all->keys.items, all->keys.count, sizeof *keys.keys),
        all->keys.count,
    };
    world->object_keys = keys;
    return world->objects && keys.runs && keys.keys ? SL_OK : SL_FAIL_MEMORY(error);
}

/* For a world that has too many objects for one reply. */
static sl_status describe_in_parts(cli_run *run, sl_error *error) {
    described_objects all = {0};
    sl_status status = fetch_parts(run, &all, error);
    free(all.objects.items);
    free(all.key_runs.items);
    free(all.keys.items);
    return status;
}

sl_status cli_describe(cli_run *run, sl_error *error) {
    if (run->description_batch) {
        return SL_OK;
    }
    SL_TRY(sl_batch_create(&run->description_batch, error));
    sl_batch_reset(run->description_batch, run->world);
    sl_batch_use_instance(run->description_batch, run->instance);
    size_t index = sl_batch_add_describe(run->description_batch);
    SL_TRY(call(run, run->description_batch, error));
    sl_status status =
        sl_batch_get_describe(run->description_batch, index, &run->description, error);
    return status == SL_LIMIT ? describe_in_parts(run, error) : status;
}
