/* What a command is, and what it has to work with. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "arguments.h"
#include "codec.h"
#include "pool.h"
#include "rows.h"
#include "table.h"

#include <sightline/client.h>

/* Owns everything that a command acquires, so that a command can return at any point. */
typedef struct cli_run {
    cli_arguments arguments;
    const char *world;
    const char *instance;  /* Or NULL. */
    const char *rows_path; /* NULL for standard input. */
    cli_table table;
    cli_numbers numbers;
    cli_ids row_ids;
    cli_motion motion;
    sl_pool pool;

    sl_client *client;
    int timeout_ms;
    uint64_t world_hash;
    sl_batch *batch;
    sl_batch *description_batch;
    sl_description description; /* Empty until cli_describe. */
} cli_run;

enum {
    CLI_MOST_OPTION_LISTS = 10,
    /* Well within the daemon's limits, and short enough not to hold up its other clients. */
    CLI_ROWS_PER_REQUEST = 16384,
    CLI_WALKS_PER_REQUEST = 2048,
    CLI_CAMERAS_PER_REQUEST = 256, /* Few enough that their lists fit one reply. */
};

typedef enum cli_operands {
    CLI_NO_OPERANDS,
    CLI_WORLD,
    CLI_WORLD_AND_ROWS,
    CLI_LEVEL_FILE,
    CLI_WORLD_AND_FILE,
    CLI_OPTIONAL_WORLD,
} cli_operands;

typedef struct cli_command {
    const char *name;
    cli_operands operands;
    const char *summary;
    const char *details;
    const char *example;
    const sl_option *options[CLI_MOST_OPTION_LISTS];
    sl_status (*run)(cli_run *run, sl_error *error);
} cli_command;

/* run.c */

extern const sl_option cli_common_options[];
extern const sl_option cli_row_options[];
extern const sl_option cli_instance_options[];
extern const char *const cli_point_columns[]; /* x, y and z. */
extern const char *const cli_line_columns[];

/* Reads the common options and makes an empty batch for the world. */
sl_status cli_run_start(cli_run *run, sl_error *error);
void cli_run_free(cli_run *run);

/* Fills `numbers`, and gives the number of rows. */
sl_status cli_read_rows(cli_run *run, const char *const *columns, size_t *count, sl_error *error);

/* The same, where the first column is of ids, which fill `row_ids`. */
sl_status cli_read_id_rows(cli_run *run, const char *const *columns, size_t *count,
                           sl_error *error);

/* Rows of id,x,y,z, with any velocities and teams that their header announces. */
typedef struct cli_moving_rows {
    size_t count;
    const uint64_t *ids;
    const float *points;
    const float *velocities; /* Or NULL. */
    const int32_t *teams;    /* Or NULL. */
} cli_moving_rows;

sl_status cli_read_moving_rows(cli_run *run, cli_moving_rows *rows, sl_error *error);

/* Copies `width` numbers from each of the rows, beginning at the column. NULL when memory ran out.
 */
float *cli_take_columns(cli_run *run, size_t row_count, size_t column, size_t width);

/* How many of the items that are left go in the next request. */
static inline size_t cli_share(size_t left, size_t most) {
    return left < most ? left : most;
}

/* Empties the batch, names the world and any instance, and returns it. */
sl_batch *cli_new_request(cli_run *run);

/* Sends the batch, connecting first if need be. Fails if the world has changed since the last. */
sl_status cli_ask(cli_run *run, sl_error *error);

/* From the common options, for a command that makes connections of its own. */
sl_status cli_client_options(cli_run *run, sl_client_options *options, sl_error *error);

/* Connects, unless it has already. */
sl_status cli_connect(cli_run *run, sl_error *error);

/* Fills `description`, once. */
sl_status cli_describe(cli_run *run, sl_error *error);

/* query.c. Queries and results are the operation's own structs. */

/* Sets the fields that the options give. With `columns`, it also reads the rows, and sets the
 * number of items. */
sl_status cli_read_query(cli_run *run, const sl_operation *operation, const char *const *columns,
                         void *query, sl_error *error);

/* The result is valid until the next request. */
sl_status cli_ask_query(cli_run *run, const sl_operation *operation, const void *query,
                        void *result, sl_error *error);

/* The same for the items from `first`, and at most `most` of them. Commands ask even for no items,
 * so that a wrong world or option is reported. */
sl_status cli_ask_slice(cli_run *run, const sl_operation *operation, const void *query,
                        size_t first, size_t most, void *result, sl_error *error);

/* An enum's value as it is printed. One from a later daemon is "unknown". */
const char *cli_word(const sl_words *words, size_t number);

/* names.c: options that name parts of the world, and the names of indices. */

