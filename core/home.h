/* The names by which SQL finds a warehouse's tables. */
#ifndef CORE_HOME_H
#define CORE_HOME_H

typedef struct {
    const char *catalog; /* NULL unless the warehouse's URL names one */
    const char *schema, *staging;
    const char *alias; /* another name that SQL may give the schema, or NULL */
} Home;

#endif
