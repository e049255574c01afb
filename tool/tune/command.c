// `rill tune`: shares the rungs among threads, and reports and saves what they find.
#include "tool/commands.h"
#include "tool/tune/compilers.h"
#include "tool/tune/search.h"
#include "tool/tune/stopwatch.h"
#include "tool/tune/store.h"

#include <err.h>
#include <rill/stream.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum {
    DEFAULT_SECONDS = 300,
    CPU_WORKSPACE_BYTES = 16 << 20,
    TICK_MICROSECONDS = 100000
};

static const uint64_t gpu_workspace_bytes = UINT64_C(4) << 30;
static const uint32_t usual_item_bytes[] = { 4, 8, 16, 1, 2, 12, 32, 64, 0 };

static struct {
    const char *path;
    testbed bed; // Its lock is also over the file and the output.
    RILL_LIST(rung) rungs;
    double start;
    bool shows_progress;
    atomic_uint taken, saved, improved, faults, searchers, compilers_taken;
    atomic_bool is_stopping;
} run = { .bed.lock = PTHREAD_MUTEX_INITIALIZER };

static bool is_among(const char *name, char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static void check_choices(const tuning_options *options)
{
    for (const uint32_t *bytes = options->item_bytes; *bytes; bytes++)
        if ((*bytes > 2 && *bytes % 4 != 0) || *bytes > MOST_ITEM_BYTES)
            errx(BAD_USAGE, "--bytes has %u, expected 1, 2 or a multiple of 4 up to %d", *bytes,
                 MOST_ITEM_BYTES);
    char *known[WORKLOAD_KINDS + 1] = { 0 };
    rill_label list = { "" };
    for (uint32_t kind = 0, count = 0; kind < WORKLOAD_KINDS; kind++) {
        rill_shape shape;
        const rill_planner *planner = NULL;
        if (describe_workload((workload){ kind, 4 }, &shape, &planner) &&
            !is_among(shape.name, known)) {
            known[count++] = (char *)shape.name;
            list = rill_format("%s %s", list.text, shape.name);
        }
    }
    for (char *const *name = options->primitives; *name; name++)
        if (!is_among(*name, known))
            errx(BAD_USAGE, "\"%s\" cannot be tuned, expected options and then some of:%s", *name,
                 list.text);
}

static const char *choose_path(const tuning_options *options)
{
    const rill_stored_tables *tables = NULL;
    rill_error error;
    if (rill_load_tables(&tables, &error) != RILL_OK)
        errx(EXIT_FAILURE, "%s", error.message);
    if (!options->output && (options->on_cpu || !*tables->path))
        errx(BAD_USAGE, "%s, so name a file with --output",
             options->on_cpu ? "times on the CPU say nothing of a GPU"
                             : "your tuning table is off");
    return options->output ? options->output : tables->path;
}

static uint32_t count_jobs(const tuning_options *options)
{
    cpu_set_t cores;
    const int usable =
        sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MOST_COMPILERS;
    return (uint32_t)rill_min(options->jobs ? options->jobs : (uint32_t)usable, MOST_COMPILERS);
}

static void open_testbed(bool on_cpu)
{
    rill_env env = { .target.kind = on_cpu ? RILL_CPU : RILL_CUDA };
    rill_facts *facts = &run.bed.facts;
    rill_error error;
    if (rill_env_facts(&env, facts, &error) != RILL_OK ||
        rill_stream_create(&env, &error) != RILL_OK ||
        open_workspace(&env,
                       on_cpu ? CPU_WORKSPACE_BYTES
                              : rill_min(facts->memory_bytes / 3, gpu_workspace_bytes),
                       &run.bed.space, &error) != RILL_OK)
        errx(EXIT_FAILURE, "%s", error.message);
}

// Rungs that the file lacks go first, so that a second run goes on where the first stopped.
static void list_work(const tuning_options *options, const rill_table *stored)
{
    rill_table listed = { 0 };
    size_t new_count = 0;
    for (const uint32_t *bytes = *options->item_bytes ? options->item_bytes : usual_item_bytes;
         *bytes; bytes++) {
        for (uint32_t kind = 0; kind < WORKLOAD_KINDS; kind++) {
            rung found[RILL_MAX_VARIANTS];
            const uint32_t count =
                list_rungs((workload){ kind, *bytes }, &run.bed.space, &run.bed.facts, found);
            for (const rung *each = found; each < found + count; each++) {
                if ((*options->primitives && !is_among(each->shape.name, options->primitives)) ||
                    rill_find_tiling(&listed, &each->key))
                    continue;
                const size_t at =
                    rill_find_tiling(stored, &each->key) ? run.rungs.count : new_count++;
                if (!RILL_INSERT(run.rungs, at, *each) ||
                    rill_put_entry(&listed, &(rill_table_entry){ .key = each->key }, NULL) !=
                        RILL_OK)
                    err(EXIT_FAILURE, NULL);
            }
        }
    }
    free(listed.items);
    if (run.rungs.count == 0)
        errx(BAD_USAGE, "those primitives have nothing to tune for items of those sizes");
}

static void show_progress(bool is_shown)
{
    if (!run.shows_progress)
        return;
    fputs("\r\033[K", stderr);
    if (is_shown)
        fprintf(stderr, "%u of %zu rungs in %.0f s; Ctrl-C stops and keeps them", run.saved,
                run.rungs.count, seconds_now() - run.start);
}

static void save(const rung *tuned, const finding *found)
{
    store(run.path, &(rill_table_entry){ tuned->key, found->best });
    run.improved += found->is_better;
    show_progress(false);
    printf("[%u/%zu, %.0f s] %s: %u tried, %s %.2f us", ++run.saved, run.rungs.count,
           seconds_now() - run.start, name_rung(tuned).text, found->tried,
           name_tiling(tuned->by_default).text, found->default_us);
    if (found->is_better)
        printf(" -> %s %.2f us, %.2fx, at worst %.2fx\n", name_tiling(found->best).text,
               found->best_us, found->default_us / found->best_us, found->least_gain);
    else
        puts(" stays");
    (void)fflush(stdout);
}

static void *search_rungs(void *unused)
{
    const uint32_t compiler = run.compilers_taken++;
    for (size_t k = 0; !run.is_stopping && (k = run.taken++) < run.rungs.count;) {
        const finding found = search(&run.bed, compiler, &run.rungs.items[k]);
        run.faults += found.faulty;
        pthread_mutex_lock(&run.bed.lock);
        // Where the answers differ, the default's may be the wrong one.
        if (!found.faulty && (found.is_whole || found.is_better))
            save(&run.rungs.items[k], &found);
        if (!found.is_whole && !found.faulty && !run.is_stopping)
            errx(EXIT_FAILURE, "a compiler ended while on %s", name_rung(&run.rungs.items[k]).text);
        pthread_mutex_unlock(&run.bed.lock);
    }
    run.searchers--;
    return unused;
}

static void stop(int signal)
{
    (void)signal;
    run.is_stopping = true;
    stop_compilers();
}

// A second Ctrl-C ends the process at once.
static void stop_on_signals(uint32_t seconds)
{
    const struct sigaction action = { .sa_handler = stop, .sa_flags = SA_RESTART | SA_RESETHAND };
    const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGALRM };
    for (size_t k = 0; k < COUNT_OF(signals); k++)
        (void)sigaction(signals[k], &action, NULL);
    (void)alarm(seconds);
}

