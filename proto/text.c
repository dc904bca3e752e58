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

static bool mend_strings(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                         sl_arena *arena) {
    sl_field_values values = sl_message_values(message, field);
    char **texts = values.items;
    bool array_is_borrowed = field->label == PROTOBUF_C_LABEL_REPEATED;
    for (size_t i = 0; i < values.count; i++) {
        if (sl_text_is_valid(texts[i])) {
            continue;
        }
        if (array_is_borrowed) {
            texts = sl_arena_allocate(arena, values.count, sizeof *texts);
            if (!texts) {
                return false;
            }
            memcpy(texts, values.items, values.count * sizeof *texts);
            *(char ***)((char *)message + field->offset) = texts;
            array_is_borrowed = false;
        }
        char *mended = sl_arena_allocate(arena, strlen(texts[i]) + 1, MOST_GROWTH);
        if (!mended) {
            return false;
        }
        copy_text(mended, texts[i], false);
        texts[i] = mended;
    }
    return true;
}

bool sl_text_mend_message(ProtobufCMessage *message, sl_arena *arena) {
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (field->type == PROTOBUF_C_TYPE_STRING && !mend_strings(message, field, arena)) {
            return false;
        }
        if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
            sl_field_values values = sl_message_values(message, field);
            for (size_t index = 0; index < values.count; index++) {
                ProtobufCMessage *inner = ((ProtobufCMessage **)values.items)[index];
                if (inner && !sl_text_mend_message(inner, arena)) {
                    return false;
                }
            }
        }
    }
    return true;
}
