/* An XML text as a tree of elements that know their lines, read with expat. Attributes are dropped. */
#ifndef CORE_TEXT_XML_TREE_H
#define CORE_TEXT_XML_TREE_H

#include "core/base/base.h"

typedef struct cvp_xml {
    struct cvp_xml *parent, *first, *last, *next;
    int32_t line, children;
    char *text; /* what stands before its first child; may be NULL */
    size_t length, room;
    char name[];
} cvp_xml;

/* Refuses a document type, and so all entities, more than 2^20 elements, and nesting more than 64 deep. Free the root
 * whatever this returns. */
cvp_status cvp_xml_parse(const char *text, int32_t bytes, cvp_xml **root);
void cvp_xml_free(cvp_xml *root);

/* The first child of that name, or NULL. */
const cvp_xml *cvp_xml_find(const cvp_xml *element, const char *name);

/* The same, for one that must exist. */
cvp_status cvp_xml_child(const cvp_xml *element, const char *name, const cvp_xml **child);

/* Whether its text is that word, apart from white space. */
bool cvp_xml_says(const cvp_xml *element, const char *word);

int32_t cvp_xml_word_count(const cvp_xml *element);

/* Its text as exactly `count` numbers within the range of f32. The thread must be in the C locale. */
cvp_status cvp_xml_numbers(const cvp_xml *element, double *values, int32_t count);

#define cvp_xml_fail(code, element, ...) cvp_xml_located(element, cvp_fail(code, __VA_ARGS__))

static inline cvp_status cvp_xml_located(const cvp_xml *element, cvp_status cause) {
    return cvp_fail(cause.code, "line %d: <%.60s> %s", element->line, element->name, cause.message);
}

#endif
