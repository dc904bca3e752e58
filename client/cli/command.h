/* What a command is, and what it has to work with. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "arguments.h"
#include "rows.h"
#include "table.h"

#include <sightline/client.h>

/* Owns everything that a command acquires, so that a command can return at any point. */
typedef struct cli_run {
    cli_arguments arguments;
    const char *world;
    const char *rows_path; /* NULL for standard input. */
    cli_table table;
    cli_numbers numbers;

    sl_client *client;
    int timeout_ms;
    uint64_t world_hash;
    sl_batch *batch;
    sl_batch *description_batch;
    sl_description description; /* Empty until cli_describe. */

    SL_ARRAY(const char *) door_names;
    SL_ARRAY(int32_t) door_portals;
    SL_ARRAY(int32_t) surfaces;
} cli_run;

enum {
    CLI_MOST_OPTION_LISTS = 4,
    /* Well within the daemon's limits, and short enough not to hold up its other clients. */
    CLI_ROWS_PER_REQUEST = 16384,
};

/* Each one's value is the most that it takes. */
typedef enum cli_operands {
    CLI_NO_OPERANDS,
    CLI_WORLD,
    CLI_WORLD_AND_ROWS,
} cli_operands;

typedef struct cli_command {
    const char *name;
    cli_operands operands;
    const char *summary;
    const char *details;
    const char *example;
    const cli_option *options[CLI_MOST_OPTION_LISTS];
    sl_status (*run)(cli_run *run, sl_error *error);
} cli_command;

extern const cli_command cli_sight, cli_ground, cli_visible, cli_clip, cli_tfrags, cli_worlds,
    cli_describe_command;

/* run.c */

extern const cli_option cli_common_options[];
extern const cli_option cli_row_options[];

/* Reads the common options and makes an empty batch for the world. */
sl_status cli_run_start(cli_run *run, sl_error *error);
void cli_run_free(cli_run *run);

/* Fills `numbers`, and gives the number of rows. */
sl_status cli_read_rows(cli_run *run, const char *const *columns, size_t *count, sl_error *error);

/* Empties the batch and returns it. */
sl_batch *cli_new_request(cli_run *run);

/* Sends the batch, connecting first if need be. Fails if the world has changed since the last. */
sl_status cli_ask(cli_run *run, sl_error *error);

/* Fills `description`, once. */
sl_status cli_describe(cli_run *run, sl_error *error);

/* names.c: options that name parts of the world, and the names of indices. */

extern const cli_option cli_layer_options[];
extern const cli_option cli_door_options[];

sl_status cli_layers(cli_run *run, sl_optional_mask *layers, sl_error *error);
sl_status cli_doors(cli_run *run, sl_doors *doors, sl_error *error);
/* Fills `surfaces`. */
sl_status cli_surfaces(cli_run *run, sl_error *error);
sl_status cli_system(cli_run *run, sl_optional_index *system, sl_error *error);

/* NULL for an index that the description lacks. */
const char *cli_object_name(const cli_run *run, int32_t index);
const char *cli_cluster_name(const cli_run *run, int32_t index);
const char *cli_surface_name(const cli_run *run, int32_t index);

/* The cells of CLI_ID_COLUMNS. */
#define CLI_ID_COLUMNS "object,object_name,triangle,surface,surface_name"
void cli_put_ids(cli_run *run, int32_t object, int32_t triangle, int32_t surface);

/* camera.c */

extern const cli_option cli_camera_options[];

sl_status cli_camera(const cli_arguments *arguments, sl_camera *camera, sl_error *error);

#endif
