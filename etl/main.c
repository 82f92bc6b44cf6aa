/* Reads the command line, loads the job, and runs a command. */
#include "core/moment.h"
#include "drivers/duckdb.h"
#include "drivers/odbc.h"
#include "etl/commands.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void print_overview(FILE *stream)
{
    fputs("starload loads a star schema, described in an XML job file, into a warehouse.\n\n"
          "Usage: starload COMMAND [OPTION...]\n\n",
          stream);
    for (const Command *command = COMMANDS; command->name; command++) {
        g_autofree char *usage = g_strdup_printf("%s %s", command->name, command->parameters);
        fprintf(stream, "  %-31s %s\n", usage, command->summary);
    }
    fputs("\n`starload COMMAND --help` lists a command's options; `starload --version` gives the version.\n"
          "Exit status: 0 done, 1 a step failed or a fault was found, 2 a wrong call or job file,\n"
          "3 another run or program holds the warehouse.\n",
          stream);
}

/* Takes the command's words off the arguments, leaving the last in the place of the program's name. */
static const Command *find_command(Call *call, int *count, char ***words)
{
    const gboolean has_two = strcmp((*words)[1], "dim") == 0 && *count > 2;
    const char *name = has_two ? pool_printf(call->pool, "dim %s", (*words)[2]) : (*words)[1];
    GPtrArray *names = pool_array(call->pool);
    *count -= 1 + has_two;
    *words += 1 + has_two;
    for (const Command *command = COMMANDS; command->name; command++) {
        if (strcmp(command->name, name) == 0)
            return command;
        array_add(names, command->name);
    }
    error_set(&call->error, ERROR_USAGE, "there is no command \"%s\".%s `starload --help` lists them.", name,
              text_suggest(call->pool, name, names));
    return NULL;
}

static void read_options(Call *call, const Command *command, int *count, char ***words)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(command->parameters);
    g_set_prgname(pool_printf(call->pool, "starload %s", command->name));
    g_option_context_set_summary(context, pool_printf(call->pool, "%s.\n%s", command->summary, command->details));
    g_option_context_add_main_entries(context, command_options(call->pool, command, &call->options), NULL);
    if (!g_option_context_parse(context, count, words, &error))
        error_set(&call->error, ERROR_USAGE, "%s; see `starload %s --help`", error->message, command->name);
}

static gboolean is_negative(gint64 run)
{
    return run < 0 && run != NO_RUN;
}

static void check_options(Call *call)
{
    const Options *options = &call->options;
    call->form = options->json ? FORM_JSON : options->csv ? FORM_CSV : FORM_TABLE;
    call->as_of = g_get_real_time();
    for (char **setting = options->settings; setting && *setting && !call->error; setting++)
        if (!strchr(*setting, '=') || **setting == '=')
            error_set(&call->error, ERROR_USAGE, "--set %s must have the form NAME=VALUE", *setting);
    if (call->error)
        return;
    if (options->json && options->csv)
        error_set(&call->error, ERROR_USAGE, "--json and --csv exclude each other; give one");
    else if (!(options->wait >= 0) || is_negative(options->run) || is_negative(options->since))
        error_set(&call->error, ERROR_USAGE, "--wait, --run and --since take no negative number");
    else if (options->runs < 1)
        error_set(&call->error, ERROR_USAGE, "--runs takes a number from 1 up");
    else if (options->as_of && !instant_parse(options->as_of, &call->as_of))
        error_set(&call->error, ERROR_USAGE,
                  "--as-of %s is not a time; write it as 2024-02-03 or \"2024-02-03 14:30:00\"", options->as_of);
}

static void read_arguments(Call *call, const Command *command, int count, char **words)
{
    gboolean has_ended_options = FALSE;
    for (int i = 1; i < count; i++) {
        if (has_ended_options || strcmp(words[i], "--") != 0)
            array_add(call->arguments, words[i]);
        else
            has_ended_options = TRUE;
    }
    call->reads_sources = command->needs == NEEDS_SOURCES;
    const gboolean needs_job = command->needs != NEEDS_NO_JOB;
    const char *path = needs_job && call->arguments->len > 0 ? g_ptr_array_remove_index(call->arguments, 0) : NULL;
    if ((needs_job && !path) || call->arguments->len < command->least || call->arguments->len > command->most)
        error_set(&call->error, ERROR_USAGE, "usage: starload %s %s; see `starload %s --help`", command->name,
                  command->parameters, command->name);
    else if (path)
        call_load_job(call, path);
}

static void on_signal(G_GNUC_UNUSED int number)
{
    interrupt_request(); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it only sets an atomic flag */
}

/* A second signal ends the process at once, which is safe too. */
static void catch_signals(void)
{
    struct sigaction stop = {.sa_handler = on_signal, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)},
                     ignore = {.sa_handler = SIG_IGN};
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
}

static ExitStatus perform(Call *call, int count, char **words)
{
    /* Any word may be quoted in a message, a mistyped option above all. */
    for (int i = 1; i < count; i++)
        text_add_secrets_of(words[i]);
    const Command *command = find_command(call, &count, &words);
    if (command)
        read_options(call, command, &count, &words);
    check_options(call);
    console_start(call->options.quiet);
    if (!call->error)
        read_arguments(call, command, count, words);
    catch_signals();
    if (command && (!call->error || command->reports_errors))
        command->run(call);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !call->error)
        error_set(&call->error, ERROR_FAILED, "cannot write the output: %s", g_strerror(errno));
    if (!call->error)
        return call->status;
    console_error("%s", call->error->message);
    return error_is(call->error, ERROR_USAGE)    ? EXIT_USAGE
           : error_is(call->error, ERROR_LOCKED) ? EXIT_LOCKED
                                                 : EXIT_FAULT;
}

/* Some commands come upon a Parquet file in the middle of their work, and a pipe can be read only once. */
static gboolean cannot_start_again(char *const *words)
{
    for (char *const *word = words + 1; *word; word++)
        if (g_str_has_prefix(*word, "/dev/std") || g_str_has_prefix(*word, "/dev/fd/"))
            return TRUE;
    return word_index((const char *const[]){"run", "dim", "init", NULL}, words[1]) >= 0;
}

int main(int count, char **words)
{
    /* Drivers convert text by the locale, and under cron there is none. Numbers and messages stay as in C. */
    setlocale(LC_CTYPE, "C.UTF-8");
    const char *first = count > 1 ? words[1] : "", *last = words[count - 1];
    if (strcmp(first, "--version") == 0) {
        puts("starload " STARLOAD_VERSION);
        return EXIT_DONE;
    }
    const gboolean wants_help = word_index((const char *const[]){"--help", "-h", "help", NULL}, last) >= 0;
    if (count == 1 || (wants_help && (count == 2 || (count == 3 && strcmp(first, "dim") == 0)))) {
        print_overview(wants_help ? stdout : stderr);
        return wants_help ? EXIT_DONE : EXIT_USAGE;
    }
    duck_prepare_process(words, cannot_start_again(words));
    odbc_prepare_process();
    g_autoptr(Pool) pool = pool_new();
    Call call = {
        .pool = pool, .options = {.run = NO_RUN, .since = NO_RUN, .runs = USUAL_RUNS}, .arguments = pool_array(pool)};
    const ExitStatus status = perform(&call, count, words);
    g_clear_pointer(&pool, pool_free);
    g_clear_error(&call.error);
    options_clear(&call.options);
    return (int)status;
}
