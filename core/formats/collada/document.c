#include "document.h"

#include "common/input.h"
#include "common/nodes.h"
#include "common/numbers.h"

#include <libxml/parser.h>

enum {
    MAX_DEPTH = SL_MAX_NODE_DEPTH + 16,
    KEY_BYTES = 2 * SL_MAX_NAME_BYTES,
};

/* Exporters write paths and names with bare ampersands and in the wrong encoding. Those errors
 * leave the tree whole. */
static bool is_harmless(const xmlError *problem) {
    switch (problem->code) {
    case XML_ERR_INVALID_CHAR:
    case XML_ERR_NAME_REQUIRED:
    case XML_ERR_ENTITYREF_SEMICOL_MISSING:
    case XML_ERR_UNDECLARED_ENTITY:
    case XML_ERR_RESERVED_XML_NAME:
        return true;
    default:
        return problem->level != XML_ERR_FATAL;
    }
}

static void note_problem(void *parser, xmlError *problem) {
    sl_draft *draft = ((xmlParserCtxt *)parser)->_private;
    const char *message = problem->message ? problem->message : "";
    if (sl_allocated(&draft->error, problem->code != XML_ERR_NO_MEMORY) && sl_ok(&draft->error) &&
        !is_harmless(problem)) {
        sl_report(&draft->error, SL_INVALID,
                  sl_draft_text(draft, "%s:%d", draft->scene.source, problem->line),
                  "is cut short or is not XML: %.*s", (int)strcspn(message, "\n"), message);
    }
}

static int read_bytes(void *file, char *bytes, int capacity) {
    return (int)fread(bytes, 1, (size_t)capacity, file);
}

static xmlDoc *parse(sl_draft *draft, FILE *file) {
    xmlInitParser();
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!sl_allocated(&draft->error, parser != NULL)) {
        return NULL;
    }
    parser->_private = draft;
    parser->sax->serror = note_problem;
    parser->sax->entityDecl = NULL; /* Entities could multiply the text, or name other files. */
    xmlDoc *xml = xmlCtxtReadIO(parser, read_bytes, NULL, file, NULL, NULL,
                                XML_PARSE_RECOVER | XML_PARSE_NONET | XML_PARSE_HUGE |
                                    XML_PARSE_NODICT | XML_PARSE_NOCDATA | XML_PARSE_BIG_LINES);
    xmlFreeParserCtxt(parser);
    return xml;
}

/* Exporters give a node and its geometry the same id, so the element's name is part of the key. */
static const char *key_of(char key[KEY_BYTES], const char *name, const char *id) {
    snprintf(key, KEY_BYTES, "%s %s", name, id);
    return key;
}

static void index_ids(sl_collada *document, const xmlNode *parent, int depth) {
    sl_error *error = &document->draft->error;
    for (const xmlNode *each = sl_collada_child(parent, NULL); each && sl_ok(error);
         each = sl_collada_next(each, NULL)) {
        char key[KEY_BYTES];
        const char *id = sl_collada_attribute(each, "id");
        if (*id &&
            sl_names_find(&document->ids, key_of(key, (const char *)each->name, id)) == SL_NONE &&
            SL_APPEND(error, document->identified, each)) {
            sl_names_set(error, &document->ids, key, (int32_t)document->identified.count - 1);
        }
        if (depth < MAX_DEPTH) {
            index_ids(document, each, depth + 1);
        }
    }
}

void sl_collada_open(sl_collada *document, sl_draft *draft) {
    *document = (sl_collada){.draft = draft};
    uint64_t size = 0;
    FILE *file = sl_input_open(&draft->options, &draft->error, draft->path, draft->scene.source,
                               SL_MAX_MESH_FILE_MEBIBYTES, &size);
    if (!file) {
        return;
    }
    document->xml = parse(draft, file);
    fclose(file);
    sl_input_progress(&draft->options, draft->path, size, size);
    document->root = xmlDocGetRootElement(document->xml);
    if (!sl_collada_is(document->root, "COLLADA")) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source, "has no <COLLADA> element");
    }
    index_ids(document, document->root, 0);
}

void sl_collada_close(sl_collada *document) {
    xmlFreeDoc(document->xml);
    sl_names_clear(&document->ids);
    free(document->identified.items);
}

void sl_collada_fail(const sl_collada *document, const xmlNode *element, const char *format, ...) {
    char place[SL_ERROR_BYTES];
    snprintf(place, sizeof place, "%s:%ld: <%s>", document->draft->scene.source,
             xmlGetLineNo(element), element ? (const char *)element->name : "");
    va_list arguments;
    va_start(arguments, format);
    sl_report_list(&document->draft->error, SL_INVALID, place, format, arguments);
    va_end(arguments);
}

