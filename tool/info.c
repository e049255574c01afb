// `rill info`.
#include "env/cpu/code.h"
#include "env/cuda/device.h"
#include "src/tune/tables.h"
#include "tool/commands.h"

#include <err.h>
#include <nvrtc.h>
#include <stdio.h>

enum {
    ARCHITECTURE_BOUND = 1000
};

static void print_cuda_version(const char *of, int version)
{
    if (version > 0)
        printf("%s: CUDA %d.%d\n", of, version / 1000, version % 1000 / 10);
    else
        printf("%s: none\n", of);
}

// Makes no context, which would take memory on each GPU.
static void print_gpus(void)
{
    int count = 0;
    rill_error error;
    const cudaError_t result = cudaGetDeviceCount(&count);
    if (result != cudaSuccess) {
        (void)rill_explain_no_gpu(result, &error);
        printf("GPUs: %s\n", error.message);
        return;
    }
    for (int device = 0; device < count; device++) {
        rill_facts gpu;
        if (rill_read_gpu_facts(device, &gpu, &error) == RILL_OK)
            printf("GPU %d: %s, sm_%u, %u multiprocessors, %zu MiB\n", device, gpu.name,
                   gpu.architecture, gpu.multiprocessors, (size_t)gpu.memory_bytes >> 20);
        else
            printf("GPU %d: %s\n", device, error.message);
    }
}

static void print_imagined_gpus(void)
{
    fputs("architectures without a GPU:", stdout);
    for (uint32_t architecture = 1; architecture < ARCHITECTURE_BOUND; architecture++) {
        const rill_env env = { .target = { RILL_COMPILE_ONLY, .architecture = architecture } };
        rill_facts facts;
        if (rill_env_facts(&env, &facts, NULL) == RILL_OK)
            printf(" %u", architecture);
    }
    putchar('\n');
}

static void print_tables(void)
{
    const rill_stored_tables *tables = NULL;
    rill_error error;
    if (rill_load_tables(&tables, &error) != RILL_OK)
        errx(EXIT_FAILURE, "%s", error.message);
    printf("shipped tuning table: %zu entries\n", tables->shipped.count);
    if (tables->fault.status != RILL_OK)
        printf("user's tuning table: ignored: %s\n", tables->fault.message);
    else if (*tables->path)
        printf("user's tuning table: %s, %zu entries\n", tables->path, tables->user.count);
    else
        puts("user's tuning table: off");
}

void print_info(void)
{
    int major = 0, minor = 0, runtime = 0, driver = 0;
    (void)nvrtcVersion(&major, &minor);
    (void)cudaRuntimeGetVersion(&runtime);
    (void)cudaDriverGetVersion(&driver);
    printf("rill: %s\nNVRTC: %d.%d\n", rill_version(), major, minor);
    print_cuda_version("runtime", runtime);
    print_cuda_version("driver", driver);
    print_gpus();
    printf("CPU target: compiles with %s\n", rill_cpu_compiler_name());
    print_imagined_gpus();
    print_tables();
    summarise_cache();
}
