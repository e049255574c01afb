#include "harness.h"
#include "paths.h"

#include <inttypes.h>
#include <string.h>

static const u32 architectures[] = { 75, 90, 120 };

static const char *describe(const job *j)
{
    const rill_policy *policy = &j->options.policy;
    const char *how = policy->algorithm == RILL_LEVELS ? "levels" : "tuned";
    if (policy->tiles.threads)
        how = scoped_text("tiles of %" PRIu32 " x %" PRIu32, policy->tiles.threads,
                          policy->tiles.items);
    const char *combine = j->combine && find_builtin(j->combine) ? j->combine : "";
    static const char *const parts[] = { "", " by offsets", " by begins and ends", " by rows" };
    return scoped_text("%s%s%s (keys %s, values %s, %s)", j->name ? j->name : "operation", combine,
                       parts[j->segments.kind], j->key ? j->key->name : "none",
                       j->value ? j->value->name : "none", how);
}

// Depends on the name alone, so that tests of the same job share its compiled code.
static u32 pick_architecture(const char *name)
{
    size_t sum = 0;
    for (; *name; name++)
        sum += (u8)*name;
    return architectures[sum % COUNT_OF(architectures)];
}

static void destroy_subject(void *thing)
{
    rill_op_destroy(((subject *)thing)->op);
}

// Moves to a copy of `op`, which has fresh state, and on the CPU target another order of blocks.
static void renew(subject *s, const rill_op *op)
{
    static const u32 multiprocessors[] = { 2, 1, 7, 3, 40 };
    rill_env env = rill_op_env(op);
    if (env.target.kind == RILL_CPU) {
        env.target.seed = s->trials;
        env.target.multiprocessors = multiprocessors[s->trials % COUNT_OF(multiprocessors)];
    }
    rill_op *copy = NULL;
    REQUIRE_OK(rill_op_copy(op, &env, &copy, last_error()));
    rill_op_destroy(s->op);
    s->op = copy;
}

// An `architecture` of 0 lets the name pick the one that a target without a GPU imagines.
static subject *build_for(job j, u32 architecture)
{
    subject *s = scoped_bytes(sizeof *s);
    *s = (subject){ .job = j, .name = describe(&j) };
    defer(destroy_subject, s);

    const scope originals = scope_open();
    rill_env env = *test_env();
    j.name = s->name;
    if (!on_gpu())
        env.target.architecture = architecture ? architecture : pick_architecture(s->name);
    // Only tuned policies depend on the GPU, so NVRTC compiles any other for just one.
    const bool for_each =
        !can_launch() && !architecture && !memcmp(&j.options.policy, &tuned, sizeof tuned);
    for (size_t i = 0; i < (for_each ? COUNT_OF(architectures) : 1); i++) {
        if (for_each)
            env.target.architecture = architectures[i];
        renew(s, scoped_op(&j, &env));
    }
    scope_close(originals);
    return s;
}

subject *build(job j)
{
    return build_for(j, 0);
}

subject *build_for_hopper(job j)
{
    return build_for(j, 90);
}

void compile_for_each_gpu(job j)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        build_for(j, architectures[i]);
}

subject *build_emitted(size_t number)
{
    subject *s = build(emitted_job(number));
    s->emitted = number + 1;
    return s;
}

subject *build_tuned_on_gpu(job j)
{
    return build(with_policy(j, on_gpu() ? tuned : small_tiles));
}

static bool check_run(const path *way, launch *l, const char *label)
{
    trial_reset(l->trial);
    way->run(l);
    u32 flag = ~0U;
    require_ok(rill_op_take_overflow(l->op, &flag, last_error()), label);
    flag |= l->own_flag;
    cr_expect(flag == l->trial->own_flag, "%s: own flag is %" PRIu32 ", wanted %" PRIu32, label,
              flag, l->trial->own_flag);
    return trial_verify(l->trial, label) && flag == l->trial->own_flag;
}

