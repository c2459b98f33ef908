/* The declarations are our own, because not every toolkit has nvml.h. Each call returns 0 on success. */
#include "harness/device/sensors.h"

#include <math.h>
#include <pthread.h>

#include "harness/base/library.h"

enum { CLOCK_SM = 1, CLOCK_MEMORY = 2, TEMPERATURE_GPU = 0 };

static struct {
    int (*init)(void);
    int (*find)(const char *bus_id, struct sensors **card);
    int (*clock)(struct sensors *card, int which, unsigned *mhz);
    int (*temperature)(struct sensors *card, int which, unsigned *celsius);
    int (*throttling)(struct sensors *card, unsigned long long *reasons);
    int (*energy)(struct sensors *card, unsigned long long *millijoules);
    bool is_ready;
} nvml;

static void load(void)
{
    static const char *const names[] = {"libnvidia-ml.so.1", NULL};
    const struct library_symbol symbols[] = {
        {"nvmlInit_v2", &nvml.init},
        {"nvmlDeviceGetHandleByPciBusId_v2", &nvml.find},
        {"nvmlDeviceGetClockInfo", &nvml.clock},
        {"nvmlDeviceGetTemperature", &nvml.temperature},
        {"nvmlDeviceGetCurrentClocksThrottleReasons", &nvml.throttling},
        {"nvmlDeviceGetTotalEnergyConsumption", &nvml.energy},
    };
    struct error ignored;
    nvml.is_ready = library_load(names, symbols, COUNT_OF(symbols), &ignored) && nvml.init() == 0;
}

struct sensors *sensors_find(const struct device_info *info)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct sensors *card = NULL;
    if (!info->bus_id[0])
        return NULL;
    pthread_once(&once, load);
    return nvml.is_ready && nvml.find(info->bus_id, &card) == 0 ? card : NULL;
}

cJSON *sensors_read(struct sensors *sensors)
{
    /* By bit. An idle card and clocks that someone has chosen are not throttling. */
    static const char *const reasons[] = {NULL,         NULL,      "power_cap",        "hardware_slowdown",
                                          "sync_boost", "thermal", "hardware_thermal", "power_brake"};
    cJSON *object = cJSON_CreateObject();
    unsigned value;
    unsigned long long bits;
    if (nvml.clock(sensors, CLOCK_SM, &value) == 0)
        cJSON_AddNumberToObject(object, "sm_mhz", value);
    if (nvml.clock(sensors, CLOCK_MEMORY, &value) == 0)
        cJSON_AddNumberToObject(object, "memory_mhz", value);
    if (nvml.temperature(sensors, TEMPERATURE_GPU, &value) == 0)
        cJSON_AddNumberToObject(object, "temperature_c", value);
    cJSON *list = nvml.throttling(sensors, &bits) == 0 ? cJSON_AddArrayToObject(object, "throttled") : NULL;
    for (size_t bit = 0; list && bit < COUNT_OF(reasons); bit++)
        if (reasons[bit] && (bits >> bit & 1))
            cJSON_AddItemToArray(list, cJSON_CreateString(reasons[bit]));
    return object;
}

double sensors_energy_j(struct sensors *sensors)
{
    unsigned long long millijoules;
    return sensors && nvml.energy(sensors, &millijoules) == 0 ? (double)millijoules * 1e-3 : NAN;
}