bool sl_collada_is(const xmlNode *element, const char *name) {
    return element && element->type == XML_ELEMENT_NODE &&
           (!name || strcmp((const char *)element->name, name) == 0);
}

static const xmlNode *first_from(const xmlNode *node, const char *name) {
    while (node && !sl_collada_is(node, name)) {
        node = node->next;
    }
    return node;
}

const xmlNode *sl_collada_child(const xmlNode *element, const char *name) {
    return first_from(element ? element->children : NULL, name);
}

const xmlNode *sl_collada_next(const xmlNode *element, const char *name) {
    return first_from(element->next, name);
}

const char *sl_collada_attribute(const xmlNode *element, const char *name) {
    for (const xmlAttr *each = element ? element->properties : NULL; each; each = each->next) {
        if (strcmp((const char *)each->name, name) == 0 && each->children &&
            each->children->content) {
            return (const char *)each->children->content;
        }
    }
    return "";
}

const char *sl_collada_text(const xmlNode *element) {
    const xmlNode *text = element ? element->children : NULL;
    return text && text->type == XML_TEXT_NODE && text->content
               ? sl_skip_spaces((const char *)text->content)
               : "";
}

const xmlNode *sl_collada_child_with(const xmlNode *element, const char *name,
                                     const char *attribute, const char *value) {
    const xmlNode *child = sl_collada_child(element, name);
    while (child && strcmp(sl_collada_attribute(child, attribute), value) != 0) {
        child = sl_collada_next(child, name);
    }
    return child;
}

size_t sl_collada_size(const sl_collada *document, const xmlNode *element, const char *attribute,
                       size_t fallback) {
    const char *text = sl_collada_attribute(element, attribute);
    double number = (double)fallback;
    if (*text && (!sl_take_number(&text, &number) || !sl_is_index(number, INT32_MAX))) {
        sl_collada_fail(document, element, "its %s is no count", attribute);
        return fallback;
    }
    return (size_t)number;
}

size_t sl_collada_stride(const sl_collada *document, const xmlNode *element) {
    size_t stride = 1;
    for (const xmlNode *each = sl_collada_child(element, "input"); each;
         each = sl_collada_next(each, "input")) {
        size_t offset = sl_collada_size(document, each, "offset", 0);
        stride = offset < stride ? stride : offset + 1;
    }
    return stride;
}

const xmlNode *sl_collada_find(const sl_collada *document, const char *name, const char *url) {
    char key[KEY_BYTES];
    url += *url == '#';
    int32_t index = sl_names_find(&document->ids, key_of(key, name, url));
    if (index == SL_NONE && strchr(url, '%')) {
        index =
            sl_names_find(&document->ids, key_of(key, name, sl_uri_decode(document->draft, url)));
    }
    return index == SL_NONE ? NULL : document->identified.items[index];
}

const xmlNode *sl_collada_follow(const sl_collada *document, const xmlNode *element,
                                 const char *attribute, const char *name) {
    const char *url = sl_collada_attribute(element, attribute);
    const xmlNode *found = sl_collada_find(document, name, url);
    if (!found) {
        sl_collada_fail(document, element, "\"%.100s\" is no <%s> of this file", url, name);
    }
    return found;
}

const xmlNode *sl_collada_follow_source(const sl_collada *document, const xmlNode *element,
                                        const xmlNode *near, const char *name) {
    const char *url = sl_collada_attribute(element, "source");
    const xmlNode *found = sl_collada_child_with(near, name, "id", url + (*url == '#'));
    return found ? found : sl_collada_follow(document, element, "source", name);
}

void sl_collada_read_numbers(const sl_collada *document, const xmlNode *element,
                             sl_collada_numbers *numbers) {
    sl_error *error = &document->draft->error;
    numbers->count = 0;
    for (const xmlNode *each = element ? element->children : NULL; each; each = each->next) {
        if (each->type != XML_TEXT_NODE || !each->content) {
            continue;
        }
        /* Spaces separate the numbers, so a comma can only be a decimal one. */
        for (char *comma = (char *)each->content; (comma = strchr(comma, ','));) {
            *comma = '.';
        }
        for (const char *text = (const char *)each->content;
             *(text = sl_skip_spaces(text)) && sl_ok(error);) {
            double number = 0;
            if (sl_take_number(&text, &number)) {
                SL_APPEND(error, *numbers, number);
            } else {
                sl_collada_fail(document, element, "\"%.*s\" is not a number", sl_word_length(text),
                                text);
            }
        }
    }
}
