// Outputs whose length depends on the data.

DEVICE void rl_report_count(const rl_params *p, u64 *out, u64 count, u64 capacity)
{
    if (out)
        *out = count;
    if (count > capacity)
        rl_atomic_or(p->head.overflow, RL_OUTPUT_CUT);
}

// One thread of a launch calls this.
DEVICE void rl_report_counts(const rl_params *p, u64 marked, u64 n)
{
    rl_report_count(p, p->head.count_out, marked, p->head.out_capacity);
    if (PARTITIONS)
        rl_report_count(p, p->head.rejected_count_out, n - marked, p->head.rejected_capacity);
}
