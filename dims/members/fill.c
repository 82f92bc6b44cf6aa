#include "dims/members/fill.h"

Fill column_fill(const Landed *landed, const Column *column)
{
    if (!column->added_run || (column->filled_at != NO_INSTANT && column->filled_at != landed->as_of))
        return FILL_NONE;
    return landed->load->step->source.watermark ? FILL_NULLS : FILL_ALL;
}