extern const sl_option cli_layer_options[];
extern const sl_option cli_door_options[];
extern const sl_option cli_ignore_options[];
extern const sl_option cli_system_options[];
extern const char *const cli_object_flag_names[]; /* By bit, ended by NULL. */

sl_status cli_layers(cli_run *run, sl_optional_mask *layers, sl_error *error);
sl_status cli_object_flags(cli_run *run, uint32_t *flags, sl_error *error);
/* The indices of all that the option lists. */
sl_status cli_surfaces(cli_run *run, const char *option, const int32_t **indices, size_t *count,
                       sl_error *error);
sl_status cli_objects(cli_run *run, const char *option, const int32_t **indices, size_t *count,
                      sl_error *error);
/* The values of each use of an option. */
sl_status cli_option_texts(cli_run *run, const char *option, const char *const **texts,
                           size_t *count, sl_error *error);
sl_status cli_option_indices(cli_run *run, const char *option, const int32_t **indices,
                             size_t *count, sl_error *error);
sl_status cli_option_ids(cli_run *run, const char *option, const uint64_t **ids, size_t *count,
                         sl_error *error);
/* From --ignore and --ignore-mover. */
sl_status cli_ignored(cli_run *run, sl_objects *ignored, sl_error *error);
sl_status cli_system(cli_run *run, sl_optional_index *system, sl_error *error);

/* NULL for an index that the description lacks. */
const char *cli_object_name(const cli_run *run, int32_t index);
const char *cli_cluster_name(const cli_run *run, int32_t index);
const char *cli_portal_name(const cli_run *run, int32_t index);
const char *cli_system_name(const cli_run *run, int32_t index);
const char *cli_surface_name(const cli_run *run, int32_t index);

/* The columns that say what a line or a point met, and their cells. SL_MOVER reads movers[item]. */
void cli_id_columns(cli_run *run);
void cli_put_ids(cli_run *run, int32_t object, int32_t triangle, int32_t surface,
                 const uint64_t *movers, size_t item);

/* One cell: a mover's id where the object is SL_MOVER. */
void cli_put_mover(cli_run *run, int32_t object, const uint64_t *movers, size_t item);

/* One cell: the names of the bits that are set. */
void cli_put_flags(cli_table *table, uint32_t flags, const char *const *names);

/* floors.c */

extern const sl_option cli_floor_options[];
extern const sl_option cli_ff7_options[];

/* The parts of an FF7 world map's terrain word. Other worlds have no such columns. */
void cli_terrain_columns(cli_run *run);
void cli_put_terrain(cli_run *run, int32_t object, int32_t triangle, const uint32_t *terrains,
                     size_t item);

/* memories.c */

extern const sl_option cli_memory_options[];

/* Gives NULL without --memory, and empty memories if its file is not there yet. */
sl_status cli_load_memories(cli_run *run, size_t count, uint32_t **memories, sl_error *error);
/* Keeps a result's memories, for the rows from `first`. Either pointer may be NULL. */
void cli_keep_memories(uint32_t *memories, size_t first, const uint32_t *answered, size_t count);
sl_status cli_save_memories(const cli_run *run, size_t count, const uint32_t *memories,
                            sl_error *error);

/* camera.c */

extern const sl_option cli_camera_options[];
extern const sl_option cli_lens_options[];
extern const sl_option cli_all_round_options[];

/* Whether the options ask only what hides a --mover, which needs no direction. The camera is then
 * all-round. */
bool cli_is_eye_alone(const cli_arguments *arguments);

sl_status cli_camera(const cli_arguments *arguments, sl_camera *camera, sl_error *error);

/* The cameras of the rows, after the id if they have one, with the lens of the options. */
sl_status cli_camera_rows(cli_run *run, bool with_ids, sl_cameras *cameras, sl_error *error);

/* updates.c: what the commands that add, move and remove things share. */

/* Sets `*changes` if one of --add, --move and --remove is given. Without one, rows and the
 * NULL-ended options that go with them are refused. */
sl_status cli_update_action(const cli_run *run, const char *const *row_options, bool *changes,
                            sl_update_action *action, sl_error *error);

/* Columns that have an option's value for every row. */
typedef struct cli_filler {
    cli_run *run;
    size_t count;
    bool out_of_memory;
} cli_filler;

/* NULL if the option was not given. */
const void *cli_repeat(cli_filler *filler, const char *option, const void *value, size_t bytes);
#define CLI_REPEAT(filler, option, value) cli_repeat((filler), (option), &(value), sizeof(value))

const char *cli_update_status_name(uint8_t status);

/* commands/interest.c */

extern const sl_option cli_reach_options[];

/* commands/visible.c */

void cli_note_widened(bool widened);

#endif
