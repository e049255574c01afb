// Runs each program on a small problem, on the GPU or else on the CPU target, and checks every
// frame against the serial answer. Arguments choose programs by how their names start. With
// --compile-only it has NVRTC compile them all, and runs nothing.
#include "../check.h"
#include "problems/staged.h"

#include <stdio.h>
#include <string.h>

static rill_env env = { .determinism = RILL_GPU_TO_GPU };

// One graph serves all frames, and nothing is read back until it has run.
static void run_frames(rill_pipeline *p, const char *name, const problem *posed)
{
    const staged_problem staged = stage(posed, &env);
    const void *input = posed->program(p, staged.jobs[0]);
    for (int frame = 0; frame < FRAMES; frame++) {
        poison_outputs(&staged);
        check(rill_pipeline_bind(p, input, staged.frame_inputs[frame], &error));
        check(rill_pipeline_launch(p, &error));

        uint32_t overflow = 0;
        char why[256];
        check(rill_pipeline_take_overflow(p, &overflow, &error));
        if (overflow)
            errx(EXIT_FAILURE, "%s: a capacity is too small", name);
        if (!outputs_are_right(&staged, frame, why, sizeof why))
            errx(EXIT_FAILURE, "%s: %s", name, why);
    }
    unstage(&staged);
}

static char **chosen; // Ends in NULL. None means all.
static int programs_run;

static bool is_chosen(const char *name)
{
    for (char **start = chosen; *start; start++)
        if (strncmp(name, *start, strlen(*start)) == 0)
            return true;
    return !*chosen;
}

static void run(const char *name, problem posed)
{
    if (!is_chosen(name)) {
        free_problem(&posed);
        return;
    }
    programs_run++;
    const bool launches = env.target.kind != RILL_COMPILE_ONLY;
    rill_pipeline *p = NULL;
    rill_pipeline_info info;
    check(rill_pipeline_create(&env, &p, &error));
    if (launches)
        run_frames(p, name, &posed);
    else
        posed.program(p, posed.job);
    check(rill_pipeline_plan(p, &info, &error));
    printf("%s: %s, with %zu bytes of temporaries\n", name, launches ? "right" : "compiled",
           info.memory_bytes);
    rill_pipeline_destroy(p);
    free_problem(&posed);
}

int main(int argc, char **argv)
{
    rill_facts target;
    const bool only_compiles = argc == 2 && strcmp(argv[1], "--compile-only") == 0;
    chosen = argv + 1 + only_compiles;
    if (only_compiles)
        env.target.kind = RILL_COMPILE_ONLY;
    else if (rill_env_facts(&env, &target, NULL) == RILL_NO_DEVICE)
        env.target.kind = RILL_CPU;
    check(rill_env_facts(&env, &target, &error));
    printf("target %s\n", target.name);

    run("splat binning", pose_splats(300));
    run("broad phase", pose_worlds(20, 32));
    run("sparse assembly of a mesh", pose_mesh(1500));
    run("sparse assembly of gradients", pose_gradients(500, 64));
    run("decode step", pose_decode(3, 5000));
    run("filter, group, merge", pose_sales(1500, 50, 10));
    run("breadth-first search of a grid", pose_grid(12));
    run("breadth-first search of R-MAT", pose_rmat(6));
    if (programs_run == 0)
        errx(EXIT_FAILURE, "no such program; usage: pipelines [--compile-only | splat broad sparse "
                           "decode filter breadth]");
    return EXIT_SUCCESS;
}
