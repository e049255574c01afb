#include "src/tune/table.h"

#include "env/fail.h"
#include "env/file.h"
#include "env/text_stream.h"

#include <errno.h>
#include <inttypes.h>

#define TITLE "rill-tuning"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    VERSION = 1,
    MOST_BYTES = 1 << 20,
    MOST_LINE_BYTES = 255, // Before any comment.
    COLUMNS = 8
};

static const struct {
    const char *name, *prefix;
    int64_t least, most;
} columns[COLUMNS] = {
    { "gpu", "sm_", 1, UINT32_MAX },    { "form", NULL, 0, 0 },
    { "key_bytes", "", 0, UINT32_MAX }, { "value_bytes", "", 0, UINT32_MAX },
    { "up_to", "", 1, INT64_MAX },      { "threads", "", 0, UINT32_MAX },
    { "items", "", 0, UINT32_MAX },     { "prefetch_kib", "", -1, INT32_MAX },
};

static int compare_numbers(uint64_t a, uint64_t b, int on_a_tie)
{
    return a == b ? on_a_tie : a < b ? -1 : 1;
}

static int compare_keys(const rill_table_key *a, const rill_table_key *b)
{
    const int by_form = strcmp(a->form, b->form);
    int order = compare_numbers(a->max_count, b->max_count, 0);
    order = compare_numbers(a->value_bytes, b->value_bytes, order);
    order = compare_numbers(a->key_bytes, b->key_bytes, order);
    return compare_numbers(a->architecture, b->architecture, by_form ? by_form : order);
}

// Whether the key is there. Either way `*at` is its place.
static bool locate(const rill_table *table, const rill_table_key *key, size_t *at)
{
    *at = 0;
    for (size_t end = table->count; *at < end;) {
        const size_t middle = (*at + end) / 2;
        if (compare_keys(&table->items[middle].key, key) < 0)
            *at = middle + 1;
        else
            end = middle;
    }
    return *at < table->count && compare_keys(&table->items[*at].key, key) == 0;
}

const rill_tiling *rill_find_tiling(const rill_table *table, const rill_table_key *key)
{
    size_t at = 0;
    return locate(table, key, &at) ? &table->items[at].tiling : NULL;
}

rill_status rill_put_entry(rill_table *table, const rill_table_entry *entry, rill_error *err)
{
    size_t at = 0;
    if (locate(table, &entry->key, &at))
        table->items[at] = *entry;
    else if (!RILL_INSERT(*table, at, *entry))
        return rill_no_host_memory(err);
    return RILL_OK;
}

static rill_status parse_title(char *const *words, size_t count, rill_error *err)
{
    if (count < 2 || strcmp(words[0], TITLE) != 0)
        return rill_refuse(err, "expected \"" TITLE " %d\", with which a tuning table starts",
                           VERSION);
    char *end = NULL;
    if (strtol(words[1], &end, 10) != VERSION || *end)
        return rill_refuse(err, "the table's version is %s, and this rill reads only version %d",
                           words[1], VERSION);
    return count == 2 ? RILL_OK : rill_refuse(err, "expected nothing after the version");
}

static rill_status parse_number(const char *word, size_t column, int64_t *out, rill_error *err)
{
    const char *prefix = columns[column].prefix, *digits = word;
    char *end = NULL;
    if (strncmp(word, prefix, strlen(prefix)) == 0) {
        digits += strlen(prefix);
        *out = strtoll(digits, &end, 10);
    }
    if (end && end != digits && !*end && *out >= columns[column].least &&
        *out <= columns[column].most)
        return RILL_OK;
    return rill_refuse(err, "%s is \"%s\", expected %s%" PRId64 " to %s%" PRId64,
                       columns[column].name, word, prefix, columns[column].least, prefix,
                       columns[column].most);
}

