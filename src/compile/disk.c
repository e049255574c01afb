#include "src/compile/disk.h"

#include "env/file.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// An entry is the image and then this. The checksum covers the key, so a renamed entry fails too.
typedef struct {
    char format[8];
    uint64_t checksum;
} trailer;

static trailer trailer_for(XXH128_hash_t key, const char *image, size_t size)
{
    return (trailer){ "rill v1", XXH3_64bits_withSeed(image, size, key.low64) };
}

static const char *setting(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static bool entry_path(XXH128_hash_t key, char path[PATH_MAX])
{
    const char *base = setting("RILL_CACHE_DIR"), *below = "";
    if (!secure_getenv("RILL_CACHE_DIR")) {
        const char *xdg = setting("XDG_CACHE_HOME");
        base = xdg ? xdg : setting("HOME");
        below = xdg ? "/rill" : "/.cache/rill";
    }
    return base && snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 "%016" PRIx64, base, below,
                            key.high64, key.low64) < PATH_MAX;
}

bool rill_disk_read(XXH128_hash_t key, rill_bytes *image)
{
    char path[PATH_MAX];
    if (entry_path(key, path) && rill_read_file(path, image) && image->size > sizeof(trailer)) {
        image->size -= sizeof(trailer);
        const trailer expected = trailer_for(key, image->data, image->size);
        if (memcmp(image->data + image->size, &expected, sizeof expected) == 0)
            return true;
    }
    free(image->data);
    *image = (rill_bytes){ NULL, 0 };
    return false;
}

// Readers see the whole file or none of it.
static void publish(const char *path, const rill_bytes *parts, size_t part_count)
{
    char draft[PATH_MAX + 8];
    (void)snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    for (char *slash = strchr(draft + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(draft, S_IRWXU);
        *slash = '/';
    }
    if (rill_write_new_file(draft, parts, part_count) && rename(draft, path) != 0)
        (void)unlink(draft);
}

void rill_disk_write(XXH128_hash_t key, const rill_bytes *image)
{
    char path[PATH_MAX];
    trailer end = trailer_for(key, image->data, image->size);
    if (entry_path(key, path))
        publish(path, (rill_bytes[]){ *image, { (char *)&end, sizeof end } }, 2);
}

const char *rill_dump_folder(void)
{
    return setting("RILL_DUMP_DIR");
}

void rill_dump_source(const char *name, XXH128_hash_t key, const rill_bytes *source)
{
    char path[PATH_MAX];
    const char *folder = rill_dump_folder();
    if (folder &&
        snprintf(path, sizeof path, "%s/%s-%016" PRIx64 ".c", folder, name, key.low64) < PATH_MAX)
        publish(path, source, 1);
}
