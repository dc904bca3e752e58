/* What a command is, and what it has to work with. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "arguments.h"
#include "codec.h"
#include "input.h"
#include "report.h"
#include "table.h"

#include <sightline/client.h>

/* The files of --memory. */
typedef struct cli_memories {
    FILE *loaded; /* Or NULL. */
    size_t loaded_count;
    FILE *saved;
} cli_memories;

/* Owns everything that a command acquires, so that a command can return at any point. */
typedef struct cli_run {
    cli_arguments arguments;
    const char *world;
    const char *instance;  /* Or NULL. */
    const char *rows_path; /* NULL for standard input. */
    cli_table table;
    cli_input input;
    cli_numbers numbers; /* Of the input's block, row by row. */
    cli_ids row_ids;
    cli_memories memories;
    sl_pool pool;

    sl_client *client;
    int timeout_ms;
    uint64_t world_hash;
    sl_batch *batch;
    sl_batch *description_batch;
    sl_description description; /* Empty until cli_describe. */
} cli_run;

enum {
    CLI_MOST_OPTION_LISTS = 13,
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
extern const sl_option cli_instance_options[];

/* Reads the common options and makes an empty batch for the world. */
sl_status cli_run_start(cli_run *run, sl_error *error);
void cli_run_free(cli_run *run);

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

/* input.c. A command whose rows are independent streams them:
 *
 *     cli_open_rows
 *     while cli_has_rows: cli_next_rows, cli_take_points, cli_ask_query, and for each item
 *                         cli_begin_row and the other cells
 *
 * There is always a portion, if only an empty one, so that a wrong world or option is reported. */

extern const sl_option cli_row_options[];
extern const char *const cli_point_columns[]; /* x, y and z. */
extern const char *const cli_line_columns[];

/* Reads the first block. The names must outlast the reading. */
sl_status cli_open_rows(cli_run *run, const char *const *columns, size_t rows_per_request,
                        sl_error *error);
bool cli_has_rows(const cli_run *run);
sl_status cli_next_rows(cli_run *run, size_t *count, sl_error *error);
void cli_close_rows(cli_run *run);

/* For rows that must go in one request: reads all of them as one portion. */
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

/* These copy numbers from each row of the portion, beginning at the column. The copy lasts until
 * the next portion. The first gives NULL when memory ran out. */
float *cli_take_columns(cli_run *run, size_t row_count, size_t column, size_t width);
sl_status cli_take_points(cli_run *run, size_t column, const float **points, sl_error *error);

/* Begins a row of output with what --keep passes through from an item of the portion. For an item
 * that it lacks, those cells are empty. */
void cli_put_kept(cli_run *run, size_t item);

/* The same, and then a cell with the item's index among all rows. */
void cli_begin_row(cli_run *run, size_t item);

/* Whether the text is a whole number that fits 64 bits. */
bool cli_parse_id(const char *text, uint64_t *id);

/* The same for a team. Nothing, -1 and "none" are SL_NONE. */
bool cli_parse_team(const char *text, int32_t *team);

/* query.c. Queries and results are the operation's own structs. */

/* Sets the fields that the options give. With `columns`, it also reads the rows, and sets the
 * number of items. */
sl_status cli_read_query(cli_run *run, const sl_operation *operation, const char *const *columns,
                         void *query, sl_error *error);

/* The same for a command that streams: it opens the rows, and leaves the number of items alone. */
sl_status cli_open_query(cli_run *run, const sl_operation *operation, const char *const *columns,
                         size_t rows_per_request, void *query, sl_error *error);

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
                 const int32_t *object_triangles, const uint64_t *movers, size_t item);

/* One cell: a mover's id where the object is SL_MOVER. */
void cli_put_mover(cli_run *run, int32_t object, const uint64_t *movers, size_t item);

/* One cell: the names of the bits that are set. */
void cli_put_flags(cli_table *table, uint32_t flags, const char *const *names);

/* floors.c */

extern const sl_option cli_floor_options[];
extern const sl_option cli_walker_options[];
extern const sl_option cli_liquid_options[];
extern const sl_option cli_ff7_options[];

/* The parts of an FF7 world map's terrain word. Other worlds have no such columns. */
void cli_terrain_columns(cli_run *run);
void cli_put_terrain(cli_run *run, int32_t object, int32_t triangle, const uint32_t *terrains,
                     size_t item);

/* memories.c */

extern const sl_option cli_memory_options[];

/* The memories of the portion's rows: NULL without --memory, and empty if its file is not there
 * yet. */
sl_status cli_load_memories(cli_run *run, const uint32_t **memories, sl_error *error);
/* Keeps the memories of the portion's result. After the last portion, it writes the file. */
sl_status cli_save_memories(cli_run *run, const uint32_t *memories, sl_error *error);
void cli_close_memories(cli_run *run);

/* camera.c */

extern const sl_option cli_camera_options[];
extern const sl_option cli_lens_options[];
extern const sl_option cli_all_round_options[];

/* Whether the options ask only what hides a --mover, which needs no direction. The camera is then
 * all-round. */
bool cli_is_eye_alone(const cli_arguments *arguments);

sl_status cli_camera(const cli_arguments *arguments, sl_camera *camera, sl_error *error);

/* Opens rows of cameras, and takes their lens from the options. Rows with ids are one portion. */
sl_status cli_open_cameras(cli_run *run, bool with_ids, sl_cameras *cameras, sl_error *error);
sl_status cli_next_cameras(cli_run *run, sl_cameras *cameras, sl_error *error);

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