static rill_status parse_entry(char *const *words, size_t count, rill_table *table, rill_error *err)
{
    if (count != COLUMNS)
        return rill_refuse(err, "the entry has too %s columns, expected %d with spaces between",
                           count < COLUMNS ? "few" : "many", COLUMNS);
    int64_t numbers[COLUMNS] = { 0 };
    for (size_t k = 0; k < COLUMNS; k++)
        if (columns[k].prefix && parse_number(words[k], k, &numbers[k], err) != RILL_OK)
            return RILL_INVALID_ARGUMENT;
    rill_table_entry entry = {
        { (uint32_t)numbers[0], (uint32_t)numbers[2], (uint32_t)numbers[3], (uint64_t)numbers[4],
          "" },
        { (uint32_t)numbers[5], (uint32_t)numbers[6], (int32_t)numbers[7] },
    };
    if (!memccpy(entry.key.form, words[1], '\0', sizeof entry.key.form))
        return rill_refuse(err, "the form is longer than %zu bytes", sizeof entry.key.form - 1);
    if (rill_find_tiling(table, &entry.key))
        return rill_refuse(err, "an earlier line has the same first five columns");
    return rill_put_entry(table, &entry, err);
}

static rill_status parse_line(const char *start, const char *end, bool *has_title,
                              rill_table *table, rill_error *err)
{
    const char *comment = memchr(start, '#', (size_t)(end - start));
    const size_t length = (size_t)((comment ? comment : end) - start);
    if (length > MOST_LINE_BYTES)
        return rill_refuse(err, "the line is longer than %d bytes", MOST_LINE_BYTES);
    char line[MOST_LINE_BYTES + 1], *words[COLUMNS + 1], *rest = NULL;
    *(char *)mempcpy(line, start, length) = '\0';
    size_t count = 0;
    while (count < COUNT_OF(words) && (words[count] = strtok_r(count ? NULL : line, " \t", &rest)))
        count++;
    if (count == 0)
        return RILL_OK;
    if (*has_title)
        return parse_entry(words, count, table, err);
    *has_title = true;
    return parse_title(words, count, err);
}

rill_status rill_parse_table(const char *text, size_t size, rill_table *out, rill_error *err)
{
    *out = (rill_table){ 0 };
    if (memchr(text, '\0', size))
        return rill_refuse(err, "holds NUL bytes, expected text in UTF-8");
    const char *const end = text + size;
    const size_t mark = strlen(BYTE_ORDER_MARK);
    text += size >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    bool has_title = false;
    for (size_t line = 1; text < end; line++) {
        const char *stop = text;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        const rill_status status = parse_line(text, stop, &has_title, out, err);
        if (status != RILL_OK) {
            char place[32];
            (void)snprintf(place, sizeof place, "line %zu", line);
            free(out->items);
            *out = (rill_table){ 0 };
            return rill_blame(place, status, err);
        }
        text = stop + (stop < end) + (end - stop > 1 && memcmp(stop, "\r\n", 2) == 0);
    }
    return RILL_OK;
}

static rill_status read_table(const char *path, rill_table *out, rill_error *err)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return errno == ENOENT ? RILL_OK : rill_refuse(err, "%s", strerror(errno));
    if (!S_ISREG(about.st_mode) || about.st_size > MOST_BYTES)
        return rill_refuse(err, "expected a plain file of at most %d bytes", MOST_BYTES);
    rill_bytes text;
    if (!rill_read_file(path, &text, NULL))
        return errno == ENOMEM ? rill_no_host_memory(err) : rill_refuse(err, "%s", strerror(errno));
    const rill_status status = rill_parse_table(text.data, text.size, out, err);
    free(text.data);
    return status;
}

rill_status rill_read_table(const char *path, rill_table *out, rill_error *err)
{
    *out = (rill_table){ 0 };
    return rill_blame(path, read_table(path, out, err), err);
}

rill_status rill_print_table(const rill_table *table, char **text, rill_error *err)
{
    FILE *out = rill_open_text(text);
    if (!out)
        return rill_no_host_memory(err);
    fprintf(out, TITLE " %d\n#", VERSION);
    for (size_t k = 0; k < COLUMNS; k++)
        fprintf(out, " %s", columns[k].name);
    fputc('\n', out);
    for (size_t k = 0; k < table->count; k++) {
        const rill_table_key *key = &table->items[k].key;
        const rill_tiling *tiling = &table->items[k].tiling;
        fprintf(out, "sm_%u %-28s %3u %3u %13" PRIu64 " %4u %2u %d\n", key->architecture, key->form,
                key->key_bytes, key->value_bytes, key->max_count, tiling->threads, tiling->items,
                tiling->prefetch_kib);
    }
    return rill_close_text(out, text, err);
}
