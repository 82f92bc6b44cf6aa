/* What SQL Server refuses in a query, and SQLite's words for the rest. */
#ifndef TESTS_FAULTS_STRICT_DIALECT_H
#define TESTS_FAULTS_STRICT_DIALECT_H

/* Why the server would not take the query, or NULL. */
const char *dialect_complaint(const char *sql);

/* The caller frees the result. */
char *dialect_translate(const char *sql);

#endif
