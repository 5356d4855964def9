/* The firmware's record of a node. Fields that are not simulated are padding. */
#ifndef BGPM_MOCK_PERSONALITY_H
#define BGPM_MOCK_PERSONALITY_H

#include <stdint.h>

#define DEFAULT_FREQ_MHZ 1600

typedef struct {
    uint64_t header;
    struct {
        uint64_t NodeConfig;
        uint32_t padding[5];
        uint32_t FreqMHz;
    } Kernel_Config;
    uint8_t padding[136];
} Personality_t;

#endif
