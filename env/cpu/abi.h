// What a kernel on the CPU target sees of the thread that is running it. Kernels include this too.
#ifndef RILL_ENV_CPU_ABI_H
#define RILL_ENV_CPU_ABI_H

typedef struct {
    uint32_t thread, block, blocks;
    void *shared;
    bool (*block_sync)(bool vote); // Gives whether any thread voted.
    // Waits for the whole warp, and gives each lane's word. They last until the next call.
    const uint32_t *(*exchange)(uint32_t word);
    void (*pause)(void);
} rl_cpu_thread;

#endif
