/* A large batch from the client of another language, against the same from the C client.
 *
 * The other client is a program that takes the daemon's address and a file of lines. For each byte
 * on its standard input, it asks about the lines and prints how many are clear. */
#include "bench/daemon.h"
#include "bench/rows.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LINES = 100000,
    ROUNDS = 41
};

typedef struct client_bench {
    float ends[2][LINES][3];
    sl_client *client;
    sl_batch *batch;
    FILE *program;
    size_t clear_counts[2]; /* By rival. */
} client_bench;

static void ask_program(client_bench *bench) {
    char line[32];
    if (write(fileno(bench->program), "?", 1) != 1 || !fgets(line, sizeof line, bench->program)) {
        quit("the other client failed");
    }
    bench->clear_counts[0] = strtoul(line, NULL, 10);
}

static void ask_c(client_bench *bench) {
    sl_sight_query query = {
        .origins = bench->ends[0][0], .targets = bench->ends[1][0], .count = LINES};
    sl_sight_result result;
    sl_error error;
    sl_batch_reset(bench->batch, NULL);
    sl_batch_add_sight(bench->batch, &query);
    batch_call(bench->client, bench->batch);
    must(sl_batch_get_sight(bench->batch, 0, &result, &error), &error);
    size_t clear = 0;
    for (size_t i = 0; i < LINES; i++) {
        clear += result.statuses[i] == SL_SIGHT_CLEAR;
    }
    bench->clear_counts[1] = clear;
}

static void take_turn(void *state, size_t rival) {
    (rival == 0 ? ask_program : ask_c)(state);
}

static void compare(void *state) {
    const client_bench *bench = state;
    if (bench->clear_counts[0] != bench->clear_counts[1]) {
        quit("the two clients got different answers");
    }
}

/* It ends when bench->program is closed. */
static pid_t start_program(client_bench *bench, const char *runtime, const char *file,
                           const char *address, const char *lines_path) {
    int ends[2];
    pid_t id = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (id < 0) {
        quit("cannot start a process");
    }
    if (id == 0) {
        dup2(ends[1], STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        execlp(runtime, runtime, file, address, lines_path, NULL);
        _exit(1);
    }
    close(ends[1]);
    bench->program = fdopen(ends[0], "r");
    return id;
}

static figures against_c(const char *runtime, const char *file) {
    level *map = level_load("terrain");
    client_bench *bench = allocate(1, sizeof *bench);
    level_points(map, bench->ends[0][0], LINES);
    level_points(map, bench->ends[1][0], LINES);
    char path[] = "/tmp/sightline-lines-XXXXXX";
    write_temporary(path, bench->ends, sizeof bench->ends);
    bench_daemon daemon = daemon_start(map->path, 1);
    pid_t program = start_program(bench, runtime, file, daemon.address, path);
    bench->client = daemon_connect(&daemon);
    bench->batch = batch_new();
    figures found = comparison_run(
        &(comparison){bench, ROUNDS, 2, .run = take_turn, .check = compare}, LINES, NULL);
    snprintf(found.remark, sizeof found.remark, "%.2f times as long", found.ours / found.peer);
    fclose(bench->program);
    waitpid(program, NULL, 0);
    unlink(path);
    sl_batch_destroy(bench->batch);
    sl_client_destroy(bench->client);
    daemon_stop(&daemon);
    level_free(map);
    free(bench);
    return found;
}

figures row_python(level *map) {
    (void)map;
    return against_c("/usr/bin/python3", SOURCE_DIR "/tests/bench/python_rival.py");
}

figures row_typescript(level *map) {
    (void)map;
    return against_c("node", PACKAGES_DIR "/lines.mjs");
}

figures row_csharp(level *map) {
    (void)map;
    return against_c(SOURCE_DIR "/tests/dotnet", PACKAGES_DIR "/dotnet/Tests.dll");
}

figures row_mono(level *map) {
    (void)map;
    return against_c("mono", PACKAGES_DIR "/mono/Tests.exe");
}
