#include "harness/attempt.h"

#include <csignal>
#include <cstdio>
#include <cuda_runtime_api.h>
#include <unistd.h>

static const unsigned patience_seconds = 20;
static bool watching;
static int failures;
static char last_words[256];
static size_t last_words_size;

extern "C" void give_up(int /*signal*/)
{
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, last_words, last_words_size);
    _exit(1);
}

void watch_for_hangs()
{
    watching = std::signal(SIGALRM, give_up) != SIG_ERR;
}

bool attempt(const std::string &label, const std::function<void()> &work)
{
    last_words_size = ("FAILED " + label + ": it hangs\n").copy(last_words, sizeof last_words);
    alarm(watching ? patience_seconds : 0);
    cudaGetLastError(); // CUB would report an earlier call's error as its own.

    bool done = false;
    try {
        work();
        done = true;
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "FAILED %s: %s\n", label.c_str(), failure.what());
        failures++;
        if (cudaDeviceSynchronize() != cudaSuccess)
            throw GpuLost();
    }
    alarm(0);
    return done;
}

int failure_count()
{
    return failures;
}
