/* A Collada file's elements, found by name and by id. Functions take and pass on NULL. */
#ifndef SL_COLLADA_DOCUMENT_H
#define SL_COLLADA_DOCUMENT_H

#include "common/draft.h"

#include <libxml/tree.h>

typedef struct sl_collada {
    sl_draft *draft;
    xmlDoc *xml;
    const xmlNode *root;
    sl_names ids;                      /* By an element's name and id, into `identified`. */
    SL_ARRAY(const void *) identified; /* Elements. */
} sl_collada;

typedef SL_ARRAY(double) sl_collada_numbers;

/* Close it whether or not the draft has failed. */
void sl_collada_open(sl_collada *document, sl_draft *draft);

void sl_collada_close(sl_collada *document);

__attribute__((format(printf, 3, 4))) void
sl_collada_fail(const sl_collada *document, const xmlNode *element, const char *format, ...);

bool sl_collada_is(const xmlNode *element, const char *name);

/* The first child, and the next sibling, of that name. A name of NULL stands for any. */
const xmlNode *sl_collada_child(const xmlNode *element, const char *name);
const xmlNode *sl_collada_next(const xmlNode *element, const char *name);

const xmlNode *sl_collada_child_with(const xmlNode *element, const char *name,
                                     const char *attribute, const char *value);

/* These are empty if it is absent. The text starts after any spaces. */
const char *sl_collada_attribute(const xmlNode *element, const char *name);
const char *sl_collada_text(const xmlNode *element);

/* A count or an offset. */
size_t sl_collada_size(const sl_collada *document, const xmlNode *element, const char *attribute,
                       size_t fallback);

/* How many indices the element's inputs take together. */
size_t sl_collada_stride(const sl_collada *document, const xmlNode *element);

/* The element of that name to which a URL such as "#wall" refers, if there is one. */
const xmlNode *sl_collada_find(const sl_collada *document, const char *name, const char *url);

/* The same for the URL in an attribute. It is a failure if there is none. */
const xmlNode *sl_collada_follow(const sl_collada *document, const xmlNode *element,
                                 const char *attribute, const char *name);

/* The same for its "source". Exporters repeat ids from mesh to mesh, so `near`'s children come
 * first. */
const xmlNode *sl_collada_follow_source(const sl_collada *document, const xmlNode *element,
                                        const xmlNode *near, const char *name);

/* Replaces the numbers with those of the element's text. */
void sl_collada_read_numbers(const sl_collada *document, const xmlNode *element,
                             sl_collada_numbers *numbers);

#endif
