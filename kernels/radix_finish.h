// The last launch of a radix sort: a block sorts each job into the output.

DEVICE void rl_copy_job(const rl_params *p, const rl_pass *pass, const rl_job *job)
{
    UNROLL_SOME
    for (u64 i = job->first + rl_thread(); i < job->first + job->size; i += THREADS) {
        rl_put_key(p, pass, i, pass->keys[i]);
#if HAS_VALUES
        rl_put_value(p, pass, i, pass->values[i]);
#endif
    }
}

DEVICE void rl_prefetch_job(const rl_params *p, const rl_job *job)
{
    const rl_pass pass = rl_pass_between(p, 0, job->level, 0, true);
    rl_prefetch_range(pass.keys, sizeof(rl_key), job->first, min(job->size, SPAN_TILE));
    if (HAS_VALUES)
        rl_prefetch_range(pass.values, sizeof(rl_value), job->first, min(job->size, SPAN_TILE));
}

KERNEL(rl_finish)
{
    const rl_params *p = PARAMS;
    const u64 n = rl_begin(p);
    const rl_job *jobs = RL_SCRATCH(p, rl_job, RL_RADIX_JOBS);
    const u32 count = CONTROL->jobs;
    NO_UNROLL
    for (u32 index = rl_block(); index < count; index += rl_blocks()) {
        const rl_job job = jobs[index];
        const rl_pass pass = rl_pass_between(p, n, job.level, 0, true);
        if (rl_thread() == THREADS - 1 && index + rl_blocks() < count)
            rl_prefetch_job(p, &jobs[index + rl_blocks()]);
        if (job.is_sorted)
            rl_copy_job(p, &pass, &job);
        else
            rl_sort_into(p, &pass, false, job.first, job.size);
    }
}
