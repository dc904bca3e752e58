#include "queries/character/move/character.h"

void sl_character_go(sl_character *character, sl_vec3 center) {
    character->center = center;
    if (!SL_PUSH(character->workspace->path, center)) {
        character->failure = SL_NO_MEMORY;
    }
}

static bool are_parts_of_one_thing(sl_face a, sl_face b) {
    const int32_t *owners = a.placed->mesh->owners;
    return a.placed == b.placed && (!owners || owners[a.triangle] == owners[b.triangle]) &&
           sl_face_surface(a) == sl_face_surface(b);
}

void sl_character_note(sl_character *character, const sl_touch *touch) {
    sl_move_workspace *workspace = character->workspace;
    bool is_new = workspace->contacts.count - character->first_contact < SL_MAX_MOVE_CONTACTS;
    for (size_t i = character->first_contact; is_new && i < workspace->contacts.count; i++) {
        const sl_move_contact *known = &workspace->contacts.items[i];
        is_new = sl_dot(known->normal, touch->apart.normal) < 0.999 ||
                 !are_parts_of_one_thing(known->face, touch->face);
    }
    sl_move_contact contact = {touch->face, touch->apart.normal};
    if (is_new && !SL_PUSH(workspace->contacts, contact)) {
        character->failure = SL_NO_MEMORY;
    }
}

sl_character_mark sl_character_mark_now(const sl_character *character) {
    return (sl_character_mark){character->center, character->workspace->path.count,
                               character->workspace->contacts.count};
}

void sl_character_go_back(sl_character *character, sl_character_mark mark) {
    character->center = mark.center;
    character->workspace->path.count = mark.path_count;
    character->workspace->contacts.count = mark.contact_count;
}
