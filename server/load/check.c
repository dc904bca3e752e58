#include "check.h"

#include "load/leaks.h"
#include "service/building.h"
#include "text.h"
#include "world_argument.h"

#include <stdlib.h>

/* The arguments for "%zu noun%s". */
#define COUNTED(count) (count), (count) == 1 ? "" : "s"

const char *sl_world_summarise(const sl_world *world, char summary[SL_SUMMARY_BYTES]) {
    const sl_description *facts = sl_world_describe(world);
    snprintf(summary, SL_SUMMARY_BYTES,
             "%s up, %zu triangle%s (%zu of ground), %zu object%s, %zu cluster%s, %zu portal%s, "
             "%zu tfrag%s",
             facts->up == SL_AXIS_Y ? "y" : "z", COUNTED(facts->triangle_count),
             facts->ground_triangle_count, COUNTED(facts->object_count),
             COUNTED(facts->cluster_count), COUNTED(facts->portal_count),
             COUNTED(facts->tfrag_count));
    return summary;
}

void sl_print_line(FILE *stream, const char *label, const char *text, const char *detail) {
    char *printable = sl_text_printable(text);
    fprintf(stream, "%s: %s%s%s\n", label, printable ? printable : "out of memory",
            detail ? ": " : "", detail ? detail : "");
    free(printable);
    fflush(stream);
}

static void print_problem(void *unused, const sl_error *problem) {
    (void)unused;
    bool is_warning = problem->status == SL_OK;
    sl_print_line(is_warning ? stdout : stderr, is_warning ? "warning" : "error", problem->message,
                  NULL);
}

static void print_facts(const char *argument, const sl_world *world) {
    char summary[SL_SUMMARY_BYTES];
    sl_print_line(stdout, "ok", argument, sl_world_summarise(world, summary));
    const sl_description *facts = sl_world_describe(world);
    const float *min = facts->bounds.min;
    const float *max = facts->bounds.max;
    printf("  bounds: %.7g,%.7g,%.7g to %.7g,%.7g,%.7g\n", min[0], min[1], min[2], max[0], max[1],
           max[2]);
    printf("  size:   %.7g x %.7g x %.7g\n", max[0] - min[0], max[1] - min[1], max[2] - min[2]);
    double triangles = facts->triangle_count ? (double)facts->triangle_count : 1;
    printf("  ground: %.1f%% of the triangles\n",
           100 * (double)facts->ground_triangle_count / triangles);
    printf("  memory: %.2f MiB\n", (double)sl_world_bytes(world) / (1 << 20));
    fflush(stdout);
}

enum {
    PHRASE_BYTES = 128
};

typedef struct phrase {
    char text[PHRASE_BYTES];
} phrase;

static phrase point_phrase(sl_vec3 point) {
    phrase made;
    snprintf(made.text, sizeof made.text, "%.7g,%.7g,%.7g", point.x, point.y, point.z);
    return made;
}

static phrase part_phrase(const char *kind, int32_t index, const char *name) {
    phrase made;
    if (*name) {
        snprintf(made.text, sizeof made.text, "%s \"%.80s\"", kind, name);
    } else {
        snprintf(made.text, sizeof made.text, "%s %d", kind, index);
    }
    return made;
}

static phrase cluster_phrase(const sl_description *facts, int32_t cluster) {
    return cluster == SL_OUTDOORS ? (phrase){"outside all clusters"}
                                  : part_phrase("cluster", cluster, facts->clusters[cluster].name);
}

static void print_leak(const char *argument, const sl_description *facts, const sl_leak *leak) {
    char cause[4 * PHRASE_BYTES];
    if (leak->from == leak->to) {
        snprintf(cause, sizeof cause, "the line ends in %s, to which the object does not belong",
                 leak->to == SL_OUTDOORS ? "the outdoors" : cluster_phrase(facts, leak->to).text);
    } else {
        snprintf(cause, sizeof cause, "the line passes from %s to %s at %s, through no portal",
                 cluster_phrase(facts, leak->from).text, cluster_phrase(facts, leak->to).text,
                 point_phrase(leak->crossing).text);
    }
    char *text;
    if (asprintf(
            &text, "%s: leak: an eye at %s%s has a clear line to %s at %s, but %s; %s", argument,
            point_phrase(leak->eye).text, leak->eye_in_no_cluster ? ", in no cluster," : "",
            part_phrase("object", leak->object, facts->objects[leak->object].name).text,
            point_phrase(leak->target).text,
            leak->hides_object ? "the portals hide it" : "the portals hide that spot", cause) < 0) {
        sl_print_line(stdout, "warning", argument, "leak: out of memory");
        return;
    }
    sl_print_line(stdout, "warning", text, NULL);
    free(text);
}

static void print_leaks(const char *argument, const sl_scene *scene, const sl_world *world) {
    sl_leaks leaks;
    sl_error error;
    if (sl_leaks_find(scene, world, &leaks, &error) != SL_OK) {
        sl_print_line(stdout, "warning", "the portals were not tested", error.message);
        return;
    }
    printf("  tested: %zu sight line%s from %zu standing place%s%s\n", COUNTED(leaks.line_count),
           COUNTED(leaks.place_count), leaks.reached_limit ? ", up to the limit on work" : "");
    for (size_t i = 0; i < leaks.count; i++) {
        print_leak(argument, sl_world_describe(world), &leaks.items[i]);
    }
    if (leaks.has_more) {
        sl_print_line(stdout, "warning", argument, "there are more leaks than these");
    }
    fflush(stdout);
}

static bool check_scene(const char *argument, const sl_scene *scene, size_t threads) {
    sl_world *world = NULL;
    if (sl_build_with_progress(argument, threads, scene, &world, NULL) != SL_OK) {
        return sl_scene_check(scene, print_problem, NULL) == SL_OK;
    }
    print_facts(argument, world);
    const sl_description *facts = sl_world_describe(world);
    if (facts->cluster_count > 0) {
        print_leaks(argument, scene, world);
    }
    /* A world keeps only its first warnings, and without any there is no need to build it twice. */
    bool has_warnings = facts->warning_count > 0;
    sl_world_release(world);
    return !has_warnings || sl_scene_check(scene, print_problem, NULL) == SL_OK;
}

bool sl_check_world(const char *argument, sl_file_options options, const sl_limits *limits,
                    size_t threads) {
    sl_reading reading = {.options = options, .limits = limits};
    free(sl_world_argument_split(argument, &reading.path));
    sl_arena arena = {0};
    sl_scene scene;
    sl_error error;
    bool is_good = sl_read_in_child(&reading, &arena, &scene, &error) == SL_OK;
    if (is_good) {
        is_good = check_scene(argument, &scene, threads);
    } else {
        print_problem(NULL, &error);
    }
    sl_arena_free(&arena);
    return is_good;
}
