/* Starting a daemon on an OBJ file of 10 million triangles, against one of 1 million. */
#include "bench/daemon.h"
#include "bench/rows.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct load_bench {
    char paths[2][40];
    double peak_mib[2];
} load_bench;

static void write_hills(char path[40], double triangle_count) {
    snprintf(path, 40, "/tmp/sightline-hills-XXXXXX.obj");
    FILE *file = fdopen(mkstemps(path, sizeof ".obj" - 1), "w");
    if (!file) {
        quit("cannot write %s", path);
    }
    long side = lround(sqrt(triangle_count / 2)) + 1;
    for (long i = 0; i < side * side; i++) {
        long x = i % side;
        long z = i / side;
        fprintf(file, "v %ld %.4f %ld\n", x, 9 * sin((double)x / 31) * cos((double)z / 23), z);
    }
    for (long i = 1; i < side * (side - 1); i++) {
        if (i % side != 0) {
            fprintf(file, "f %ld %ld %ld\nf %ld %ld %ld\n", i, i + side, i + 1, i + 1, i + side,
                    i + side + 1);
        }
    }
    if (fclose(file) != 0) {
        quit("cannot write %s", path);
    }
}

static void take_turn(void *state, size_t rival) {
    load_bench *bench = state;
    bench_daemon daemon = daemon_start(bench->paths[rival], 1);
    bench->peak_mib[rival] = (double)daemon_stop(&daemon) / (1 << 20);
}

figures row_load(level *map) {
    (void)map;
    load_bench bench;
    write_hills(bench.paths[0], 1e7);
    write_hills(bench.paths[1], 1e6);
    figures found = comparison_run(&(comparison){&bench, 3, 2, .run = take_turn}, 1, NULL);
    snprintf(found.remark, sizeof found.remark, "%.1f times as long; peaks of %.0f and %.0f MiB",
             found.ours / found.peer, bench.peak_mib[0], bench.peak_mib[1]);
    unlink(bench.paths[0]);
    unlink(bench.paths[1]);
    return found;
}
