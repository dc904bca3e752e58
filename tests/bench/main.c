/* Runs the chosen rows on each level, and reports geometric means. */
#include "bench/embree.h"
#include "bench/rows.h"

#include <getopt.h>
#include <math.h>
#include <string.h>

typedef enum row_kind {
    ON_EACH_LEVEL,
    ONCE,
    ON_REQUEST, /* Once, and only if it is named. */
} row_kind;

typedef struct row {
    const char *name;
    row_function *run;
    row_kind kind;
} row;

/* clang-format off */
static const row rows[] = {
    {"sight", row_sight, ON_EACH_LEVEL},
    {"sight-clear", row_sight_clear, ON_EACH_LEVEL},
    {"hit", row_hit, ON_EACH_LEVEL},
    {"ground", row_ground, ON_EACH_LEVEL},
    {"visible", row_visible, ON_EACH_LEVEL},
    {"visible-p99", row_visible_p99, ON_EACH_LEVEL},
    {"all-round", row_all_round, ON_EACH_LEVEL},
    {"walk", row_walk, ON_EACH_LEVEL},
#ifdef BENCH_HAS_JOLT
    {"sweep", row_sweep, ON_EACH_LEVEL},
    {"character", row_character, ON_EACH_LEVEL},
#endif
    {"socket-sight", row_socket_sight, ON_EACH_LEVEL},
    {"socket-ground", row_socket_ground, ON_EACH_LEVEL},
    {"tick", row_tick, ON_EACH_LEVEL},
    {"tick-parts", row_tick_parts, ON_EACH_LEVEL},
    {"move-tick", row_move_tick, ON_EACH_LEVEL},
    {"interest", row_interest, ON_EACH_LEVEL},
    {"interest-soup", row_interest_soup, ON_EACH_LEVEL},
    {"interest-match", row_interest_match, ON_EACH_LEVEL},
    {"interest-tight", row_interest_tight, ON_EACH_LEVEL},
    {"interest-tight-match", row_interest_tight_match, ON_EACH_LEVEL},
    {"interest-p99", row_interest_p99, ON_EACH_LEVEL},
    {"latency", row_latency, ON_EACH_LEVEL},
    {"crowd", row_crowd, ON_EACH_LEVEL},
    {"matches", row_matches, ON_EACH_LEVEL},
    {"threads", row_threads, ON_EACH_LEVEL},
    {"interest-range", row_interest_range, ONCE},
    {"build", row_build, ONCE},
    {"forest", row_forest, ONCE},
    {"forest-hit", row_forest_hit, ONCE},
    {"forest-ground", row_forest_ground, ONCE},
    {"forest-canopy", row_forest_canopy, ONCE},
    {"forest-start", row_forest_start, ONCE},
    {"terrain", row_terrain, ONCE},
    {"terrain-hit", row_terrain_hit, ONCE},
    {"terrain-ground", row_terrain_ground, ONCE},
    {"relink", row_relink, ONCE},
    {"movers", row_movers, ONCE},
    {"clip-1k", row_clip_1k, ONCE},
    {"clip-100k", row_clip_100k, ONCE},
    {"billboards-10k", row_billboards_10k, ONCE},
    {"billboards-1m", row_billboards_1m, ONCE},
    {"ff7-ground", row_ff7_ground, ONCE},
    {"growth", row_growth, ON_REQUEST},
    {"forest-growth", row_forest_growth, ON_REQUEST},
    {"terrain-growth", row_terrain_growth, ON_REQUEST},
    {"load", row_load, ON_REQUEST},
    {"python", row_python, ON_REQUEST},
    {"typescript", row_typescript, ON_REQUEST},
    {"csharp", row_csharp, ON_REQUEST},
    {"mono", row_mono, ON_REQUEST},
};
/* clang-format on */

enum {
    ROW_COUNT = sizeof rows / sizeof *rows
};

typedef struct tally {
    bool chosen;
    size_t count;
    double log_ours, log_peer;
    const char *unit;
    double worst_ratio;
    char worst_level[64];
} tally;

