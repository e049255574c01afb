#include "src/compile/module.h"

#include <pthread.h>
#include <rill/cache.h>
#include <stdlib.h>

enum {
    IDLE_MODULES_KEPT = 512
};

// The most recently used comes first.
static TAILQ_HEAD(module_list, rill_module) modules = TAILQ_HEAD_INITIALIZER(modules);
static pthread_mutex_t modules_lock = PTHREAD_MUTEX_INITIALIZER;

rill_module *rill_module_find(XXH128_hash_t key, const rill_runtime *runtime)
{
    rill_module *module = NULL;
    pthread_mutex_lock(&modules_lock);
    TAILQ_FOREACH(module, &modules, link)
    if (module->key.low64 == key.low64 && module->key.high64 == key.high64 &&
        module->runtime == runtime)
        break;
    if (module) {
        module->users++;
        TAILQ_REMOVE(&modules, module, link);
        TAILQ_INSERT_HEAD(&modules, module, link);
    }
    pthread_mutex_unlock(&modules_lock);
    return module;
}

// Takes an idle module out of the cache, if more than `kept` are idle.
static rill_module *evict(unsigned kept)
{
    rill_module *module = NULL;
    pthread_mutex_lock(&modules_lock);
    TAILQ_FOREACH(module, &modules, link)
    if (module->users == 0 && kept-- == 0)
        break;
    if (module)
        TAILQ_REMOVE(&modules, module, link);
    pthread_mutex_unlock(&modules_lock);
    return module;
}

// CUDA lets a library's launches in flight end before it unloads it.
static void unload_idle(unsigned kept)
{
    for (rill_module *module = evict(kept); module; module = evict(kept)) {
        if (module->runtime) {
            const rill_scope scope = module->runtime->enter(module->device);
            module->runtime->unload(module->code);
            module->runtime->leave(scope);
        }
        free(module);
    }
}

void rill_cache_trim(void)
{
    unload_idle(0);
}

// Threads that race to load one key each keep their own module, and the spare ages out.
rill_status rill_module_load(XXH128_hash_t key, const rill_context *context,
                             const rill_bytes *image, const rill_kernel kernels[RILL_KERNELS],
                             rill_module **out, rill_error *err)
{
    unload_idle(IDLE_MODULES_KEPT);
    const rill_runtime *runtime = context->runtime;
    rill_module *module = malloc(sizeof *module);
    if (!module)
        return rill_no_host_memory(err);
    *module = (rill_module){
        .key = key, .runtime = runtime, .device = context->facts.device, .users = 1
    };
    memcpy(module->kernels, kernels, sizeof module->kernels);
    if (runtime) {
        const rill_scope scope = runtime->enter(module->device);
        const rill_status status = runtime->load(image, &module->code, err);
        runtime->leave(scope);
        if (status != RILL_OK) {
            free(module);
            return status;
        }
    }
    pthread_mutex_lock(&modules_lock);
    TAILQ_INSERT_HEAD(&modules, module, link);
    pthread_mutex_unlock(&modules_lock);
    *out = module;
    return RILL_OK;
}

rill_status rill_module_prepare(rill_module *module, const rill_context *context, rill_error *err)
{
    const rill_runtime *runtime = module->runtime;
    const uint64_t device = UINT64_C(1) << (unsigned)context->facts.device % RILL_MAX_DEVICES;
    rill_status status = RILL_OK;
    pthread_mutex_lock(&modules_lock);
    if (runtime && !(module->prepared_devices & device)) {
        const rill_scope scope = runtime->enter(context->facts.device);
        for (uint32_t k = 0; k < RILL_KERNELS && status == RILL_OK; k++) {
            // Other threads may be launching the first device's copy, which serves all.
            rill_kernel again = module->kernels[k];
            if (again.name)
                status = runtime->prepare(
                    module->code, module->prepared_devices ? &again : &module->kernels[k], err);
        }
        runtime->leave(scope);
        module->prepared_devices |= status == RILL_OK ? device : 0;
    }
    pthread_mutex_unlock(&modules_lock);
    return status;
}
