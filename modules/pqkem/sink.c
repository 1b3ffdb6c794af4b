/* SPDX-License-Identifier: MIT */

#include "family.h"

void pqkem_sink_put(pqkem_sink_t *sink, size_t offset, const uint8_t *bytes, size_t len)
{
    if (sink->out) {
        memcpy(sink->out + offset, bytes, len);
    }
    else {
        sink->differs |= pqkem_differ(bytes, sink->expected + offset, len);
    }
}
