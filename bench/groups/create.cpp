// How long it takes to create a scan with a user's operator: compiling it, loading it from the disk
// cache, and finding it in memory.
#include "groups/groups.h"
#include "harness/attempt.h"
#include "harness/timer.h"
#include "problems/prefix.h"

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <stdexcept>

static const char cache_variable[] = "RILL_CACHE_DIR";

// Points rill at an empty disk cache while it lives.
class TemporaryCache
{
  public:
    TemporaryCache() : folder(std::filesystem::temp_directory_path() / "rill-bench-XXXXXX")
    {
        if (mkdtemp(folder.data()) == nullptr)
            throw std::runtime_error("could not make the folder " + folder);
        if (const char *value = std::getenv(cache_variable))
            previous = value;
        setenv(cache_variable, folder.c_str(), 1);
    }
    TemporaryCache(const TemporaryCache &) = delete;
    TemporaryCache &operator=(const TemporaryCache &) = delete;
    ~TemporaryCache()
    {
        if (previous)
            setenv(cache_variable, previous->c_str(), 1);
        else
            unsetenv(cache_variable);
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

  private:
    std::string folder;
    std::optional<std::string> previous;
};

// `combine` must outlive the case.
static Case user_scan(const char *combine)
{
    return make_case("scan_user_operator", posing(pose_scan<float>, false), rill_scan_create,
                     { .value = RILL_F32, .combine = combine });
}

// A sum in words that this process has not compiled yet.
static std::string fresh_operator()
{
    static int serial;
    return "enum { serial = " + std::to_string(serial++) + " }; return a + b;";
}

// Times one create, and makes sure that the kernels came from where `path` says.
static double time_create_us(const Case &c, const std::string &path)
{
    const rill_cache_stats before = rill_cache_get_stats();
    const auto start = std::chrono::steady_clock::now();
    const Operation op(c);
    const auto end = std::chrono::steady_clock::now();
    const rill_cache_stats after = rill_cache_get_stats();

    static_cast<void>(op.get());
    const std::string source = after.compiled > before.compiled     ? "cold"
                               : after.from_disk > before.from_disk ? "disk"
                                                                    : "memory";
    if (source != path)
        throw std::runtime_error("the create took the path '" + source + "'");
    return std::chrono::duration<double, std::micro>(end - start).count();
}

static double median_create_us(const std::string &path)
{
    const TemporaryCache cache;
    std::string combine = fresh_operator();
    time_create_us(user_scan(combine.c_str()), "cold");

    std::vector<double> times(path == "cold" ? 5 : path == "disk" ? 15 : 201);
    for (double &us : times) {
        if (path == "cold")
            combine = fresh_operator();
        if (path == "disk")
            rill_cache_trim();
        us = time_create_us(user_scan(combine.c_str()), path);
    }
    return median(times);
}

static void check_answer(const Case &c)
{
    const u64 count = 100000;
    const Problem problem = pose(c, { count, count });
    const Operation op(c);
    problem.poison();
    op.launch(launch_args(problem));
    problem.verify(Side::rill);
}

static void measure(const Group &group, const RowSink &sink)
{
    const Case &c = group.cases.front();
    if (!attempt(c.name, [&] { check_answer(c); }))
        return;
    for (const std::string &path : group.paths) {
        attempt(c.name + " " + path, [&] {
            sink({ .case_name = c.name, .path = path, .rill_us = median_create_us(path) });
        });
    }
}

Group create_group()
{
    return {
        .name = "create",
        .cases = { user_scan("return a + b;") },
        .paths = { "cold", "disk", "memory" },
        .measure = measure,
    };
}
