#include "simulated.h"

void hold(unsigned occ, const char *sensor, double raw)
{
    assert_int_equal(papillon_sim_occ_pin(occ, sensor, raw), 0);
    idle(SETTLE);
}

papillon_sim_occ_record_t published(unsigned occ, const char *sensor)
{
    papillon_sim_occ_record_t record;
    assert_int_equal(papillon_sim_occ_published(occ, sensor, &record), 0);
    return record;
}

const uint8_t *image(void)
{
    static uint8_t bytes[2 * BLOCK];
    assert_true(papillon_read_opal_file(IMAGE_NAME, bytes, sizeof bytes) >= BLOCK);
    return bytes;
}

uint64_t big_endian(const uint8_t *bytes, unsigned width)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < width; i++)
        value = value * 256 + bytes[i];
    return value;
}

void poke(uint64_t offset, unsigned width, uint64_t value)
{
    for (; width > 0; value /= 256) {
        uint8_t byte = value % 256;
        assert_int_equal(papillon_sim_occ_corrupt(offset + --width, &byte, 1), 0);
    }
}

uint64_t entry_of(unsigned occ, const char *sensor)
{
    const char *bytes = (const char *)image();
    uint64_t entry = (uint64_t)occ * BLOCK + NAME_TABLE;
    for (; strcmp(bytes + entry, sensor) != 0; entry += ENTRY)
        assert_true(bytes[entry] != '\0');
    return entry;
}

uint64_t record_of(unsigned occ, const char *sensor)
{
    uint64_t entry = entry_of(occ, sensor);
    return big_endian(image() + entry + 35, 4);
}

static int has_valid_bytes(int ping, int pong)
{
    const uint8_t *bytes = image();
    return bytes[PING] == ping && bytes[PONG] == pong;
}

void await_valid_bytes(int ping, int pong)
{
    for (int steps = 0; has_valid_bytes(ping, pong); steps++, idle(STEP))
        assert_true(steps < 20);
    for (int steps = 0; !has_valid_bytes(ping, pong); steps++, idle(STEP))
        assert_true(steps < 20);
}

int main(void)
{
    event_prefix = SENSORS;
    return run_generator_tests() + run_name_tests() + run_block_tests() + run_reading_tests() +
           run_tearing_tests() + run_energy_tests() + run_powercap_tests();
}
