#include "tool/tune/compilers.h"

#include "env/variables.h"
#include "tool/variables.h"

#include <err.h>
#include <ftw.h>
#include <rill/cache.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NICENESS = 10 // The thread that is timing must not wait for a core.
};

static struct {
    pid_t process;
    int socket;
} compilers[MOST_COMPILERS];
static volatile sig_atomic_t running;
static char folder[PATH_MAX];

static _Noreturn void serve(int socket)
{
    (void)setpriority(PRIO_PROCESS, 0, NICENESS);
    for (compile_order order; recv(socket, &order, sizeof order, 0) == sizeof order;) {
        rill_op *op = NULL;
        rill_error result = { RILL_OK, "" };
        const rill_env env = { .target = order.target };
        (void)create_workload(order.work, order.max_count, order.tiling, &env, &op, &result);
        rill_op_destroy(op);
        rill_cache_trim();
        (void)send(socket, &result, sizeof result, MSG_NOSIGNAL);
    }
    _exit(EXIT_SUCCESS);
}

void stop_compilers(void)
{
    for (int k = 0; k < running; k++)
        (void)kill(-compilers[k].process, SIGKILL);
}

static int remove_one(const char *path, const struct stat *about, int kind, struct FTW *walk)
{
    (void)about, (void)kind, (void)walk;
    (void)remove(path);
    return 0;
}

static void clean_up(void)
{
    stop_compilers();
    while (running > 0)
        (void)waitpid(compilers[--running].process, NULL, 0);
    (void)nftw(folder, remove_one, 1, FTW_DEPTH | FTW_PHYS);
}

// In the user's cache, the candidates would crowd out kernels that are in use.
static void use_own_folder(void)
{
    const char *parent = rill_variable("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/rill-tune-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(folder) || atexit(clean_up) != 0)
        err(EXIT_FAILURE, "%s", folder);
    set_variable("TMPDIR", folder);
    set_variable("RILL_CACHE_DIR", folder);
    set_variable("RILL_CACHE_MAX_MIB", "32");
    set_variable("RILL_CACHE_ONLY", "0");
}

void start_compilers(uint32_t count)
{
    use_own_folder();
    for (uint32_t k = 0; k < count; k++) {
        int ends[2];
        const pid_t process =
            socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
        if (process < 0)
            err(EXIT_FAILURE, "starting a compiler");
        (void)setpgid(process, 0); // So that stopping it also stops the CPU target's compiler.
        (void)close(ends[process > 0]);
        if (process == 0)
            serve(ends[1]);
        compilers[k].process = process;
        compilers[k].socket = ends[0];
        running++;
    }
}

rill_status compile_ahead(uint32_t compiler, const compile_order *order, rill_error *error)
{
    const int socket = compilers[compiler].socket;
    if (send(socket, order, sizeof *order, MSG_NOSIGNAL) != sizeof *order ||
        recv(socket, error, sizeof *error, 0) != sizeof *error)
        return rill_fail(error, RILL_BUSY, "the compiler has ended");
    return error->status;
}
