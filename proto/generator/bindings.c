#include "bindings.h"

#include <sightline/description.h>
#include <sightline/updates.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const flag_set flag_sets[] = {
    {"ObjectFlags",
     {{"BlocksSight", SL_OBJECT_BLOCKS_SIGHT, ""},
      {"BlocksMovement", SL_OBJECT_BLOCKS_MOVEMENT, ""},
      {"Ground", SL_OBJECT_GROUND, "It is ground where it faces up."},
      {"Unclustered", SL_OBJECT_UNCLUSTERED, "Tested against the whole view, wherever the eye is."},
      {"Hidden", SL_OBJECT_HIDDEN, "Never reported as visible, and in no tfrag."},
      {"Movable", SL_OBJECT_MOVABLE, "An instance can move or remove it."},
      {"TwoSided", SL_OBJECT_TWO_SIDED, "As ground, it faces up whatever its winding."},
      {"BlocksSightByLayer", SL_OBJECT_BLOCKS_SIGHT_BY_LAYER,
       "Blocks only the lines whose query names one of its layers."},
      {"Translucent", SL_OBJECT_TRANSLUCENT, "Hides nothing from interest."},
      {"Opaque", SL_OBJECT_OPAQUE, "Hides movers from interest, whatever else it is."},
      {"Indoors", SL_OBJECT_INDOORS, "Snap puts a body on it only inside a cluster."},
      {"Solid", SL_OBJECT_SOLID, "Blocks sight and movement, and is ground."}}},
    {"ClusterFlags",
     {{"ParentVisible", SL_CLUSTER_PARENT_VISIBLE, "Passes its view to its parent."},
      {"VisibleFromParent", SL_CLUSTER_VISIBLE_FROM_PARENT, "Receives its parent's view."},
      {"Porch", SL_CLUSTER_PORCH, "Does both."}}},
    {"PortalFlags",
     {{"Door", SL_PORTAL_DOOR, "Can be shut."},
      {"KeepWinding", SL_PORTAL_KEEP_WINDING, "Faces the way that it was wound."}}},
};

const special_index special_indices[] = {
    {"None", SL_NONE, "In place of an object, triangle, surface, portal or team."},
    {"Outdoors", SL_OUTDOORS, "In place of a cluster or system."},
    {"Mover", SL_MOVER, "In place of an object: a mover, whose id is in a column beside it."},
    {"Automatic", SL_AUTOMATIC, "In place of a system: whichever the place decides."},
    {"Sphere", SL_SPHERE, "In place of a mover's mesh: the ellipsoid that fills its box."},
};

char *pascal_case(const char *snake_case) {
    char *pascal = format("%s", snake_case);
    char *end = pascal;
    for (const char *letter = snake_case; *letter; letter++) {
        if (*letter != '_') {
            bool begins_word = letter == snake_case || letter[-1] == '_';
            *end++ = (char)(begins_word ? toupper(*letter) : tolower(*letter));
        }
    }
    *end = '\0';
    return pascal;
}

char *camel_case(const char *snake_case) {
    char *camel = pascal_case(snake_case);
    camel[0] = (char)tolower(camel[0]);
    return camel;
}

char *value_name(const Pb__Enum *owner, size_t value) {
    return pascal_case(owner->value[value]->name + strlen(snake_case(owner->name)));
}

const char *prose(const char *comments) {
    const char *text = "";
    for (const char *at = comments; *(at += strspn(at, " \n"));) {
        size_t length = strcspn(at, *at == '@' ? " \n(" : " \n");
        if (*at != '@') {
            text = format("%s%s%.*s", text, *text ? " " : "", (int)length, at);
        } else if (at[length] == '(') {
            length = strcspn(at, ")") + 1;
        }
        at += length;
    }
    return text;
}

const char *operation_prose(const schema *self, const field *operation) {
    const char *text = prose(operation->message->comments);
    return *text ? text : prose(result_of(self, operation)->comments);
}

static bool is_named(const field *member, const char *name) {
    return strcmp(member->name, name) == 0;
}

bool is_repeated(const field *member) {
    return member->wire->label == PB__FIELD__LABEL__REPEATED;
}

bool is_text(const field *member) {
    return member->wire->type == PB__FIELD__TYPE__STRING ||
           (member->wire->type == PB__FIELD__TYPE__BYTES &&
            (is_repeated(member) || is_named(member, "name") || is_named(member, "source") ||
             is_named(member, "value")));
}

