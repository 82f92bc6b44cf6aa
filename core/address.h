/* The items in the `path` of <files>, which may be addresses. */
#ifndef CORE_ADDRESS_H
#define CORE_ADDRESS_H

#include "core/text.h"

typedef enum { ADDRESS_LOCAL, ADDRESS_S3, ADDRESS_WEB, ADDRESS_OTHER } AddressKind;

typedef struct {
    const char *url;     /* to ask for */
    const char *shown;   /* without the login and the query */
    const char *members; /* what follows a #, or NULL */
    const char *login, *query;
} WebAddress;

AddressKind address_kind(const char *item);
/* Within an address, a comma ends the item only if a space or another address follows. */
GPtrArray *address_split(Pool *pool, const char *list);
WebAddress address_of_web(Pool *pool, const char *item);
/* What is wrong with any of the items, in words that cite no secret; or NULL. */
const char *address_fault(Pool *pool, const char *list);
/* Remembers the passwords and queries among the items as secrets. */
void address_hide_secrets(Pool *pool, const char *list);

#endif
