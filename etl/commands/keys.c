#include "etl/commands/keys.h"

#include "staging/formats/formats.h"

/* `place` starts a message. */
static const char *read_key(Call *call, const Column *key, Slice typed, const char *place)
{
    const Spelling spelling = {.type = key->type};
    const char *text = typed.text ? pool_take(call->pool, g_strndup(typed.text, typed.length)) : NULL;
    const char *in_form = text ? text_form_of(call->pool, key->form, text) : NULL;
    const Slice given = slice_of(in_form ? in_form : text);
    ValueSpace space, spelled;
    Value value = NULL_VALUE;
    const ReadResult result = text ? value_read(&spelling, given, &space, &value) : READ_OK;
    if (result >= READ_MALFORMED || value.kind == VALUE_NULL) {
        error_set(&call->error, ERROR_USAGE, "%s%s: %s", place, key->name,
                  result >= READ_MALFORMED ? value_explain(call->pool, &spelling, given, result)
                                           : "the key is empty; fill it in");
        return NULL;
    }
    const Slice stored = value_text(&value, &spelled);
    return pool_take(call->pool, g_strndup(stored.text, stored.length));
}

GPtrArray *keys_of_arguments(Call *call, const Table *dimension)
{
    const GPtrArray *keys = table_columns(call->pool, dimension, ROLE_KEY);
    GPtrArray *members = pool_array(call->pool), *member = pool_array(call->pool);
    if (call->arguments->len != keys->len + 1)
        error_set(&call->error, ERROR_USAGE, "give one value for each key of %s: %s", dimension->name,
                  text_join(call->pool, column_names(call->pool, keys), ", "));
    for (guint i = 0; i < keys->len && !call->error; i++)
        array_add(member, read_key(call, keys->pdata[i], slice_of(call->arguments->pdata[i + 1]), ""));
    g_ptr_array_add(members, member);
    return members;
}

static GPtrArray *read_member(Call *call, const Table *dimension, const Reader *reader, const char *path)
{
    const GPtrArray *keys = table_columns(call->pool, dimension, ROLE_KEY);
    const Step *step = job_step(call->job, dimension->name, NULL);
    const char *place = pool_printf(call->pool, "%s:%" G_GINT64_FORMAT ": ", path, reader->line);
    GPtrArray *member = pool_array(call->pool);
    if (reader->fault)
        error_set(&call->error, ERROR_USAGE, "%s%s", place, reader->fault);
    FOR_EACH (const Column, key, keys) {
        const Mapping *mapping = step_mapping(step, key->name);
        const Slice text = call->error ? (Slice){0} : reader->fields[heading_index(reader->headings, key->name)];
        if (!call->error)
            array_add(member, read_key(call, key, !mapping || mapping->trim ? slice_trim_spaces(text) : text, place));
    }
    return member;
}

GPtrArray *keys_of_file(Call *call, const Table *dimension, const char *path)
{
    const GPtrArray *names = column_names(call->pool, table_columns(call->pool, dimension, ROLE_KEY));
    const FileRequest request = {.content = content_of_path(call->pool, path, path),
                                 .files = &DEFAULT_FILES,
                                 .sought = names,
                                 .leaves_out = TRUE};
    g_autoptr(Reader) reader = file_open(&request, FORMAT_CSV, &call->error);
    GPtrArray *members = pool_array(call->pool);
    FOR_EACH (const char, name, names)
        if (!call->error && heading_index(reader->headings, name) < 0)
            error_set(&call->error, ERROR_USAGE, "%s has no column \"%s\"; its first line must name the keys of %s: %s",
                      path, name, dimension->name, text_join(call->pool, names, ", "));
    while (!call->error && reader->next(reader, &call->error))
        g_ptr_array_add(members, read_member(call, dimension, reader, path));
    if (!call->error && members->len == 0)
        error_set(&call->error, ERROR_USAGE, "%s lists no member; add a line for each below its header", path);
    return members;
}
