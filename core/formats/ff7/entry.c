/* An FF7 file as an entry of a world file. */
#include "ff7.h"

enum {
    LAST_STORY_STATE = 4
};

int sl_ff7_read_story_state(const sl_json *entry) {
    double state = sl_json_number(entry, "story_state", 0);
    if (state < 0 || state > LAST_STORY_STATE || state != floor(state)) {
        sl_json_fail(entry, "story_state", SL_INVALID, "must be a whole number from 0 to %d",
                     LAST_STORY_STATE);
        return 0;
    }
    return (int)state;
}

static bool moves(const double *placement) {
    for (int i = 0; placement && i < 12; i++) {
        if (placement[i] != (i % 5 == 0)) {
            return true;
        }
    }
    return false;
}

void sl_ff7_adopt(const sl_json *entry, const sl_scene *file, const double *placement) {
    sl_draft *draft = entry->draft;
    if (sl_json_has(entry, "story_state") && file->ff7.kind != SL_FF7_WM0) {
        sl_json_fail(entry, "story_state", SL_INVALID,
                     "only FF7's surface map, wm0, changes with the story");
    }
    if (file->ff7.kind == SL_FF7_NONE) {
        return;
    }
    if (draft->objects.count == 0 && !moves(placement) && draft->scene.up == file->up) {
        draft->scene.ff7 = file->ff7;
    } else {
        sl_draft_warn(draft, sl_json_source(entry),
                      "is read as plain triangles: FF7's rules need it to be the first file, "
                      "with no placement and the game's up axis");
    }
}
