/* One spelling for texts that mean the same, so that they compare equal from every source. */
#ifndef CORE_TEXT_FORM_H
#define CORE_TEXT_FORM_H

#include "core/text.h"

typedef enum { TEXT_AS_IS, TEXT_UPPER, TEXT_LOWER, TEXT_UUID, TEXT_JSON } TextForm;

/* In the order of the enum, then NULL. They are part of the stored format. */
extern const char *const TEXT_FORM_NAMES[];

/* Respells `text`, which is UTF-8, into `space`. A blank uuid or JSON text becomes NULL. FALSE if it is no such text.
 */
gboolean text_form_apply(TextForm form, Slice *text, GString *space);
/* The same for a string. NULL if it is blank or no such text. */
const char *text_form_of(Pool *pool, TextForm form, const char *text);
enum { UUID_LENGTH = 36 };
/* Whether it is shaped 8-4-4-4-12, in any letter case. */
gboolean text_is_uuid(Slice text);
/* Says why a text has no such form, and what to do. */
const char *text_form_explain(Pool *pool, TextForm form, Slice text);
/* The attribute that asks for it. */
const char *text_form_attribute(Pool *pool, TextForm form);

/* ---- json_form.c */

/* Appends the document with its members sorted, no spaces, and one spelling for each string and number. */
gboolean json_form_append(GString *out, Slice text);

#endif
