/* sightline: choosing a command, and its help. */
#include "command.h"
#include "fail.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2,
    HELP_COLUMN = 26,
};

/* From commands/ and full/. */
extern const cli_command cli_sight, cli_view, cli_ground, cli_walk, cli_snap, cli_sweep, cli_move,
    cli_locks, cli_billboards, cli_billboard_set, cli_visible, cli_views, cli_watch, cli_explain,
    cli_locate, cli_clip, cli_tfrags, cli_instances, cli_create, cli_reset, cli_drop,
    cli_doors_command, cli_movers, cli_upload, cli_export, cli_unload, cli_worlds, cli_ping,
    cli_stats, cli_bench, cli_describe_command, cli_gateway, cli_interest, cli_random_points;

/* These need libraries that take several times as long to load as a query takes to run. So only a
 * second program has them, and here they may be NULL. */
#pragma weak cli_export
#pragma weak cli_gateway
#pragma weak cli_unload
#pragma weak cli_upload
#pragma weak cli_view

static const cli_command *const commands[] = {
    &cli_sight,    &cli_ground,        &cli_walk,    &cli_snap,          &cli_random_points,
    &cli_sweep,    &cli_move,          &cli_visible, &cli_views,         &cli_explain,
    &cli_locate,   &cli_clip,          &cli_tfrags,  &cli_billboards,    &cli_describe_command,
    &cli_view,     &cli_gateway,       &cli_create,  &cli_doors_command, &cli_movers,
    &cli_interest, &cli_billboard_set, &cli_locks,   &cli_watch,         &cli_instances,
    &cli_reset,    &cli_drop,          &cli_export,  &cli_upload,        &cli_worlds,
    &cli_unload,   &cli_ping,          &cli_stats,   &cli_bench,
};

enum {
    COMMAND_COUNT = sizeof commands / sizeof(const cli_command *)
};

static const struct {
    const char *usage;
    size_t least;
    size_t most;
} operands[] = {
    [CLI_NO_OPERANDS] = {"", 0, 0},
    [CLI_WORLD] = {" WORLD", 1, 1},
    [CLI_WORLD_AND_ROWS] = {" WORLD [ROWS]", 1, 2},
    [CLI_LEVEL_FILE] = {" [NAME=]FILE", 1, 1},
    [CLI_WORLD_AND_FILE] = {" WORLD [FILE.obj]", 1, 2},
    [CLI_OPTIONAL_WORLD] = {" [WORLD]", 0, 1},
};

static void print_overview(void) {
    puts("Usage: sightline [--server HOST:PORT] COMMAND WORLD [ROWS] [OPTIONS]\n\n"
         "Asks a Sightline daemon about one of its worlds. ROWS is a file of numbers, one item\n"
         "a line, with or without a header; the default is standard input.\n\nCommands:");
    for (const cli_command *const *command = commands; command < commands + COMMAND_COUNT;
         command++) {
        printf("  %-15s%s\n  %-15s  %s\n", (*command)->name, (*command)->summary, "",
               (*command)->example);
    }
    puts("\nOptions:");
    sl_options_print(cli_common_options, HELP_COLUMN);
    puts("\n'sightline COMMAND --help' lists a command's own options.");
}

static void print_help(const cli_command *command) {
    printf("Usage: sightline %s%s [OPTIONS]\n\n%s\n%s\n\nOptions:\n", command->name,
           operands[command->operands].usage, command->summary, command->details);
    for (size_t i = 0; i < CLI_MOST_OPTION_LISTS && command->options[i]; i++) {
        sl_options_print(command->options[i], HELP_COLUMN);
    }
    sl_options_print(cli_common_options, HELP_COLUMN);
    printf("\nExample:\n  %s\n", command->example);
}

