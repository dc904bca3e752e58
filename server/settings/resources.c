/* libuv 1.44 knows neither version 2 of control groups, nor nested groups, nor processor quotas, so
 * their files are read here. */
#include "resources.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <uv.h>

#define CGROUP_ROOT "/sys/fs/cgroup"

enum {
    /* Building takes roughly a quarter of this for each face. */
    MEMORY_BYTES_PER_FACE = 1024
};

/* The file's first or second number. Infinite if there is none, or for "max" and -1. */
static double read_number(const char *folder, const char *name, bool second) {
    char path[2 * PATH_MAX];
    char text[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    bool was_read = file && fgets(text, sizeof text, file);
    if (file) {
        fclose(file);
    }
    double number = was_read ? strtod(text + (second ? strcspn(text, " ") : 0), NULL) : 0;
    return number > 0 ? number : INFINITY;
}

static double memory_of(const char *group) {
    return fmin(
        read_number(group, "memory.limit_in_bytes", false),
        fmin(read_number(group, "memory.max", false), read_number(group, "memory.high", false)));
}

/* Without a quota the ratio is infinite or NaN, and fmin passes over both. */
static double processors_of(const char *group) {
    return fmin(read_number(group, "cpu.max", false) / read_number(group, "cpu.max", true),
                read_number(group, "cpu.cfs_quota_us", false) /
                    read_number(group, "cpu.cfs_period_us", false));
}

/* The least over the process's groups and their ancestors. A line of /proc/self/cgroup is
 * NUMBER:CONTROLLERS:PATH, and version 2 has no controllers there. A container may see only its own
 * group, at the root. */
static double least_of_groups(double (*limit_of)(const char *group)) {
    double least = INFINITY;
    FILE *file = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX / 2]; file && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *path = strsep(&rest, "\n");
        for (char *end = path ? strchr(path, '\0') : NULL; end; end = strrchr(path, '/')) {
            *end = '\0';
            char group[PATH_MAX];
            snprintf(group, sizeof group, CGROUP_ROOT "/%s%s", controllers, path);
            least = fmin(least, limit_of(group));
        }
    }
    if (file) {
        fclose(file);
    }
    return least;
}

size_t sl_usable_processors(void) {
    return (size_t)fmin(uv_available_parallelism(), ceil(least_of_groups(processors_of)));
}

uint64_t sl_usable_memory_bytes(void) {
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return (uint64_t)fmin(fmin((double)uv_get_total_memory(), least_of_groups(memory_of)),
                          fmin((double)space.rlim_cur, (double)data.rlim_cur));
}

static void lower(size_t *limit, uint64_t most) {
    *limit = most < *limit ? (size_t)most : *limit;
}

/* Worlds, instances and buffers get five eighths. The rest is for loading, by a reader or from an
 * upload, and for the threads' working memory. */
sl_limits sl_limits_for_memory(uint64_t memory_bytes) {
    sl_limits limits = sl_default_limits;
    uint64_t eighth = memory_bytes / 8;
    lower(&limits.world_bytes, 3 * eighth);
    lower(&limits.instance_bytes, eighth);
    lower(&limits.buffered_bytes, eighth);
    lower(&limits.reader_bytes, 3 * eighth);
    lower(&limits.upload_bytes, eighth / 4);
    lower(&limits.upload_decoded_bytes, eighth);
    lower(&limits.upload_faces, memory_bytes / MEMORY_BYTES_PER_FACE);
    return limits;
}
