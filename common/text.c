#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

enum {
    MOST_GROWTH = 4, /* One byte becomes at most \x1b. */
    LONGEST_CHARACTER_BYTES = 4,
};

static bool controls_display(ucs4_t character) {
    return uc_is_cntrl(character) || uc_is_property_bidi_control(character);
}

static void copy_text(char *copy, const char *text, bool escape_controls) {
    for (size_t left = strlen(text); left > 0;) {
        ucs4_t character = 0;
        size_t used = (size_t)u8_mbtouc(&character, (const uint8_t *)text, left);
        text += used;
        left -= used;
        if (escape_controls && controls_display(character)) {
            copy += sprintf(copy, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
        } else {
            copy += u8_uctomb((uint8_t *)copy, character, LONGEST_CHARACTER_BYTES);
        }
    }
    *copy = '\0';
}

bool sl_text_is_valid(const char *text) {
    return !u8_check((const uint8_t *)text, strlen(text));
}

char *sl_text_printable(const char *text) {
    char *copy = malloc(MOST_GROWTH * strlen(text) + 1);
    if (copy) {
        copy_text(copy, text, true);
    }
    return copy;
}

char *sl_text_sanitize(const char *text, sl_arena *arena) {
    char *copy = sl_arena_allocate(arena, strlen(text) + 1, MOST_GROWTH);
    if (copy) {
        copy_text(copy, text, false);
    }
    return copy;
}