static void search_all(uint32_t jobs)
{
    pthread_t threads[MOST_COMPILERS];
    run.searchers = jobs;
    for (uint32_t k = 0; k < jobs; k++)
        if (pthread_create(&threads[k], NULL, search_rungs, NULL) != 0)
            errx(EXIT_FAILURE, "cannot start %u threads; give fewer with --jobs", jobs);
    while (run.shows_progress && run.searchers > 0) {
        pthread_mutex_lock(&run.bed.lock);
        show_progress(true);
        pthread_mutex_unlock(&run.bed.lock);
        (void)usleep(TICK_MICROSECONDS);
    }
    for (uint32_t k = 0; k < jobs; k++)
        pthread_join(threads[k], NULL);
    show_progress(false);
}

bool tune(const tuning_options *options)
{
    check_choices(options);
    run.start = seconds_now();
    run.shows_progress = isatty(STDERR_FILENO);
    run.path = choose_path(options);
    const rill_table stored = read_stored(run.path);
    const uint32_t jobs = count_jobs(options);
    start_compilers(jobs);
    stop_on_signals(options->seconds ? options->seconds : DEFAULT_SECONDS);
    open_testbed(options->on_cpu);
    list_work(options, &stored);
    free(stored.items);
    store(run.path, NULL);

    printf("Tuning %zu rungs on %s. Tilings are threads x items.\n", run.rungs.count,
           run.bed.facts.name);
    search_all(jobs);
    printf("Saved %u of %zu rungs in %s, %u of them faster than the default.%s\n", run.saved,
           run.rungs.count, run.path, run.improved, run.is_stopping ? " Run again to go on." : "");
    if (run.faults > 0)
        warnx("%u candidates were wrong or did not compile, and their rungs were not saved",
              run.faults);
    return run.faults == 0;
}
