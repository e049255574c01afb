// What `rill tune` times. .ci/check-tool runs the command itself, on only a few of these.
#include "support/scope.h"
#include "support/suite.h"

#include "tool/tune/problem.h"
#include "tool/tune/workloads.h"

enum {
    COUNT = 701
};

static workspace space;

static void close_workspace(void *unused)
{
    (void)unused;
    rill_op_destroy(space.fill);
    rill_op_destroy(space.digest);
    cr_expect(rill_free(test_env(), space.memory, space.size, NULL) == RILL_OK);
}

// With no operation, of the cleared outputs.
static uint64_t digest_after(rill_op *op, const rill_shape *shape, uint32_t spread)
{
    rill_args args;
    uint64_t digest = 0;
    REQUIRE_OK(pose(&space, shape, (problem){ COUNT, spread }, &args, last_error()));
    if (op)
        REQUIRE_OK(rill_launch(op, &args, last_error()));
    REQUIRE_OK(digest_outputs(&space, &digest, last_error()));
    return digest;
}

TARGET_TEST(tuning_workloads, each_runs_and_shows_in_the_digest)
{
    static const uint32_t sizes[] = { 12, 1, 8, 2 };
    REQUIRE_OK(open_workspace(test_env(), 1 << 22, &space, last_error()));
    defer(close_workspace, &space);
    for (uint32_t kind = 0; kind < WORKLOAD_KINDS; kind++) {
        workload work = { kind, sizes[kind % COUNT_OF(sizes)] };
        rill_shape shape;
        const rill_planner *planner = NULL;
        if (!describe_workload(work, &shape, &planner))
            work.item_bytes = 4;
        cr_assert(describe_workload(work, &shape, &planner), "kind %u", kind);
        rill_op *op = NULL;
        REQUIRE_OK(create_workload(work, COUNT, (rill_tiling){ 0 }, test_env(), &op, last_error()));
        for (uint32_t spread = 0; spread < SPREADS; spread++) {
            const uint64_t digest = digest_after(op, &shape, spread);
            cr_expect(digest != digest_after(NULL, &shape, spread), "%s", shape.name);
            cr_expect(digest == digest_after(op, &shape, spread), "%s", shape.name);
        }
        rill_op_destroy(op);
    }
}

NVRTC_TEST(tuning_workloads, the_fill_and_the_digest_compile_for_a_gpu)
{
    expect_refusal(open_workspace(test_env(), 1, &space, last_error()), RILL_INVALID_ARGUMENT,
                   "RILL_COMPILE_ONLY");
    rill_op_destroy(space.fill);
    rill_op_destroy(space.digest);
}
