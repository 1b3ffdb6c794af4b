/* SPDX-License-Identifier: MIT */

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

#include "json.h"

void json_begin(const char *event, const uint8_t *node)
{
    printf("{\"event\":\"%s\"", event);
    if (node) {
        json_id("node", node);
    }
}

void json_id(const char *key, const uint8_t id[8])
{
    printf(",\"%s\":\"", key);
    for (unsigned i = 0; i < 8; i++) {
        printf("%02x%c", id[i], i < 7 ? ':' : '"');
    }
}

void json_word(const char *key, const char *word)
{
    printf(",\"%s\":\"%s\"", key, word);
}

void json_number(const char *key, uint32_t number)
{
    printf(",\"%s\":%" PRIu32, key, number);
}

void json_data(const uint8_t *data, size_t len)
{
    bool printable = true;

    for (size_t i = 0; i < len; i++) {
        printable &= data[i] >= ' ' && data[i] <= '~';
    }
    printf(",\"%s\":\"", printable ? "text" : "hex");
    for (size_t i = 0; i < len; i++) {
        if (!printable) {
            printf("%02x", data[i]);
        }
        else {
            printf("%s%c", data[i] == '"' || data[i] == '\\' ? "\\" : "", data[i]);
        }
    }
    printf("\"");
}

void json_end(void)
{
    printf("}\n");
}
