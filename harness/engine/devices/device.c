#include "harness/engine/devices/device.h"

#include <stdio.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/text.h"

/* A backend's table is copied about, and its rows stay where they are. */
typedef struct adoption {
    const cvp_backend_routine *routines;
    const cvp_device_table *table;
} adoption;

static adoption *adopted;
static int32_t adopted_count;

static const char *table_fault(const cvp_device_table *t, cvp_memory memory) {
    if (!t)
        return "is NULL";
    if (t->size != sizeof *t)
        return "does not set `size` to that of its struct";
    if (!t->count || !t->open)
        return "lacks `count` or `open`";
    const bool has_memory = t->allocate && t->release && t->write && t->read && t->wait;
    if (memory == CVP_DEVICE && !has_memory)
        return "needs `allocate`, `release`, `write`, `read` and `wait`, since `memory` is CVP_DEVICE";
    if (!t->start_clock != !t->stop_clock)
        return "has only one of `start_clock` and `stop_clock`";
    if (memory == CVP_HOST && t->start_clock)
        return "has a clock, which needs `memory` to be CVP_DEVICE";
    return NULL;
}

cvp_status device_table_adopt(const char *path, const cvp_backend *backend, const cvp_device_table *table) {
    const char *flaw = table_fault(table, backend->memory);
    if (flaw)
        return cvp_fail(CVP_BAD_ARGUMENT, "the plug-in '%s': the table of cvp_device_entry %s", path, flaw);
    adopted = grow(adopted, adopted_count, sizeof *adopted);
    adopted[adopted_count++] = (adoption){backend->routines, table};
    return cvp_ok();
}

const cvp_device_table *device_table_of(const cvp_backend *backend) {
    for (int32_t i = adopted_count - 1; i >= 0; i--)
        if (adopted[i].routines == backend->routines)
            return adopted[i].table;
    return NULL;
}

cvp_status device_count(const cvp_device_table *table, int32_t *count) {
    *count = 0;
    CVP_TRY(terminated(table->count(count)));
    return *count > 0 ? cvp_ok() : cvp_fail(CVP_NO_DEVICE, "the plug-in finds no device");
}

/* Drivers pad their names with spaces, and a plug-in may leave out the final zero. */
static void take_fact(char *to, const char *from, size_t size) {
    size_t begin = 0, end = 0;
    while (begin < size - 1 && from[begin] == ' ')
        begin++;
    for (size_t at = begin; at < size - 1 && from[at]; at++)
        if (from[at] != ' ')
            end = at + 1;
    snprintf(to, size, "%.*s", end > begin ? (int32_t)(end - begin) : 0, from + begin);
    hide_controls(to);
}

cvp_status device_open(plugin_device *d, const cvp_device_table *table, int32_t index, cvp_device_locator locate) {
    *d = (plugin_device){.table = table, .info.is_foreign = true};
    cvp_device_info *info = &d->info;
    CVP_TRY(device_count(table, &info->device_count));
    if (index >= info->device_count)
        return cvp_fail(CVP_NO_DEVICE, "there is no device %d: the plug-in finds %d", index, info->device_count);
    cvp_device_facts facts = {0};
    CVP_TRY(terminated(table->open(index, locate, &facts, &d->handle)));
    take_fact(info->name, facts.name, sizeof facts.name);
    take_fact(info->driver, facts.driver, sizeof facts.driver);
    take_fact(info->toolkit, facts.toolkit, sizeof facts.toolkit);
    /* As run.csv is read, since a spreadsheet makes 13 of 13.0. */
    if (*info->toolkit && !info->toolkit[strspn(info->toolkit, "0123456789")])
        append_text(info->toolkit, sizeof info->toolkit, ".0");
    take_fact(info->uuid, facts.uuid, sizeof facts.uuid);
    info->memory_bytes = cvp_max(facts.memory_bytes, 0);
    info->is_cpu = facts.kind == CVP_DEVICE_KIND_CPU;
    const bool has_kind = info->is_cpu || facts.kind == CVP_DEVICE_KIND_GPU;
    if (*info->name && *info->driver && has_kind)
        return cvp_ok();
    device_close(d);
    return cvp_fail(CVP_BAD_ARGUMENT, "the plug-in does not name device %d: its facts need `name`, `driver` and `kind`",
                    index);
}

void device_close(const plugin_device *d) {
    if (d->table->close)
        d->table->close(d->handle);
}