bool is_column(const field *member) {
    return !member->message && !is_text(member) &&
           (is_repeated(member) || member->wire->type == PB__FIELD__TYPE__BYTES);
}

const char *enum_of(const field *member) {
    return member->wire->type == PB__FIELD__TYPE__ENUM ? strrchr(member->wire->type_name, '.') + 1
                                                       : argument(member->comments, "enum", 0);
}

const field *offsets_of(const message *owner, const field *member) {
    const char *name = argument(member->comments, "in", 0);
    return name && is_column(member) ? find_field(owner, name) : NULL;
}

unsigned long run_width(const field *member) {
    unsigned long width = 1;
    for (size_t i = 1; *argument(member->comments, "in", i); i++) {
        width *= strtoul(argument(member->comments, "in", i), NULL, 10);
    }
    return width;
}

bool divides_a_column(const message *owner, const field *member) {
    bool divides = false;
    FOR_EACH_FIELD(each, owner) {
        divides |= offsets_of(owner, each) == member;
    }
    return divides;
}

bool is_item_column(const field *member) {
    return is_column(member) && has(member->comments, "per") && !has(member->comments, "optional");
}

bool is_within(const message *type, const message *root) {
    bool found = type == root;
    FOR_EACH_FIELD(each, root) {
        found = found || (each->message && is_within(type, each->message));
    }
    return found;
}

bool is_input(const schema *self, const message *type) {
    return (type != self->operations && is_within(type, self->operations)) ||
           is_within(type, find_message(self, "Scene"));
}

bool is_output(const schema *self, const message *type) {
    bool found = false;
    FOR_EACH_OPERATION(each, self) {
        found = found || is_within(type, result_of(self, each));
    }
    return found;
}

const char *input_name(const schema *self, const message *type) {
    return format("%s%s", type->name, is_output(self, type) ? "Input" : "");
}

bool has_generated_method(const field *operation) {
    return !is_named(operation, "upload") && !is_named(operation, "unload");
}

bool is_about_the_daemon(const field *operation) {
    return has(operation->comments, "read") && has(operation->comments, "no_world");
}

/* The first column of that name, at any depth. */
static column_path find_column(const message *owner, const char *name, const char *prefix,
                               char *spell(const char *)) {
    column_path found = {0};
    FOR_EACH_FIELD(each, owner) {
        if (!found.column && each->message) {
            found =
                find_column(each->message, name, format("%s%s.", prefix, spell(each->name)), spell);
        } else if (!found.column && is_named(each, name)) {
            found = (column_path){prefix, owner, each};
        }
    }
    return found;
}

static void add_list(set_shape *shape, column_path entered, column_path left) {
    if (!entered.column || shape->list_count == MOST_SET_LISTS) {
        die("%s.%s cannot be paired with what entered", left.owner->name, left.column->name);
    }
    shape->entered[shape->list_count] = entered;
    shape->left[shape->list_count++] = left;
}

set_shape set_shape_of(const schema *self, const field *operation, char *spell(const char *)) {
    set_shape shape = {0};
    int marks = 0;
    FOR_EACH_FIELD(each, operation->message) {
        marks += is_named(each, "forgotten") || is_named(each, "whole");
        if (!shape.ids && is_item_column(each) && each->wire->type == PB__FIELD__TYPE__FIXED64) {
            shape.ids = each;
        }
    }
    if (marks < 2) {
        return (set_shape){0};
    }
    const message *result = result_of(self, operation);
    shape.statuses = find_column(result, "statuses", "", spell);
    if (!shape.ids || !shape.statuses.column) {
        die("%s keeps sets, so it needs a column of ids and statuses", operation->name);
    }
    const field *entered = find_field(result, "entered");
    const field *left = find_field(result, "left");
    if (!left->message) {
        add_list(&shape, (column_path){"", result, entered}, (column_path){"", result, left});
        return shape;
    }
    FOR_EACH_FIELD(each, left->message) {
        if (offsets_of(left->message, each)) {
            add_list(
                &shape,
                find_column(entered->message, each->name, format("%s.", spell("entered")), spell),
                (column_path){format("%s.", spell("left")), left->message, each});
        }
    }
    return shape;
}