static sl_status choose_command(const char *name, sl_option_reader *reader,
                                const cli_command **command, sl_error *error) {
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        *command = commands[i] && strcmp(commands[i]->name, name) == 0 ? commands[i] : *command;
    }
    if (!*command) {
        return SL_FAIL(error, SL_INVALID, "unknown command '%s'", name);
    }
    for (size_t i = 0; i < CLI_MOST_OPTION_LISTS && (*command)->options[i]; i++) {
        sl_options_add(reader, (*command)->options[i]);
    }
    return SL_OK;
}

/* The first operand names the command. With none, the command is left NULL. */
static sl_status parse(int argc, char **argv, cli_arguments *arguments, const cli_command **command,
                       sl_error *error) {
    sl_option_reader reader = {.argc = argc, .argv = argv};
    sl_options_add(&reader, cli_common_options);
    for (;;) {
        sl_argument next;
        SL_TRY(sl_options_read(&reader, &next, error));
        if (!next.value) {
            return SL_OK;
        }
        SL_TRY(next.option || *command ? cli_arguments_add(arguments, next, error)
                                       : choose_command(next.value, &reader, command, error));
    }
}

static sl_status take_operands(const cli_command *command, cli_run *run, sl_error *error) {
    const char **words = run->arguments.words.items;
    size_t count = run->arguments.words.count;
    size_t most = operands[command->operands].most;
    if (count > most) {
        return SL_FAIL(error, SL_INVALID, "unexpected argument '%s'", words[most]);
    }
    if (count == 0 && command->operands == CLI_LEVEL_FILE) {
        return SL_FAIL(error, SL_INVALID, "%s needs a level file", command->name);
    }
    if (count < operands[command->operands].least) {
        return SL_FAIL(error, SL_INVALID, "%s needs a world; 'sightline worlds' lists them",
                       command->name);
    }
    run->world = count > 0 && command->operands != CLI_LEVEL_FILE ? words[0] : NULL;
    run->rows_path = count > 1 && strcmp(words[1], "-") != 0 ? words[1] : NULL;
    return SL_OK;
}

static int refuse_usage(const cli_command *command, const char *message) {
    cli_report(message);
    fprintf(stderr, "Try 'sightline %s%s--help'.\n", command ? command->name : "",
            command ? " " : "");
    return EXIT_USAGE;
}

/* Returns only on failure. */
static int hand_over_to_full_program(char **argv) {
    char program[PATH_MAX] = "";
    char path[PATH_MAX + sizeof FULL_PROGRAM] = FULL_PROGRAM;
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0) {
        snprintf(path, sizeof path, "%s/" FULL_PROGRAM, dirname(program));
        execv(path, argv);
    }
    sl_error error;
    sl_error_set(&error, SL_IO, "cannot run %.300s: %s", path, strerror(errno));
    cli_report(error.message);
    return EXIT_FAILURE;
}

static int execute(int argc, char **argv, cli_run *run) {
    const cli_command *command = NULL;
    sl_error error;
    sl_status status = parse(argc, argv, &run->arguments, &command, &error);
    if (!command && !&cli_upload) {
        return hand_over_to_full_program(argv);
    }
    if (status != SL_OK) {
        return refuse_usage(command, error.message);
    }
    if (cli_has(&run->arguments, "help")) {
        command ? print_help(command) : print_overview();
        return EXIT_SUCCESS;
    }
    if (cli_has(&run->arguments, "version")) {
        puts("sightline " SIGHTLINE_VERSION);
        return EXIT_SUCCESS;
    }
    if (!command) {
        return refuse_usage(NULL, "name a command");
    }
    if (take_operands(command, run, &error) != SL_OK) {
        return refuse_usage(command, error.message);
    }
    if (cli_run_start(run, &error) != SL_OK || command->run(run, &error) != SL_OK ||
        cli_table_finish(&run->table, &error) != SL_OK) {
        cli_report(error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    cli_run run = {0};
    int exit_status = execute(argc, argv, &run);
    cli_clear_progress();
    cli_run_free(&run);
    return exit_status;
}
