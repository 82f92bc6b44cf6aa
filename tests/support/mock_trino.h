/* A stand-in for a Trino coordinator, on loopback, for replies that a real one cannot be made to give. It also
 * serves as a webhook. */
#ifndef TESTS_SUPPORT_MOCK_TRINO_H
#define TESTS_SUPPORT_MOCK_TRINO_H

#include "tests/support/harness.h"

/* The script answers the statement that holds this word. Any other succeeds at once, with no rows. */
#define SCRIPTED "scripted"

enum { HANG_UP = -1, STAY_SILENT = -2 };
enum { MOVED = 307 };                 /* is sent with a Location at the mock itself */
enum { COME_BACK_IN_A_MINUTE = 429 }; /* is sent with Retry-After */

typedef struct {
    int status;       /* of HTTP, or one of the two above; 0 ends the script, whose last reply then repeats */
    const char *body; /* ' stands for ", and {url} for the mock's address */
} Reply;

typedef struct MockTrino MockTrino;

/* Belongs to the case. */
MockTrino *mock_trino_new(const Reply *script);

/* In the place of SCRIPTED, for a statement of starload's own. */
void mock_trino_answer_to(MockTrino *mock, const char *word);

/* As http://host:port. */
const char *mock_trino_address(const MockTrino *mock);
/* A warehouse URL for the user "tester", the catalog "lake" and the schema "star". */
const char *mock_trino_url(const MockTrino *mock);

/* Answers until the process ends, or until `request`, such as "GET /2", has come. That may be NULL. */
void mock_trino_serve(MockTrino *mock, Process *process, const char *request);

/* From now on connections are refused. */
void mock_trino_stop(MockTrino *mock);

/* The scripted statement's requests so far, as in "POST /v1/statement, GET /1". */
const char *mock_trino_requests(const MockTrino *mock);

/* The whole of its first request. */
const char *mock_trino_first_request(const MockTrino *mock);

#endif
