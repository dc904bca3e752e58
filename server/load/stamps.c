#include "stamps.h"

#include "clock.h"
#include "golden_ratio.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MISSING = 0,
    UNKNOWN = 1, /* Digests are even, so this differs from all of them. */
};

static uint64_t digest(const char *path, struct timespec *changed) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return MISSING;
    }
    *changed = facts.st_ctim;
    int64_t parts[] = {(int64_t)facts.st_ino, facts.st_size,        facts.st_mtim.tv_sec,
                       facts.st_mtim.tv_nsec, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};
    uint64_t sum = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        sum = (sum + (uint64_t)parts[i]) * SL_GOLDEN_RATIO;
    }
    return sum << 1;
}

void sl_stamps_begin(sl_stamps *stamps) {
    sl_stamps_free(stamps);
    /* The clock that files' times come from. */
    clock_gettime(CLOCK_REALTIME_COARSE, &stamps->began);
    stamps->began_ms = sl_now_ms();
}

void sl_stamps_add(sl_stamps *stamps, const char *path) {
    for (size_t i = 0; i < stamps->files.count; i++) {
        if (strcmp(stamps->files.items[i].path, path) == 0) {
            return;
        }
    }
    struct timespec changed = {0};
    uint64_t seen = digest(path, &changed);
    /* If the file changed after reading began, the reader may have seen an earlier version. */
    bool is_new = changed.tv_sec != stamps->began.tv_sec
                      ? changed.tv_sec > stamps->began.tv_sec && changed.tv_sec <= time(NULL) + 1
                      : changed.tv_nsec >= stamps->began.tv_nsec;
    /* A time in the future comes from another machine's clock, and says nothing. */
    int64_t age_ms = (stamps->began.tv_sec - changed.tv_sec) * 1000 +
                     (stamps->began.tv_nsec - changed.tv_nsec) / SL_NS_PER_MS;
    uint64_t changed_ms = is_new ? sl_now_ms()
                          : age_ms >= 0 && (uint64_t)age_ms < stamps->began_ms
                              ? stamps->began_ms - (uint64_t)age_ms
                              : 0;
    stamps->changed_ms = changed_ms > stamps->changed_ms ? changed_ms : stamps->changed_ms;
    sl_stamp stamp = {strdup(path), is_new ? UNKNOWN : seen, seen};
    if (!stamp.path || !SL_PUSH(stamps->files, stamp)) {
        free(stamp.path);
        stamps->is_stale = true;
    }
}

bool sl_stamps_differ(sl_stamps *stamps) {
    bool changed = stamps->is_stale;
    for (size_t i = 0; i < stamps->files.count; i++) {
        sl_stamp *stamp = &stamps->files.items[i];
        uint64_t seen = digest(stamp->path, &(struct timespec){0});
        changed |= seen != stamp->read;
        stamps->changed_ms = seen != stamp->seen ? sl_now_ms() : stamps->changed_ms;
        stamp->seen = seen;
    }
    return changed;
}

void sl_stamps_free(sl_stamps *stamps) {
    for (size_t i = 0; i < stamps->files.count; i++) {
        free(stamps->files.items[i].path);
    }
    free(stamps->files.items);
    *stamps = (sl_stamps){0};
}
