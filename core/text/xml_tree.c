#include "core/text/xml_tree.h"

#include <expat.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ELEMENTS = 1 << 20, MOST_DEPTH = 64 };

static const char SPACE[] = " \t\r\n";

typedef struct reader {
    XML_Parser parser;
    cvp_xml *root, *open;
    int32_t elements, depth;
    cvp_status status;
} reader;

static int32_t line_of(const reader *r) {
    return (int32_t)XML_GetCurrentLineNumber(r->parser);
}

/* expat may call a handler or two after this, so each one tests the status. */
static void stop(reader *r, cvp_code code, const char *cause) {
    r->status = cvp_fail(code, "line %d: %s", line_of(r), cause);
    XML_StopParser(r->parser, XML_FALSE);
}

static void XMLCALL open_element(void *state, const XML_Char *name, const XML_Char **attributes) {
    (void)attributes;
    reader *r = state;
    if (r->status.code != CVP_OK)
        return;
    if (++r->elements > MOST_ELEMENTS || ++r->depth > MOST_DEPTH) {
        stop(r, CVP_UNSUPPORTED, r->depth > MOST_DEPTH ? "elements nest more than 64 deep" : "more than 2^20 elements");
        return;
    }
    const size_t name_size = strlen(name) + 1;
    cvp_xml *element = calloc(1, sizeof *element + name_size), *parent = r->open;
    if (!element) {
        stop(r, CVP_OUT_OF_MEMORY, "out of memory");
        return;
    }
    memcpy(element->name, name, name_size);
    element->line = line_of(r);
    element->parent = parent;
    r->open = element;
    if (!parent) {
        r->root = element;
        return;
    }
    *(parent->last ? &parent->last->next : &parent->first) = element;
    parent->last = element;
    parent->children++;
}

static void XMLCALL close_element(void *state, const XML_Char *name) {
    (void)name;
    reader *r = state;
    if (r->status.code == CVP_OK)
        r->open = r->open->parent, r->depth--;
}

static void XMLCALL add_text(void *state, const XML_Char *text, int length) {
    reader *r = state;
    cvp_xml *element = r->open;
    if (r->status.code != CVP_OK || element->first)
        return;
    const size_t total = element->length + (size_t)length;
    if (total >= element->room) {
        char *larger = realloc(element->text, 2 * total + 1);
        if (!larger) {
            stop(r, CVP_OUT_OF_MEMORY, "out of memory");
            return;
        }
        element->text = larger;
        element->room = 2 * total + 1;
    }
    memcpy(element->text + element->length, text, (size_t)length);
    element->text[total] = '\0';
    element->length = total;
}

static void XMLCALL refuse_doctype(void *state, const XML_Char *name, const XML_Char *system, const XML_Char *public,
                                   int has_subset) {
    (void)name, (void)system, (void)public, (void)has_subset;
    stop(state, CVP_UNSUPPORTED, "a document type is not supported");
}

cvp_status cvp_xml_parse(const char *text, int32_t bytes, cvp_xml **root) {
    reader r = {.parser = XML_ParserCreate(NULL)};
    *root = NULL;
    if (!r.parser)
        return cvp_fail(CVP_OUT_OF_MEMORY, "no memory for an XML parser");
    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, open_element, close_element);
    XML_SetCharacterDataHandler(r.parser, add_text);
    XML_SetStartDoctypeDeclHandler(r.parser, refuse_doctype);
    if (XML_Parse(r.parser, text, bytes, XML_TRUE) != XML_STATUS_OK && r.status.code == CVP_OK)
        r.status = cvp_fail(CVP_BAD_ARGUMENT, "line %d: bad XML: %s", line_of(&r),
                            XML_ErrorString(XML_GetErrorCode(r.parser)));
    XML_ParserFree(r.parser);
    *root = r.root;
    return r.status;
}

void cvp_xml_free(cvp_xml *root) {
    for (cvp_xml *element = root, *next = NULL; element; element = next) {
        next = element->next;
        cvp_xml_free(element->first);
        free(element->text);
        free(element);
    }
}

const cvp_xml *cvp_xml_find(const cvp_xml *element, const char *name) {
    const cvp_xml *child = element->first;
    while (child && strcmp(child->name, name) != 0)
        child = child->next;
    return child;
}

cvp_status cvp_xml_child(const cvp_xml *element, const char *name, const cvp_xml **child) {
    *child = cvp_xml_find(element, name);
    return *child ? cvp_ok() : cvp_xml_fail(CVP_BAD_ARGUMENT, element, "lacks <%s>", name);
}

static const char *first_word(const cvp_xml *element) {
    return element->text ? element->text + strspn(element->text, SPACE) : "";
}

static const char *next_word(const char *word) {
    word += strcspn(word, SPACE);
    return word + strspn(word, SPACE);
}

bool cvp_xml_says(const cvp_xml *element, const char *word) {
    const char *said = first_word(element);
    return strcspn(said, SPACE) == strlen(word) && strncmp(said, word, strlen(word)) == 0 && !*next_word(said);
}

int32_t cvp_xml_word_count(const cvp_xml *element) {
    int32_t count = 0;
    for (const char *word = first_word(element); *word; word = next_word(word))
        count++;
    return count;
}

cvp_status cvp_xml_numbers(const cvp_xml *element, double *values, int32_t count) {
    if (cvp_xml_word_count(element) != count)
        return cvp_xml_fail(CVP_BAD_ARGUMENT, element, "has %d values, and must have %d", cvp_xml_word_count(element),
                            count);
    int32_t done = 0;
    for (const char *word = first_word(element); done < count; word = next_word(word), done++) {
        char *end = NULL;
        values[done] = strtod(word, &end);
        if (end != word + strcspn(word, SPACE) || !(fabs(values[done]) <= (double)FLT_MAX))
            break;
    }
    return done == count ? cvp_ok()
                         : cvp_xml_fail(CVP_BAD_ARGUMENT, element, "value %d is not a finite number", done + 1);
}