static bool check_path(const subject *s, const path *way, trial t, rill_args args,
                       const char *label)
{
    launch l = {
        s->op, args, &t, s->trials, .emitted = s->emitted, .has_count = job_has_count(&s->job)
    };
    if (way->takes && (args.scratch || !way->takes(&l)))
        return true;
    // Replays mostly get the caller's scratch, which can be junked in between.
    const bool replays = way->prepare != NULL, unusual = s->trials % 4 == 3;
    if (replays != unusual && !way->takes)
        trial_scratch(&t, s->op, &l.args);
    if (replays)
        way->prepare(&l);
    bool right = true;
    for (int run = 1; right && run <= (replays ? 2 : 1); run++)
        right = check_run(way, &l,
                          scoped_text("%s, trial %" PRIu64 " (%s), run %d on %s", s->name,
                                      s->trials, label, run, way->name));
    return right;
}

void check_trial(subject *s, trial *t, rill_args args, const char *label)
{
    // Trials in between inherit state from launches of other sizes.
    if (++s->trials % 3 == 0)
        renew(s, s->op);
    for (const path *way = next_path(NULL); way && !s->failed; way = next_path(way)) {
        const scope one_path = scope_open();
        s->failed = !check_path(s, way, *t, args, label);
        scope_close(one_path);
    }
}

static const char *shape_text(const job *j, const problem *p)
{
    const char *text = p->axes ? scoped_text(" as %s", axes_text(p->axes)) : "";
    if (job_has_other_input(j) || j->segments.kind || j->primitive == HISTOGRAM)
        text = scoped_text(" and %zu of %zu", p->other.count, p->other.count + p->other.dead_items);
    if (j->segments.kind == RILL_EQUAL_LENGTHS)
        text = scoped_text("%s rows of %" PRIu64, text, p->segment_length);
    if (p->range)
        text = scoped_text("%s bins over [%.17g, %.17g)", text, p->range->low, p->range->high);
    return j->primitive == TOP_K ? scoped_text("%s, k = %" PRIu64, text, p->k) : text;
}

void check_problem(subject *s, const problem *p)
{
    if (!can_launch())
        return;
    const scope buffers = scope_open();
    trial t = { 0 };
    const rill_args args = stage(&t, &s->job, p);
    const char *others = shape_text(&s->job, p);
    check_trial(s, &t, args,
                scoped_text("%zu of %" PRIu64 " items%s%s%s%s%s", p->count, args.count, others,
                            p->device_count ? ", device count" : "", p->initial ? ", initial" : "",
                            p->in_place ? ", in place" : "", p->misaligned ? ", misaligned" : ""));
    scope_close(buffers);
}

void check_random(subject *s, size_t count)
{
    static u64 seed;
    if (!can_launch())
        return;
    const scope columns = scope_open();
    const problem p = random_problem(&s->job, count, ++seed);
    check_problem(s, &p);
    scope_close(columns);
}

void check_distributions(subject *s, size_t count, size_t other_count)
{
    for (distribution d = 0; can_launch() && d < DISTRIBUTIONS; d++) {
        const scope columns = scope_open();
        problem p = ordering_problem(&s->job, count, other_count, d, s->trials);
        p.in_place = s->trials % 2;
        check_problem(s, &p);
        scope_close(columns);
    }
}

void check_spreads(subject *s, size_t count)
{
    const u64 disorders = 1 + (s->job.primitive == REDUCE ? OVERLAPPING : OUTSIDE);
    const u64 turn = s->trials / SPREADS;
    for (spread lengths = 0; can_launch() && lengths < SPREADS; lengths++) {
        const scope columns = scope_open();
        problem p = random_problem(&s->job, count, s->trials);
        draw_segments(&s->job, &p, lengths, (disorder)((lengths + turn) % disorders), s->trials);
        check_problem(s, &p);
        scope_close(columns);
    }
}

void check_overlaps(subject *s)
{
    const size_t count = on_gpu() ? 300007 : 3001;
    for (spread lengths = 0; lengths < SPREADS; lengths++) {
        const scope buffers = scope_open();
        problem p = plain_problem(&s->job, count, lengths);
        draw_segments(&s->job, &p, lengths, OVERLAPPING, lengths);
        p.in_place = lengths % 2;
        trial t = { 0 };
        const rill_args args = stage(&t, &s->job, &p);
        for (buffer *b = t.buffers; b < t.buffers + t.buffer_count; b++)
            b->unspecified = strstr(b->name, "_out") != NULL;
        check_trial(s, &t, args, "overlapping");
        scope_close(buffers);
    }
}

