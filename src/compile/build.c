#include "src/compile/build.h"

#include "src/compile/disk.h"

#include <pthread.h>
#include <rill/cache.h>
#include <stdlib.h>

static atomic_uint_least64_t compiled, from_disk, from_memory;

rill_cache_stats rill_cache_get_stats(void)
{
    return (rill_cache_stats){ compiled, from_disk, from_memory };
}

typedef struct {
    const rill_compiler *compiler;
    rill_compile_options options;
    const rill_source *source;
    XXH128_hash_t key;
    pthread_t thread;
    rill_bytes image;
    rill_status status;
    rill_error error;
    bool must_compile, has_thread;
} job;

static XXH128_hash_t key_of(const rill_source *source, uint64_t compiler_digest)
{
    uint64_t digests[RILL_MAX_SOURCE_PARTS];
    for (uint32_t k = 0; k < source->part_count; k++)
        digests[k] = source->parts[k].digest;
    return XXH3_128bits_withSeed(digests, source->part_count * sizeof *digests, compiler_digest);
}

static void *compile(void *context)
{
    job *self = context;
    rill_bytes text = { NULL, 0 };
    self->status = rill_join_source(self->source, &text, &self->error);
    if (self->status == RILL_OK)
        self->status = self->compiler->compile(&self->options, &text, &self->image, &self->error);
    if (self->status == RILL_OK) {
        compiled++;
        rill_disk_write(self->key, &self->image);
    }
    free(text.data);
    return NULL;
}

// NVRTC parses one source at a time, so the last job, which is the longest, starts first. The
// calling thread takes the first, and any for which no thread could be started.
static void compile_all(job *jobs, uint32_t count)
{
    for (uint32_t k = count; k-- > 0;) {
        if (!jobs[k].must_compile)
            continue;
        jobs[k].has_thread = k > 0 && pthread_create(&jobs[k].thread, NULL, compile, &jobs[k]) == 0;
        if (!jobs[k].has_thread)
            compile(&jobs[k]);
    }
    for (uint32_t k = 0; k < count; k++)
        if (jobs[k].has_thread)
            pthread_join(jobs[k].thread, NULL);
}

static rill_module *look_up(job *self, const rill_runtime *runtime)
{
    rill_module *module = rill_module_find(self->key, runtime);
    if (module)
        from_memory++;
    else if (rill_disk_read(self->key, &self->image))
        from_disk++;
    else
        self->must_compile = true;
    return module;
}

static void dump(const job *self, const rill_shape *shape, const rill_variant *variant)
{
    rill_bytes text = { NULL, 0 };
    if (rill_dump_folder() && rill_join_source(self->source, &text, NULL) == RILL_OK)
        rill_dump_source(rill_format("%s_by_%s", shape->name, variant->planner->name).text,
                         self->key, &text);
    free(text.data);
}

static rill_status load(const job *self, const rill_variant *variant, const rill_context *context,
                        rill_module **out, rill_error *err)
{
    if (self->status != RILL_OK)
        return rill_fail(err, self->status, "%s", self->error.message);
    rill_kernel kernels[RILL_KERNELS];
    for (uint32_t k = 0; k < RILL_KERNELS; k++)
        kernels[k] =
            (rill_kernel){ .name =
                               variant->kernels[k] == RILL_NO_KERNEL ? NULL : rill_kernel_names[k],
                           .threads = variant->threads,
                           .shared_bytes = rill_shared_bytes(variant, k) };
    return rill_module_load(self->key, context, &self->image, kernels, out, err);
}

rill_status rill_build(const rill_spec *spec, const rill_context *context,
                       const rill_sources *sources, const rill_variant *variants, uint32_t count,
                       rill_module **modules, rill_error *err)
{
    const rill_compile_options options = { context->facts.architecture, spec->options->fast_math };
    const uint64_t compiler_digest = context->compiler->digest(&options);
    job jobs[RILL_MAX_VARIANTS];
    for (uint32_t k = 0; k < count; k++) {
        const rill_source *source = &sources->of_variant[k];
        jobs[k] = (job){ .compiler = context->compiler,
                         .options = options,
                         .source = source,
                         .key = key_of(source, compiler_digest) };
        dump(&jobs[k], &spec->shape, &variants[k]);
        modules[k] = look_up(&jobs[k], context->runtime);
    }
    compile_all(jobs, count);
    rill_status status = RILL_OK;
    for (uint32_t k = 0; k < count; k++) {
        if (status == RILL_OK && !modules[k])
            status = load(&jobs[k], &variants[k], context, &modules[k], err);
        free(jobs[k].image.data);
    }
    return status;
}