_Noreturn static void usage(int status) {
    FILE *out = status == 0 ? stdout : stderr;
    fputs("Usage: tests/bench/run [--only ROW,...] [--json] [MAP...]\nRows:", out);
    for (size_t i = 0; i < ROW_COUNT; i++) {
        fprintf(out, " %s", rows[i].name);
    }
    fputc('\n', out);
    exit(status);
}

static void choose(tally *tallies, char *names) {
    for (char *name = strtok(names, ","); name; name = strtok(NULL, ",")) {
        size_t i = 0;
        while (i < ROW_COUNT && strcmp(rows[i].name, name) != 0) {
            i++;
        }
        if (i == ROW_COUNT) {
            fprintf(stderr, "there is no row \"%s\"\n", name);
            usage(2);
        }
        tallies[i].chosen = true;
    }
}

/* With no level, runs the rows that need none. */
static void run_rows(tally *tallies, level *map, FILE *progress) {
    for (size_t i = 0; i < ROW_COUNT; i++) {
        tally *sum = &tallies[i];
        figures found = sum->chosen && (rows[i].kind == ON_EACH_LEVEL) == (map != NULL)
                            ? rows[i].run(map)
                            : (figures){0};
        if (found.ours == 0) {
            continue;
        }
        const char *name = map ? map->name : "";
        double ratio = found.peer / found.ours;
        fprintf(progress, "%-20s %-22s %12.1f %12.1f %7.2f  %s\n", rows[i].name, name, found.ours,
                found.peer, ratio, found.remark);
        fflush(progress);
        if (sum->count++ == 0 || ratio < sum->worst_ratio) {
            sum->worst_ratio = ratio;
            snprintf(sum->worst_level, sizeof sum->worst_level, "%s", name);
        }
        sum->unit = found.unit ? found.unit : "ns";
        sum->log_ours += log(found.ours);
        sum->log_peer += log(found.peer);
    }
}

static void report(const char *name, const tally *sum, bool json) {
    double ours = exp(sum->log_ours / (double)sum->count);
    double peer = exp(sum->log_peer / (double)sum->count);
    if (json) {
        printf("{\"name\": \"%s\", \"ours\": %.2f, \"peer\": %.2f, \"unit\": \"%s\", "
               "\"ratio\": %.3f}\n",
               name, ours, peer, sum->unit, peer / ours);
    } else if (sum->count > 1) {
        printf("%-20s %-22s %12.1f %12.1f %7.2f  worst %.2f on %s\n", name, "geometric mean", ours,
               peer, peer / ours, sum->worst_ratio, sum->worst_level);
    }
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"only", required_argument, NULL, 'o'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    tally tallies[ROW_COUNT] = {0};
    bool json = false;
    bool all = true;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'o') {
            choose(tallies, optarg);
            all = false;
        } else if (option == 'j') {
            json = true;
        } else {
            usage(option == 'h' ? 0 : 2);
        }
    }
    for (size_t i = 0; i < ROW_COUNT; i++) {
        tallies[i].chosen |= all && rows[i].kind != ON_REQUEST;
    }
    sl_scratch *scratch;
    sl_error error;
    must(sl_scratch_create(SL_VECTOR_AUTO, &scratch, &error), &error);
    FILE *progress = json ? stderr : stdout;
    fprintf(progress, "Sightline %s on %s, Embree %s\n%-20s %-22s %12s %12s %7s\n",
            SIGHTLINE_VERSION, sl_vector_path_name(sl_scratch_vector_path(scratch)),
            embree_version(), "row", "level", "ours (ns)", "peer (ns)", "ratio");
    sl_scratch_destroy(scratch);
    for (int i = optind; i < argc; i++) {
        level *map = level_load(argv[i]);
        run_rows(tallies, map, progress);
        level_free(map);
    }
    run_rows(tallies, NULL, progress);
    for (size_t i = 0; i < ROW_COUNT; i++) {
        if (tallies[i].count > 0) {
            report(rows[i].name, &tallies[i], json);
        }
    }
    return 0;
}