size_t tile_size(const subject *s, u64 count)
{
    const rill_policy policy = plan_of(s->op, count).policy;
    if (policy.algorithm == RILL_LEVELS)
        return policy.levels.threads;
    const bool odd = s->job.primitive == SORT || s->job.primitive == MERGE;
    return (size_t)policy.tiles.threads * (policy.tiles.items | odd);
}

void check_sizes(subject *s, size_t largest)
{
    const size_t tile = tile_size(s, largest);
    const size_t edges[] = { 1, 32, tile, 2 * tile, 32 * tile };
    for (size_t e = 0; e < COUNT_OF(edges); e++)
        for (size_t count = edges[e] - 1; count <= edges[e] + 1 && count < largest; count++)
            check_random(s, count);
    check_random(s, largest);
}

void check_shapes(subject *s, size_t largest, int each)
{
    for (size_t count = largest;; count /= 5) {
        for (int shape = 0; shape < each; shape++)
            check_random(s, count);
        if (count == 0)
            return;
    }
}

void check_job(job j)
{
    const scope subjects = scope_open();
    subject *s = build(j);
    const size_t counts[] = { 0, 1, 45, 2 * SMALL_TILE, 5 * SMALL_TILE + 3, 35 * SMALL_TILE - 9 };
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        check_random(s, counts[i]);
    // Dead items may double a count.
    const size_t largest = j.options.max_count ? j.options.max_count / 3 : 300007;
    if (on_gpu() && job_has_shape(&j))
        check_shapes(build(with_policy(j, tuned)), largest, 2);
    else if (on_gpu())
        check_sizes(build(with_policy(j, tuned)), largest);
    scope_close(subjects);
}

static void check_tuned(job j)
{
    const size_t large = 5000011;
    subject *s = build(with_policy(j, tuned));
    for (size_t count = on_gpu() ? large : 40009; count > 1000; count /= 23)
        check_sizes(s, count);

    // The capacity picks the policy, so the CPU target reaches the last one with few live items.
    problem p = plain_problem(&j, 3 * tile_size(s, large) + 1, 1);
    p.device_count = true;
    p.dead_items = large / 2;
    check_problem(s, &p);
}

void check_form(form f)
{
    const job j = form_job(f);
    subject *s = build_emitted(f);
    check_sizes(s, 70 * SMALL_TILE + 5);
    check_random(s, 1030 * SMALL_TILE + 1); // The third level of the look-back tree.
    if (job_has_levels(&j))
        check_sizes(build(with_policy(j, levels)), 4099);
    check_tuned(j);
}

void check_shaped_form(form f)
{
    const job j = form_job(f);
    check_shapes(build_emitted(f), 70 * SMALL_TILE + 5, 8);
    if (job_has_levels(&j))
        check_shapes(build(with_policy(j, levels)), 1003, 4);
    subject *s = build(with_policy(j, tuned));
    check_shapes(s, on_gpu() ? 300007 : 20011, on_gpu() ? 6 : 2);
    if (on_gpu())
        check_random(s, 3000017);
}

static bool agrees(column got, column want)
{
    return !want.type || (got.type == want.type && got.count == want.count &&
                          !memcmp(got.items, want.items, want.count * want.type->size));
}

void check_known(subject *s, problem p, answer want)
{
    p.count = (p.keys.type ? p.keys : p.values).count;
    if (job_has_other_input(&s->job) && p.other.keys.type)
        p.other.count = p.other.keys.count;
    const answer got = reference(&s->job, &p);
    cr_expect(agrees(got.keys, want.keys) && agrees(got.values, want.values) &&
                  agrees(got.rejected, want.rejected) && agrees(got.total, want.total) &&
                  agrees(got.indices, want.indices) &&
                  (!job_finds_index(&s->job) || got.index == want.index),
              "%s: the reference differs from the known answer for %zu items", s->name, p.count);
    check_problem(s, &p);
}
