#include "names.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

typedef struct sl_name_entry {
    UT_hash_handle hh;
    int32_t index;
    char name[];
} entry;

static entry *find(const sl_names *names, const char *name) {
    entry *found;
    HASH_FIND_STR(names->entries, name, found);
    return found;
}

int32_t sl_names_find(const sl_names *names, const char *name) {
    const entry *found = name ? find(names, name) : NULL;
    return found ? found->index : SL_NONE;
}

bool sl_names_set(sl_error *error, sl_names *names, const char *name, int32_t index) {
    entry *known = find(names, name);
    if (known) {
        known->index = index;
        return true;
    }
    size_t length = strlen(name);
    entry *added = malloc(sizeof *added + length + 1);
    if (!added) {
        return sl_allocated(error, false);
    }
    added->index = index;
    memcpy(added->name, name, length + 1);
    HASH_ADD_KEYPTR(hh, names->entries, added->name, (unsigned)length, added);
    bool stored = added->hh.tbl != NULL;
    if (!stored) {
        free(added);
    }
    return sl_allocated(error, stored);
}

void sl_names_clear(sl_names *names) {
    entry *next = names->entries;
    HASH_CLEAR(hh, names->entries);
    while (next) {
        entry *freed = next;
        next = next->hh.next;
        free(freed);
    }
}
