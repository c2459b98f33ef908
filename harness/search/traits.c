#include "harness/search/traits.h"

#include <math.h>

#include "harness/base/random.h"

static bool is_odd_multiple(struct datum value)
{
    return datum_is_whole(value) && value.integer > 0 && (value.integer & (value.integer - 1)) != 0;
}

static void add_trait(struct traits *traits, struct surrogate *surrogate, int parameter, enum aspect aspect,
                      double weight)
{
    traits->items[traits->count++] = (struct trait){parameter, aspect};
    surrogate->features[surrogate->feature_count++] = (struct feature){aspect == ASPECT_IDENTITY, weight};
}

static double value_at_rank(const struct space_parameter *parameter, int rank)
{
    struct datum value = parameter->values[parameter->by_rank[rank]];
    return datum_is_number(value) ? datum_number(value) : 0;
}

/* From 0 to 1, by rank, and where the values are positive half by logarithm. */
static float size_of(const struct space_parameter *parameter, int level)
{
    int rank = parameter->ranks[level], last = parameter->count - 1;
    double low = value_at_rank(parameter, 0), high = value_at_rank(parameter, last);
    double place = (double)rank / last;
    if (low > 0 && high > low)
        place = (place + log(value_at_rank(parameter, rank) / low) / log(high / low)) / 2;
    return (float)place;
}

static double bulk_of(const struct traits *traits, const struct space *space, int64_t point)
{
    int levels[VALUES_MAX];
    double sizes = 0;
    space_levels(space, point, levels);
    for (int p = 0; p < space->parameter_count; p++)
        sizes += traits->is_count[p] ? size_of(&space->parameters[p], levels[p]) : 0;
    return exp(1.2 * sizes);
}

void traits_choose(struct traits *traits, const struct space *space, struct surrogate *surrogate)
{
    int varying = 0;
    for (int p = 0; p < space->parameter_count; p++)
        varying += space->parameters[p].count > 1;
    double share = 1.4 / varying;
    for (int p = 0; p < space->parameter_count; p++) {
        const struct space_parameter *parameter = &space->parameters[p];
        bool is_ordered = parameter->count > 2 && datum_is_number(parameter->values[0]), has_odd = false;
        for (int level = 0; level < parameter->count; level++)
            has_odd |= is_odd_multiple(parameter->values[level]);
        if (parameter->count > 1)
            add_trait(traits, surrogate, p, ASPECT_IDENTITY, share * (is_ordered ? 0.06 : 0.8));
        if (is_ordered)
            add_trait(traits, surrogate, p, ASPECT_SIZE, share);
        if (is_ordered && has_odd)
            add_trait(traits, surrogate, p, ASPECT_ODDNESS, share * 0.9);
        traits->is_factor[p] = is_ordered && value_at_rank(parameter, 0) == 1;
        traits->is_count[p] = traits->is_factor[p] && has_odd;
    }
    enum { SAMPLES = 1000 };
    for (uint64_t i = 0; i < SAMPLES; i++)
        traits->usual_bulk +=
            bulk_of(traits, space, (int64_t)(random_at(0, i) % (uint64_t)space->count)) / SAMPLES;
}

double traits_bulk(const struct traits *traits, const struct space *space, int64_t point)
{
    return bulk_of(traits, space, point) / traits->usual_bulk;
}

double traits_extent(const struct traits *traits, const struct space *space, int64_t point)
{
    int levels[VALUES_MAX];
    double extent = 0;
    space_levels(space, point, levels);
    for (int p = 0; p < space->parameter_count; p++)
        if (traits->is_factor[p])
            extent += space->parameters[p].ranks[levels[p]] / (space->parameters[p].count - 1.0);
    return extent;
}

int traits_describe(const struct traits *traits, const struct space *space, int64_t point,
                    float input[FEATURES_MAX])
{
    int levels[VALUES_MAX], odd_count = 0;
    space_levels(space, point, levels);
    for (int f = 0; f < traits->count; f++) {
        struct trait trait = traits->items[f];
        const struct space_parameter *parameter = &space->parameters[trait.parameter];
        int level = levels[trait.parameter];
        bool is_odd = trait.aspect == ASPECT_ODDNESS && is_odd_multiple(parameter->values[level]);
        input[f] = trait.aspect == ASPECT_IDENTITY ? (float)level
                   : trait.aspect == ASPECT_SIZE   ? size_of(parameter, level)
                                                   : (float)is_odd;
        odd_count += is_odd;
    }
    return odd_count;
}
