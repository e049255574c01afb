#include "harness/python.h"

#include "arrays_script.h"
#include "harness/attempt.h"

#include <cstdio>
#include <cstring>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

// Runs a program with its standard output going to `output`, and reports any failure.
static void run(std::vector<std::string> words, std::FILE *output)
{
    std::vector<char *> arguments(words.size() + 1);
    for (size_t i = 0; i < words.size(); i++)
        arguments[i] = words[i].data();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, words[0].c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        std::fprintf(stderr, "going on without PyTorch and CuPy: cannot run %s: %s\n",
                     words[0].c_str(), std::strerror(error));
        return;
    }

    // The wait is outside the attempt, as importing PyTorch can take long enough to seem a hang.
    int status = 0;
    const bool ended = waitpid(child, &status, 0) == child;
    attempt("the peers in Python", [&] {
        if (!ended || status != 0)
            throw std::runtime_error("the script ended with wait status " + std::to_string(status));
    });
}

static Timings read_best(std::FILE *output)
{
    Timings best;
    char line[256];
    while (std::fgets(line, sizeof line, output) != nullptr) {
        std::istringstream fields(line);
        std::string request;
        Timing timing{};
        if (!std::getline(fields, request, ',') || !std::getline(fields, timing.name, ',') ||
            !(fields >> timing.us))
            continue; // A package printed it.
        Timing &kept = best.try_emplace(request, timing).first->second;
        if (timing.us < kept.us)
            kept = timing;
    }
    return best;
}

Timings time_in_python(const std::vector<Case> &cases)
{
    std::vector<std::string> requests;
    for (const Case &c : cases) {
        if (!c.request.empty())
            requests.push_back(c.request);
    }
    if (requests.empty())
        return {};

    const Owned<std::FILE *, std::fclose> output(std::tmpfile());
    if (!output)
        throw std::runtime_error("cannot make a temporary file for Python's times");
    check(cudaStreamSynchronize(stream()), "leaving the GPU to Python");
    requests.insert(requests.begin(), { "python3", "-c", arrays_script });
    run(requests, output.get());
    std::rewind(output.get());
    return read_best(output.get());
}
